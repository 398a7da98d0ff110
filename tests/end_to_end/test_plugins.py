"""External forces, from the example plugins and from tests/plugins."""

import re

import numpy as np
import pytest

from gromacs_files import read_gro, read_top, topology_lines
from harness import ONE_RANK, THREE_PLUS_ONE, Layout, settings
from long_runs import FAILURE, same_run, the_message
from water import write_water

GROUPS = (slice(0, 23), slice(57, 75))
UMBRELLA = "umbrella", "1,23,58,75,0.3,1000"
FIELD = "electric_field", "0.1,0,-0.2"
PRESSURE = settings(pcoupl="c-rescale", ref_p=1, compressibility=4.5e-5, nstpcouple=10)

both_modes = pytest.mark.parametrize("mode", ["", ",host"], ids=["in-place", "host"])


@pytest.fixture
def plugin(binary):
    return lambda name, arguments, mode="": ["--plugin", f"{binary.parent}/lib{name}.so:{arguments}{mode}"]


@pytest.fixture
def added_by(tessera, example):
    """The energy, forces and virial that some options add."""
    plain = tessera.energy(example)

    def difference(options, layout):
        found = tessera.energy(example, *options, layout=layout)
        return found.energies["external"], found.forces - plain.forces, found.virial - plain.virial

    return difference


@both_modes
def test_both_examples_give_their_formulas_under_decomposition(tessera, example, plugin, added_by, mode):
    start, masses = read_gro(example.coordinates), read_top(example.topology).masses
    first, second = (np.average(start.positions[group], axis=0, weights=masses[group]) for group in GROUPS)
    span = second - first
    stretch = np.linalg.norm(span) - 0.3
    pull = -1000 * stretch * span / np.linalg.norm(span)
    expected = np.zeros_like(start.positions)
    for group, sign in zip(GROUPS, (-1, 1), strict=True):
        expected[group] = sign * np.outer(masses[group] / masses[group].sum(), pull)

    noise = 1e-3 if tessera.device == "cpu" else 0.3
    energy, forces, virial = added_by(plugin(*UMBRELLA, mode), THREE_PLUS_ONE)
    assert energy == pytest.approx(500 * stretch**2, rel=1e-5)
    assert np.abs(forces - expected).max() < noise
    assert np.abs(virial + np.outer(span, pull) / 2).max() < noise

    oxygen_charge = next(float(words[6]) for words in topology_lines(example.topology) if words[4:5] == ["OW"])
    oxygens = [label.split()[1].startswith("OW") for label in start.labels]
    _, forces, _ = added_by(plugin(*FIELD, mode), Layout(2))
    assert np.abs(forces[oxygens] - oxygen_charge * 96.48533 * np.array([0.1, 0, -0.2])).max() < noise


@both_modes
def test_the_gradient_check_passes_right_forces(tessera, example, plugin, mode):
    options = [*plugin(*UMBRELLA, mode), *plugin(*FIELD, mode), "--check-gradient"]
    result = tessera.attempt("energy", example, *options, layout=Layout(2))
    assert result.returncode == 0, result.stderr
    assert "gradient check passed" in result.stdout
    assert re.search(r"virial check passed for .*umbrella.*\n.*electric_field.* adds no virial", result.stdout)


@pytest.mark.usefixtures("outside_mps")
@pytest.mark.parametrize(
    ("name", "arguments", "status", "message"),
    [
        ("probe", "slope", 1, "the force on atom 1 along"),
        ("probe", "virial", 1, "the virial xx of --plugin"),
        ("probe", "nan", 1, "libprobe.so: it gave a force, energy or term that is not a finite number"),
        ("probe", "range", 2, "its atoms must be ascending numbers"),
        ("umbrella", "1,2", 2, "its arguments are FIRST,LAST"),
        ("missing", "", 2, "libmissing.so: cannot load it"),
        ("future_plugin", "", 2, "built for version 3 of the interface"),
    ],
)
def test_a_faulty_plugin_is_named(tessera, example, plugin, name, arguments, status, message):
    result = tessera.attempt("energy", example, *plugin(name, arguments), "--check-gradient", layout=Layout(2))
    assert (result.returncode, result.stderr.count(message)) == (status, 1), result.stderr


@pytest.mark.parametrize(("layout", "mode"), [(ONE_RANK, ""), (THREE_PLUS_ONE, ""), (Layout(2), ",host")], ids=str)
def test_state_survives_a_restart_with_the_same_bits(tessera, example, plugin, layout, mode):
    options = [*plugin("probe", "none", mode), *plugin(*UMBRELLA, mode), *PRESSURE, *settings(nstenergy=10)]
    unbroken = tessera.run(example, *options, "--steps", 230, layout=layout, name="unbroken")
    tessera.run(example, *options, "--steps", 215, layout=layout)
    resumed = tessera.run(example, *options, "--steps", 230, layout=layout)
    assert resumed.text("energy.csv") == unbroken.text("energy.csv")
    assert np.abs(unbroken.table()["external"]).max() < 1e5
    assert bool(re.search(r"libprobe.so in host mode: \d+ microseconds", resumed.text("log"))) == bool(mode)

    changed = tessera.attempt("run", example, *PRESSURE, *settings(nstenergy=10), "-o", resumed.prefix, "--seed", 1)
    assert (changed.returncode, "plugins" in changed.stderr) == (2, True)


@pytest.mark.parametrize("layout", [ONE_RANK, Layout(2)], ids=str)
def test_reusing_a_constant_force_changes_no_bit(tessera, plugin, tmp_path, layout):
    inputs = write_water(tmp_path, 6)

    def last_configuration(name, *options):
        return tessera.run(inputs, "--steps", 220, *options, layout=layout, name=name).digest("gro")

    reused = last_configuration("reused", *plugin(*FIELD))
    assert reused == last_configuration("evaluated", *plugin(*FIELD), *settings(nstenergy=1, nstcalcenergy=1))
    assert reused != last_configuration("plain")


def test_external_work_is_conserved_with_a_barostat(tessera, example, plugin, assert_within):
    options = [*plugin("umbrella", "1,23,58,75,0.5,5000"), *PRESSURE, *settings(nstenergy=10)]
    table = tessera.run(example, *options, "--steps", 200).table()
    assert_within({"change of conserved / of external": (np.ptp(table["conserved"]) / np.ptp(table["external"]), 0.1)})


def test_a_minimiser_follows_the_external_force(tessera, example, plugin):
    options = [*plugin("umbrella", "1,23,58,75,0.8,1e6"), *settings(integrator="l-bfgs"), "--steps", 60]
    external = tessera.run(example, *options, layout=Layout(2)).table()["external"]
    assert external[-1] < 0.01 * external[0]


@pytest.mark.usefixtures("outside_mps")
@pytest.mark.parametrize(("mode", "layout"), [("", ONE_RANK), (",host", Layout(2))], ids=["in-place", "host"])
def test_a_blow_up_names_the_plugin_that_pulls_hardest(tessera, example, plugin, mode, layout):
    spring = 1e9
    umbrella = plugin("umbrella", f"1,1,58,75,0,{spring}", mode)
    options = same_run(tessera, "--steps", 50, *plugin(*FIELD), *umbrella)
    message = the_message(tessera.attempt("run", example, *options, layout=layout), FAILURE)
    force = re.search(
        rf"at step 0: .* force, (\S+) kJ/mol/nm, is of --plugin {re.escape(umbrella[1])} on atom 1 ", message
    )
    assert force, message
    start, masses = read_gro(example.coordinates), read_top(example.topology).masses
    span = np.average(start.positions[GROUPS[1]], axis=0, weights=masses[GROUPS[1]]) - start.positions[0]
    assert float(force[1]) == pytest.approx(spring * np.linalg.norm(span), rel=0.05)

"""Alchemical changes against themselves: differences in lambda, plain topologies, other layouts and restarts."""

import numpy as np
import pytest

from alchemy import (
    CONSTRAINT,
    CONVERGED,
    NO_LISTS,
    TERMS,
    read_dhdl,
    single_point,
    with_atoms_of,
    with_fixed_masses,
    write_system,
)
from harness import FOUR_BLOCKS, THREE_PLUS_ONE, THREE_SLABS, Layout, cpu_only, every_transport, settings
from long_runs import BAD_INPUT, assert_same_outputs
from tolerances import MIXED, ROUNDING, deviations, tolerances_for

ALL_TERMS = list(TERMS.values())
STEP = {"cpu": 1e-3, "gpu": 0.02}
GAPSYS = {"sc-function": "gapsys", "sc-gapsys-scale-linpoint-lj": 1.1, "sc-gapsys-scale-linpoint-q": 0.5}
LJ_PME = {"coulombtype": "reaction-field", "vdwtype": "PME", "lj-pme-comb-rule": "Lorentz-Berthelot"}
DYNAMICS = {"nsteps": 60, "nstdhdl": 6, "nstenergy": 20, "nstxout-compressed": 30, "continuation": "no"}
DYNAMICS |= {"integrator": "sd", "tc-grps": "System", "tau-t": 1, "ref-t": 300, "gen-vel": "yes"}
BAROSTAT = {"pcoupl": "C-rescale", "ref-p": 1, "compressibility": 4.5e-5, "nstpcouple": 7}
SWITCHING = {"init-lambda-state": 0, "delta-lambda": 1 / 60}


def assert_slope_fits(tessera, method=(), **system):
    """The state's neighbours in one evaluation, and one of them in another."""
    step = STEP[tessera.device]
    lambdas = NO_LISTS | {"fep-lambdas": f"{0.4 - step} 0.4 {0.4 + step} 0.9", "init-lambda-state": 1}
    inputs = write_system(tessera.folder, lambdas | dict(method), **system)
    here, there = single_point(tessera, inputs), single_point(tessera, inputs, *settings(init_lambda_state=3))
    limit = {"cpu": 1e-3, "gpu": 0.05}[tessera.device]
    assert abs(here.dhdl["fep"]) > 0.1  # twice the wider limit
    assert here.dhdl["fep"] == pytest.approx(
        (here.delta_h[2] - here.delta_h[0]) / (2 * step), abs=limit, rel=limit / 10
    )
    assert here.delta_h[3] == pytest.approx(there.energies["potential"] - here.energies["potential"], abs=5 * limit)


@pytest.mark.parametrize("name", TERMS)
def test_the_slope_of_each_bonded_term(tessera, name):
    method = {"coulombtype": "reaction-field"}
    assert_slope_fits(tessera, method, atoms=with_atoms_of(0), terms=[TERMS[name]], wet=False)


@pytest.mark.parametrize(
    "method",
    [
        CONVERGED,
        CONVERGED | GAPSYS,
        {"coulombtype": "reaction-field", "vdw-modifier": "force-switch", "sc-power": 2},
        LJ_PME,
    ],
    ids=["beutler", "gapsys", "reaction-field", "lj-pme"],
)
def test_the_slope_of_nonbonded_terms(tessera, method):
    assert_slope_fits(tessera, method)


@pytest.mark.parametrize(
    ("end", "method"),
    [(0, {}), (1, {}), (1, {"vdw-modifier": "force-switch", "rvdw-switch": 0.45}), (1, {"vdwtype": "PME"})],
    ids=["a", "b", "force-switch", "lj-pme"],
)
def test_an_end_state_is_its_plain_topology(tessera, end, method, assert_within):
    perturbed = write_system(tessera.folder / "both", method | {"init-lambda-state": 4 * end}, terms=ALL_TERMS)
    plain = write_system(tessera.folder / "one", method | {"free-energy": "no"}, terms=ALL_TERMS, ends=[end])
    tolerances = ROUNDING if tessera.device == "cpu" else MIXED
    assert_within(deviations(tessera.energy(perturbed), tessera.energy(plain), tolerances))


def test_state_b_is_passed_over_without_free_energy(tessera):
    both = write_system(tessera.folder / "both", {"free-energy": "no"}, terms=ALL_TERMS)
    one = write_system(tessera.folder / "one", {"free-energy": "no"}, terms=ALL_TERMS, ends=[0])
    assert np.array_equal(tessera.energy(both).forces, tessera.energy(one).forces)


@pytest.mark.parametrize("layout", [THREE_PLUS_ONE, THREE_SLABS, FOUR_BLOCKS, Layout(2, 1, exchange="atoms")], ids=str)
def test_every_layout_agrees(tessera, layout, assert_within):
    inputs = write_system(tessera.folder, CONVERGED | {"fourierspacing": 0.04}, terms=ALL_TERMS, shear=0.2)
    expected, found = single_point(tessera, inputs), single_point(tessera, inputs, layout=layout)
    errors = deviations(found, expected, tolerances_for("gpu", inputs))
    errors["dhdl"] = (max(abs(found.dhdl[name] - value) for name, value in expected.dhdl.items()), 0.02)
    assert_within(errors | {"delta_h": (np.abs(found.delta_h - expected.delta_h).max(), 0.02)})


@every_transport
@pytest.mark.parametrize(
    "method", [{}, SWITCHING, SWITCHING | {"vdwtype": "PME"}], ids=["state", "switching", "lj-pme"]
)
def test_a_restart_has_the_same_bits(tessera, method):
    inputs = write_system(tessera.folder / "in", DYNAMICS | BAROSTAT | method, terms=[*ALL_TERMS, CONSTRAINT])
    unbroken = tessera.run(inputs, layout=Layout(2), name="unbroken")
    assert read_dhdl(unbroken.file("dhdl.xvg"))[1][:, 0] == pytest.approx(np.arange(0, 0.061, 0.006))
    tessera.run(inputs, "--steps", 24, layout=Layout(2))
    resumed = tessera.run(inputs, layout=Layout(2))
    assert_same_outputs(resumed, unbroken)
    assert resumed.text("dhdl.xvg") == unbroken.text("dhdl.xvg")


def test_no_bit_depends_on_the_output_interval(tessera):
    inputs = write_system(tessera.folder / "in", DYNAMICS | {"init-lambda-state": 0}, terms=[CONSTRAINT])
    often, never = (tessera.run(inputs, *settings(nstdhdl=every), name=f"every{every}") for every in (1, 0))
    assert often.text("energy.csv") == never.text("energy.csv")
    assert not never.file("dhdl.xvg").exists()


def test_the_work_of_switching_is_the_change_of_energy(tessera):
    steps = 400
    method = NO_LISTS | {"init-lambda-state": "", "init-lambda": 0, "delta-lambda": 1 / steps, "continuation": "no"}
    method |= {"nsteps": steps, "dt": 0.00025, "nstdhdl": 1, "nstenergy": steps, "comm-mode": "None"}
    inputs = write_system(tessera.folder / "in", method, terms=[*ALL_TERMS, CONSTRAINT], wet=False)
    run = tessera.run(inputs, *settings(mass_lambdas="0 0", fep_lambdas="0 1"))
    slopes = read_dhdl(run.file("dhdl.xvg"))[1][:, 1]
    first, last = run.table()["total"]
    assert abs(last - first) > 5
    assert (slopes[1:] + slopes[:-1]).sum() / (2 * steps) == pytest.approx(last - first, abs=0.2)


def test_a_minimiser_lowers_the_mixed_energy(tessera):
    inputs = write_system(tessera.folder / "in", {"integrator": "steep", "nsteps": 20}, terms=ALL_TERMS)
    run = tessera.run(inputs)
    assert run.table()["potential"][-1] < run.table()["potential"][0] - 10
    assert np.isfinite(run.table()["dhdl_vdw"]).all()
    assert not run.file("dhdl.xvg").exists()


@cpu_only
def test_each_frame_of_a_trajectory_gets_a_row(tessera):
    inputs = write_system(tessera.folder / "in", DYNAMICS | {"nstxout": 30}, atoms=with_fixed_masses())
    run = tessera.run(inputs)
    result = tessera.attempt("energy", inputs, "--trajectory", run.file("trr"), "-o", tessera.folder / "again")
    assert result.returncode == 0, result.stderr
    expected = read_dhdl(run.file("dhdl.xvg"))[1][::5]
    assert read_dhdl(tessera.folder / "again.dhdl.xvg")[1] == pytest.approx(expected, abs=0.02, rel=1e-3)


@cpu_only
def test_a_run_does_not_go_on_with_another_state_b(tessera):
    tessera.run(write_system(tessera.folder / "in", DYNAMICS, terms=[TERMS["angle"]]), "--steps", 6)
    changed = write_system(tessera.folder / "in", DYNAMICS, terms=[(*TERMS["angle"][:3], "121 50")])
    result = tessera.attempt("run", changed, "-o", tessera.folder / "out", "--seed", 1)
    assert result.returncode == BAD_INPUT
    assert "the end states" in result.stderr


@cpu_only
@pytest.mark.parametrize(
    ("method", "cause"),
    [
        ({"free-energy": "expanded"}, "free-energy = expanded is not supported"),
        ({"init-lambda-state": 5}, "has the states 0 to 4"),
        ({"init-lambda-state": ""}, "needs a place to start"),
        ({"vdw-lambdas": "0 1"}, "make the lists equally long"),
        ({"sc-alpha": 0}, "no soft core to atom 6 (X6) of LIG, which vanishes in state B"),
        ({"sc-coul": "no"}, "lets charges meet through the soft core in state 1"),
        ({"couple-moltype": "Ligand"}, "is not among the system's [ molecules ]"),
        ({"couple-moltype": "LIG"}, "couple-moltype gives it another"),
        ({"electric-field-x": "1 0 0 0"}, "changes charges in an electric field"),
    ],
)
def test_refusals(tessera, method, cause):
    result = tessera.attempt("run", write_system(tessera.folder, method), "-o", tessera.folder / "out")
    assert result.returncode == BAD_INPUT
    assert cause in result.stderr

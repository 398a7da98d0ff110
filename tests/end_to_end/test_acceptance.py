"""Accuracy and stability on the benchmark systems, which only a GPU runs fast enough."""

from dataclasses import replace

import numpy as np
import pytest

from gromacs_files import read_gro, write_gro
from harness import FOUR_BLOCKS, ONE_RANK, THREE_PLUS_ONE, Layout, gpu_only, settings
from tolerances import relative_rms

pytestmark = [pytest.mark.acceptance, gpu_only]


@pytest.mark.parametrize("layout", [THREE_PLUS_ONE, ONE_RANK, FOUR_BLOCKS], ids=str)
def test_dhfr_drift(tessera, unpack, layout, assert_within):
    run = tessera.using(transport="auto", checks_ranks=False).run(unpack("dhfr"), "--steps", 100_000, layout=layout)
    table = run.table()
    table = table[table["time"] >= 10]
    slope = np.polyfit(table["time"], table["conserved"], 1)[0]
    assert_within({"drift in kJ/mol/ps per atom": (abs(slope) / run.summary()["atoms"], 6e-5)})


@pytest.mark.parametrize(("system", "limit"), [("dhfr", 5.7e-4), ("apoa1", 5.2e-4)])
@pytest.mark.parametrize("layout", [ONE_RANK, Layout(8, exchange="two-level")], ids=str)
def test_force_error(tessera, unpack, benchmarks, system, limit, layout, assert_within):
    forces = tessera.energy(unpack(system), layout=layout).forces
    assert_within({"force rms": (relative_rms(forces, np.load(benchmarks / f"{system}.forces.npy")), limit)})


def test_apoa1_holds_its_temperature_and_its_atoms(tessera, unpack, report, assert_within):
    inputs = unpack("apoa1")
    run = tessera.run(inputs, "--steps", 20_000, layout=THREE_PLUS_ONE)
    temperature = run.table()["temperature"]
    report(f"{temperature.mean():.2f} K, {run.summary()['ns_per_day']:.0f} ns/day beside other tests")
    # One sample has a spread of 1 K.
    assert_within(
        {
            "error of the mean temperature": (abs(temperature.mean() - 300), 1),
            "largest error": (np.abs(temperature - 300).max(), 5),
        }
    )
    # A lost atom would be written at rest, or not at all.
    last = read_gro(run.file("gro"))
    assert len(last.labels) == len(read_gro(inputs.coordinates).labels)
    assert np.linalg.norm(last.velocities, axis=1).min() > 0


def test_apoa1_has_the_same_bits_over_every_transport(tessera, unpack):
    arguments = (unpack("apoa1"), "--steps", 200, *settings(nstenergy=50))
    runs = [
        tessera.using(transport=transport).run(*arguments, layout=THREE_PLUS_ONE, name=transport)
        for transport in ("mpi", "nccl", "peer")
    ]
    assert [run.summary()["transport"] for run in runs] == ["mpi", "nccl", "peer"]
    assert len({(run.text("energy.csv"), run.digest("gro")) for run in runs}) == 1


def ensemble_errors(table, density, volume_spread, potential):
    return {
        "density": (abs(table["density"].mean() / density - 1), 0.0015),
        "spread of the volume": (abs(table["volume"].std() / volume_spread - 1), 0.12),
        "potential": (abs(table["potential"].mean() / potential - 1), 0.001),
    }


@pytest.mark.parametrize("layout", [ONE_RANK, Layout(exchange="two-level")], ids=str)
def test_dhfr_samples_the_ensemble_of_gromacs(tessera, unpack, layout, report, assert_within):
    table = tessera.run(unpack("dhfr", "npt.mdp"), "--steps", 525_000, *settings(nstenergy=200), layout=layout).table()
    table = table[table["time"] >= 50]
    errors = ensemble_errors(table, 1023.6, 0.716, -300_416) | {
        "temperature": (abs(table["temperature"].mean() - 300.05), 0.5),
        "spread of the temperature": (abs(table["temperature"].std() / 1.87 - 1), 0.12),
    }
    report(", ".join(f"{name} {error:.2g}" for name, (error, _) in errors.items()))
    assert_within(errors)


def test_water_samples_the_ensemble_of_openmm(tessera, amber_case, report, assert_within):
    options = settings(ntb=2, ntp=1, barostat=2, ntpr=200, ntwx=0)
    table = tessera.run(amber_case("water4096", "md.mdin"), "--steps", 525_000, *options).table()
    errors = ensemble_errors(table[table["step"] >= 25_000], 984.3, 0.554, -40.007 * 4096)
    report(", ".join(f"{name} {error:.2g}" for name, (error, _) in errors.items()))
    assert_within(errors)


@pytest.mark.parametrize(("minimiser", "layout"), [("steep", ONE_RANK), ("l-bfgs", THREE_PLUS_ONE)], ids=str)
def test_apoa1_recovers_from_waters_inside_its_protein(tessera, unpack, tmp_path, minimiser, layout, report):
    inputs = unpack("apoa1")
    clashing = read_gro(inputs.coordinates)
    for water, distance in enumerate(np.linspace(0.015, 0.1, 20)):
        first = len(clashing.labels) - 3 * (water + 1)
        target = clashing.positions[300 * water] + distance * np.array([0.6, 0.64, 0.48])
        clashing.positions[first : first + 3] += target - clashing.positions[first]
    inputs = replace(inputs, coordinates=write_gro(tmp_path / "clashing.gro", clashing))

    options = settings(integrator=minimiser, emtol=1000, nsteps=5000)
    run = tessera.run(inputs, *options, layout=layout)
    summary = run.summary()
    report(f"from {run.table()['potential'][0]:.2g} kJ/mol in {summary['force_calls']} force calls")
    assert run.table()["potential"][0] > 1e14
    assert summary["converged"]
    assert summary["max_force"] < 1000

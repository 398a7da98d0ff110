"""Without a box, rotation is removed with drift, and no atom ever meets an image."""

from dataclasses import replace

import numpy as np
import pytest

from harness import ONE_RANK, Layout, gpu_only, settings
from long_runs import FAILURE, the_message
from vacuum import BOND, COULOMB, MASS, last_state, write_vacuum

BOLTZMANN = 0.0083144626
GO_ON = "irest=1, ntx=5, dt=0.001"
on_one_and_several_ranks = pytest.mark.parametrize("layout", [ONE_RANK, Layout(2)], ids=str)


def spinning_cluster(folder, atoms, keys, centre=0.0):
    """Every atom is bonded to every other."""
    corners = BOND / np.sqrt(2) * np.array([[0, 0, 0], [1, 1, 0], [1, 0, 1], [0, 1, 1]])[:atoms]
    velocities = np.random.default_rng(1).normal(0, 0.4, (atoms, 3))
    bonds = [(a, b) for a in range(atoms) for b in range(a + 1, atoms)]
    return write_vacuum(folder, corners + centre, velocities, f"{GO_ON}, {keys}", bonds=bonds)


@pytest.mark.parametrize(
    ("atoms", "degrees", "centre", "layout"),
    [(2, 1, 0, ONE_RANK), (4, 6, -0.05, Layout(2)), (4, 6, 900, ONE_RANK)],
    ids=["two atoms", "across domains", "far from the origin"],
)
def test_nscm_removes_rotation_and_its_degrees_of_freedom(tessera, atoms, degrees, centre, layout):
    inputs = spinning_cluster(tessera.folder, atoms, "cut=999, nscm=100, nstlim=150, ntpr=50", centre)
    run = tessera.run(inputs, layout=layout)
    positions, velocities = last_state(run)
    assert np.abs(np.cross(positions - positions.mean(0), velocities).sum(0)).max() < 1e-4
    table = run.table()
    assert table["temperature"] == pytest.approx(2 * table["kinetic"] / (BOLTZMANN * degrees))
    assert table["total"][0] - table["total"][-1] > 2
    assert np.ptp(table["conserved"]) < 0.05


def two_ions(folder, keys, speed=100):
    """They fly apart along x, where each would meet the other's image."""
    return write_vacuum(folder, [[0, 0, 0], [2, 0, 0]], [[-speed, 0, 0], [speed / 2, 0, 0]], keys, charges=[1, -1])


@on_one_and_several_ranks
@pytest.mark.parametrize("cutoff", [1.2, 100, 1e7])
def test_ions_that_fly_apart_feel_each_other_up_to_the_cutoff(tessera, layout, cutoff):
    inputs = two_ions(tessera.folder, f"{GO_ON}, cut={10 * cutoff}, nscm=0, nstlim=2000, ntpr=10")
    run = tessera.run(inputs, layout=layout)
    table = run.table()
    distances = 2 + 150 * table["time"]
    assert table["coulomb"] == pytest.approx(np.where(distances < cutoff, -COULOMB / distances, 0), rel=2e-3)
    assert last_state(run)[0][:, 0] == pytest.approx([-200, 102], abs=0.2)


@on_one_and_several_ranks
def test_a_run_goes_on_with_the_same_bits_while_the_vacuum_widens(tessera, layout):
    inputs = two_ions(tessera.folder, f"{GO_ON}, cut=9999, nscm=0, ntpr=50, ntwx=50", speed=30)
    unbroken = tessera.run(inputs, "--steps", 650, layout=layout, name="unbroken")
    for steps in (200, 600, 650):
        run = tessera.run(inputs, "--steps", steps, layout=layout)
    assert run.text("energy.csv") == unbroken.text("energy.csv")
    assert run.text("rst7") == unbroken.text("rst7")


def test_a_restraint_stays_in_place_while_another_atom_flies_off(tessera):
    keys = f"{GO_ON}, cut=12, nstlim=1000, ntpr=100, ntr=1, restraint_wt=10, restraintmask='@1'"
    inputs = write_vacuum(tessera.folder, [[300, 1, 2], [302, 1, 2]], [[0, 0, 0], [100, 0, 0]], keys)
    run = tessera.run(replace(inputs, restraints=inputs.coordinates))
    assert run.table()["restraint"].max() < 1e-6
    assert last_state(run)[0] == pytest.approx(np.array([[300, 1, 2], [402, 1, 2]]), abs=2e-3)


@on_one_and_several_ranks
def test_a_minimiser_follows_ions_that_repel(tessera, layout):
    keys = "imin=1, ntmin=2, cut=9999, maxcyc=500, drms=1e-9, ntpr=1"
    inputs = write_vacuum(tessera.folder, [[0, 0, 0], [2, 0, 0]], np.zeros((2, 3)), keys, charges=[1, 1])
    run = tessera.run(inputs, layout=layout)
    distances = COULOMB / run.table()["coulomb"]
    assert np.diff(distances[25:]) == pytest.approx(0.1, abs=1e-3)
    assert np.ptp(last_state(run)[0][:, 0]) == pytest.approx(distances[-1], rel=1e-5)
    assert distances[-1] > 50


@gpu_only
def test_the_gpu_stops_before_its_positions_get_coarse_and_the_cpu_goes_on(tessera):
    inputs = two_ions(tessera.folder, f"{GO_ON}, cut=99999, nscm=0, nstlim=8000, ntpr=1000")
    result = tessera.attempt("run", inputs, "-o", tessera.folder / "out", "--seed", 1)
    assert "use --device cpu" in the_message(result, FAILURE)
    assert tessera.using(device="cpu").run(inputs).table()["coulomb"][-1] == pytest.approx(-COULOMB / 1202, rel=2e-3)


@pytest.mark.parametrize(
    "keys", [{"ntt": 3, "gamma_ln": 1000}, {"ntt": 3, "gamma_ln": 0, "ntx": 1, "irest": 0}], ids=str
)
def test_stages_with_one_seed_get_different_noise(tessera, keys):
    """Free atoms forget their velocities, or are given new ones, so the last ones are the noise itself."""
    positions = np.random.default_rng(1).uniform(0, 5, (100, 3))
    inputs = write_vacuum(tessera.folder, positions, 0 * positions, f"{GO_ON}, cut=9, nstlim=20, tempi=300, nscm=0")
    first, again = (tessera.run(inputs, *settings(**keys), name=name) for name in ("first", "again"))
    second = tessera.run(replace(inputs, coordinates=first.file("rst7")), *settings(**keys), name="second")
    assert first.text("rst7") == again.text("rst7")
    velocities = [last_state(run)[1].ravel() for run in (first, second)]
    assert abs(np.corrcoef(velocities)[0, 1]) < 0.25
    assert MASS * velocities[1].var() / BOLTZMANN == pytest.approx(300, rel=0.3)


def test_the_next_run_starts_from_the_checkpoint(tessera, tmp_path):
    positions, velocities = [[0, 0, 0], [0.16, 0.01, 0]], [[1, 0.5, 0], [-1, -0.5, 0]]
    inputs = write_vacuum(tmp_path, positions, velocities, "irest=1, ntx=5, nscm=0, nstlim=20, ntpr=20", bonds=[(0, 1)])
    first = tessera.run(inputs, name="first")
    second = tessera.run(inputs, "-t", first.file("checkpoint.h5"), name="second")
    assert second.table()["bond"][0] != pytest.approx(first.table()["bond"][0], rel=0.01)
    for column in ("bond", "kinetic"):
        assert second.table()[column][0] == pytest.approx(first.table()[column][-1], rel=1e-3)

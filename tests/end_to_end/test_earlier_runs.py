"""Runs that version 0.1.1 stopped go on, with the noise and the results that it would have given.

The stored folders are never to be written again: they stand for the checkpoints that users have.
"""

import shutil

import numpy as np
import pytest

from gromacs_outputs import read_edr, read_trr
from harness import cpu_only, settings
from long_runs import HERE, NO_FRAMES, WATER, h5md_contents, out
from vacuum import write_vacuum

pytestmark = cpu_only


def ions_in_vacuum(folder):
    """They span more than the least cube, whose size 0.1.1 chose otherwise and did not store."""
    keys = "irest=1, ntx=5, dt=0.001, cut=9999, nscm=0, ntt=3, gamma_ln=20, ntpr=10, ntwx=50"
    return write_vacuum(folder, [[0, 0, 0], [2, 0, 0], [9, 8, -7]], np.zeros((3, 3)), keys, charges=[1, -1, 1])


@pytest.mark.parametrize("system", ["water", "vacuum"])
def test_a_checkpoint_of_format_2_goes_on(tessera, system):
    stored = HERE / "checkpoint_format_2" / system
    shutil.copytree(stored, tessera.folder, dirs_exist_ok=True)
    inputs, options = (WATER, NO_FRAMES) if system == "water" else (ions_in_vacuum(tessera.folder), [])
    unbroken = np.genfromtxt(stored / "unbroken.energy.csv", delimiter=",", names=True)
    last = int(unbroken["step"][-1])

    # The second job reads what the first has written in today's format.
    for steps in (last - 15, last):
        run = tessera.run(inputs, "--steps", steps, *options)
        assert "Going on from step" in run.stdout
    assert run.summary()["warnings"] == []
    assert run.text("energy.csv").startswith((stored / "out.energy.csv").read_text())
    assert list(run.table()["step"]) == list(unbroken["step"])
    for name in ("potential", "kinetic"):
        assert run.table()[name] == pytest.approx(unbroken[name], rel=1e-3), name


def test_l_bfgs_goes_on_with_its_history(tessera):
    stored = HERE / "checkpoint_format_2" / "l-bfgs"
    shutil.copytree(stored, tessera.folder, dirs_exist_ok=True)
    run = tessera.run(WATER, "--steps", 148, *NO_FRAMES, *settings(integrator="l-bfgs"))
    assert "Going on from step 129" in run.stdout
    unbroken = np.genfromtxt(stored / "unbroken.energy.csv", delimiter=",", names=True)
    assert run.table()["potential"] == pytest.approx(unbroken["potential"], rel=1e-9)


def test_its_files_go_on_in_their_formats(tessera):
    """That run took 8 steps, with positions in H5MD."""
    stored = HERE / "checkpoint_format_2" / "h5md"
    shutil.copytree(stored, tessera.folder, dirs_exist_ok=True)
    before = h5md_contents(out(tessera))["position", "value"]
    for steps in (13, 20):
        run = tessera.run(WATER, "--steps", steps, *NO_FRAMES, *settings(nstxout=6, nstcalcenergy=1))
    assert not run.file("trr").exists()
    frames = h5md_contents(run)
    assert list(frames["position", "step"]) == [0, 6, 12, 18]
    assert np.array_equal(frames["position", "value"][:2], before)

    energies = read_edr(run.file("edr"))
    assert energies.units == read_edr(stored / "out.edr").units
    assert energies.steps == list(run.table()["step"]) == [0, 4, 8, 12, 16, 20]
    assert {frame.samples for frame in energies.frames} == {0}
    for name, column in {"Coulomb": "coulomb", "Pressure": "pressure", "Density": "density"}.items():
        assert energies.column(name) == pytest.approx(run.table()[column], rel=1e-6)


def test_one_without_frames_begins_a_trr_file(tessera):
    shutil.copytree(HERE / "checkpoint_format_2" / "water", tessera.folder, dirs_exist_ok=True)
    run = tessera.run(WATER, "--steps", 26, *NO_FRAMES, *settings(nstxout=1))
    assert list(read_trr(run.file("trr"))["position"]) == [24, 25, 26]


def test_a_new_checkpoint_has_a_format_that_they_refuse(tessera):
    """They would pass over the random key and the size of the vacuum."""
    import h5py  # which a GPU host may lack

    tessera.run(ions_in_vacuum(tessera.folder), "--steps", 1)
    with h5py.File(out(tessera).file("checkpoint.h5")) as file:
        assert file.attrs["format_version"] == 3
        assert "start_digest" in file["state/integers"]
        assert "vacuum_edge" in file["state/reals"]

"""Velocity Verlet, frozen groups and the removal of rotation, against gmx_d."""

from dataclasses import replace

import numpy as np
import pytest

from against_gromacs import STEPS, GromacsRun
from gromacs_files import read_gro, read_top, write_gro
from gromacs_outputs import read_trr
from gromacs_tools import needs_gromacs
from harness import ONE_RANK, Layout, settings
from polymer import write_polymer

pytestmark = needs_gromacs

TWO_DOMAINS = Layout(2)


@pytest.fixture
def warm(tessera, example):
    """The example with velocities. Its positions are on all its bonds but for their rounding."""
    options = settings(constraints="all-bonds", coulombtype="reaction-field")
    return replace(example, coordinates=tessera.run(example, "--steps", 0, *options, name="warm").file("gro"))


def test_velocity_verlet(tessera, warm, monkeypatch, assert_within):
    # With continuation = yes, GROMACS's other simulator reads its own velocities as half a step old.
    monkeypatch.setenv("GMX_DISABLE_MODULAR_SIMULATOR", "1")
    expected = GromacsRun(tessera.folder, warm, {"integrator": "md-vv", "constraints": "all-bonds"})
    run = tessera.run(expected.inputs, layout=TWO_DOMAINS)
    errors, frames = expected.errors(run, tessera.device), read_trr(run.file("trr"))
    assert_within(
        {
            "positions": errors["positions"],
            "velocities": (np.abs(frames["velocity"][STEPS] - expected.frames["velocity"][STEPS]).max(), 5e-3),
            # The mean of two half steps stands in for the whole one, and the first also mends the input's rounding.
            "kinetic": (np.abs(run.table()["kinetic"] / expected.energies["Kinetic En."] - 1)[2:].max(), 1e-4),
        }
    )

    averaged = tessera.run(expected.inputs, *settings(integrator="md-vv-avek"), layout=TWO_DOMAINS, name="averaged")
    assert averaged.digest("trr") == run.digest("trr")
    excess = (averaged.table()["kinetic"] / run.table()["kinetic"] - 1)[2:]
    assert 0.002 < excess.min() < excess.max() < 0.03


@pytest.mark.parametrize("layout", [ONE_RANK, TWO_DOMAINS], ids=str)
def test_frozen_groups(tessera, layout, assert_within):
    inputs = replace(write_polymer(tessera.folder), index=tessera.folder / "index.ndx")
    inputs.index.write_text("[ Fixed ]\n1 2 3 100 200\n[ Flat ]\n50 51 150\n")
    # With continuation = yes, GROMACS lets frozen atoms keep their velocities.
    start = read_gro(inputs.coordinates)
    start.velocities[[0, 1, 2, 99, 199]] = start.velocities[[49, 50, 149], 2] = 0
    write_gro(inputs.coordinates, start)
    expected = GromacsRun(tessera.folder, inputs, {"freezegrps": "Fixed Flat", "freezedim": "Y Y Y N N Y"})
    assert_within(expected.errors(tessera.run(expected.inputs, layout=layout), tessera.device))


def test_a_minimiser_moves_hydrogens_around_frozen_atoms(tessera, example, assert_within):
    options = settings(integrator="cg", freezegrps="Protein-H", freezedim="Y Y Y", coulombtype="reaction-field")
    start = tessera.run(example, "--steps", 0, *options, name="start")
    run = tessera.run(example, "--steps", 10, *options, layout=TWO_DOMAINS)
    assert run.table()["potential"][-1] < start.table()["potential"][0] - 100
    first, last = read_gro(start.file("gro")), read_gro(run.file("gro"))
    is_frozen = np.array([int(label[:5]) <= 5 and label[10:15].strip()[0] != "H" for label in first.labels])
    moved = np.linalg.norm(last.positions - first.positions, axis=1)
    assert moved[is_frozen].max() == 0
    assert np.median(moved[~is_frozen]) > 0
    bonds = read_top(example.topology).constraints()
    worst = max(abs(np.linalg.norm(last.positions[i] - last.positions[j]) - length) for i, j, length in bonds)
    assert_within({"constraint error": (worst, 3**0.5 * 1e-3)})


def test_rotation_is_removed_from_a_molecule_across_the_boundary(tessera, assert_within):
    beads = 30
    inputs = write_polymer(tessera.folder, beads)
    inputs.parameters.write_text("nsteps = 12\nnstcomm = 5\nnstxout = 12\nnstvout = 12\nrcoulomb = 0.7\nrvdw = 0.7\n")

    def angular_momentum(mode):
        frames = read_trr(tessera.run(inputs, *settings(comm_mode=mode), layout=TWO_DOMAINS, name=mode).file("trr"))
        x, v = (frames[kind][12][:beads] for kind in ("position", "velocity"))
        x = np.unwrap(x, period=read_gro(inputs.coordinates).box[0, 0], axis=0)
        return np.linalg.norm(np.cross(x - x.mean(axis=0), v).sum(axis=0))

    assert_within(
        {"share of the angular momentum left": (angular_momentum("angular") / angular_momentum("linear"), 1e-2)}
    )

"""Domains follow the work, and each may spread and gather on its own patch of the mesh."""

import re
from dataclasses import replace

import numpy as np
import pytest

from gromacs_files import read_gro, write_gro
from harness import THREE_PLUS_ONE, Layout, every_transport, settings
from long_runs import assert_same_outputs
from water import write_water


def imbalance(run):
    return float(re.findall(r"Imbalance: ([\d.]+)%", run.text("log"))[-1])


# Planes cannot even out chance differences within a slice. Among domains of a few hundred waters those reach 4%.
@pytest.mark.parametrize(
    ("layout", "along_edge"), [(Layout(6), 11), (Layout(6, grid="1x1x6"), 11), (Layout(6, grid="2x1x3"), 16)], ids=str
)
def test_a_slab_in_a_third_of_its_box_is_shared_evenly(tessera, tmp_path, layout, along_edge, assert_within):
    lattice = write_water(tmp_path, along_edge, stretch=(1, 1, 3))
    run = tessera.run(lattice, "--steps", 210, layout=layout)
    assert_within({"imbalance in per cent": (imbalance(run), 5)})


def test_moved_planes_keep_the_forces_and_survive_a_restart(tessera, tmp_path):
    inputs = write_water(tmp_path, 6, stretch=(3, 1, 1))
    options, layout = settings(nstenergy=5), Layout(4, grid="4x1x1")
    alone = tessera.run(inputs, "--steps", 10, *options, name="alone").table()
    unbroken = tessera.run(inputs, "--steps", 420, *options, layout=layout, name="unbroken")
    assert unbroken.table()["potential"][:3] == pytest.approx(
        alone["potential"], abs=0.01 if tessera.device == "cpu" else 0.3
    )

    tessera.run(inputs, "--steps", 213, *options, layout=layout)
    assert tessera.run(inputs, "--steps", 420, *options, layout=layout).text("energy.csv") == unbroken.text(
        "energy.csv"
    )


@every_transport
@pytest.mark.parametrize("exchange", ["slabs", "two-level"])
def test_planes_follow_a_drifting_slab_and_restarts_around_their_moves_have_the_same_bits(tessera, tmp_path, exchange):
    inputs = write_water(tmp_path, 8, stretch=(3, 1, 1))
    start = read_gro(inputs.coordinates)
    write_gro(inputs.coordinates, replace(start, velocities=start.velocities + np.array([1.5, 0, 0])))
    options = settings(init_step=30, gen_vel="no", comm_mode="none", tau_t=1, nstenergy=10, nstxout_compressed=50)
    layout = Layout(3, grid="3x1x1", exchange=exchange)
    interval = tessera.run(inputs, "--steps", 0, *options, layout=layout, name="empty").search_interval()

    def after(searches, name="out"):
        return tessera.run(inputs, "--steps", round(searches * interval) - 30, *options, layout=layout, name=name)

    # The third search does not balance, and the fourth does. A resumed run counts the pairs in any case.
    after(3.1)
    drifted = imbalance(after(3.2))
    balanced = imbalance(after(4.1))
    assert balanced < 5 < drifted
    unbroken = after(4.3, name="unbroken")
    assert_same_outputs(after(4.3), unbroken)

    after(4, name="at_move")
    assert_same_outputs(after(4.3, name="at_move"), unbroken)


@every_transport
def test_patches_give_the_same_bits_as_atoms(tessera, tmp_path):
    inputs = write_water(tmp_path, 6, stretch=(8, 1, 1))
    atoms, patches = (
        tessera.run(inputs, "--steps", 20, "--pme-exchange", way, layout=THREE_PLUS_ONE, name=way)
        for way in ("atoms", "patches")
    )
    assert "patches of the mesh" in patches.text("log")
    assert patches.text("energy.csv") == atoms.text("energy.csv")


# The box is long enough for patches to be less than the mesh along two axes, and to wrap around its edges.
@every_transport
def test_slabs_follow_the_whole_mesh_and_survive_a_restart(tessera, tmp_path):
    inputs = write_water(tmp_path, 6, stretch=(5, 5, 1))
    options, slabs = settings(nstenergy=5), Layout(6, grid="3x2x1", exchange="slabs")
    whole = tessera.run(inputs, "--steps", 10, *options, layout=replace(slabs, exchange="whole"), name="whole")
    unbroken = tessera.run(inputs, "--steps", 220, *options, layout=slabs, name="unbroken")
    assert ["slab of the mesh" in run.text("log") for run in (whole, unbroken)] == [False, True]
    for column in ("coulomb", "pressure"):
        assert unbroken.table()[column][:3] == pytest.approx(
            whole.table()[column], abs=1e-5 if tessera.device == "cpu" else 0.05
        )

    tessera.run(inputs, "--steps", 207, *options, layout=slabs)
    resumed = tessera.run(inputs, "--steps", 220, *options, layout=slabs)
    assert resumed.text("energy.csv") == unbroken.text("energy.csv")

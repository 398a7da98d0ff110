"""The mesh that needs no all-to-all, on systems that are larger than its blocks."""

from dataclasses import replace

import numpy as np
import pytest

from gromacs_files import read_gro, write_gro
from harness import CPU, FOUR_BLOCKS, GPU_PEER, Layout, settings
from long_runs import assert_same_outputs
from tolerances import MIXED, ROUNDING, deviations, relative_rms
from water import write_water

pytestmark = pytest.mark.parametrize("tessera", [CPU, GPU_PEER], indirect=True)

ALONE = Layout(exchange="two-level")


def layout_on(grid):
    return Layout(int(np.prod([int(n) for n in grid.split("x")])), grid=grid, exchange="two-level")


def water_column(folder, copies=6):
    """Long enough along x that a block is a part of it, and sheared."""
    inputs = write_water(folder, 6)
    cube = read_gro(inputs.coordinates)
    box = np.array([copies * cube.box[0], cube.box[1] + cube.box[0], cube.box[2] - cube.box[0]])
    positions = np.concatenate([cube.positions + i * cube.box[0] for i in range(copies)])
    write_gro(
        inputs.coordinates,
        replace(cube, labels=copies * cube.labels, positions=positions, velocities=0 * positions, box=box),
    )
    inputs.topology.write_text(inputs.topology.read_text().replace("SOL 216", f"SOL {216 * copies}"))
    return inputs


def test_any_ranks_compute_what_one_does_and_meet_the_accuracy_asked_for(tessera, assert_within):
    inputs = water_column(tessera.folder)
    alone = tessera.energy(inputs, layout=ALONE)
    exact = tessera.energy(inputs, *settings(fourierspacing=0.04, pme_order=6, ewald_rtol=1e-7))
    errors = {
        "force error": (
            relative_rms(alone.forces, exact.forces),
            1.15 * relative_rms(tessera.energy(inputs).forces, exact.forces),
        )
    }
    for grid in ("2x1x1", "5x1x1", "3x2x1"):
        layout = layout_on(grid)
        found = deviations(tessera.energy(inputs, layout=layout), alone, ROUNDING if tessera.device == "cpu" else MIXED)
        errors |= {f"{name} on {grid}": error for name, error in found.items()}
    assert_within(errors)


@pytest.mark.parametrize(("grid", "sizes"), [("3x2x1", (2, 3)), ("5x1x1", (2,))])
def test_charges_that_are_passed_on_within_a_node_give_the_same_bits(tessera, grid, sizes):
    inputs = water_column(tessera.folder)
    layout = layout_on(grid)
    options = ["--steps", 12, *settings(nstxout_compressed=6)]
    one_node = tessera.run(inputs, *options, layout=layout, name="one")
    for size in sizes:
        nodes = tessera.run(inputs, *options, "--ranks-per-node", size, layout=layout, name=f"nodes{size}")
        assert_same_outputs(nodes, one_node)


def test_a_run_under_a_barostat_follows_one_rank_and_resumes_with_its_bits(tessera):
    inputs = water_column(tessera.folder)
    keys = settings(
        pcoupl="c-rescale", ref_p=1, tau_p=0.5, compressibility=4.5e-5, nstpcouple=5, nstenergy=5, nstxout_compressed=10
    )
    # This start heats to 900 K, and with the usual buffer each layout misses other pairs at the edge of its list.
    keys += settings(verlet_buffer_tolerance=1e-30)
    unbroken = tessera.run(inputs, *keys, "--steps", 40, layout=FOUR_BLOCKS, name="unbroken")
    alone = tessera.run(inputs, *keys, "--steps", 40, layout=ALONE, name="alone").table()
    assert np.ptp(alone["volume"]) > 0.005 * alone["volume"][0]
    for column in ("potential", "volume", "conserved"):
        assert unbroken.table()[column] == pytest.approx(alone[column], rel=1e-8 if tessera.device == "cpu" else 2e-3)

    tessera.run(inputs, *keys, "--steps", 23, layout=FOUR_BLOCKS)
    assert_same_outputs(tessera.run(inputs, *keys, "--steps", 40, layout=FOUR_BLOCKS), unbroken)

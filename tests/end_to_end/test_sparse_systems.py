"""Systems that do not fill their box, and molecules far larger than a cut-off."""

import re
from dataclasses import replace

import numpy as np
import pytest

from gromacs_files import Configuration, write_gro
from harness import Inputs, Layout, cpu_only, settings
from water import LIQUID_SPACING, write_water

pytestmark = cpu_only

NO_MESH = settings(coulombtype="Reaction-Field", DispCorr="no")
EMPTY_BOXES = {"droplet": (500, 500, 500), "slab": (1, 1, 500)}


@pytest.mark.parametrize("shape", EMPTY_BOXES)
def test_a_liquid_conserves_energy_however_empty_the_box(tessera, shape, assert_within):
    inputs = write_water(tessera.folder, 5, stretch=EMPTY_BOXES[shape])
    settled = tessera.run(inputs, "--steps", 300, *NO_MESH, name="settled").file("gro")
    free = settings(tcoupl="no", gen_vel="no", nstenergy=10)
    table = tessera.run(replace(inputs, coordinates=settled), "--steps", 2000, *NO_MESH, *free).table()
    assert_within({"drift in kJ/mol": (abs(table["total"][-20:].mean() - table["total"][:20].mean()), 3)})


def test_the_list_of_a_gas_suffices_for_the_liquid_that_it_may_become(tessera):
    def inner_list(name, spacing):
        run = tessera.run(write_water(tessera.folder, 6, spacing), "--steps", 0, *NO_MESH, name=name)
        radius, steps = re.search(r"pruned to (\S+) nm every (\d+)", run.text("log")).groups()
        return float(radius) - 0.7, int(steps)

    (buffer, steps), (liquid_buffer, liquid_steps) = inner_list("gas", 3), inner_list("liquid", LIQUID_SPACING)
    assert steps == liquid_steps
    assert buffer > 0.95 * liquid_buffer


def write_chain(folder, beads):
    """A Gaussian coil, whose bonds have rest length 0."""
    inputs = Inputs(folder / "chain.top", folder / "chain.gro", folder / "chain.mdp")
    lines = ["[ defaults ]", "1 1", "[ atomtypes ]", "B 72 0 A 0 0", "[ moleculetype ]", "CHAIN 1", "[ atoms ]"]
    lines += [f"{i + 1} B 1 CHN B 1" for i in range(beads)]
    lines += ["[ bonds ]", *(f"{i} {i + 1} 1 0 30" for i in range(1, beads))]
    inputs.topology.write_text("\n".join([*lines, "[ system ]", "coil", "[ molecules ]", "CHAIN 1", ""]))
    steps = np.random.default_rng(1).normal(0, np.sqrt(2.494 / 30), (beads, 3))
    labels = [f"    1CHN      B{(i + 1) % 100_000:5}" for i in range(beads)]
    write_gro(inputs.coordinates, Configuration(labels, steps.cumsum(0), 0 * steps, 60 * np.eye(3)))
    inputs.parameters.write_text("dt = 0.02\nnsteps = 4\nrcoulomb = 0.5\nrvdw = 0.5\ncoulombtype = Reaction-Field\n")
    return inputs, 15 * np.sum(steps[1:] ** 2)


def test_a_long_chain_of_soft_bonds_runs_in_little_memory_on_several_ranks(tessera):
    inputs, energy = write_chain(tessera.folder, 50_000)
    limited = replace(tessera, launcher=("prlimit", f"--data={1 << 30}"))
    table = limited.run(inputs, layout=Layout(2)).table()
    assert table["bond"][0] == pytest.approx(energy, rel=1e-5)
    assert table["total"][-1] == pytest.approx(table["total"][0], rel=1e-3)

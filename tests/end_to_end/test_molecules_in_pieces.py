"""The chains of one molecule type are written side by side, though no bond joins them."""

import numpy as np
import pytest

from gromacs_files import Configuration, read_gro, write_gro
from harness import Inputs, cpu_only

BEADS = 12
SPACING = 0.47
BOX = np.diag([8.0, 5.0, 5.0])


def write_chains(folder, positions):
    inputs = Inputs(folder / "chains.top", folder / "chains.gro", folder / "chains.mdp")
    numbers = range(1, len(positions) + 1)
    lines = ["[ defaults ]", "1 2", "[ atomtypes ]", "B 72 0 A 0.47 3.5", "[ moleculetype ]", "CHAINS 1", "[ atoms ]"]
    lines += [f"{i} B 1 CHN B 1" for i in numbers]
    lines += ["[ bonds ]", *(f"{i} {i + 1} 1 {SPACING} 5000" for i in numbers if i % BEADS)]
    inputs.topology.write_text("\n".join([*lines, "[ system ]", "chains", "[ molecules ]", "CHAINS 1", ""]))
    labels = [f"    1CHN      B{i:5}" for i in numbers]
    write_gro(inputs.coordinates, Configuration(labels, positions, 0 * positions, BOX))
    inputs.parameters.write_text("nsteps = 0\ncoulombtype = Reaction-Field\n")
    return inputs


@cpu_only
@pytest.mark.parametrize(
    ("chains", "corner"), [(2, [1, 2, 2]), (6, [6, 4, 2])], ids=["dimer", "a sheet across the box's faces"]
)
def test_chains_that_touch_stay_together(tessera, chains, corner):
    """Each chain is longer than half the box, so its first bead is nearest to the wrong image of the one before."""
    whole = corner + np.array([[SPACING * bead, 0.6 * chain, 0] for chain in range(chains) for bead in range(BEADS)])
    run = tessera.run(write_chains(tessera.folder, whole % BOX.diagonal()))
    assert read_gro(run.file("gro")).positions == pytest.approx(whole, abs=1e-3)

"""Which periodic image of each molecule, and of each of its chains, a run writes."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

from amber_files import edit, read_positions, write_positions, write_sample
from gromacs_files import Configuration, read_gro, write_gro
from harness import Inputs, cpu_only

pytestmark = cpu_only

ONE_WRAPPED_STEP = "iwrap=1, ntxo=1, dt=1e-6, ntc=2, ntf=2"
MOLECULES = [slice(0, 5), slice(5, 9), slice(9, 10), slice(10, 14)]


def test_iwrap_fills_the_octahedron(tessera):
    inputs = write_sample(tessera.folder, ONE_WRAPPED_STEP)
    edit(inputs.topology, "       0       1       4       0\n", "       0       2       4       0\n")
    box = 10 * np.array([[3, 0, 0], [-1, 8**0.5, 0], [-1, -(2**0.5), 6**0.5]])
    start = read_positions(inputs.coordinates) + np.array([13, -41, 77])
    write_positions(inputs.coordinates, start, [30] * 3 + [109.4712206] * 3)

    written = read_positions(tessera.run(inputs).file("rst7"))
    lattice = np.array(list(itertools.product(range(-6, 7), repeat=3))) @ box
    for atoms in MOLECULES:
        nearest = lattice[np.linalg.norm(lattice - start[atoms].mean(axis=0), axis=1).argmin()]
        assert written[atoms] == pytest.approx(start[atoms] - nearest, abs=1e-3)


def test_iwrap_does_not_stretch_a_restraint_for_the_next_stage(tessera):
    """The ion lies outside the box, and the peptide and the last water inside."""
    well = "r1=0, r2=0, r3=0, r4=99, rk2=1, rk3=1"
    tail = f"&wt type='END' /\n&rst iat=10,11, {well} /\n&rst iat=11,2 /\n"
    inputs = write_sample(tessera.folder, f"{ONE_WRAPPED_STEP}, nmropt=1", tail)
    next_stage = replace(inputs, coordinates=tessera.run(inputs).file("rst7"))
    before, after = (tessera.energy(stage).energies["restraint"] for stage in (inputs, next_stage))
    assert after == pytest.approx(before, rel=1e-5)


@pytest.mark.parametrize("start", [1.0, 5.0], ids=["inside", "across-the-boundary"])
def test_the_chains_of_one_molecule_type_stay_together(tessera, start):
    """Each is over half the box long, and they lie side by side, so the second's start is far from the first's end."""
    beads = 12
    chain = np.array([start, 2, 2]) + np.outer(np.arange(beads), [0.47, 0, 0])
    positions = np.vstack([chain, chain + np.array([0, 0.6, 0])])
    box = np.array([8.0, 5, 5])
    numbers = range(1, 2 * beads + 1)

    inputs = Inputs(*(tessera.folder / f"dimer.{suffix}" for suffix in ("top", "gro", "mdp")))
    lines = ["[ defaults ]", "1 2", "[ atomtypes ]", "B 72 0 A 0.47 3.5", "[ moleculetype ]", "P 1", "[ atoms ]"]
    lines += [f"{i} B {i} B B {i}" for i in numbers]
    lines += ["[ bonds ]", *(f"{i} {i + 1} 1 0.47 5000" for i in numbers if i % beads)]
    inputs.topology.write_text("\n".join([*lines, "[ system ]", "dimer", "[ molecules ]", "P 1", ""]))
    labels = [f"{i:5}B        B{i:5}" for i in numbers]
    write_gro(inputs.coordinates, Configuration(labels, positions % box, np.zeros_like(positions), np.diag(box)))
    inputs.parameters.write_text("nsteps = 2\ndt = 0.002\ncoulombtype = reaction-field\n")

    assert read_gro(tessera.run(inputs).file("gro")).positions == pytest.approx(positions, abs=2e-3)

"""A start that tears a molecule apart, or has two atoms in one place, is refused with the atoms' names."""

from dataclasses import replace

import numpy as np
import pytest

from gromacs_files import read_gro, write_gro
from harness import ONE_RANK, Layout, cpu_only, settings
from long_runs import BAD_INPUT, WATER, the_message

pytestmark = cpu_only
JOBS = {"dynamics": ["run", "--steps", 1], "minimiser": ["run", *settings(integrator="steep")], "energy": ["energy"]}


def changed(tessera, inputs, change):
    configuration = read_gro(inputs.coordinates)
    configuration = replace(configuration, velocities=np.zeros_like(configuration.positions))
    change(configuration.positions, configuration.box)
    return replace(inputs, coordinates=write_gro(tessera.folder / "changed.gro", configuration))


def refusal(tessera, inputs, job, layout=ONE_RANK):
    action, *options = JOBS[job]
    output = ["-o", tessera.folder / "out"] if action == "run" else []
    message = the_message(tessera.attempt(action, inputs, *options, *output, layout=layout), BAD_INPUT)
    assert list(tessera.folder.glob("out*")) == []
    return message


def shift(atom, by):
    def change(positions, _box):
        positions[atom] += by

    return change


@pytest.mark.parametrize(
    ("job", "atom", "name"), [("dynamics", 8, "HW2"), ("minimiser", 6, "OW"), ("energy", 7, "HW1")]
)
def test_the_atom_that_is_far_from_its_water_is_named(tessera, job, atom, name):
    inputs = changed(tessera, WATER, shift(atom, [0, 0, 0.7]))
    assert f"changed.gro: atom {atom + 1} ({name} of SOL 3) is 0." in refusal(tessera, inputs, job, Layout(2))


def test_a_torn_bond_stops_dynamics_but_has_one_energy_on_any_ranks(tessera, example):
    oxygen = next(
        atom for atom, label in enumerate(read_gro(example.coordinates).labels) if label[10:15].strip() == "O"
    )
    inputs = changed(tessera, example, shift(oxygen, [1.2, 0, 0]))
    assert f"atom {oxygen + 1} (O of " in refusal(tessera, inputs, "dynamics")

    # An excluded pair's share of the mesh is taken off, whether it is within the cut-off or beyond.
    short = tessera.energy(inputs, *settings(rcoulomb=0.7, rvdw=0.7, coulomb_modifier="None"), layout=Layout(3))
    long = tessera.energy(inputs, *settings(rcoulomb=1.0, rvdw=1.0, coulomb_modifier="None"))
    assert short.energies["bond"] == pytest.approx(long.energies["bond"])
    assert short.energies["coulomb"] == pytest.approx(long.energies["coulomb"], abs=2)


def test_a_molecule_may_be_broken_across_the_box(tessera):
    def change(positions, box):
        positions[8] += box[2] - 2 * box[0]

    assert tessera.run(changed(tessera, WATER, change), "--steps", 1).summary()["finished"]


@pytest.mark.parametrize("job", JOBS)
def test_coincident_atoms_are_named(tessera, job):
    def change(positions, box):
        positions[30:33] = positions[3:6] + box[1]

    message = refusal(tessera, changed(tessera, WATER, change), job)
    assert "atom 4 (OW of SOL 2) and atom 31 (OW of SOL 11) lie on top of each other, across the box" in message

"""The rarer bonded terms and restraints, on chains that cross the boundary of a triclinic box."""

import numpy as np
import pytest

from against_mdrun import errors_against_mdrun, errors_against_one_cpu, write_inputs
from gromacs_files import Configuration, read_gro, write_gro
from gromacs_tools import Shell, needs_gromacs
from harness import Inputs, Layout, cpu_only, settings

CHAIN = """
[ defaults ]
1 2
[ atomtypes ]
C 40 0 A 0.2 0.4
[ bondtypes ]
C C 3 0.2 300 9
[ angletypes ]
C C C 10 120 30
[ moleculetype ]
Chain 2
[ atoms ]
{atoms}
[ bonds ]
1 2 3
2 3 4 0.21 5000 -2
3 4 7 0.5 300
4 5 3 0.22 20 5
5 6 1 0.2 4000
6 7 1 0.2 4000
7 8 1 0.2 4000
1 8 6 1.2 200
[ pairs ]
1 4 2 0.7 0.3 -0.6 0.3 0.5
2 8 1 0.9 9
[ angles ]
1 2 3 10
2 3 4 3 0.18 0.25 900
3 4 5 4 0.19 0.23 0.3 700
4 5 6 6 100 1 2 30 -4 5
5 6 7 10 95 25
[ dihedrals ]
1 2 3 4 11 3 1 -2 1.5 0.6 -0.4
4 5 6 7 11 2 0.5 1 -1 2 0.3
3 4 5 6 10 70 4
{restraints}
[ system ]
Chains
[ molecules ]
Chain {copies}
"""
ATOMS = "\n".join(f"{i} C 1 RES C{i} {i} {0.1 * (-1) ** i}" for i in range(1, 9))
RESTRAINTS = """
[ distance_restraints ]
1 5 1 0 1 0.1 0.2 0.3 0.5
1 6 1 1 1 0.1 0.2 1.5 1
2 7 1 1 1 0.1 0.2 1.5 1
2 6 1 2 1 1.2 1.3 1.4 2
3 7 1 3 2 0.1 0.2 0.25 1
3 8 1 3 2 0.1 0.2 0.25 1
4 8 1 4 1 0.1 0.2 0.3 1
1 7 1 4 1 0.1 0.2 0.3 1
5 8 1 5 1 0.0 2.0 3.0 1
[ angle_restraints ]
1 3 6 8 1 70 30 1
2 4 6 4 1 25 12 2
[ angle_restraints_z ]
2 7 1 40 20 3
"""
BOX = np.array([[3.2, 0, 0], [0.5, 3.3, 0], [-0.6, 0.7, 3.4]])
NO_MESH = {"coulombtype": "reaction-field"}


def write_configuration(path, positions, box):
    labels = [f"{i // 8 + 1:5}RES  {f'C{i % 8 + 1}':>5}{i + 1:5}" for i in range(len(positions))]
    return write_gro(path, Configuration(labels, positions, np.zeros_like(positions), box))


def chains(folder, starts, restraints="", **keys):
    turns = 1.7 * np.arange(8)
    helix = np.column_stack([0.16 * np.arange(8), 0.1 * np.cos(turns), 0.1 * np.sin(turns)])
    positions = np.vstack([helix + start for start in starts])
    positions += np.random.default_rng(1).normal(0, 0.01, positions.shape)
    wrapped = positions - np.floor(positions @ np.linalg.inv(BOX)) @ BOX
    topology = CHAIN.format(atoms=ATOMS, restraints=restraints, copies=len(starts))
    return write_inputs(folder, topology, write_configuration(folder / "conf.gro", wrapped, BOX), NO_MESH | keys)


ACROSS = [[2.7, 0.3, 0.0], [0.9, 1.9, 1.7], [1.2, 2.4, 1.6]]


@needs_gromacs
@cpu_only
def test_the_terms_are_those_of_mdrun(tessera, assert_within):
    assert_within(errors_against_mdrun(tessera, chains(tessera.folder, ACROSS)))


@needs_gromacs
@cpu_only
@pytest.mark.parametrize("weighting", ["conservative", "equal"])
def test_the_restraints_are_those_of_mdrun(tessera, weighting, assert_within):
    """GROMACS takes one copy only, and has the right virial only if that is not broken."""
    keys = {"disre": "simple", "disre-fc": 300, "disre-weighting": weighting, "nstdisreout": 0}
    assert_within(errors_against_mdrun(tessera, chains(tessera.folder, ACROSS[1:2], RESTRAINTS, **keys)))


@needs_gromacs
@cpu_only
def test_each_version_of_a_tpr_has_them(tessera, any_gmx):
    inputs = chains(tessera.folder, ACROSS[:1], RESTRAINTS, disre="simple")
    tpr = Shell(tessera.folder, tessera.binary, any_gmx).grompp(inputs)
    assert tessera.energy(Inputs(tpr, tpr, tpr)).energies == pytest.approx(tessera.energy(inputs).energies, rel=1e-4)


def test_any_device_and_layout_agrees(tessera, assert_within):
    inputs = chains(tessera.folder, ACROSS, RESTRAINTS, disre="simple")
    assert_within(errors_against_one_cpu(tessera, inputs, Layout(4)))


def test_each_copy_of_a_molecule_has_its_own_restraints(tessera):
    def restraint_energy(copies):
        inputs = chains(tessera.folder, ACROSS[:copies], RESTRAINTS, disre="simple")
        first = read_gro(inputs.coordinates).positions[:8]
        write_configuration(
            inputs.coordinates, np.vstack([first + i * np.array([0, 1, 0]) for i in range(copies)]), BOX
        )
        return tessera.energy(inputs).energies["restraint"]

    assert restraint_energy(2) == pytest.approx(2 * restraint_energy(1), rel=1e-5)


@cpu_only
@pytest.mark.parametrize(
    ("old", "new", "options", "message"),
    [
        ("2 7 1 1 1 0.1", "2 7 1 1 1 0.15", {}, "differs from the one before, which has its label"),
        ("1 5 1 0 1", "1 5 1 0 3", {}, "the label or the type is not valid"),
        ("2 4 6 4 1", "2 4 6 6 1", {}, "atom 6 is given twice"),
        ("3 4 7 0.5", "3 4 7 0", {}, "the greatest length of a FENE bond must be positive"),
        ("", "", {"disre_tau": 10}, "disre-tau = 10 is not supported"),
        ("", "", {"disre": "ensemble"}, "disre = ensemble is not supported"),
    ],
)
def test_mistakes_are_named(tessera, old, new, options, message):
    inputs = chains(tessera.folder, ACROSS[:1], RESTRAINTS, disre="simple")
    inputs.topology.write_text(inputs.topology.read_text().replace(old, new))
    result = tessera.attempt("energy", inputs, *settings(**options))
    assert (result.returncode, message in result.stderr) == (2, True), result.stderr


@cpu_only
def test_a_torn_fene_bond_is_a_failure(tessera):
    inputs = chains(tessera.folder, ACROSS[:1])
    inputs.topology.write_text(inputs.topology.read_text().replace("3 4 7 0.5", "3 4 7 0.1"))
    result = tessera.attempt("energy", inputs)
    assert result.returncode != 0
    assert "bond term on atom 3" in result.stderr


@cpu_only
def test_a_periodic_molecule_is_written_within_the_box(tessera):
    """A ring of eight bonds around the box."""
    bonds = "\n".join(f"{i} {i % 8 + 1} 1 0.4 1000" for i in range(1, 9))
    ring = CHAIN[: CHAIN.index("[ bonds ]")] + f"[ bonds ]\n{bonds}\n" + CHAIN[CHAIN.index("[ system ]") :]
    positions = np.array([[0.1 + 0.4 * i, 1, 1] for i in range(8)])
    start = write_configuration(tessera.folder / "conf.gro", positions, np.diag([3.2] * 3))
    keys = NO_MESH | {"periodic-molecules": "yes", "nsteps": 2}
    run = tessera.run(write_inputs(tessera.folder, ring.format(atoms=ATOMS, copies=1), start, keys))
    np.testing.assert_allclose(read_gro(run.file("gro")).positions, positions, atol=1e-3)
    assert run.table()["bond"][0] == pytest.approx(0, abs=1e-9)


def test_many_long_terms_on_several_ranks(tessera, assert_within):
    """Coarse-grained angles and elastic bonds, some stretched beyond the cut-off, and a Go pair far beyond the halo."""
    terms = "[ bonds ]\n" + "".join(f"{i} {i + 1} 1 0.47 1250\n" for i in range(1, 8)) + "2 5 6 0.9 500\n"
    terms += "[ angles ]\n" + "".join(f"{i} {i + 1} {i + 2} 2 180 25\n" for i in range(1, 7))
    terms += "[ pairs ]\n1 8 1 1.5 9\n"
    topology = CHAIN[: CHAIN.index("[ bonds ]")] + terms + CHAIN[CHAIN.index("[ system ]") :]
    random = np.random.default_rng(1)
    starts = [[random.uniform(0, 7), y, z] for y in np.arange(7.0) for z in np.arange(7.0)]
    zigzag = np.array([[0.42 * i, 0.2 * (i % 2), 0] for i in range(8)])
    positions = np.vstack([zigzag + start for start in starts]) + random.normal(0, 0.02, (8 * 49, 3))
    start = write_configuration(tessera.folder / "conf.gro", positions, np.diag([7.0] * 3))
    keys = NO_MESH | {"rcoulomb": 1.1, "rvdw": 1.1}
    inputs = write_inputs(tessera.folder, topology.format(atoms=ATOMS, copies=49), start, keys)
    assert_within(errors_against_one_cpu(tessera, inputs, Layout(4, grid="4x1x1")))

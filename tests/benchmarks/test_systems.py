import lzma
import math
from pathlib import Path

import numpy as np
import pytest

from gromacs_files import read_gro
from harness import Inputs, Tessera, settings
from suite.cases import Case
from suite.mutant import mutated
from suite.systems import PARAMETERS, PEPTIDE, Systems
from suite.tiling import Cell, counts_near, multiply, read_cell

ROOT = Path(__file__).resolve().parents[2]


def cell_of(atoms, edges):
    return Cell("", "", [""] * atoms, [], [], edges)


def test_each_tile_has_the_forces_of_the_original(pytestconfig, tmp_path):
    """A clash or a broken molecule at a border would change them."""
    tessera = Tessera(Path(pytestconfig.getoption("binary", ROOT / "build/bin/tessera")), tmp_path, "cpu")
    smooth = settings(coulombtype="reaction-field", epsilon_rf=0)
    tiled = Systems(tmp_path).inputs(Case("peptide-4kx8"))
    assert np.diag(read_gro(tiled.coordinates).box) == pytest.approx([6.07904, 6.07904, 8.59708])

    one = tessera.energy(Inputs(PEPTIDE / "topol.top", PEPTIDE / "conf.gro", tiled.parameters), *smooth)
    many = tessera.energy(Inputs(tiled.topology, tiled.coordinates, tiled.parameters), *smooth)
    assert many.energies["bond"] == pytest.approx(16 * one.energies["bond"], rel=1e-7)
    # Shifts are rounded to the file's 0.001 nm, which moves the copies by that much against each other.
    assert many.energies["potential"] == pytest.approx(16 * one.energies["potential"], rel=2e-4)
    assert np.abs(many.forces.reshape(16, -1, 3) - one.forces).max() < 0.05 * np.abs(one.forces).max()


@pytest.mark.parametrize("atoms", [24_000, 100_000, 333_333, 1_000_000, 10_000_000, 500_000_000])
def test_a_system_has_about_the_size_asked_for_and_is_compact(atoms):
    cell = cell_of(3912, [3.04, 3.04, 4.3])
    counts = counts_near(cell, atoms)
    assert 3912 * math.prod(counts) == pytest.approx(atoms, rel=0.07)
    edges = np.multiply(cell.edges, counts)
    assert edges.max() / edges.min() < 2.2


@pytest.mark.parametrize(("times", "counts"), [(1, (1, 1, 1)), (7, (1, 1, 7)), (12, (2, 2, 3)), (120, (4, 5, 6))])
def test_multiples_of_apoa1_are_exact(times, counts):
    cell = cell_of(92_224, [10.78, 10.78, 7.7])
    assert multiply(cell, (1, 1, 1), times) == counts


def test_a_standard_system_keeps_its_velocities_and_takes_its_own_parameters(tmp_path):
    atom = "    1NA      NA    1  -0.100   0.200   0.300  0.1000 -0.2000  0.3000"
    files = {"top": "[ molecules ]\nNA 1\n", "gro": f"ion\n1\n{atom}\n 2.0 3.0 3.0\n"}
    for suffix, text in files.items():
        (tmp_path / f"dhfr.{suffix}.xz").write_bytes(lzma.compress(text.encode()))
    inputs = Systems(tmp_path, standard=tmp_path).inputs(Case("dhfrx2", "npt"))
    assert inputs.topology.read_text() == "[ molecules ]\nNA 1\nNA 1\n"
    assert inputs.coordinates.read_text().splitlines()[1:4] == ["2", atom, atom.replace("-0.100", " 1.900")]
    assert inputs.parameters == tmp_path / "npt.mdp"
    assert Systems(tmp_path, standard=tmp_path).inputs(Case("peptide-4k")).parameters == PARAMETERS / "bench.mdp"


def test_the_mutant_loses_only_its_side_chain():
    atoms = ["1 C 22 TRP CA 1 0.1 12", "2 C 22 TRP CB 2 0.2 12 ; qtot 0.3", "3 C 23 TRP CB 3 0.3 12"]
    lines = mutated("\n".join(["[ atomtypes ]", "[ atoms ]", *atoms])).splitlines()
    assert lines[1:] == ["GONE 0 1 0 A 0 0", "[ atoms ]", atoms[0], "2 C 22 TRP CB 2 0.2 12 GONE 0 12", atoms[2]]


def test_a_box_that_cannot_be_tiled_is_refused():
    with pytest.raises(ValueError, match="cannot tile"):
        read_cell("[ molecules ]\n", "empty\n0\n3 3 3 0 0 1 0 0 0\n")

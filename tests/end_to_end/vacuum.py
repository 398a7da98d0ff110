"""Writes AMBER inputs for a few atoms in vacuum. Its arguments are in nm, ps and e."""

import numpy as np

from harness import Inputs

MASS = 12.0
BOND = 0.15
COULOMB = 18.2223**2 * 0.4184
AMBER_SPEED = 2.0455  # nm/ps


def section(flag, values, kind):
    form, per_line, text = {int: ("10I8", 10, "{:8d}"), float: ("5E16.8", 5, "{:16.8E}"), str: ("20a4", 20, "{:4}")}[
        kind
    ]
    rows = ["".join(map(text.format, values[i : i + per_line])) for i in range(0, len(values), per_line)]
    return "\n".join([f"%FLAG {flag}", f"%FORMAT({form})", *(rows or [""]), ""])


def prmtop(charges, bonds):
    atoms = len(charges)
    excluded = [[b + 1 for a, b in bonds if a == atom] or [0] for atom in range(atoms)]
    flat = [other for others in excluded for other in others]
    pointers = [atoms, 1, 0, len(bonds), *[0] * 6, len(flat), 1, len(bonds), 0, 0, 1, 0, 0, 1, *[0] * 12]
    empty = {
        float: "ANGLE_FORCE_CONSTANT ANGLE_EQUIL_VALUE DIHEDRAL_FORCE_CONSTANT DIHEDRAL_PERIODICITY DIHEDRAL_PHASE",
        int: "BONDS_INC_HYDROGEN ANGLES_INC_HYDROGEN ANGLES_WITHOUT_HYDROGEN DIHEDRALS_INC_HYDROGEN "
        "DIHEDRALS_WITHOUT_HYDROGEN",
    }
    sections = [
        ("TITLE", ["toy"], str),
        ("POINTERS", pointers, int),
        ("ATOM_NAME", ["C"] * atoms, str),
        ("AMBER_ATOM_TYPE", ["CT"] * atoms, str),
        ("CHARGE", [18.2223 * charge for charge in charges], float),
        ("MASS", [MASS] * atoms, float),
        ("ATOM_TYPE_INDEX", [1] * atoms, int),
        ("NUMBER_EXCLUDED_ATOMS", [len(others) for others in excluded], int),
        ("EXCLUDED_ATOMS_LIST", flat, int),
        ("NONBONDED_PARM_INDEX", [1], int),
        ("RESIDUE_LABEL", ["TOY"], str),
        ("RESIDUE_POINTER", [1], int),
        ("BOND_FORCE_CONSTANT", [100.0], float),
        ("BOND_EQUIL_VALUE", [10 * BOND], float),
        ("BONDS_WITHOUT_HYDROGEN", [value for a, b in bonds for value in (3 * a, 3 * b, 1)], int),
        ("LENNARD_JONES_ACOEF", [0.0], float),
        ("LENNARD_JONES_BCOEF", [0.0], float),
        *[(flag, [], kind) for kind, flags in empty.items() for flag in flags.split()],
    ]
    return "%VERSION\n" + "".join(section(*entry) for entry in sections)


def write_vacuum(folder, positions, velocities, keys, charges=None, bonds=()):
    def block(vectors):
        values = np.ravel(vectors)
        return ["".join(f"{value:12.5f}" for value in values[i : i + 6]) for i in range(0, len(values), 6)]

    inputs = Inputs(folder / "toy.prmtop", folder / "toy.rst7", folder / "toy.mdin")
    inputs.topology.write_text(prmtop(charges or [0] * len(positions), bonds))
    lines = [*block(10 * np.array(positions)), *block(np.array(velocities) / AMBER_SPEED)]
    inputs.coordinates.write_text("\n".join(["toy", f"{len(positions):6d}", *lines, ""]))
    inputs.parameters.write_text(f"toy\n&cntrl ntb=0, ntxo=1, {keys} /\n")
    return inputs


def last_state(run):
    _, counts, *lines = run.text("rst7").splitlines()
    values = np.array([float(line[i : i + 12]) for line in lines for i in range(0, len(line), 12)]).reshape(-1, 3)
    atoms = int(counts.split()[0])
    return values[:atoms] / 10, values[atoms:] * AMBER_SPEED

"""Edited copies of the AMBER sample: a peptide of five atoms, a four-site water, an ion and another water."""

import re
import shutil

import numpy as np

from harness import Inputs
from long_runs import HERE

SAMPLE = HERE.parent / "formats" / "amber_sample"
ATOMS = 14
KILOCALORIE = 4.184


def write_sample(folder, keys, tail=""):
    """Its restraints' reference is 1 A from the start, so a weight of 1 gives 1 kcal/mol for each atom."""
    inputs = Inputs(*(folder / f"a.{suffix}" for suffix in ("prmtop", "rst7", "mdin", "ref")))
    for path in (inputs.topology, inputs.coordinates):
        shutil.copyfile(SAMPLE / path.name, path)
    write_positions(inputs.restraints, read_positions(inputs.coordinates) + np.array([1, 0, 0]))
    inputs.parameters.write_text(f"A title\n&cntrl {keys} /\n{tail}")
    return inputs


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def set_integers(prmtop, flag, values):
    section = "\n".join([f"%FLAG {flag}", "%FORMAT(1I8)", *(f"{value:8}" for value in values), ""])
    prmtop.write_text(re.sub(rf"%FLAG {flag}\n.*?(?=%FLAG)", "", prmtop.read_text(), flags=re.DOTALL) + section)


def read_positions(path):
    """In Angstrom, from a text restart."""
    return np.loadtxt(path, skiprows=2, max_rows=ATOMS // 2).reshape(ATOMS, 3)


def write_positions(path, positions, cell=(30, 40, 50, 90, 90, 90)):
    rows = np.vstack([positions.reshape(-1, 6), cell])
    np.savetxt(path, rows, fmt="%12.7f", delimiter="", header=f"A title\n{ATOMS:5}", comments="")

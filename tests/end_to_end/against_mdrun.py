"""Compares a step of any input with the gmx_d of this machine: forces, and the .edr file term by term."""

from dataclasses import replace

import numpy as np

from gromacs_outputs import read_edr
from gromacs_tools import Shell
from harness import Inputs
from live_gromacs import SINGLE_POINT, write_mdp
from tolerances import DOUBLE, MIXED, ROUNDING, deviations, relative_rms

# Parts of a sum that Tessera divides otherwise.
SUMS = {"Coulomb (SR)": "Coul. recip.", "LJ (SR)": "LJ recip."}


def write_inputs(folder, topology, coordinates, keys):
    inputs = Inputs(folder / "topol.top", coordinates, folder / "grompp.mdp")
    inputs.topology.write_text(topology)
    defaults = {key: value for key, value in SINGLE_POINT.items() if key != "define"}
    write_mdp(inputs.parameters, defaults | {"continuation": "yes"} | keys)
    return inputs


def run_mdrun(shell, inputs):
    """The forces and the energy file. It leaves topol.tpr."""
    shell.grompp(inputs)
    shell.gmx("-nobackup mdrun -nt 1 -noconfout")
    atoms = int(inputs.coordinates.read_text().splitlines()[1])
    forces = np.frombuffer((shell.folder / "traj.trr").read_bytes()[-24 * atoms :], ">f8").reshape(atoms, 3)
    return forces, read_edr(shell.folder / "ener.edr", "d")


def energies_of(file):
    values = {name: file.column(name)[0] for name, unit in file.units.items() if unit in ("kJ/mol", "nm")}
    for part, other in SUMS.items():
        values[part] += values.pop(other, 0)
    return values


def errors_against_mdrun(tessera, inputs, unlike=(), tolerances=DOUBLE, coulomb_excess=0):
    """Of a run from the .tpr, and of a single point from the text files. Names that start as in `unlike` may differ.

    `coulomb_excess` is a known error of GROMACS's Coulomb energy.
    """
    shell = Shell(tessera.folder, tessera.binary, "gmx_d")
    forces, reference = run_mdrun(shell, inputs)
    shell.tessera("mdrun -deffnm topol")
    written = read_edr(tessera.folder / "topol.edr")
    assert list(written.units.items()) == list(reference.units.items())

    found, expected = energies_of(written), energies_of(reference)
    for name in ("Coulomb (SR)", "Potential", "Total Energy"):
        expected[name] -= coulomb_excess
    point = tessera.energy(inputs)
    errors = {
        "force rms": (relative_rms(point.forces, forces), tolerances.force_rms),
        "potential": (abs(point.energies["potential"] - expected["Potential"]), tolerances.coulomb[0]),
    }
    for name, value in expected.items():
        has_coulomb = name.startswith(("Coul", "Potential", "Total"))
        limit = (
            tolerances.virial if "Vir" in name else (tolerances.coulomb if has_coulomb else tolerances.other_terms)[0]
        )
        if not name.startswith(tuple(unlike)):
            errors[name] = (abs(found[name] - value), limit + 1e-7 * abs(value))  # the file has single precision
    return errors


def errors_against_one_cpu(tessera, inputs, layout):
    expected = replace(tessera, device="cpu").energy(inputs)
    return deviations(tessera.energy(inputs, layout=layout), expected, ROUNDING if tessera.device == "cpu" else MIXED)

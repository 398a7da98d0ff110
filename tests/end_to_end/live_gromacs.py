"""Builds systems with GROMACS's tools and force fields, and evaluates them with it in double precision."""

import os
import re
import subprocess
from dataclasses import dataclass, field, replace

import numpy as np

from gromacs_files import read_gro, write_gro
from harness import Inputs
from results import SinglePoint

# Nothing is constrained, since GROMACS would add the constraints' virial. The Ewald sum is converged.
SINGLE_POINT = {
    "define": "-DFLEXIBLE",
    "nsteps": 0,
    "dt": 0.0002,
    "nstfout": 1,
    "nstcalcenergy": 1,
    "nstenergy": 1,
    "comm-mode": "None",
    "nstlist": 1,
    "verlet-buffer-tolerance": -1,
    "rlist": 1.1,
    "rvdw": 1.0,
    "rcoulomb": 1.0,
    "coulombtype": "PME",
    "ewald-rtol": 1e-8,
    "fourierspacing": 0.03,
    "pme-order": 6,
}

RELAXATION = {"integrator": "steep", "nsteps": 15, "coulombtype": "reaction-field", "rcoulomb": 0.7, "rvdw": 0.7}

TERMS = {
    "bond": ["Bond", "G96Bond"],
    "angle": ["Angle", "G96Angle", "U-B"],
    "dihedral": ["Proper Dih.", "Ryckaert-Bell.", "Improper Dih.", "Per. Imp. Dih."],
    "cmap": ["CMAP Dih."],
    "lj14": ["LJ-14"],
    "coulomb14": ["Coulomb-14"],
    "lj": ["LJ (SR)"],
    "coulomb": ["Coulomb (SR)", "Coul. recip."],
    "dispersion_correction": ["Disper. corr."],
    "restraint": ["Position Rest."],
}


@dataclass(frozen=True)
class Recipe:
    force_field: str
    water: str
    box: str  # options of editconf
    has: str  # a term that the case is there for
    parameters: dict = field(default_factory=dict)


def gmx(folder, words, answer=""):
    result = subprocess.run(
        ["gmx_d", "-quiet", *words.split()],
        cwd=folder,
        env=os.environ | {"OMP_NUM_THREADS": "1"},
        input=answer,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


def grompp(folder, words):
    gmx(folder, f"grompp {words} -maxwarn 1")  # it warns of every GROMOS force field


def write_mdp(file, parameters):
    file.write_text("".join(f"{key} = {value}\n" for key, value in parameters.items()))


def solvate(recipe, example, folder):
    """The example's peptide in fresh water, with position restraints to places nearby."""
    whole = read_gro(example.coordinates)
    atoms = next(number for number, label in enumerate(whole.labels) if "SOL" in label)
    cut = {name: getattr(whole, name)[:atoms] for name in ("labels", "positions", "velocities")}
    write_gro(folder / "peptide.gro", replace(whole, **cut))

    gmx(folder, f"pdb2gmx -f peptide.gro -ignh -ff {recipe.force_field} -water {recipe.water} -o dry.gro")
    gmx(folder, f"editconf -f dry.gro {recipe.box} -o boxed.gro")
    gmx(folder, f"solvate -cp boxed.gro -cs {'tip4p' if recipe.water == 'tip4p' else 'spc216'} -p -o wet.gro")
    # The forces of a few close contacts would hide all the others.
    write_mdp(folder / "relax.mdp", RELAXATION)
    grompp(folder, "-f relax.mdp -c wet.gro")
    gmx(folder, "mdrun -nt 1 -deffnm relax -s topol.tpr -c conf.gro")

    solvated = read_gro(folder / "conf.gro")
    offsets = np.random.default_rng(1).normal(0, 0.05, solvated.positions.shape)
    write_gro(folder / "restraint.gro", replace(solvated, positions=solvated.positions + offsets))
    write_mdp(folder / "grompp.mdp", SINGLE_POINT | recipe.parameters)
    return Inputs(*(folder / name for name in ("topol.top", "conf.gro", "grompp.mdp", "restraint.gro")))


def single_point(inputs):
    folder = inputs.topology.parent
    grompp(folder, "-r restraint.gro")
    gmx(folder, "mdrun -nt 1 -noconfout")
    gmx(folder, "energy -dp", answer=" ".join(map(str, range(1, 41))) + "\n\n")

    table = (folder / "energy.xvg").read_text()
    values = dict(zip(re.findall(r'legend "(.*)"', table), map(float, table.splitlines()[-1].split()[1:]), strict=True))
    energies = {term: sum(values.get(name, 0) for name in names) for term, names in TERMS.items()}
    assert abs(sum(energies.values()) - values["Potential"]) < 1e-6, f"TERMS lacks one of {list(values)}"
    virial = np.array([[values[f"Vir-{row}{column}"] for column in "XYZ"] for row in "XYZ"])

    # The forces end the trajectory's only frame.
    atoms = len(read_gro(inputs.coordinates).labels)
    forces = np.frombuffer((folder / "traj.trr").read_bytes()[-24 * atoms :], ">f8").reshape(atoms, 3)
    return SinglePoint(forces, energies, virial)

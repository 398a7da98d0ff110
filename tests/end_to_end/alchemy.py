"""A made-up solute with a state B for everything, in the small box of water."""

import json
import re
from dataclasses import dataclass, replace

import numpy as np

from gromacs_files import read_gro, write_gro
from harness import ONE_RANK, Inputs
from live_gromacs import write_mdp
from long_runs import WATER
from results import SinglePoint

FORCE_FIELD = """
[ defaults ]
1 2 yes 0.5 0.8
[ atomtypes ]
C 12 0 A 0.34 0.45
S 32 0 A 0.36 1.0
H 2 0 A 0.25 0.07
DU 2 0 A 0 0
OW 15.9994 0 A 0.315061 0.636386
HW 1.008 0 A 0 0
[ bondtypes ]
C C 1 0.15 90000
C S 1 0.17 70000
C H 1 0.15 50000
C DU 1 0.15 50000
"""

# Type, charge and mass in state A, and in state B. The last two atoms vanish and appear, and a net charge comes.
ATOMS = [
    (("C", -0.3, 12), ("S", -0.1, 32)),
    (("C", 0.2, 12), ("C", 0.4, 12)),
    (("C", -0.1, 12), ("C", -0.1, 12)),
    (("C", 0.1, 12), ("C", 0.3, 14)),
    (("C", -0.2, 12), ("C", -0.2, 12)),
    (("H", 0.3, 2), ("DU", 0, 2)),
    (("DU", 0, 2), ("H", 0.2, 2)),
]
PLACES = [[0, 0, 0], [0.12, 0.09, 0.01], [0.24, 0, 0.05], [0.37, 0.08, 0.02], [0.49, 0, -0.02], [0.63, 0.05, 0.03]]
PLACES += [[0.47, -0.13, -0.09]]

BACKBONE = """
[ bonds ]
1 2 1
2 3 1
3 4 1
4 5 1
5 6 1
5 7 1
[ angles ]
1 2 3 1 108 300
2 3 4 1 108 300
3 4 5 1 112 300
4 5 6 1 122 300
4 5 7 1 118 300
6 5 7 1 118 300
[ pairs ]
2 5 1
3 6 1
3 7 1
"""

# The directive, the atoms and function, and the parameters in state A and in state B.
TERMS = {
    "bond": ("bonds", "2 3 1", "0.15 9000", "0.17 5000"),
    "quartic-bond": ("bonds", "3 4 2", "0.15 2e5", "0.16 3e5"),
    "morse-bond": ("bonds", "4 5 3", "0.15 200 10", "0.16 150 12"),
    "spring": ("bonds", "1 5 6", "0.45 0", "0.5 800"),
    "distance-restraint": ("bonds", "1 6 10", "0.2 0.3 0.5 100", "0.3 0.5 0.6 400"),
    "pair": ("pairs", "1 4 1", "0.32 0.3", "0.3 0.1"),
    "angle": ("angles", "1 2 3 1", "100 100", "120 50"),
    "cosine-angle": ("angles", "2 3 4 2", "100 100", "120 50"),
    "urey-bradley": ("angles", "3 4 5 5", "100 100 0.24 1000", "120 50 0.27 3000"),
    "proper": ("dihedrals", "1 2 3 4 9", "10 3 2", "50 1 2"),
    "improper": ("dihedrals", "2 3 4 5 2", "170 10", "200 30"),
    "ryckaert-bellemans": ("dihedrals", "3 4 5 6 3", "1 2 3 -4 1 2", "2 -1 0 3 1 -2"),
    "periodic-improper": ("dihedrals", "4 6 5 7 4", "150 4 2", "120 0 2"),
    "fourier": ("dihedrals", "3 4 5 7 5", "1 2 3 4", "4 0 -1 2"),
    "angle-restraint": ("angle_restraints", "1 2 5 6 1", "60 0 1", "40 30 1"),
    "dihedral-restraint": ("dihedral_restraints", "1 3 5 7 1", "60 5 0", "-100 10 8"),
    "position-restraint": ("position_restraints", "3 1", "0 100 200", "500 300 0"),
}
CONSTRAINT = ("constraints", "2 3 1", "0.155", "0.165")

SETTINGS = {
    "dt": 0.001,
    "nsteps": 0,
    "continuation": "yes",
    "coulombtype": "PME",
    "rcoulomb": 0.6,
    "rvdw": 0.6,
    "DispCorr": "EnerPres",
    "refcoord-scaling": "all",
    "free-energy": "yes",
    "mass-lambdas": "0 0.1 0.3 0.6 1",
    "coul-lambdas": "0 0.3 0.6 0.9 1",
    "vdw-lambdas": "0 0.2 0.45 0.8 1",
    "bonded-lambdas": "0 0.15 0.35 0.7 1",
    "restraint-lambdas": "0 0.4 0.7 0.9 1",
    "init-lambda-state": 2,
    "calc-lambda-neighbors": -1,
    "sc-alpha": 0.5,
    "sc-coul": "yes",
}
NO_LISTS = dict.fromkeys([key for key in SETTINGS if key.endswith("-lambdas")], "")
CONVERGED = {"ewald-rtol": 1e-8, "fourierspacing": 0.025, "pme-order": 6}


def solute(atoms, terms, ends):
    """`ends` says which of the two states each line gives."""
    lines = ["[ moleculetype ]", "LIG 3", "[ atoms ]"]
    for number, states in enumerate(atoms, 1):
        first, *rest = (states[end] for end in ends)
        columns = [number, first[0], 1, "LIG", f"X{number}", number, *first[1:], *(x for state in rest for x in state)]
        lines.append(" ".join(map(str, columns)))
    lines.append(BACKBONE)
    for directive, start, *states in terms:
        lines += [f"[ {directive} ]", " ".join([start, *(states[end] for end in ends)])]
    return "\n".join(lines) + "\n"


def with_atoms_of(end):
    return [(states[end], states[end]) for states in ATOMS]


def with_fixed_masses():
    return [(a, (*b[:2], a[2])) for a, b in ATOMS]


def write_system(folder, settings=(), atoms=ATOMS, terms=(), ends=(0, 1), wet=True, shear=0.0):
    """The solute lies across the box's edge."""
    folder.mkdir(exist_ok=True)
    water = read_gro(WATER.coordinates)
    edge = water.box[0, 0]
    places = np.array(PLACES) + np.array([edge - 0.3, 0.7, edge / 2])
    molecules = water.positions.reshape(-1, 3, 3)
    # The molecules move with the shear, or they would overlap across the box's edge.
    molecules = molecules + molecules[:, :1, 1:2] * np.array([shear, 0, 0])
    apart = (molecules[:, :, None] - places + edge / 2) % edge - edge / 2
    kept = molecules[np.linalg.norm(apart, axis=-1).min(axis=(1, 2)) > 0.23][: None if wet else 0]
    labels = [f"{1:5}LIG  {f'X{number}':>5}{number:5}" for number in range(1, len(places) + 1)]
    positions = np.vstack([places, *kept])
    box = water.box + np.array([[0, 0, 0], [shear * edge, 0, 0], [0, 0, 0]])
    whole = replace(water, labels=labels + water.labels[: 3 * len(kept)], positions=positions, box=box)
    whole = replace(whole, velocities=np.zeros((len(positions), 0)))
    write_gro(folder / "conf.gro", whole)
    write_gro(folder / "restraint.gro", replace(whole, positions=positions + np.array([0.05, -0.1, 0.08])))

    sol = re.search(r"(?s)\[ moleculetype.*(?=\[ system)", WATER.topology.read_text())[0]
    ending = f"[ system ]\nAlchemy\n[ molecules ]\nLIG 1\nSOL {len(kept)}\n"
    (folder / "topol.top").write_text(FORCE_FIELD + solute(atoms, terms, ends) + sol + ending)
    write_mdp(folder / "md.mdp", {key: value for key, value in (SETTINGS | dict(settings)).items() if value != ""})
    return Inputs(*(folder / name for name in ("topol.top", "conf.gro", "md.mdp", "restraint.gro")))


@dataclass(frozen=True)
class Point(SinglePoint):
    dhdl: dict[str, float]
    delta_h: np.ndarray


def single_point(tessera, inputs, *options, layout=ONE_RANK):
    forces = tessera.folder / "forces.txt"
    result = tessera.attempt("energy", inputs, "--json", "--forces", forces, *options, layout=layout)
    assert result.returncode == 0, result.stderr
    found = json.loads(result.stdout)
    virial, differences = np.array(found["virial"]), np.array(found["delta_h"])
    return Point(np.loadtxt(forces), found["energies"], virial, found["dhdl"], differences)


def read_dhdl(path):
    """Grace's commands, and the table."""
    text = path.read_text().replace("T = 0 (K) ", "")  # GROMACS 2022 has this without a thermostat
    header = [line for line in text.splitlines() if line.startswith("@")]
    return header, np.loadtxt(path, comments=["#", "@"], ndmin=2)

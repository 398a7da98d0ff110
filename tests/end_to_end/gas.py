"""Atoms that do not interact, so that all their forces are those of a bias."""

import numpy as np

from harness import Inputs

MASSES = (12, 16, 3, 40)
# A rhombic dodecahedron, and a box whose z axis is not skewed.
DODECAHEDRON = np.array([[5, 0, 0], [0, 5, 0], [2.5, 2.5, 3.53553]])
HEXAGONAL = np.array([[4, 0, 0], [2, 3.4641, 0], [0, 0, 6]])
KEYS = {"coulombtype": "Reaction-Field", "rcoulomb": 0.5, "rvdw": 0.5, "comm-mode": "None", "dt": 0.002}


def write_gas(folder, positions, box, keys, groups=(), velocities=None, bonds=""):
    """The atoms come in molecules of four. The groups, of atoms counted from 0, are named G1, G2 and so on."""
    inputs = Inputs(folder / "gas.top", folder / "gas.gro", folder / "gas.mdp", index=folder / "gas.ndx")
    atoms = "".join(f"{i + 1} X 1 GAS X{i} {i + 1} 0 {mass}\n" for i, mass in enumerate(MASSES))
    inputs.topology.write_text(
        "[ defaults ]\n1 2\n[ atomtypes ]\nX 1 0 A 0 0\n"
        f"[ moleculetype ]\nGas 1\n[ atoms ]\n{atoms}[ bonds ]\n{bonds}\n"
        f"[ system ]\nGas\n[ molecules ]\nGas {len(positions) // 4}\n"
    )
    rows = np.hstack([positions, np.zeros_like(positions) if velocities is None else velocities])
    lines = [
        f"{i // 4 + 1:5}GAS  {f'X{i % 4}':>5}{i + 1:5}" + ("{:8.3f}" * 3 + "{:8.4f}" * 3).format(*row)
        for i, row in enumerate(rows)
    ]
    edges = " ".join(
        str(box[i, j]) for i, j in [(0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)]
    )
    inputs.coordinates.write_text("\n".join(["Gas", str(len(rows)), *lines, edges, ""]))
    named = {"System": range(len(rows))} | {f"G{i + 1}": group for i, group in enumerate(groups)}
    inputs.index.write_text(
        "".join(f"[ {name} ]\n" + "".join(f"{atom + 1}\n" for atom in group) for name, group in named.items())
    )
    inputs.parameters.write_text("".join(f"{key} = {value}\n" for key, value in (KEYS | keys).items()))
    return inputs


def pull_keys(groups, coordinates):
    keys = {"pull": "yes", "pull-ngroups": len(groups), "pull-ncoords": len(coordinates)}
    keys |= {f"pull-group{i}-name": f"G{i}" for i in range(1, len(groups) + 1)}
    for number, coordinate in enumerate(coordinates, 1):
        keys |= {f"pull-coord{number}-{key}": value for key, value in coordinate.items()}
    return keys


def read_xvg(path):
    return np.loadtxt(path, comments=["#", "@"], ndmin=2)

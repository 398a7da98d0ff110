"""Enough of the GROMACS formats to check and restate the example without the program's own readers."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

# The order of a box's nine numbers in a .gro file, as (vector, axis).
BOX_ORDER = ([0, 1, 2, 0, 0, 1, 1, 2, 2], [0, 1, 2, 1, 2, 0, 2, 0, 1])


@dataclass(frozen=True)
class Configuration:
    labels: list[str]
    positions: np.ndarray
    velocities: np.ndarray
    box: np.ndarray


def read_gro(path):
    _, _, *atoms, last = path.read_text().splitlines()
    first_point = atoms[0].index(".", 20)
    width = atoms[0].index(".", first_point + 1) - first_point
    fields = np.array([[float(line[i : i + width]) for i in range(20, len(line), width)] for line in atoms])
    box = np.zeros((3, 3))
    box[BOX_ORDER] = ([float(word) for word in last.split()] + [0] * 6)[:9]
    return Configuration([line[:20] for line in atoms], fields[:, :3], fields[:, 3:], box)


def write_gro(path, configuration):
    """Writes as many decimals as a box has, so that shifts by box vectors are exact."""
    rows = np.hstack([configuration.positions, configuration.velocities])
    atoms = [
        label + "".join(f"{value:10.5f}" for value in row)
        for label, row in zip(configuration.labels, rows, strict=True)
    ]
    box = "".join(f"{value:10.5f}" for value in configuration.box[BOX_ORDER])
    path.write_text("\n".join(["restated", str(len(atoms)), *atoms, box, ""]))
    return path


@dataclass(frozen=True)
class Topology:
    masses: np.ndarray
    bonds: list[tuple[int, int, float]]  # two atoms and the rest length; a rigid water has three

    def constraints(self):
        return [bond for bond in self.bonds if min(self.masses[bond[0]], self.masses[bond[1]]) < 2]


def topology_lines(path):
    for line in path.read_text().splitlines():
        words = line.partition(";")[0].split()
        if words[:1] == ["#include"]:
            yield from topology_lines(path.parent / words[1].strip('"'))
        elif words:
            yield words


def read_top(path):
    rows = defaultdict(list)  # by molecule, or None outside one, and directive
    molecule = directive = None
    for words in topology_lines(path):
        if words[0] == "[":
            directive = words[1]
        elif directive in ("moleculetype", "system"):
            molecule = words[0] if directive == "moleculetype" else None
        else:
            rows[molecule, directive].append(words)

    lengths = {frozenset(row[:2]): float(row[3]) for row in rows[None, "bondtypes"]}
    masses, bonds = [], []
    for name, count in rows[None, "molecules"]:
        types = {row[0]: row[1] for row in rows[name, "atoms"]}
        own = [(int(i), int(j), lengths[frozenset((types[i], types[j]))]) for i, j, _ in rows[name, "bonds"]]
        for _, _, oxygen_hydrogen, hydrogen_hydrogen in rows[name, "settles"]:
            own += [(1, 2, float(oxygen_hydrogen)), (1, 3, float(oxygen_hydrogen)), (2, 3, float(hydrogen_hydrogen))]
        for _ in range(int(count)):
            bonds += [(len(masses) + i - 1, len(masses) + j - 1, length) for i, j, length in own]
            masses += [float(row[7]) for row in rows[name, "atoms"]]
    return Topology(np.array(masses), bonds)

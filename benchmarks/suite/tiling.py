"""Repeats a periodic system. Copies meet as periodic images did, so their borders are as sound as the original."""

import itertools
import math
from dataclasses import dataclass, replace
from pathlib import Path

Counts = tuple[int, int, int]


@dataclass(frozen=True)
class Cell:
    """Whole molecules in a rectangular box. Positions are in picometres, so that a shift rounds no bond."""

    definitions: str
    molecules: str
    labels: list[str]
    positions: list[list[int]]  # by axis
    line_ends: list[str]  # with any velocities
    edges: list[float]  # nm


def read_cell(topology: str, configuration: str) -> Cell:
    """Takes a self-contained topology, and a box that is rectangular or a rhombic dodecahedron on a square."""
    definitions, molecules = topology.split("[ molecules ]\n")
    _, _, *atoms, box = configuration.splitlines()
    numbers = [float(word) for word in box.split()]
    edges, slant = numbers[:3], numbers[3:]
    positions = [[round(1000 * float(atom[start : start + 8])) for atom in atoms] for start in (20, 28, 36)]
    labels, line_ends = [atom[:20] for atom in atoms], [f"{atom[44:]}\n" for atom in atoms]
    cell = Cell(definitions, molecules, labels, positions, line_ends, edges)
    if not any(slant):
        return cell
    if math.dist(slant, [0, 0, 0, 0, edges[0] / 2, edges[1] / 2]) > 1e-4:
        raise ValueError(f"cannot tile the box {box.strip()}")
    return _two_dodecahedra(cell)


def _two_dodecahedra(cell: Cell) -> Cell:
    """The third lattice vector leads to the centre of a rectangular box."""
    edges = [*cell.edges[:2], 2 * cell.edges[2]]
    positions = [row + [x + round(500 * edge) for x in row] for row, edge in zip(cell.positions, edges, strict=True)]
    twice = replace(cell, molecules=2 * cell.molecules, labels=2 * cell.labels, line_ends=2 * cell.line_ends)
    return replace(twice, positions=positions, edges=edges)


def _elongation(cell: Cell, counts: Counts) -> float:
    lengths = [edge * count for edge, count in zip(cell.edges, counts, strict=True)]
    return math.log(max(lengths) / min(lengths))


def counts_near(cell: Cell, atoms: int) -> Counts:
    wanted = max(1, atoms / len(cell.labels))
    along_edge = range(1, math.ceil(2 * wanted ** (1 / 3)) + 1)
    # An error of 1% in the size is as bad as a box that is 10% too long.
    return min(
        itertools.product(along_edge, along_edge, along_edge),
        key=lambda counts: 10 * abs(math.log(math.prod(counts) / wanted)) + _elongation(cell, counts),
    )


def multiply(cell: Cell, counts: Counts, times: int) -> Counts:
    """Exactly `times` as many copies, as weak scaling needs, in the box that is nearest to a cube."""
    x, y, z = counts
    divisors = [number for number in range(1, times + 1) if times % number == 0]
    choices = [(x * i, y * j, z * times // (i * j)) for i in divisors for j in divisors if times % (i * j) == 0]
    return min(choices, key=lambda choice: _elongation(cell, choice))


def write_tiles(cell: Cell, counts: Counts, topology: Path, configuration: Path) -> None:
    copies = math.prod(counts)
    topology.write_text(f"{cell.definitions}[ molecules ]\n{cell.molecules * copies}")

    # A column of the file depends on the shift along its own axis alone, so each is formatted once.
    columns = [
        [[f"{(x + round(1000 * edge * shift)) / 1000:8.3f}" for x in row] for shift in range(count)]
        for row, edge, count in zip(cell.positions, cell.edges, counts, strict=True)
    ]
    with configuration.open("w") as file:
        file.write(f"{configuration.stem}\n{copies * len(cell.labels)}\n")
        for xyz in itertools.product(*columns):
            file.write("".join(map("".join, zip(cell.labels, *xyz, cell.line_ends, strict=True))))
        file.write("".join(f" {edge * count:9.5f}" for edge, count in zip(cell.edges, counts, strict=True)) + "\n")

"""Writes inputs for a zigzag chain that winds through the whole box, with a virtual site on every bend."""

import numpy as np

from gromacs_files import Configuration, write_gro
from harness import Inputs

BOND = 0.15
EDGE = 3.0

TOPOLOGY = """
[ defaults ]
1 2
[ atomtypes ]
C 14 0 A 0.25 0.3
V 0 0 V 0.2 0.1
[ moleculetype ]
chain 4
[ atoms ]
{atoms}
[ bonds ]
{bonds}
[ angles ]
{angles}
[ virtual_sites3 ]
{sites}
[ exclusions ]
{exclusions}
[ system ]
chain
[ molecules ]
chain 1
"""


def write_polymer(folder, beads=320):
    # Along a direction in which it passes its own images at a distance.
    along = np.array([16, 4, 1]) / np.sqrt(273)
    across = np.array([1, -4, 0]) / np.sqrt(17)
    steps = np.arange(beads)[:, None]
    positions = BOND * (steps * np.sin(np.pi * 56 / 180) * along + steps % 2 * np.cos(np.pi * 56 / 180) * across)
    inner = range(2, beads)
    positions = np.vstack([positions, positions[1:-1] + 0.05 * np.cross(along, across)])
    velocities = np.random.default_rng(1).normal(0, 0.3, positions.shape)
    names = ["C"] * beads + ["V"] * len(inner)

    def neighbours(bead):
        return [
            *range(max(1, bead - 4), min(beads, bead + 4) + 1),
            *(beads + i - 1 for i in inner[bead - 1 : bead + 3]),
        ]

    sections = {
        "atoms": [f"{i + 1} {name} 1 POL {name} {i + 1} {0.1 * (-1) ** i}" for i, name in enumerate(names)],
        "bonds": [f"{i} {i + 1} 1 {BOND} 2e5" for i in range(1, beads)],
        "angles": [f"{i - 1} {i} {i + 1} 1 112 400" for i in inner],
        "sites": [f"{beads + i - 1} {i} {i - 1} {i + 1} 4 -0.3 -0.3 2" for i in inner],
        "exclusions": [" ".join(map(str, [beads + i - 1, *neighbours(i)])) for i in inner],
    }
    inputs = Inputs(folder / "chain.top", folder / "chain.gro", folder / "chain.mdp")
    inputs.topology.write_text(TOPOLOGY.format(**{name: "\n".join(lines) for name, lines in sections.items()}))
    labels = [f"    1POL  {name:>5}{i + 1:5}" for i, name in enumerate(names)]
    write_gro(inputs.coordinates, Configuration(labels, positions % EDGE, velocities, EDGE * np.eye(3)))
    return inputs

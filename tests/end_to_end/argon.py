"""A few dozen Lennard-Jones atoms, whose ensemble a short run samples."""

import numpy as np

from gromacs_files import Configuration, write_gro
from harness import Inputs

# With a STIFFNESS, springs hold them in the lattice. With CHANGES, the springs and the masses have a state B.
TOPOLOGY = """
[ defaults ]
1 2
[ atomtypes ]
AR 39.948 0 A 0.34 1.0
[ moleculetype ]
AR 0
[ atoms ]
#ifdef CHANGES
1 AR 1 AR AR 1 0 39.948 AR 0 46
[ position_restraints ]
1 1 1000 1000 1000 1200 1200 1200
#else
1 AR 1 AR AR 1
#endif
#ifdef STIFFNESS
[ position_restraints ]
1 1 STIFFNESS STIFFNESS STIFFNESS
#endif
[ system ]
argon
[ molecules ]
AR 27
"""

PARAMETERS = """
integrator = sd
dt = 0.02
coulombtype = reaction-field
rcoulomb = 0.45
rvdw = 0.45
vdw-modifier = force-switch
rvdw-switch = 0.3
gen-vel = yes
gen-temp = 200
tc-grps = System
tau-t = 0.2
ref-t = 200
comm-mode = none
nstenergy = 10
nstcalcenergy = 10
nstlog = 0
"""

ALCHEMY = {"define": "-DCHANGES", "free_energy": "yes", "fep_lambdas": "0 0.5 1", "nstdhdl": 10}


def write_argon(folder, spacing=0.45):
    positions = spacing * np.indices([3] * 3).reshape(3, -1).T
    labels = [f"{i:5}AR      AR{i:5}" for i in range(1, len(positions) + 1)]
    inputs = Inputs(folder / "argon.top", folder / "argon.gro", folder / "argon.mdp")
    inputs.topology.write_text(TOPOLOGY)
    write_gro(inputs.coordinates, Configuration(labels, positions, np.zeros_like(positions), 3 * spacing * np.eye(3)))
    inputs.parameters.write_text(PARAMETERS)
    return inputs

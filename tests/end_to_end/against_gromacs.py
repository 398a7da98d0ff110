"""Short runs of gmx_d, with converged constraints and Ewald sums, for comparing trajectories."""

import re
from dataclasses import replace

import numpy as np

from gromacs_files import read_gro
from gromacs_outputs import read_trr
from live_gromacs import gmx, write_mdp
from method_cases import RUN_TOLERANCES

STEPS = 10

# A reaction field is exact in both programs, and costs little.
SHORT_RUN = {
    "nsteps": STEPS,
    "dt": 0.002,
    "continuation": "yes",
    "constraints": "h-bonds",
    "lincs-order": 32,
    "lincs-iter": 16,
    "nstxout": STEPS,
    "nstvout": STEPS,
    "nstcalcenergy": 1,
    "nstenergy": 1,
    "comm-mode": "None",
    "nstlist": 1,
    "verlet-buffer-tolerance": -1,
    "rlist": 0.8,
    "rvdw": 0.7,
    "rcoulomb": 0.7,
    "coulombtype": "reaction-field",
    "vdw-modifier": "potential-switch",
    "rvdw-switch": 0.6,
}


class GromacsRun:
    def __init__(self, folder, inputs, changes):
        write_mdp(folder / "short.mdp", SHORT_RUN | changes)
        self.inputs = replace(inputs, parameters=folder / "short.mdp")
        self.tpr = folder / "gmx.tpr"
        gmx(folder, f"grompp {' '.join(map(str, self.inputs.arguments()))} -o {self.tpr.name} -maxwarn 9")
        gmx(folder, "mdrun -nt 1 -deffnm gmx")
        gmx(folder, "energy -dp -f gmx.edr", answer="Potential\nKinetic-En.\nTemperature\nPressure\n\n")
        names = re.findall(r'legend "(.*)"', (folder / "energy.xvg").read_text())
        self.energies = dict(zip(names, np.loadtxt(folder / "energy.xvg", comments=["#", "@"]).T[1:], strict=True))
        self.frames = read_trr(folder / "gmx.trr")

    def errors(self, run, device):
        """Maps each quantity to its error and its limit. Rounded input leaves step 0 to the solver."""
        limits, table, frames = RUN_TOLERANCES[device], run.table(), read_trr(run.file("trr"))
        box = read_gro(self.inputs.coordinates).box
        moved = frames["position"][STEPS] - self.frames["position"][STEPS]
        moved -= np.rint(moved @ np.linalg.inv(box)) @ box
        rounding = np.spacing(np.float32(np.abs(frames["position"][STEPS]).max())) / 2  # of Tessera's .trr

        def difference(column, name):
            return np.abs(table[column] - self.energies[name])[1:].max()

        return {
            "positions": (np.abs(moved).max(), limits.position + rounding),
            "kinetic": (difference("kinetic", "Kinetic En."), limits.kinetic),
            "temperature": (difference("temperature", "Temperature"), limits.kinetic),
            "pressure": (difference("pressure", "Pressure"), limits.pressure),
        }

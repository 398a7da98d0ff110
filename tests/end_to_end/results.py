"""What the program's commands produce."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

ENERGY_TERMS = [
    "bond",
    "angle",
    "dihedral",
    "cmap",
    "lj14",
    "coulomb14",
    "lj",
    "coulomb",
    "dispersion_correction",
    "restraint",
    "external",
]


@dataclass(frozen=True)
class SinglePoint:
    forces: np.ndarray
    energies: dict[str, float]
    virial: np.ndarray


@dataclass(frozen=True)
class Run:
    prefix: Path
    stdout: str

    def file(self, suffix):
        return Path(f"{self.prefix}.{suffix}")

    def text(self, suffix):
        return self.file(suffix).read_text()

    def digest(self, suffix):
        """For comparing large files, which pytest would take minutes to diff."""
        return hashlib.sha256(self.file(suffix).read_bytes()).hexdigest()

    def table(self):
        return np.genfromtxt(self.file("energy.csv"), delimiter=",", names=True, ndmin=1)

    def last_configuration(self):
        return self.file("gro") if self.file("gro").exists() else self.file("rst7")

    def summary(self):
        return json.loads(self.text("summary.json"))

    def averages(self):
        """The log's last table of them: the mean and the RMS fluctuation by name."""
        table = self.text("log").rpartition("\nAverages of ")[2].partition("\n\n")[0]
        return {line[:34].strip(): tuple(map(float, line[34:].split()[:2])) for line in table.splitlines()[2:]}

    def search_interval(self):
        return int(re.search(r"searched to \S+ nm every (\d+) steps", self.text("log"))[1])

"""GROMACS's programs and `tessera mdrun`, as a job script calls them."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from harness import DEADLINE_SECONDS, MPI_ENVIRONMENT, MPIRUN

needs_gromacs = pytest.mark.skipif(not shutil.which("gmx_d"), reason="needs gmx and gmx_d, from Debian's gromacs")

# One rank needs no mpirun, nor the daemon that Open MPI would start for it.
ENVIRONMENT = MPI_ENVIRONMENT | {"OMPI_MCA_ess_singleton_isolated": "1"}


@dataclass(frozen=True)
class Shell:
    folder: Path
    binary: Path
    program: str = "gmx"

    def attempt(self, *words, answer="", **variables):
        return subprocess.run(
            [str(word) for word in words],
            cwd=self.folder,
            env=os.environ | ENVIRONMENT | {"TMPDIR": str(self.folder)} | variables,
            input=answer,
            capture_output=True,
            text=True,
            timeout=DEADLINE_SECONDS,
        )

    def call(self, *words, **how):
        result = self.attempt(*words, **how)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout + result.stderr

    def gmx(self, words, answer=""):
        return self.call(self.program, "-quiet", *words.split(), answer=answer)

    def tessera(self, words, **variables):
        return self.call(self.binary, *words.split(), "--device", "cpu", **variables)

    def on_ranks(self, ranks, words):
        return self.call(*MPIRUN, "-n", ranks, self.binary, *words.split())

    def refusal(self, words):
        result = self.attempt(self.binary, *words.split())
        assert result.returncode == 2, result.stdout + result.stderr
        return result.stderr

    def edited(self, parameters, name="edited.mdp", **changes):
        """A copy of an .mdp file with these values."""
        keys = {key.replace("_", "").lower() for key in changes}
        lines = parameters.read_text().splitlines()
        kept = [line for line in lines if re.sub(r"[-_\s]|=.*", "", line).lower() not in keys]
        (self.folder / name).write_text("\n".join([*kept, *(f"{key} = {value}" for key, value in changes.items()), ""]))
        return self.folder / name

    def grompp(self, inputs, name="topol", extra="", **changes):
        parameters = self.edited(inputs.parameters, f"{name}.mdp", **changes)
        words = [parameters if word == inputs.parameters else word for word in inputs.arguments()]
        self.call(self.program, "-nobackup", "grompp", *words, "-o", name, "-maxwarn", 9, *extra.split())
        return self.folder / f"{name}.tpr"

    def energies(self, name, terms):
        """The times, and these terms in the file's order."""
        self.gmx(f"-nobackup energy -f {name} -o energy.xvg", "\n".join(terms.split()) + "\n\n")
        return np.loadtxt(self.folder / "energy.xvg", comments=["#", "@"], ndmin=2).T

    def frame_times(self, name):
        return [float(time) for time in re.findall(r"step=\s*\d+\s+time=\s*(\S+)", self.gmx(f"dump -f {name}"))]

    def names(self):
        return {file.name for file in self.folder.iterdir() if file.is_file()}

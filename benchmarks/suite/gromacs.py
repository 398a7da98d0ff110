"""Times the user's own GROMACS, with all that its build can do on the GPU."""

import os
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from .cases import SEARCH_INTERVAL
from .cores import on_one_core
from .systems import Inputs

MOST_THREADS = 16
# A build without GPU support would take hours for a GPU's step count.
MOST_HOURS = 0.005


class Gromacs:
    """Beside Tessera on the CPU it has the same core, and beside Tessera on a GPU it has many."""

    def __init__(self, program: Path | str, device: str, scratch: Path) -> None:
        self._program = program
        self._scratch = scratch
        self._launcher = on_one_core() if device == "cpu" else []
        self._threads = 1 if device == "cpu" else min(MOST_THREADS, len(os.sched_getaffinity(0)))
        self._build = dict(re.findall(r"(?m)^(\w[\w ]*): +(.*\S)", self._call("--version")))
        self._on_gpu = device == "gpu" and self._build["GPU support"] != "disabled"

    def __str__(self) -> str:
        cores = "one core" if self._threads == 1 else f"{self._threads} cores"
        return f"GROMACS {self._build['GROMACS version']} on {cores} and {'the' if self._on_gpu else 'no'} GPU"

    def _call(self, *arguments: object, launcher: Sequence[str] = ()) -> str:
        variables = {
            "OMP_NUM_THREADS": str(self._threads),
            "GMX_MAXBACKUP": "-1",
            "GMX_CUDA_GRAPH": "1",
            "GMX_FORCE_UPDATE_DEFAULT_GPU": "1",  # which is the default from 2023 on
        }
        return subprocess.check_output(
            [*launcher, self._program, "-quiet", *map(str, arguments)],
            cwd=self._scratch,
            env=os.environ | variables,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def _layout(self) -> list[object]:
        one_rank = ["-ntmpi", 1] if self._build["MPI library"] == "thread_mpi" else []
        if not self._on_gpu:
            return [*one_rank, "-nb", "cpu", "-update", "cpu"]
        bonded = "gpu" if self._build["GPU support"] == "CUDA" else "auto"
        return [*one_rank, "-nb", "gpu", "-bonded", bonded, "-nstlist", SEARCH_INTERVAL]

    def speed(self, inputs: Inputs, steps: int) -> float:
        """In ns/day, over the second half of the run."""
        # The warnings that are let pass are for the standard systems' net charge, in either state.
        self._call("grompp", "-p", inputs.topology, "-c", inputs.coordinates, "-f", inputs.parameters, "-maxwarn", 2)
        timing = ["-nsteps", steps, "-maxh", MOST_HOURS, "-resethway", "-notunepme", "-noconfout"]
        output = self._call("mdrun", *timing, *self._layout(), launcher=self._launcher)
        return float(output.rpartition("Performance:")[2].split()[0])

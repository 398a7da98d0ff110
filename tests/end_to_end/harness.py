"""Starts the program under mpirun, as a user would."""

import contextlib
import json
import os
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest

from results import Run, SinglePoint

DEADLINE_SECONDS = 600

# With more ranks than cores, a rank that spins or is pinned holds up the one it waits for.
MPIRUN = ["mpirun", "--quiet", "--oversubscribe", "--bind-to", "none"]
MPI_ENVIRONMENT = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_pml": "ob1",  # saves probing for network adapters
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",  # containers forbid it
    "OMP_NUM_THREADS": "1",
    "OMP_WAIT_POLICY": "passive",
}

# These parametrise the `tessera` fixture, which by default is each device with its MPI transport.
CPU = pytest.param(("cpu", "mpi"), id="cpu")
GPU = pytest.param(("gpu", "mpi"), id="gpu", marks=pytest.mark.gpu)
GPU_NCCL = pytest.param(("gpu", "nccl"), id="gpu-nccl", marks=pytest.mark.gpu)
GPU_PEER = pytest.param(("gpu", "peer"), id="gpu-peer", marks=pytest.mark.gpu)
cpu_only = pytest.mark.parametrize("tessera", [CPU], indirect=True)
gpu_only = pytest.mark.parametrize("tessera", [GPU], indirect=True)
every_transport = pytest.mark.parametrize("tessera", [CPU, GPU, GPU_NCCL, GPU_PEER], indirect=True)


@dataclass(frozen=True)
class Inputs:
    topology: Path
    coordinates: Path
    parameters: Path
    restraints: Path | None = None
    index: Path | None = None

    def arguments(self):
        restraints = ["-r", self.restraints] if self.restraints else []
        index = ["-n", self.index] if self.index else []
        return ["-p", self.topology, "-c", self.coordinates, "-f", self.parameters, *restraints, *index]


@dataclass(frozen=True)
class Layout:
    particle_ranks: int = 1
    pme_ranks: int = 0
    grid: str | None = None
    exchange: str | None = None

    @property
    def ranks(self):
        return self.particle_ranks + self.pme_ranks

    def arguments(self):
        grid = ["--grid", self.grid] if self.grid else []
        exchange = ["--pme-exchange", self.exchange] if self.exchange else []
        return ["--pme-ranks", self.pme_ranks, *grid, *exchange]

    def __str__(self):
        ranks = f"{self.grid or self.particle_ranks}{'+1' if self.pme_ranks else ''}"
        return f"{ranks}-{self.exchange}" if self.exchange else ranks


ONE_RANK = Layout()
THREE_PLUS_ONE = Layout(3, 1)
THREE_SLABS = Layout(3, exchange="slabs")
FOUR_BLOCKS = Layout(4, exchange="two-level")


def settings(**values):
    return [word for key, value in values.items() for word in ("--set", f"{key}={value}")]


class Job:
    """An mpirun in a session of its own, by which its ranks can be found even after it has ended."""

    def __init__(self, command, environment):
        self._process = subprocess.Popen(
            [str(word) for word in command],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def is_running(self):
        return self._process.poll() is None

    def living_ranks(self):
        ranks = []
        for stat in Path("/proc").glob("[0-9]*/stat"):
            with contextlib.suppress(OSError):
                state, _, _, session = stat.read_text(errors="replace").rpartition(")")[2].split()[:4]
                if int(session) == self._process.pid and state not in "ZX":
                    ranks.append(int(stat.parent.name))
        return sorted(set(ranks) - {self._process.pid})

    def wait(self):
        stdout, stderr = self._process.communicate(timeout=DEADLINE_SECONDS)
        # mpirun does not wait for the ranks that it has killed to be gone.
        deadline = time.monotonic() + 1
        while self.living_ranks() and time.monotonic() < deadline:
            time.sleep(0.01)
        assert self.living_ranks() == [], "mpirun has ended, but some ranks have not"
        return subprocess.CompletedProcess(self._process.args, self._process.returncode, stdout, stderr)

    def kill(self):
        for rank in self.living_ranks():
            with contextlib.suppress(ProcessLookupError):
                os.kill(rank, signal.SIGKILL)
        self._process.kill()
        self._process.communicate()


@dataclass(frozen=True)
class Tessera:
    binary: Path
    folder: Path
    device: str
    transport: str = "mpi"
    launcher: tuple = ()
    checks_ranks: bool = True  # several ranks fail at once where NCCL or a graph would hang or misread

    def using(self, **changes):
        return replace(self, **changes)

    def command(self, action, inputs, *options, layout=ONE_RANK):
        hardware = ["--device", self.device, "--transport", self.transport]
        checks = ["--check-ranks"] if self.checks_ranks and layout.ranks > 1 else []
        return [action, *inputs.arguments(), *hardware, *checks, *layout.arguments(), *options]

    @contextlib.contextmanager
    def start(self, arguments, ranks=1, threads=1):
        # Jobs that start at the same time race to create Open MPI's folder if they share one.
        with tempfile.TemporaryDirectory() as scratch:
            environment = os.environ | MPI_ENVIRONMENT | {"TMPDIR": scratch, "OMP_NUM_THREADS": str(threads)}
            job = Job([*MPIRUN, "-n", ranks, *self.launcher, self.binary, *arguments], environment)
            try:
                yield job
            finally:
                job.kill()

    def call(self, arguments, ranks=1, threads=1):
        with self.start(arguments, ranks, threads) as job:
            return job.wait()

    def report_of(self, tool, *options, ranks):
        """What a program beside tessera prints."""
        result = self.using(binary=self.binary.with_name(tool)).call(["--device", self.device, *options], ranks)
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    def attempt(self, action, inputs, *options, layout=ONE_RANK, threads=1):
        return self.call(self.command(action, inputs, *options, layout=layout), layout.ranks, threads)

    def energy(self, inputs, *options, layout=ONE_RANK):
        forces = self.folder / "forces.txt"
        result = self.attempt("energy", inputs, "--json", "--forces", forces, *options, layout=layout)
        assert result.returncode == 0, result.stderr
        report = json.loads(result.stdout)
        return SinglePoint(np.loadtxt(forces), report["energies"], np.array(report["virial"]))

    def run(self, inputs, *options, layout=ONE_RANK, threads=1, seed=1, name="out"):
        prefix = self.folder / name
        result = self.attempt("run", inputs, "-o", prefix, "--seed", seed, *options, layout=layout, threads=threads)
        assert result.returncode == 0, result.stdout + result.stderr
        return Run(prefix, result.stdout)

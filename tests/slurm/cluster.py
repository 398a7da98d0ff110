"""A private Slurm, and the jobs that are submitted to it."""

import contextlib
import os
import re
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from harness import MPI_ENVIRONMENT

HERE = Path(__file__).resolve().parent
SCRIPTS = HERE.parents[1] / "scripts" / "slurm"
UNSHARE = ["unshare", "--net", "--uts", "--pid", "--mount-proc", "--kill-child"]
DEADLINE_SECONDS = 180
# The nodes' cores are make-believe.
CANNOT_BIND = "srun: cluster configuration lacks support for cpu binding\n"

# The two nodes have only the loopback device between them, which Open MPI leaves out by default.
BETWEEN_NODES = {"OMPI_MCA_btl": "self,tcp", "OMPI_MCA_btl_tcp_if_include": "lo"}


def obstacle():
    """Why no cluster can be started here, or None."""
    missing = [name for name in ("slurmctld", "slurmd", "sbatch", "ip", "unshare", "nsenter") if not shutil.which(name)]
    if missing:
        return f"needs {', '.join(missing)}: install slurmctld, slurmd, slurm-client and iproute2"
    if os.geteuid() != 0 or subprocess.run([*UNSHARE, "true"], capture_output=True).returncode != 0:
        return "needs root, and the right to make namespaces with unshare"
    return None


def wait_for(condition, describe):
    deadline = time.monotonic() + DEADLINE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, describe()
        time.sleep(0.1)


@dataclass(frozen=True)
class Cluster:
    folder: Path
    process: subprocess.Popen

    def call(self, *command, cwd=None, **variables):
        # A developer's own Slurm settings must not reach this one.
        inherited = {name: value for name, value in os.environ.items() if not re.match("SLURM|SBATCH|SRUN", name)}
        environment = inherited | MPI_ENVIRONMENT | BETWEEN_NODES | {"SLURM_CONF": str(self.folder / "slurm.conf")}
        enter = ["nsenter", f"--target={self.process.pid}", "--net", "--uts"]
        words = [*enter, *map(str, command)]
        return subprocess.check_output(words, cwd=cwd, env=environment | variables, text=True, timeout=DEADLINE_SECONDS)

    def submit(self, folder, script, *arguments, sbatch=(), **variables):
        number = self.call("sbatch", "--parsable", *sbatch, SCRIPTS / script, *arguments, cwd=folder, **variables)
        return Job(self, number.strip(), folder)


@dataclass(frozen=True)
class Job:
    cluster: Cluster
    number: str
    folder: Path

    def field(self, name):
        return re.search(rf"\b{name}=(\S*)", self.cluster.call("scontrol", "show", "job", self.number))[1]

    def output(self):
        file = self.folder / f"slurm-{self.number}.out"
        return file.read_text().replace(CANNOT_BIND, "") if file.exists() else ""

    def has_ended(self):
        return self.field("JobState") not in {"PENDING", "RUNNING", "COMPLETING"}

    def expect(self, status):
        wait_for(self.has_ended, self.output)
        assert self.field("ExitCode") == f"{status}:0", self.output()
        return self.output()


@contextlib.contextmanager
def started_cluster(folder):
    log = folder / "daemons.log"
    with log.open("w") as file:
        process = subprocess.Popen([*UNSHARE, HERE / "start-cluster", folder], stdout=file, stderr=file)
    cluster = Cluster(folder, process)
    try:
        # The file appears once the namespaces exist, so no client can reach a Slurm outside them.
        wait_for(lambda: (folder / "state" / "pid").exists() or process.poll() is not None, log.read_text)
        assert process.poll() is None, log.read_text()
        wait_for(lambda: cluster.call("sinfo", "--noheader", "--format=%D %T") == "2 idle\n", log.read_text)
        yield cluster
    finally:
        process.kill()
        process.wait()

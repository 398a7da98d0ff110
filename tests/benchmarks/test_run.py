"""benchmarks/run, as a user starts it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from harness import MPI_ENVIRONMENT
from suite.cases import Case
from suite.gromacs import Gromacs
from suite.systems import PARAMETERS, Systems

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def clone(pytestconfig, tmp_path):
    for name in ("benchmarks", "examples/peptide"):
        shutil.copytree(ROOT / name, tmp_path / name)
    (tmp_path / "build/bin").mkdir(parents=True)
    binary = Path(pytestconfig.getoption("binary", ROOT / "build/bin/tessera")).resolve()
    (tmp_path / "build/bin/tessera").symlink_to(binary)
    return tmp_path


def run(clone, *arguments):
    # -S hides the installed packages, since a user's Python may have none.
    command = [sys.executable, "-S", clone / "benchmarks/run", *arguments]
    return subprocess.run(command, cwd=clone, env=os.environ | MPI_ENVIRONMENT, capture_output=True, text=True)


@pytest.mark.skipif(not shutil.which("gmx"), reason="needs gmx")
def test_a_clone_alone_times_both_programs_on_every_set_up(clone):
    cases = [f"peptide-4k/{file.stem}" for file in PARAMETERS.iterdir() if file.stem != "minimise"]
    result = run(clone, "--step-scale", "0.05", "--cases", *cases)
    assert result.returncode == 0, result.stderr
    results = json.loads((clone / "benchmark.json").read_text())
    assert results["peer"].startswith("GROMACS 20")
    assert list(results["speed"]) == cases
    for row in results["speed"].values():
        assert row["atoms"] == 3912
        assert row["ratio"] == row["ns_per_day"] / row["gromacs_ns_per_day"] > 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--cases", "water"], "water is no system"),
        (["--cases", "peptide-4k/hot"], "hot.mdp, which does not exist"),
        (["--cases", "peptide-3000M"], "more than 2,147,483,647 atoms"),
        (["--cases", "dhfr"], "build-standard-systems"),
        (["--suites", "scale"], "build-standard-systems"),
        (["build/bin/tessera", "examples"], "dhfr.top.xz, which does not exist"),
        (["--peers", "examples"], "run-peers"),
    ],
)
def test_what_cannot_be_measured_is_refused_at_once(clone, arguments, message):
    result = run(clone, *arguments)
    assert result.returncode == 2
    assert message in result.stderr


@pytest.mark.parametrize(
    ("gpu", "mpi", "layout", "hardware"),
    [
        ("CUDA", "thread_mpi", "-ntmpi 1 -nb gpu -bonded gpu -nstlist 200", "the GPU"),
        ("OpenCL", "MPI", "-nb gpu -bonded auto -nstlist 200", "the GPU"),
        ("disabled", "thread_mpi", "-ntmpi 1 -nb cpu -update cpu", "no GPU"),
    ],
)
def test_gromacs_uses_the_gpu_as_far_as_its_build_can(tmp_path, gpu, mpi, layout, hardware):
    program = tmp_path / "gmx"
    program.write_text(
        '#!/bin/sh\necho "$@" >arguments\n'
        f"echo 'GROMACS version:  2026.3\nMPI library:  {mpi}\nGPU support:  {gpu}\nPerformance:  12.5  1.92'\n"
    )
    program.chmod(0o755)
    gromacs = Gromacs(program, "gpu", tmp_path)
    assert gromacs.speed(Systems(tmp_path).inputs(Case("peptide-4k")), 400) == 12.5
    assert (tmp_path / "arguments").read_text().endswith(f"-noconfout {layout}\n")
    assert str(gromacs).endswith(hardware)

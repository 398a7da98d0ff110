"""What `cmake --install` and `cpack` make of an existing build works without the checkout."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from harness import MPI_ENVIRONMENT, MPIRUN

ROOT = Path(__file__).resolve().parents[2]
UNSHARE = ["unshare", "--mount", "--map-root-user"]


def call(*command, **options):
    environment = os.environ | MPI_ENVIRONMENT | {"LD_LIBRARY_PATH": ""}
    return subprocess.check_output([str(word) for word in command], env=environment, text=True, **options)


@pytest.fixture(scope="module")
def build(pytestconfig):
    folder = Path(pytestconfig.getoption("binary", ROOT / "build/bin/tessera")).resolve().parents[1]
    assert (folder / "CPackConfig.cmake").is_file(), "--binary must lie in its build folder"
    return folder


@pytest.fixture(scope="module", params=["install", "archive"])
def prefix(request, build, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "install":
        call("cmake", "--install", build, "--prefix", folder / "tessera-first")
    else:
        call("cpack", "--config", build / "CPackConfig.cmake", "-B", folder)
        call("tar", "-xzf", *folder.glob("tessera-*.tar.gz"), "-C", folder)
    (tree,) = (path for path in folder.glob("tessera-*") if path.is_dir())
    return tree.rename(folder / "it's moved")


def test_the_example_runs_with_the_checkout_gone(prefix, build, tmp_path):
    if subprocess.run([*UNSHARE, "true"], capture_output=True).returncode != 0:
        pytest.skip("needs the right to make a mount namespace with unshare")
    # Empty folders cover the build and the checkout, for this command alone.
    cover = 'mount -t tmpfs none "$1" && mount -t tmpfs none "$2" && shift 2 && exec "$@"'
    example = prefix / "share/tessera/examples/peptide"
    files = ["-p", example / "topol.top", "-c", example / "conf.gro", "-f", example / "md.mdp"]
    run = [*MPIRUN, "-n", 2, prefix / "bin/tessera", "run", *files, "--steps", 5, "--device", "cpu", "-o", "md"]
    call(*UNSHARE, "sh", "-c", cover, "sh", build, ROOT, *run, cwd=tmp_path)
    assert json.loads((tmp_path / "md.summary.json").read_text())["finished"]


def test_nothing_refers_to_the_checkout(prefix, build):
    programs = list((prefix / "bin").iterdir())
    libraries = call("ldd", *programs)
    assert "not found" not in libraries
    texts = {"libraries": libraries, "search path": call("readelf", "--dynamic", *programs)}
    # The programs themselves may name their sources, for profilers.
    texts |= {file: file.read_text("latin-1") for file in prefix.rglob("*") if file.is_file() and file not in programs}
    checkout = re.compile(rf"(?<![\w/.])({re.escape(str(ROOT))}|{re.escape(str(build))})\b")
    assert [name for name, text in texts.items() if checkout.search(text)] == []


def test_the_manual_and_the_scripts_are_there(prefix):
    for name in ("LICENSE", "README.md", "docs/install.md"):
        assert (prefix / "share/doc/tessera" / name).read_text() == (ROOT / name).read_text()
    for name in ("slurm/requeue.sbatch", "follow-walkers", "free-energy", "plot-energy", "plot-scaling"):
        assert os.access(prefix / "share/tessera" / name, os.X_OK), name


def test_benchmark_systems_are_made_from_the_installed_example(prefix, tmp_path):
    call(sys.executable, "-B", prefix / "share/tessera/benchmarks/make-systems", tmp_path, "peptide-8k")
    assert (tmp_path / "peptide-8k.gro").read_text().splitlines()[1] == "7824"
    assert (prefix / "share/tessera/benchmarks/parameters/bench.mdp").is_file()


def test_another_project_finds_the_package(prefix, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.22)\n"
        "project(Other CXX)\n"
        "set(CMAKE_CXX_STANDARD 11)\n"
        "find_package(Tessera 0.1 REQUIRED)\n"
        "add_library(other MODULE other.cpp)\n"
        "target_link_libraries(other PRIVATE Tessera::plugin)\n"
    )
    (tmp_path / "other.cpp").write_text("#include <tessera/plugin.hpp>\nstatic_assert(__cplusplus >= 201703L);\n")
    call("cmake", "-S", tmp_path, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    assert str(prefix / "include") in call("cmake", "--build", tmp_path / "build", "--verbose")

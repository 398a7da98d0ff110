import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

pytest.register_assert_rewrite("cluster")

from cluster import obstacle, started_cluster  # noqa: E402

from water import write_water  # noqa: E402


@pytest.fixture(scope="session")
def cluster():
    if reason := obstacle():
        pytest.skip(reason)
    # Not under pytest's folder, whose path may be too long for a socket's.
    with tempfile.TemporaryDirectory() as folder, started_cluster(Path(folder)) as running:
        yield running


@pytest.fixture
def folder(tmp_path, pytestconfig, monkeypatch):
    """A working folder with an awkward name, for a user who has `tessera` on the PATH."""
    binary = Path(pytestconfig.getoption("binary", pytestconfig.rootpath / "build/bin/tessera")).resolve()
    monkeypatch.setenv("PATH", str(binary.parent), prepend=os.pathsep)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)  # for matplotlib
    path = tmp_path / "it's my $HOME"
    path.mkdir()
    return path


@pytest.fixture
def replace_tessera(folder, tmp_path, monkeypatch):
    """Puts a shell script first on the PATH. It finds the real program in $REAL_TESSERA."""

    def replace(script):
        monkeypatch.setenv("REAL_TESSERA", shutil.which("tessera"))
        (tmp_path / "tessera").write_text(f"#!/bin/bash\n{script}\n")
        (tmp_path / "tessera").chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)

    return replace


@pytest.fixture
def water(folder):
    return [*write_water(folder, along_edge=5).arguments(), "--device", "cpu"]

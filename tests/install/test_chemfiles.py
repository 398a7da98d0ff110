"""The install script alone fetches chemfiles, and checks what it gets."""

import os
import subprocess
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

PROJECT = f"""
cmake_minimum_required(VERSION 3.22)
project(Small NONE)
include("{ROOT}/cmake/Chemfiles.cmake")
"""
# Hides a chemfiles that this machine has.
ONLY_NAMED_PLACES = [
    f"-DCMAKE_FIND_USE_{kind}_PATH=OFF" for kind in ("CMAKE_ENVIRONMENT", "SYSTEM_ENVIRONMENT", "CMAKE_SYSTEM")
]


@pytest.fixture
def source(tmp_path):
    folder = tmp_path / "my source"
    folder.mkdir()
    (folder / "CMakeLists.txt").write_text(PROJECT)
    return folder


def put_chemfiles_in(prefix):
    for name in ("include/chemfiles.h", "lib/libchemfiles.so"):
        (prefix / name).parent.mkdir(parents=True)
        (prefix / name).touch()


def configure(source, *options):
    before = sorted(source.rglob("*"))
    command = ["cmake", "-S", source, "-B", source.parent / "build", "-DCMAKE_MAKE_PROGRAM=true", *ONLY_NAMED_PLACES]
    result = subprocess.run([*command, *options], capture_output=True, text=True)
    assert sorted(source.rglob("*")) == before
    return result


def test_cmake_names_the_script_and_then_finds_what_it_fetched(source):
    refusal = configure(source)
    assert refusal.returncode == 1
    assert "scripts/install-chemfiles" in refusal.stderr

    put_chemfiles_in(source / ".deps/chemfiles")
    assert configure(source).returncode == 0
    assert f"={source}/.deps/chemfiles/lib/libchemfiles.so" in (source.parent / "build/CMakeCache.txt").read_text()


def test_a_chemfiles_of_the_system_comes_first(source, tmp_path):
    put_chemfiles_in(source / ".deps/chemfiles")
    put_chemfiles_in(tmp_path / "module")
    assert configure(source, f"-DCMAKE_PREFIX_PATH={tmp_path / 'module'}").returncode == 0
    assert f"={tmp_path}/module/lib/libchemfiles.so" in (tmp_path / "build/CMakeCache.txt").read_text()


def test_a_wheel_with_another_hash_is_refused(tmp_path):
    for name in ("chemfiles", "setuptools"):
        for pin in (ROOT / f"requirements/{name}.in").read_text().split():
            if "==" in pin:
                zipfile.ZipFile(tmp_path / f"{pin.replace('==', '-')}-py3-none-any.whl", "w").close()
    environment = os.environ | {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path)}
    command = [ROOT / "scripts/install-chemfiles", tmp_path / "prefix"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.returncode == 1
    assert "DO NOT MATCH THE HASHES" in result.stderr
    assert not (tmp_path / "prefix").exists()

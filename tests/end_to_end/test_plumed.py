"""PLUMED, as scripts/install-dependencies installs it or as PLUMED_KERNEL names it."""

import os
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

from gas import DODECAHEDRON, write_gas
from gromacs_files import read_gro
from gromacs_tools import Shell, needs_gromacs
from harness import ONE_RANK, THREE_PLUS_ONE, Layout, cpu_only, settings
from long_runs import (
    BAD_INPUT,
    ENDLESS,
    HERE,
    WATER,
    amber_sample,
    out,
    rows_written,
    same_run,
    the_message,
    wait_for_rows,
)

PLUMED = ["--plumed", "plumed.dat"]
RESTRAINTS = """
t: TORSION ATOMS=1,40,100,250
a: CENTER ATOMS=4-12
d: DISTANCE ATOMS=a,301
c: COORDINATION GROUPA=1-60:3 GROUPB=61-300:3 R_0=0.3
RESTRAINT ARG=t,d,c AT=1,0.2,10 KAPPA=30,200,0.1
"""
METADYNAMICS = """
d: DISTANCE ATOMS=1,2
m: METAD ARG=d SIGMA=0.02 HEIGHT=1 PACE=20 BIASFACTOR=5 FMT=%20.12f {}
PRINT ARG=d,m.bias STRIDE=10 FILE=COLVAR
"""


@pytest.fixture
def plumed(monkeypatch, tmp_path):
    """Writes its input into the working folder, and gives the program."""
    kernel = Path(os.environ.get("PLUMED_KERNEL", HERE.parents[1] / ".deps/plumed/lib/libplumedKernel.so"))
    if not kernel.is_file():
        pytest.skip("needs PLUMED, which scripts/install-dependencies installs with micromamba")
    monkeypatch.setenv("PLUMED_KERNEL", str(kernel))
    monkeypatch.chdir(tmp_path)

    def write(text):
        Path("plumed.dat").write_text(text)
        return kernel.parents[1] / "bin/plumed"

    return write


@pytest.fixture
def dimer(tmp_path):
    keys = {"integrator": "sd", "tc-grps": "System", "tau-t": 1, "ref-t": 300, "nsteps": 700, "nstenergy": 10}
    return write_gas(tmp_path, np.outer(range(4), [0.3, 0, 0]), DODECAHEDRON, keys, bonds="1 2 1 0.3 1000")


def take_files():
    """The rows of both, which it removes."""
    rows = [np.loadtxt(name) for name in ("HILLS", "COLVAR")]
    for name in ("HILLS", "COLVAR"):
        Path(name).unlink()
    return rows


@pytest.mark.parametrize("layout", [ONE_RANK, THREE_PLUS_ONE], ids=str)
def test_forces_virial_and_bias_are_those_of_the_driver(tessera, plumed, layout):
    program = plumed(RESTRAINTS + "PRINT ARG=*.bias FILE=bias.txt")
    plain, biased = tessera.energy(WATER, layout=layout), tessera.energy(WATER, *PLUMED, layout=layout)
    start = read_gro(WATER.coordinates)
    # The driver takes the positions as they are, and Tessera makes molecules whole.
    first = np.repeat(start.positions[::3], 3, axis=0)
    whole = start.positions - np.rint((start.positions - first) @ np.linalg.inv(start.box)) @ start.box
    np.savetxt("a.xyz", whole, "X %f %f %f", header=f"{len(whole)}\n{' '.join(map(str, start.box.flat))}", comments="")
    dump = ["--dump-forces", "driver.txt", "--dump-forces-fmt", "%.9f", "--dump-full-virial"]
    subprocess.run([program, "driver", "--ixyz", "a.xyz", *PLUMED, *dump], check=True, capture_output=True)

    noise = 1e-5 if tessera.device == "cpu" else 0.3
    assert biased.forces - plain.forces == pytest.approx(
        np.loadtxt("driver.txt", skiprows=2, usecols=(1, 2, 3)), abs=noise
    )
    virial = np.loadtxt("driver.txt", skiprows=1, max_rows=1).reshape(3, 3)
    assert biased.virial - plain.virial == pytest.approx(virial / 2, abs=noise)
    assert biased.energies["external"] == pytest.approx(np.loadtxt("bias.txt")[1], abs=noise)


@pytest.mark.parametrize("layout", [ONE_RANK, Layout(2)], ids=str)
def test_a_bias_on_the_energy_scales_all_forces(tessera, plumed, layout):
    plumed("e: ENERGY\nRESTRAINT ARG=e AT=0 SLOPE=-0.25\nPRINT ARG=e STRIDE=4 FILE=COLVAR FMT=%.8f")
    correction = settings(DispCorr="EnerPres")
    plain, biased = (tessera.energy(WATER, *correction, *options, layout=layout) for options in ([], PLUMED))
    assert biased.forces == pytest.approx(0.75 * plain.forces, abs=2e-3)
    assert biased.virial == pytest.approx(0.75 * plain.virial, abs=2e-3)
    table = tessera.run(WATER, *correction, *PLUMED, "--steps", 20, layout=layout).table()
    assert np.loadtxt("COLVAR")[:, 1] == pytest.approx(table["potential"] - table["external"], abs=1e-3)
    assert table["external"] == pytest.approx(-0.25 * np.loadtxt("COLVAR")[:, 1], abs=1e-3)


def test_it_sees_the_box_of_a_barostat_and_changes_no_bit_by_watching(tessera, plumed):
    plumed("v: VOLUME\nd: DISTANCE ATOMS=1,4\nPRINT ARG=v,d STRIDE=4 FILE=COLVAR")
    watched = tessera.run(WATER, *PLUMED, name="watched")
    assert np.loadtxt("COLVAR")[:, 1] == pytest.approx(watched.table()["volume"], abs=1e-5)
    assert watched.text("gro") == tessera.run(WATER).text("gro")


@pytest.mark.parametrize("layout", [ONE_RANK, Layout(2)], ids=str)
def test_an_extended_run_has_each_hill_and_row_once(tessera, plumed, dimer, layout):
    plumed(METADYNAMICS.format(""))
    tessera.run(dimer, *PLUMED, layout=layout, name="unbroken")
    hills, rows = take_files()
    assert hills[:, 0] == pytest.approx(0.002 * np.arange(20, 701, 20))
    assert hills[1, 3] == pytest.approx(1.25 * np.exp(-rows[4, 2] / (4 * 0.0083144626 * 300)), abs=1e-5)
    for steps in (30, 430, 600, 700):
        tessera.run(dimer, *PLUMED, "--steps", steps, layout=layout)
    for found, expected in zip(take_files(), (hills, rows), strict=True):
        assert found == pytest.approx(expected, abs=1e-4)


@cpu_only
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM], ids=lambda number: number.name)
def test_an_interrupted_run_has_each_hill_and_row_once(tessera, plumed, dimer, how):
    """After a clean stop, PLUMED can also go on from its grid."""
    grid = "GRID_MIN=0 GRID_MAX=2 GRID_BIN=400 GRID_WFILE=grid GRID_WSTRIDE=1000000"
    plumed(METADYNAMICS.format(grid))
    options = same_run(tessera, *PLUMED, "--steps", ENDLESS, "--checkpoint-minutes", 0)
    with tessera.start(tessera.command("run", dimer, *options)) as job:
        wait_for_rows(job, out(tessera), 50)
        os.kill(job.living_ranks()[0], how)
        job.wait()
    steps = ["--steps", 10 * rows_written(out(tessera)) + 33]
    plumed(METADYNAMICS.format(grid + (" GRID_RFILE=grid" if how == signal.SIGTERM else "")))
    tessera.run(dimer, *PLUMED, *steps)
    resumed = take_files()
    plumed(METADYNAMICS.format(grid))
    tessera.run(dimer, *PLUMED, *steps, name="unbroken")
    for found, expected in zip(resumed, take_files(), strict=True):
        assert found == pytest.approx(expected, abs=1e-4)


@cpu_only
def test_it_can_end_the_run(tessera, plumed, dimer):
    plumed("t: TIME\nCOMMITTOR ARG=t STRIDE=5 BASIN_LL1=0.1 BASIN_UL1=9")
    summary = tessera.run(dimer, *PLUMED).summary()
    assert summary["finished"]
    assert 50 < summary["steps"] < 200


@needs_gromacs
@cpu_only
def test_both_families_have_their_own_words_for_it(tessera, plumed, dimer):
    plumed("d: DISTANCE ATOMS=1,2\nPRINT ARG=d FILE=COLVAR")
    tessera.run(amber_sample(tessera.folder), *settings(plumed=1, plumedfile="plumed.dat"))
    assert len(np.loadtxt("COLVAR")) == 41
    shell = Shell(tessera.folder, tessera.binary)
    shell.grompp(dimer)
    shell.tessera("mdrun -plumed -nsteps 7")
    assert len(np.loadtxt("COLVAR")) == 8


@cpu_only
def test_a_mistake_in_its_input_is_named_and_can_be_corrected(tessera, plumed, dimer):
    plumed("d: DISTANCE ATOMZ=1,2")
    refused = tessera.attempt("run", dimer, *same_run(tessera, *PLUMED), layout=Layout(2))
    assert the_message(refused, BAD_INPUT).startswith("plumed.dat: PLUMED: ")
    plumed("d: DISTANCE ATOMS=1,2")
    assert tessera.run(dimer, *PLUMED).summary()["finished"]


@cpu_only
@pytest.mark.parametrize(("kernel", "advice"), [("", "PLUMED_KERNEL is not set"), ("/nowhere.so", "cannot load it")])
def test_without_plumed_the_option_says_what_is_missing(tessera, monkeypatch, kernel, advice):
    monkeypatch.setenv("PLUMED_KERNEL", kernel)
    refused = tessera.attempt("run", WATER, *same_run(tessera, "--plumed", WATER.parameters))
    assert advice in the_message(refused, BAD_INPUT)
    assert list(tessera.folder.iterdir()) == []

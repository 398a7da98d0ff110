"""The programs that people analyse with can read the outputs. They are imported late, since a GPU host lacks them."""

import re
import subprocess
import sys

import numpy as np
import pytest

from gromacs_files import read_gro, read_top
from harness import Layout, Tessera, settings
from long_runs import HERE, amber_sample

ANGSTROMS_PER_NM = 10
STEPS = [0, 5, 10, 15, 20]


def run_twice(binary, example, folder, *options):
    """On two ranks, with a changing box, and resumed once."""
    outputs = settings(nstenergy=5, nstxout=5, nstvout=5, nstfout=5, nstxout_compressed=5, tinit=100)
    barostat = settings(pcoupl="C-rescale", tau_p=1, ref_p=1, compressibility=4.5e-5, nstpcouple=2)
    tessera = Tessera(binary, folder, "cpu")
    tessera.run(example, "--steps", 10, *outputs, *barostat, *options, layout=Layout(2))
    return tessera.run(example, "--steps", 20, *outputs, *barostat, *options, layout=Layout(2))


@pytest.fixture(scope="module")
def run(binary, example, tmp_path_factory):
    return run_twice(binary, example, tmp_path_factory.mktemp("outputs"))


def gmx(run, *arguments, answer=""):
    command = ["gmx", "-quiet", *map(str, arguments)]
    result = subprocess.run(command, cwd=run.prefix.parent, input=answer, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    return result.stdout + result.stderr


@pytest.mark.parametrize("suffix", ["h5md", "trr", "xtc"])
def test_mdanalysis_finds_whole_molecules_in_input_order(run, binary, example, tmp_path, suffix):
    import MDAnalysis

    if suffix == "h5md":
        run = run_twice(binary, example, tmp_path, "--h5md")
    frames = [frame.copy() for frame in MDAnalysis.Universe(example.coordinates, run.file(suffix)).trajectory]
    assert [frame.data["step"] for frame in frames] == STEPS
    assert [frame.time for frame in frames] == pytest.approx(run.table()["time"])
    assert [frame.volume / ANGSTROMS_PER_NM**3 for frame in frames] == pytest.approx(run.table()["volume"], rel=1e-5)

    first, second, lengths = map(np.array, zip(*read_top(example.topology).bonds, strict=True))
    for frame in frames:
        x = frame.positions / ANGSTROMS_PER_NM
        assert np.linalg.norm(x[first] - x[second], axis=1) == pytest.approx(lengths, abs=0.02)

    start, last = read_gro(example.coordinates), read_gro(run.file("gro"))
    shifts = (frames[0].positions / ANGSTROMS_PER_NM - start.positions) @ np.linalg.inv(start.box)
    assert np.abs(shifts - shifts.round()).max() < 0.002
    assert np.abs(frames[-1].positions / ANGSTROMS_PER_NM - last.positions).max() < 1.01e-3
    if suffix != "xtc":
        assert np.abs(frames[-1].velocities / ANGSTROMS_PER_NM - last.velocities).max() < 1e-4
        assert frames[-1].has_forces


def test_mdanalysis_reads_amber_netcdf(binary, tmp_path):
    from MDAnalysis.coordinates.TRJ import NCDFReader
    from scipy.io import netcdf_file

    run = Tessera(binary, tmp_path, "cpu").run(amber_sample(tmp_path), "--steps", 20)
    with NCDFReader(str(run.file("nc"))) as reader:
        frames = [frame.copy() for frame in reader]
    assert [frame.time for frame in frames] == pytest.approx([25 + 0.0001 * step for step in STEPS[1:]], abs=1e-5)
    assert frames[-1].dimensions == pytest.approx([30, 40, 50, 90, 90, 90])
    with netcdf_file(run.file("nc"), mmap=False) as trajectory, netcdf_file(run.file("rst7"), mmap=False) as last:
        assert list(trajectory.variables["step"][:]) == STEPS[1:]
        assert np.abs(frames[-1].positions - last.variables["coordinates"][:]).max() < 1e-5


def test_gmx_check(run):
    report = gmx(run, "check", "-f", run.file("xtc"), "-e", run.file("edr"))
    for item in ("Step", "Time", "Coords", "Box"):
        assert re.search(rf"^{item} +5 +0\.01", report, re.MULTILINE), report
    spacing = float(re.search(r"Found 5 frames with a timestep of (\S+) ps", report)[1])
    assert spacing == pytest.approx(0.01, abs=2**-17)  # the resolution of 100 ps in single precision


def test_gmx_check_finds_all_in_the_trr_file(run):
    report = gmx(run, "check", "-f", run.file("trr"))
    for item in ("Step", "Time", "Coords", "Velocities", "Forces", "Box"):
        assert re.search(rf"^{item} +5 +0\.01", report, re.MULTILINE), report


def test_gmx_energy(run):
    columns = {"Bond": "bond", "LJ-(SR)": "lj", "Potential": "potential", "Pressure": "pressure", "Density": "density"}
    gmx(run, "energy", "-f", run.file("edr"), "-o", "energy.xvg", "-xvg", "none", answer="\n".join(columns) + "\n\n")
    expected = np.column_stack([run.table()[name] for name in ["time", *columns.values()]])
    assert np.loadtxt(run.prefix.with_name("energy.xvg")) == pytest.approx(expected, rel=1e-6)


def test_grompp_takes_the_last_configuration(run, example):
    files = ["-p", example.topology, "-c", run.file("gro"), "-t", run.file("trr"), "-f", example.parameters]
    assert "Using frame at t = 100.04 ps" in gmx(run, "grompp", *files, "-o", "next.tpr")
    assert run.prefix.with_name("next.tpr").exists()


def test_plot_energy(run):
    script = [sys.executable, HERE.parents[1] / "scripts" / "plot-energy"]
    subprocess.run([*script, run.file("energy.csv"), run.file("svg")], check=True)
    table = run.table()
    drift = np.polyfit(table["time"], table["conserved"], 1)[0]
    for title in (
        f"Temperature: mean {table['temperature'].mean():.5g}",
        "Pressure",
        "Density",
        "Energies",
        f"{drift:.3g} kJ",
    ):
        assert title in run.text("svg")

    refusal = subprocess.run([*script, run.file("gro")], capture_output=True, text=True, check=False)
    assert refusal.returncode == 2
    assert f"{run.file('gro')}: " in refusal.stderr

"""The files and reports have the documented form, and replace nothing by surprise."""

import re

import numpy as np
import pytest

from gromacs_files import read_gro, read_top
from harness import Layout, cpu_only, settings
from results import ENERGY_TERMS

KG_PER_M3 = 1.66053907  # in one amu/nm^3


def test_the_energy_table(tessera, example):
    table = tessera.run(example, "--steps", 25, *settings(nstenergy=10)).table()
    totals = ["potential", "kinetic", "total", "conserved", "temperature", "pressure", "volume", "density"]
    assert list(table.dtype.names) == ["step", "time", *ENERGY_TERMS, *totals]
    assert list(table["step"]) == [0, 10, 20, 25]
    assert table["time"] == pytest.approx(0.002 * table["step"])
    assert table["potential"] == pytest.approx(sum(table[term] for term in ENERGY_TERMS), rel=1e-14)
    assert np.array_equal(table["total"], table["potential"] + table["kinetic"])

    volume = np.linalg.det(read_gro(example.coordinates).box)
    assert table["volume"] == pytest.approx(volume)
    assert table["density"] == pytest.approx(KG_PER_M3 * read_top(example.topology).masses.sum() / volume)


def test_the_summary_and_the_progress_line(tessera, example):
    run = tessera.run(example, "--steps", 5, layout=Layout(2, 1, grid="1x2x1"))
    summary = run.summary()
    assert summary.pop("ns_per_day") > 0
    assert (summary.pop("gpu_bytes") > 0) == (tessera.device == "gpu")
    # The ranks share a GPU, unless the host has three.
    assert [warning for warning in summary.pop("warnings") if " share GPU-" not in warning] == []
    assert summary == {
        "steps": 5,
        "finished": True,
        "atoms": len(read_gro(example.coordinates).labels),
        "ranks": 3,
        "pme_ranks": 1,
        "grid": [1, 2, 1],
        "device": tessera.device,
        "transport": "mpi",
    }
    assert len(re.findall(r"step 5 of 5: [\d.]+ ns/day, 0:00:00 left", run.stdout)) == 1


def test_the_single_point_report_matches_step_zero(tessera, example):
    point = tessera.energy(example)
    assert list(point.energies) == [*ENERGY_TERMS, "potential"]
    assert point.virial.shape == (3, 3)
    assert point.forces.shape == read_gro(example.coordinates).positions.shape

    row = tessera.run(example, "--steps", 0, *settings(continuation="yes", gen_vel="no")).table()[0]
    assert {term: row[term] for term in point.energies} == pytest.approx(point.energies, rel=1e-5)


def test_outputs_are_replaced_only_with_overwrite(tessera, example):
    run = tessera.run(example, "--steps", 2)
    before = {path: path.read_bytes() for path in tessera.folder.iterdir()}

    result = tessera.attempt("run", example, "--steps", 2, "--seed", 2, "-o", run.prefix)
    assert result.returncode == 2
    assert "--overwrite" in result.stderr
    assert {path: path.read_bytes() for path in tessera.folder.iterdir()} == before

    tessera.run(example, "--steps", 2, "--overwrite", seed=2)
    assert run.file("energy.csv").read_bytes() != before[run.file("energy.csv")]


@cpu_only
def test_an_input_is_never_replaced(tessera, editable_example):
    coordinates = editable_example.coordinates
    before = coordinates.read_bytes()
    result = tessera.attempt("run", editable_example, "--steps", 2, "--overwrite", "-o", coordinates.with_suffix(""))
    assert result.returncode == 2
    assert result.stderr.startswith(f"{coordinates}: ")
    assert coordinates.read_bytes() == before


@cpu_only
@pytest.mark.parametrize(
    ("option", "pattern"),
    [("--help", "Examples:"), ("--version", r"Tessera \d+\.\d+\.\d+ \(commit .*\)\n(?s:.*)\nMPI: ")],
)
def test_help_and_version_are_printed_once(tessera, option, pattern):
    result = tessera.call([option], ranks=2)
    assert result.returncode == 0
    assert len(re.findall(pattern, result.stdout)) == 1

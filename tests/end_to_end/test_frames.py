"""energy --trajectory, and energies by group."""

import csv
import re
import shutil
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from gromacs_files import read_gro, write_gro
from harness import ONE_RANK, THREE_PLUS_ONE, THREE_SLABS, Layout, cpu_only, settings
from live_gromacs import SINGLE_POINT, gmx, grompp, write_mdp
from long_runs import BAD_INPUT, WATER, amber_sample, files_in, format_options, the_message
from results import ENERGY_TERMS, Run


def frames(tessera, inputs, trajectory, *options, layout=ONE_RANK, name="frames"):
    prefix = tessera.folder / name
    result = tessera.attempt("energy", inputs, "--trajectory", trajectory, "-o", prefix, *options, layout=layout)
    assert result.returncode == 0, result.stderr
    return Run(prefix, result.stdout)


def group_columns(run):
    rows = list(csv.DictReader(run.text("energy.csv").splitlines()))
    return {name: np.array([float(row[name]) for row in rows]) for name in rows[0] if ":" in name}


def joined(folder, configurations):
    path = folder / "joined.gro"
    path.write_text("".join(write_gro(folder / "one.gro", one).read_text() for one in configurations))
    return path


@pytest.mark.parametrize(
    ("suffix", "layout", "tolerance"),
    [("h5md", ONE_RANK, 0.02), ("trr", THREE_PLUS_ONE, 0.02), ("xtc", THREE_SLABS, 0.3)],
    ids=str,
)
def test_the_frames_of_a_run_have_its_energies(tessera, suffix, layout, tolerance):
    keys = settings(nstenergy=6, nstxout_compressed=6, compressed_x_precision=100_000)
    run = tessera.run(WATER, *keys, *format_options(suffix))
    found, expected = frames(tessera, WATER, run.file(suffix), layout=layout).table(), run.table()
    for column in ("step", "time", "volume", "density"):
        assert found[column] == pytest.approx(expected[column], rel=1e-6)
    for column in (*ENERGY_TERMS, "potential"):
        assert found[column] == pytest.approx(expected[column], abs=tolerance)
    assert np.isnan(found["kinetic"]).all()


def test_an_amber_trajectory_has_the_energies_of_its_run(tessera):
    inputs = amber_sample(tessera.folder)
    run = tessera.run(inputs, *settings(ntpr=5))
    found = frames(tessera, inputs, run.file("nc")).table()
    assert found["potential"] == pytest.approx(run.table()["potential"][1:], rel=1e-4)


@pytest.mark.parametrize("layout", [ONE_RANK, Layout(4)], ids=str)
def test_frames_need_not_be_alike(tessera, layout):
    """Molecules trade places, lie in other boxes, and the box is stretched and sheared."""
    start = read_gro(WATER.coordinates)
    molecules = start.positions.reshape(-1, 3, 3)
    shuffled = np.random.default_rng(1).permutation(molecules).reshape(-1, 3)
    sheared = start.box * 1.1 + [[0, 0, 0], [0.2, 0, 0], [0.1, -0.15, 0]]
    configurations = [
        start,
        replace(start, positions=shuffled - 3 * start.box[1]),
        replace(start, box=start.box * [1, 1.05, 1.6]),
        replace(start, box=sheared),
        start,
    ]
    fine = settings(fourierspacing=0.03, ewald_rtol=1e-7)  # since the two may choose different meshes
    found = frames(tessera, WATER, joined(tessera.folder, configurations), *fine, layout=layout).table()
    for one, potential in zip(configurations, found["potential"], strict=True):
        alone = tessera.energy(replace(WATER, coordinates=write_gro(tessera.folder / "one.gro", one)), *fine)
        assert potential == pytest.approx(alone.energies["potential"], abs=0.1)


def as_in_2022(energies):
    """GROMACS 2022 books a 1-4 pair under the later of its two groups alone."""
    merged = Counter()
    for name, value in energies.items():
        merged[re.sub(r"(?<=-14:)\w+", "", name)] += value
    return dict(merged)


@pytest.mark.skipif(not shutil.which("gmx_d"), reason="needs GROMACS")
@pytest.mark.parametrize(
    "keys",
    [{"ewald-rtol": 1e-5}, {"coulombtype": "reaction-field", "vdw-modifier": "force-switch", "rvdw-switch": 0.8}],
    ids=["pme", "reaction field"],
)
def test_energies_by_group_are_those_of_gromacs(tessera, editable_example, keys):
    folder = editable_example.topology.parent
    coarse = {"fourierspacing": 0.12, "pme-order": 4, "rlist": 1.0, "energygrps": "Backbone SideChain SOL"}
    parameters = {key: value for key, value in SINGLE_POINT.items() if key != "define"} | coarse | keys
    write_mdp(editable_example.parameters, parameters)
    grompp(folder, "-f md.mdp")
    gmx(folder, "mdrun -nt 1 -rerun conf.gro")
    gmx(folder, "energy -dp", answer=" ".join(map(str, range(1, 100))) + "\n\n")
    text = (folder / "energy.xvg").read_text()
    values = zip(re.findall(r'legend "(.*)"', text), map(float, text.splitlines()[-1].split()[1:]), strict=True)
    expected = {name: value for name, value in values if ":" in name}

    for layout in (ONE_RANK, Layout(4, 1)):
        run = frames(tessera, editable_example, editable_example.coordinates, layout=layout, name=str(layout))
        found = {name: column[0] for name, column in group_columns(run).items()}
        assert list(found) == list(expected)
        assert as_in_2022(found) == pytest.approx(as_in_2022(expected), rel=1e-5, abs=2e-3)
    gmx(folder, f"energy -f {run.file('edr')} -o own.xvg", answer="LJ-SR:SideChain-SOL\n\n")
    assert float((folder / "own.xvg").read_text().split()[-1]) == pytest.approx(found["LJ-SR:SideChain-SOL"])


def test_a_run_has_its_groups_energies_between_searches_and_the_same_steps(tessera, example):
    keys = settings(nstenergy=15, coulombtype="reaction-field")
    run = tessera.run(example, *keys, *settings(energygrps="Protein"), "--steps", 45, layout=Layout(2))
    table, groups = run.table(), group_columns(run)
    for part, term in {"Coul-SR": "coulomb", "LJ-SR": "lj", "Coul-14": "coulomb14", "LJ-14": "lj14"}.items():
        assert sum(groups[name] for name in groups if name.startswith(part)) == pytest.approx(table[term], rel=1e-5)
    plain = tessera.run(example, *keys, "--steps", 45, layout=Layout(2), name="plain")
    assert np.array_equal(plain.table()["potential"], table["potential"])


@cpu_only
def test_no_file_is_lost_to_the_frames_outputs(tessera):
    run = tessera.run(WATER, "--steps", 5)
    first = frames(tessera, WATER, run.file("xtc")).text("energy.csv")
    before = files_in(tessera.folder)
    for name, options, complaint in [("frames", [], "add --overwrite"), ("out", ["--overwrite"], "output of a run")]:
        result = tessera.attempt(
            "energy", WATER, "--trajectory", run.file("xtc"), "-o", tessera.folder / name, *options
        )
        assert complaint in the_message(result, BAD_INPUT)
    assert files_in(tessera.folder) == before
    frames(tessera, WATER, run.file("trr"), "--overwrite")
    assert (tessera.folder / "#frames.energy.csv.1#").read_text() == first


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda start: replace(start, box=0.7 * start.box), "frame 1: the cut-off"),
        (lambda start: replace(start, positions=start.positions[np.r_[0:3, 0:3, 6 : len(start.labels)]]), "frame 1: a"),
    ],
    ids=["small box", "overlap"],
)
def test_a_frame_without_an_energy_is_named(tessera, change, complaint):
    start = read_gro(WATER.coordinates)
    options = ["--trajectory", joined(tessera.folder, [start, change(start)]), "-o", tessera.folder / "frames"]
    assert complaint in the_message(tessera.attempt("energy", WATER, *options, layout=Layout(2)), BAD_INPUT)

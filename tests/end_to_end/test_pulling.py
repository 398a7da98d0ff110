"""GROMACS's pull code."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest

from gas import DODECAHEDRON, HEXAGONAL, pull_keys, read_xvg, write_gas
from gromacs_files import read_gro, write_gro
from gromacs_outputs import read_trr
from gromacs_tools import Shell, needs_gromacs
from harness import ONE_RANK, Layout, cpu_only, every_transport, settings
from long_runs import BAD_INPUT, ENDLESS, FAILURE, out, rows_written, same_run, the_message, wait_for_rows
from method_cases import on_every_layout, short_run, short_run_errors, single_point_errors

FILES = ("pullx.xvg", "pullf.xvg")
GAS_CONSTANT = 0.0083144626
LUMPS = [range(8 * i, 8 * i + 8) for i in range(4)]
LAYER = range(32, 232)
SPRING = {"groups": "1 2", "k": 500, "start": "yes", "init": 0.1}

IN_ANY_BOX = [
    SPRING | {"rate": 2},
    {"geometry": "direction", "groups": "2 3", "vec": "1 -2 0.5", "k": 300, "init": 0.2, "type": "flat-bottom"},
    {"geometry": "angle", "groups": "1 2 3 4", "k": 80, "init": 40, "dim": "Y N Y", "rate": 100},
    {"geometry": "dihedral", "groups": "1 2 2 3 3 4", "k": 30, "init": 175, "rate": 400},
    {"geometry": "angle-axis", "groups": "4 1", "vec": "0 1 1", "k": 50, "init": 170, "type": "flat-bottom-high"},
    {"groups": "0 4", "origin": "0.4 -0.3 0.2", "k": -40, "type": "constant-force"},
    {"geometry": "direction-periodic", "groups": "1 4", "vec": "1 0 0", "dim": "Y N N", "k": 90, "init": 4.9},
]
# GROMACS's forces are not the gradient for this, nor for the cosine weighting of group 6. Only their values compare.
RELATIVE = {"geometry": "direction-relative", "groups": "1 3 2 4"}
# It needs the cylinder first.
IN_LAYERS = [
    {"geometry": "cylinder", "groups": "5 1", "vec": "0 0 1", "dim": "N N Y", "k": 400, "init": 0.3, "rate": 1},
    {"geometry": "direction", "groups": "6 2", "vec": "0 0 1", "dim": "N N Y"},
    {"groups": "7 3", "dim": "N N Y", "k": 400, "init": 1},
]


def lumps_and_layer(folder, box, coordinates, **keys):
    """Four small groups around a corner of the box, and a layer across its face; each atom in any image."""
    random = np.random.default_rng(7)
    centres = np.repeat([[-0.4, -0.3, 0.3], [0.3, -0.4, -0.2], [0.4, 0.4, 0.4], [-0.3, 0.5, -0.4]], 8, axis=0)
    layer = random.uniform([0, 0, -0.08], [1, 1, 0.08], (len(LAYER), 3)) @ box
    positions = np.vstack([centres + random.uniform(-0.3, 0.3, centres.shape), layer])
    positions -= np.floor(positions @ np.linalg.inv(box)) @ box
    groups = [*LUMPS, LAYER, LAYER, LAYER]
    all_keys = {"nsteps": 20, "pull-nstxout": 4, "pull-nstfout": 5, "pull-cylinder-r": 1.2, "nstfout": 20}
    all_keys |= {"pull-group2-weights": "1 2 0 4 1 1 0.5 1", "pull-group6-pbcatom": -1}
    all_keys |= pull_keys(groups, coordinates) | {key.replace("_", "-"): value for key, value in keys.items()}
    return write_gas(folder, positions, box, all_keys, groups, random.normal(0, 0.4, positions.shape))


def legends(path):
    return re.findall(r'@ s\d+ legend "(.*)"', path.read_text())


@on_every_layout
def test_all_geometries_match_the_reference(tessera, methods, layout, assert_within):
    case = methods("pull_geometries")
    run = short_run(tessera, case, layout)
    assert_within(single_point_errors(tessera, case, layout) | short_run_errors(tessera, case, run))
    limit = 1e-7 if tessera.device == "cpu" else 1e-5
    found = json.loads(tessera.attempt("energy", case.inputs(), "--json", layout=layout).stdout)["pull"]
    for coordinate, expected in zip(found, case.reference["pull"], strict=True):
        unit = 180 / np.pi if re.match("angle|dihedral", expected["geometry"]) else 1
        assert coordinate["value"] == pytest.approx(expected["value"], abs=limit * unit)
        assert coordinate["force"] == pytest.approx(expected["force"], abs=2000 * limit)
    for name in FILES:
        assert legends(run.file(name)) == legends(case.folder / name)
        assert read_xvg(run.file(name)) == pytest.approx(read_xvg(case.folder / name), rel=1e-5, abs=2000 * limit)


@needs_gromacs
@cpu_only
@pytest.mark.parametrize(
    ("box", "coordinates", "keys"),
    [
        (DODECAHEDRON, IN_ANY_BOX, {"pull_print_components": "yes", "pull_print_ref_value": "yes", "tinit": 0.01}),
        (
            HEXAGONAL,
            [*IN_LAYERS, *IN_ANY_BOX[:2], RELATIVE],
            {"pull_pbc_ref_prev_step_com": "yes", "pull_fout_average": "yes"},
        ),
    ],
    ids=["dodecahedron", "layers"],
)
def test_text_and_tpr_give_what_gromacs_does(tessera, any_gmx, box, coordinates, keys):
    inputs = lumps_and_layer(tessera.folder, box, coordinates, **keys)
    shell = Shell(tessera.folder, tessera.binary, "gmx_d")
    shell.grompp(inputs, "theirs")
    shell.gmx("mdrun -deffnm theirs -nt 1")
    tessera.run(inputs, layout=Layout(3))
    replace(shell, program=any_gmx).grompp(inputs, "ours")
    shell.tessera("mdrun -deffnm ours")

    expected = read_trr(tessera.folder / "theirs.trr")["force"][20]
    for name, files in [("out", "out."), ("ours", "ours_")]:
        assert read_trr(tessera.folder / f"{name}.trr")["force"][20] == pytest.approx(expected, abs=2e-3)
        for suffix in FILES:
            found, theirs = tessera.folder / (files + suffix), tessera.folder / f"theirs_{suffix}"
            assert legends(found) == legends(theirs)
            assert read_xvg(found) == pytest.approx(read_xvg(theirs), rel=2e-5, abs=1e-3 if "f." in suffix else 1e-5)
    assert shell.energies("ours", "COM-Pull") == pytest.approx(shell.energies("theirs", "COM-Pull"), rel=1e-5)


WALLS = {"pbc": "xy", "nwall": 2, "wall-atomtype": "X X", "wall-density": "1 1", "wall-r-linpot": 0.1}
SHEAR = {"pcoupl": "Parrinello-Rahman", "pcoupltype": "anisotropic", "ref-p": "1 1 1 0 0 0", "tau-p": 1}
SHEAR |= {"compressibility": "0 0 0 1e-5 0 0"}


@needs_gromacs
def test_between_walls_a_group_is_pulled_from_a_frozen_one_as_in_gromacs(tessera):
    """They are more than half the box apart, where z has no images."""
    random = np.random.default_rng(1)
    positions = np.repeat([[0.2, 2, 0.6], [3.8, 2, 5.2]], 8, axis=0) + random.uniform(-0.3, 0.3, (16, 3))
    keys = WALLS | {"freezegrps": "G1", "freezedim": "Y Y Y", "nsteps": 20, "pull-nstxout": 4, "pull-nstfout": 4}
    keys |= pull_keys(LUMPS[:2], [SPRING | {"dim": "N N Y", "rate": 2}, SPRING | {"dim": "Y Y N"}])
    inputs = write_gas(tessera.folder, positions, np.diag([4, 4, 6]), keys, LUMPS[:2], random.normal(0, 0.4, (16, 3)))
    shell = Shell(tessera.folder, tessera.binary, "gmx_d")
    shell.grompp(inputs, "theirs")
    shell.gmx("mdrun -deffnm theirs -nt 1")
    run = tessera.run(inputs)
    for suffix, limit in zip(FILES, (2e-5, 1e-2), strict=True):
        assert read_xvg(run.file(suffix)) == pytest.approx(read_xvg(tessera.folder / f"theirs_{suffix}"), abs=limit)


@needs_gromacs
def test_steering_with_velocity_verlet_goes_on_from_a_cpt(binary, tmp_path):
    coordinates = [SPRING | {"rate": 4, "k": 5000}]
    keys = {"integrator": "md-vv", "nsteps": 40, "pull_nstxout": 10}
    shell = Shell(tmp_path, binary)
    shell.grompp(lumps_and_layer(tmp_path, DODECAHEDRON, coordinates, **keys), "md")
    shell.tessera("mdrun -s md -deffnm whole")
    shell.tessera("mdrun -s md -deffnm half -nsteps 20")
    shell.on_ranks(2, "mdrun -s md -deffnm rest -cpi half -noappend -nb cpu")
    rest = read_xvg(tmp_path / "rest.part0002_pullx.xvg")
    assert rest == pytest.approx(read_xvg(tmp_path / "whole_pullx.xvg")[2:], abs=1e-5)


@needs_gromacs
@pytest.mark.parametrize("names", ["-deffnm my_run", "-deffnm md -px md_pullx -pf md_pullf"])
def test_parts_have_the_names_of_gromacs(binary, tmp_path, names):
    shell = Shell(tmp_path, binary)
    shell.grompp(lumps_and_layer(tmp_path, DODECAHEDRON, [SPRING], nsteps=0), "md")
    shell.gmx(f"mdrun -s md -noappend -nt 1 {names}")
    theirs = set(tmp_path.glob("*.xvg"))
    assert len(theirs) == 2
    for path in theirs:
        path.unlink()
    shell.tessera(f"mdrun -s md -noappend {names}")
    assert set(tmp_path.glob("*.xvg")) == theirs


@cpu_only
@pytest.mark.parametrize(
    ("coordinate", "keys", "advice"),
    [
        (IN_LAYERS[1], WALLS, "cannot go across walls or with shear"),
        (IN_LAYERS[1], SHEAR, "cannot go across walls or with shear"),
        (IN_ANY_BOX[-1], SHEAR, "needs a box that does not shear"),
    ],
)
def test_pulling_that_needs_a_fixed_period_is_refused_without_one(tessera, coordinate, keys, advice):
    inputs = lumps_and_layer(tessera.folder, HEXAGONAL, [coordinate], **keys)
    assert advice in tessera.attempt("run", inputs, *same_run(tessera)).stderr


@cpu_only
@pytest.mark.parametrize("coordinate", [RELATIVE, IN_LAYERS[1]], ids=["relative direction", "cosine"])
def test_the_force_is_the_gradient_of_the_energy(tessera, coordinate):
    inputs = lumps_and_layer(tessera.folder, HEXAGONAL, [coordinate | {"k": 400, "init": 0.5}])
    start = read_gro(inputs.coordinates)
    forces = tessera.energy(inputs).forces
    move = 0.001 * np.sign(forces)
    energies = []
    for sign in (-1, 1):
        write_gro(inputs.coordinates, replace(start, positions=start.positions + sign * move))
        energies.append(tessera.energy(inputs).energies["restraint"])
    assert (energies[0] - energies[1]) / 2 == pytest.approx(np.sum(forces * move), rel=1e-4)


def test_a_formula_passes_its_force_on_by_the_chain_rule(tessera):
    formula = "x1 > 0 && t < 1 ? -x1^2 * sin(x2) + max(x1, 0.1) / exp(_pi * x1) : sqrt(-1)"
    coordinates = [
        {"groups": "1 2"},
        {"geometry": "angle", "groups": "1 2 3 4"},
        {"geometry": "transformation", "expression": formula},
        {"geometry": "transformation", "expression": "2 * x3 + t", "k": 100, "init": 1},
    ]
    run = tessera.run(lumps_and_layer(tessera.folder, DODECAHEDRON, coordinates))
    time, length, angle, inner, outer = read_xvg(run.file("pullx.xvg"))[-1]
    angle = np.radians(angle)
    assert inner == pytest.approx(-(length**2) * np.sin(angle) + length * np.exp(-np.pi * length), abs=1e-6)
    assert outer == pytest.approx(2 * inner + time, abs=1e-6)
    slopes = [
        -2 * length * np.sin(angle) + (1 - np.pi * length) * np.exp(-np.pi * length),
        -(length**2) * np.cos(angle),
    ]
    expected = 100 * (1 - outer) * np.array([2 * slopes[0], 2 * slopes[1], 2, 1])
    assert read_xvg(run.file("pullf.xvg"))[-1, 1:] == pytest.approx(expected, rel=1e-5)


@needs_gromacs
@cpu_only
def test_wham_gives_back_a_known_potential_of_mean_force(tessera, assert_within):
    """Each window is a pair of atoms on a spring, whose distance also has the entropy of a sphere."""
    windows = np.tile(np.arange(0.2, 0.65, 0.05), 4)
    random = np.random.default_rng(1)
    positions = random.uniform(0, 4, (4 * len(windows), 3))
    positions[1::4] = positions[::4] + np.outer(windows, [1, 0, 0])
    groups = [[4 * i + end] for i in range(len(windows)) for end in (0, 1)]
    coordinates = [{"groups": f"{2 * i + 1} {2 * i + 2}", "k": 1500, "init": r} for i, r in enumerate(windows)]
    keys = {"integrator": "sd", "dt": 0.01, "nsteps": 8000, "tc-grps": "System", "tau-t": 0.1, "ref-t": 300}
    keys |= {"ld-seed": 1, "pull-nstxout": 5, "pull-nstfout": 5} | pull_keys(groups, coordinates)
    shell = Shell(tessera.folder, tessera.binary)
    shell.grompp(write_gas(tessera.folder, positions, 4 * np.eye(3), keys, groups, bonds="1 2 6 0.3 300"))
    shell.tessera("mdrun")

    (tessera.folder / "tpr.dat").write_text("topol.tpr\n")
    errors = {}
    for option, name in [("-ix", "pullx"), ("-if", "pullf")]:
        (tessera.folder / "files.dat").write_text(f"{name}.xvg\n")
        shell.gmx(f"-nobackup wham -it tpr.dat {option} files.dat -b 1 -temp 300 -min 0.2 -max 0.6 -bins 16")
        r, found = read_xvg(tessera.folder / "profile.xvg").T
        error = found - (150 * (r - 0.3) ** 2 - 2 * GAS_CONSTANT * 300 * np.log(r))
        errors[f"{name}, kJ/mol"] = (np.abs(error - error.mean()).max(), 0.4)
    assert_within(errors)


@every_transport
def test_pulling_goes_on_with_the_same_bits_whenever_it_writes(tessera):
    keys = {"pull_pbc_ref_prev_step_com": "yes", "pull_xout_average": "yes", "pull_nstfout": 1, "dt": 0.0005}
    inputs = lumps_and_layer(tessera.folder, HEXAGONAL, IN_LAYERS + IN_ANY_BOX[:4], nsteps=300, nstfout=0, **keys)
    unbroken = tessera.run(inputs, layout=Layout(2), name="unbroken")
    assert read_xvg(unbroken.file("pullf.xvg"))[:, 0] == pytest.approx(0.0005 * np.arange(301))
    tessera.run(inputs, "--steps", 230, layout=Layout(2))
    resumed = tessera.run(inputs, layout=Layout(2))
    assert [resumed.text(name) for name in FILES] == [unbroken.text(name) for name in FILES]
    quiet = tessera.run(inputs, *settings(pull_nstxout=0, pull_nstfout=0), layout=Layout(2), name="quiet")
    assert quiet.text("gro") == unbroken.text("gro")
    assert not quiet.file("pullx.xvg").exists()


@cpu_only
def test_a_killed_run_has_each_row_once_and_keeps_its_groups(tessera):
    inputs = lumps_and_layer(tessera.folder, HEXAGONAL, [SPRING], pull_nstxout=1, nstenergy=10, dt=1e-5)
    command = tessera.command("run", inputs, *same_run(tessera, "--steps", ENDLESS, "--checkpoint-minutes", 0))
    with tessera.start(command) as job:
        wait_for_rows(job, out(tessera), 5)
    steps = ["--steps", 10 * rows_written(out(tessera)) + 13]
    resumed, unbroken = (tessera.run(inputs, *steps, name=name) for name in ("out", "unbroken"))
    assert [resumed.text(name) for name in FILES] == [unbroken.text(name) for name in FILES]

    inputs.index.write_text(inputs.index.read_text().replace("[ G1 ]\n1\n", "[ G1 ]\n"))
    assert "the pulled groups" in the_message(tessera.attempt("run", inputs, *same_run(tessera)), BAD_INPUT)


def test_the_frames_of_a_trajectory_get_their_rows(tessera):
    inputs = lumps_and_layer(tessera.folder, DODECAHEDRON, IN_ANY_BOX, nstxout=4)
    run = tessera.run(inputs)
    again = tessera.attempt("energy", inputs, "--trajectory", run.file("trr"), "-o", tessera.folder / "again")
    assert again.returncode == 0, again.stderr
    found = read_xvg(tessera.folder / "again.pullx.xvg")
    assert found == pytest.approx(read_xvg(run.file("pullx.xvg")), abs=1e-3)


def test_a_minimiser_reaches_the_reference(tessera):
    inputs = lumps_and_layer(tessera.folder, DODECAHEDRON, [SPRING], integrator="l-bfgs", emtol=0.01)
    restraint = tessera.run(inputs).table()["restraint"]
    assert restraint[[0, -1]] == pytest.approx([2.5, 0], abs=1e-3)


@pytest.mark.usefixtures("outside_mps")
@pytest.mark.parametrize(
    ("coordinate", "layout", "status", "advice"),
    [
        ({"groups": "1 5"}, ONE_RANK, BAD_INPUT, "pull group 5 (G5) is too wide for the box to have a centre"),
        (SPRING | {"rate": 20, "k": 1e5}, Layout(2), FAILURE, "reaches half the box"),
        (SPRING | {"rate": -20}, ONE_RANK, FAILURE, "the reference of pull coordinate 1 is negative"),
        (SPRING | {"type": "constraint"}, ONE_RANK, BAD_INPUT, "pull-coord1-type = constraint is not supported"),
    ],
)
def test_pulling_that_has_no_meaning_is_an_error(tessera, coordinate, layout, status, advice):
    inputs = lumps_and_layer(tessera.folder, HEXAGONAL, [coordinate], nsteps=100)
    assert advice in the_message(tessera.attempt("run", inputs, *same_run(tessera), layout=layout), status)

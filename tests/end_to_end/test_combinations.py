"""Methods that are each tested elsewhere, used together."""

from dataclasses import replace

import numpy as np
import pytest

from against_gromacs import GromacsRun
from alchemy import ATOMS, CONVERGED, SETTINGS, TERMS, read_dhdl, with_fixed_masses, write_system
from gromacs_files import read_gro, write_gro
from gromacs_tools import needs_gromacs
from harness import ONE_RANK, Layout
from method_cases import RUN_TOLERANCES

ALCHEMY = SETTINGS | {"nsteps": 10, "dt": 0.002, "rvdw-switch": 0.5, "rlist": 0.74, "nstdhdl": 1}
ALCHEMY |= {"coulombtype": "reaction-field"}
PLAIN = {"free-energy": "no"}
ALL_BONDS = {"constraints": "all-bonds", "continuation": "no"}
FROZEN = {"freezegrps": "Fixed Flat", "freezedim": "Y Y Y N N Y"}
WALLS = PLAIN | {"pbc": "xy", "nwall": 2, "wall-atomtype": "C S", "wall-density": "60 110"}
LJ_PME = {"vdwtype": "PME", "vdw-modifier": "potential-shift"}
SLAB = CONVERGED | {"coulombtype": "PME", "ewald-geometry": "3dc", "wall-ewald-zfac": 2}
DRIFT = {"comm-mode": "Linear", "nstcomm": 2}
BATH = {"tcoupl": "v-rescale", "tc-grps": "System", "tau-t": 0.1, "ref-t": 300}
SHEAR = BATH | {"pcoupl": "C-rescale", "pcoupltype": "anisotropic", "tau-p": 0.1, "nstpcouple": 2}
SHEAR |= {"ref-p": "1 1 1 9000 -7000 5000", "compressibility": "4e-5 4e-5 4e-5 4e-5 4e-5 4e-5"}
TENSION = SHEAR | {"pcoupltype": "surface-tension", "ref-p": "12000 1", "compressibility": "4e-5 4e-5"}
TERM_NAMES = ["proper", "spring", "dihedral-restraint"]


def write_case(folder, keys):
    inputs = write_system(folder, ALCHEMY | keys, with_fixed_masses(), [TERMS[name] for name in TERM_NAMES])
    inputs = replace(inputs, restraints=None)
    if "nwall" in keys:
        start = read_gro(inputs.coordinates)
        write_gro(
            inputs.coordinates,
            replace(start, positions=start.positions + np.array([0, 0, 0.3]), box=start.box + np.diag([0, 0, 0.6])),
        )
    if "freezegrps" not in keys:
        return inputs
    everything = " ".join(map(str, range(1, len(read_gro(inputs.coordinates).labels) + 1)))
    (folder / "index.ndx").write_text(f"[ System ]\n{everything}\n[ Fixed ]\n1 6\n[ Flat ]\n3 4\n")
    return replace(inputs, index=folder / "index.ndx")


def add_fourth_sites(inputs):
    """Each water's negative charge moves to a site, as in TIP4P."""
    topology = (
        inputs.topology.read_text().replace("[ bondtypes ]", "MW 0 0 V 0 0\n[ bondtypes ]").replace("-0.834", "0")
    )
    site = "4 MW 1 SOL MW 1 -0.834\n[ virtual_sites3 ]\n4 1 2 3 1 0.128 0.128\n[ exclusions ]\n4 1 2 3\n[ settles ]"
    inputs.topology.write_text(topology.replace("[ settles ]", site))
    start = read_gro(inputs.coordinates)
    labels, positions = start.labels[: len(ATOMS)], list(start.positions[: len(ATOMS)])
    for first in range(len(ATOMS), len(start.labels), 3):
        water = start.positions[first : first + 3]
        labels += [*start.labels[first : first + 3], start.labels[first].replace("OW", "MW")]
        positions += [*water, [0.744, 0.128, 0.128] @ water]
    write_gro(
        inputs.coordinates, replace(start, labels=labels, positions=positions, velocities=np.zeros((len(labels), 0)))
    )
    return inputs


def errors_against_gromacs(tessera, inputs, keys, layout):
    expected = GromacsRun(tessera.folder, inputs, ALCHEMY | keys)
    run = tessera.run(expected.inputs, "--allow", "time-step", layout=layout)
    errors = expected.errors(run, tessera.device)
    limit = RUN_TOLERANCES[tessera.device].kinetic
    errors["potential"] = (np.abs(run.table()["potential"] - expected.energies["Potential"]).max(), limit)
    if "free-energy" not in keys:
        rows, expected_rows = (read_dhdl(file)[1] for file in (run.file("dhdl.xvg"), tessera.folder / "gmx.xvg"))
        errors["dhdl.xvg"] = (np.abs(rows - expected_rows)[1:].max(), limit)
    return errors


@needs_gromacs
@pytest.mark.parametrize(
    ("keys", "layout"),
    [
        (ALL_BONDS | DRIFT, Layout(2)),
        (FROZEN, ONE_RANK),
        (LJ_PME | CONVERGED | {"ewald-rtol-lj": 1e-5}, Layout(2)),
        (WALLS | DRIFT | ALL_BONDS, Layout(2, grid="1x1x2")),
    ],
    ids=["alchemy-all-bonds", "alchemy-frozen", "alchemy-lj-pme", "walls-drift"],
)
def test_ten_steps_are_those_of_gromacs(tessera, keys, layout, assert_within):
    assert_within(errors_against_gromacs(tessera, write_case(tessera.folder, keys), keys, layout))


@needs_gromacs
@pytest.mark.parametrize("keys", [DRIFT, WALLS | SLAB], ids=["alchemy", "walls"])
def test_ten_steps_in_four_site_water(tessera, keys, assert_within):
    keys = keys | {"continuation": "no"}  # or GROMACS takes the rounded sites of the file for its first step
    inputs = add_fourth_sites(write_case(tessera.folder, keys))
    assert_within(errors_against_gromacs(tessera, inputs, keys, Layout(2)))


def errors_in_the_last_box(tessera, keys, layout):
    keys = keys | {"nsteps": 40, "nstenergy": 40, "nstdhdl": 40, "coulombtype": "PME", "fourierspacing": 0.06}
    inputs = write_case(
        tessera.folder, keys | {"nstxout": 40, "pme-order": 6, "ewald-rtol": 1e-6, "ewald-rtol-lj": 1e-4}
    )
    run = tessera.run(inputs, "--allow", "time-step", layout=layout)
    assert np.abs(read_gro(run.file("gro")).box - read_gro(inputs.coordinates).box).max() > 0.01
    result = tessera.attempt("energy", inputs, "--trajectory", run.file("trr"), "-o", tessera.folder / "again")
    assert result.returncode == 0, result.stderr
    again = replace(run, prefix=tessera.folder / "again")
    columns = ["lj", "coulomb", "restraint"] + ([] if "free-energy" in keys else ["dhdl_coul", "dhdl_vdw"])
    return {column: (abs(run.table()[column][-1] - again.table()[column][-1]), 0.1) for column in columns}


@pytest.mark.parametrize(
    ("keys", "layout"),
    [
        (SHEAR | LJ_PME | ALL_BONDS | {"integrator": "md-vv"}, Layout(2, 1)),
        (SHEAR | FROZEN, Layout(2, exchange="two-level")),
        (TENSION | WALLS | LJ_PME | {"ewald-geometry": "3dc"}, Layout(2, exchange="two-level")),
    ],
    ids=["alchemy-shear-lj-pme", "alchemy-shear-frozen", "walls-tension"],
)
def test_a_run_has_the_energies_of_a_fresh_start_in_its_last_box(tessera, keys, layout, assert_within):
    assert_within(errors_in_the_last_box(tessera, keys, layout))


def test_a_barostat_may_not_tilt_walls(tessera):
    result = tessera.attempt("run", write_case(tessera.folder, WALLS | SHEAR), "-o", tessera.folder / "out")
    assert (result.returncode, "would tilt the box" in result.stderr) == (2, True), result.stderr

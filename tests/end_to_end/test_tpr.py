"""A .tpr means what the text files mean that grompp made it from."""

import json
import re
import struct
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from gromacs_tools import Shell, needs_gromacs
from harness import Inputs

pytestmark = needs_gromacs

EVERY_TERM = Inputs(
    *(
        Path(__file__).parent / "every_term" / name
        for name in ("topol.top", "conf.gro", "md.mdp", "restraint.gro", "index.ndx")
    )
)
# grompp rounds a mesh from the spacing in its own way.
ONE_MESH = {"fourier_nx": 32, "fourier_ny": 32, "fourier_nz": 32}


@pytest.fixture
def shell(binary, tmp_path):
    return Shell(tmp_path, binary)


def as_inputs(tpr):
    return Inputs(tpr, tpr, tpr)


def single_point(shell, inputs):
    words = ["energy", *inputs.arguments(), "--device", "cpu", "--forces", "forces.txt", "--json"]
    result = shell.attempt(shell.binary, *words)
    if result.returncode != 0:
        return result
    return np.loadtxt(shell.folder / "forces.txt"), json.loads(result.stdout)["energies"]


def deviations(shell, inputs, **changes):
    """Of a single-precision file, whose positions are rounded to about 1e-7 of the box."""
    tpr = shell.grompp(inputs, **changes)
    expected_forces, expected = single_point(shell, replace(inputs, parameters=tpr.with_suffix(".mdp")))
    forces, energies = single_point(shell, as_inputs(tpr))
    limit = 1e-9 if shell.program == "gmx_d" else 1e-4
    return {
        "force": (np.linalg.norm(forces - expected_forces) / np.linalg.norm(expected_forces), limit),
        "energy": (max(abs(energies[term] - value) / max(abs(value), 100) for term, value in expected.items()), limit),
    }


@pytest.mark.parametrize("scaling", ["no", "all", "com"])
def test_every_term(any_gmx, scaling, shell, assert_within):
    assert_within(deviations(replace(shell, program=any_gmx), EVERY_TERM, refcoord_scaling=scaling))


def test_every_term_in_double_precision(shell, assert_within):
    reaction_field = {"coulombtype": "reaction-field", "epsilon_rf": 60, "rvdw": 1.05}
    assert_within(deviations(replace(shell, program="gmx_d"), EVERY_TERM, **reaction_field))


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"tcoupl": "nose-hoover", "pcoupl": "Parrinello-Rahman", "annealing": "no no", "annealing_npoints": "0 0"}
        | {"annealing_time": "", "annealing_temp": "", "energygrps": "First"},
        {"integrator": "steep", "emstep": 0.002, "nsteps": 10, "tinit": 0, "init_step": 0},
        {"freezegrps": "First", "freezedim": "N N Y", "pcoupl": "Berendsen", "pcoupltype": "anisotropic"}
        | {"ref_p": "1 2 3 400 500 600", "compressibility": "1e-5 2e-5 3e-5 4e-5 5e-5 6e-5"},
        {"mts": "yes", "mts_level2_factor": 5, "nstcalcenergy": 5, "nstenergy": 5, "nstlog": 5},
        {"integrator": "md-vv", "tcoupl": "nose-hoover", "nh_chain_length": 3, "pcoupl": "no"},
    ],
    ids=["annealing", "extended", "minimisation", "frozen and sheared", "mts", "chain"],
)
def test_the_run_is_the_same(changes, shell):
    tpr = replace(shell, program="gmx_d").grompp(EVERY_TERM, **changes)
    from_text = replace(EVERY_TERM, parameters=tpr.with_suffix(".mdp"))
    shell.call(shell.binary, "run", *from_text.arguments(), "-o", "text", "--device", "cpu", "--allow", "coupling")
    shell.tessera("mdrun -deffnm topol")
    expected, found = (np.genfromtxt(shell.folder / f"{name}.energy.csv", delimiter=",") for name in ("text", "topol"))
    assert len(found) > 2
    np.testing.assert_allclose(found, expected, rtol=1e-7, atol=1e-7)
    assert (shell.folder / "topol.xtc").read_bytes() == (shell.folder / "text.xtc").read_bytes()


@pytest.mark.validation
def test_the_shared_cases(any_gmx, validation, shell, report):
    shell = replace(shell, program=any_gmx)
    compared, refused = {}, []
    for file in sorted([*validation.glob("*/reference.json"), *validation.parent.glob("methods/*/reference.json")]):
        reference = json.loads(file.read_text())
        names = [reference.get(key) for key in ("top", "coords", "params", "restraint_coords", "index")]
        inputs = Inputs(*(name and file.parent / name for name in names))
        if inputs.topology.suffix != ".top":
            continue
        if isinstance(
            single_point(shell, replace(inputs, parameters=shell.edited(inputs.parameters, **ONE_MESH))), tuple
        ):
            compared[file.parent.name] = deviations(shell, inputs, **ONE_MESH)
        else:
            result = single_point(shell, as_inputs(shell.grompp(inputs)))
            assert re.search("is not supported by this version|and the limit is", result.stderr)
            refused.append(file.parent.name)
    worst = {name: max(figures[name][0] for figures in compared.values()) for name in ("force", "energy")}
    report(f"{len(compared)} cases, {worst}; refused both ways: {', '.join(refused)}")
    assert {
        case: figures for case, figures in compared.items() if any(v > limit for v, limit in figures.values())
    } == {}


PULL = {"pull": "yes", "pull_ngroups": 2, "pull_ncoords": 1, "pull_coord1_groups": "1 2", "pull_coord1_dim": "N N Y"}
PULL |= {"pull_group1_name": "First", "pull_group2_name": "Others", "pull_group2_pbcatom": 20}


@pytest.mark.parametrize(
    ("changes", "name"),
    [
        (PULL | {"pull_pbc_ref_prev_step_com": "yes", "pull_coord1_type": "constraint"}, "pull-coord1-type"),
        (
            {"free_energy": "yes", "init_lambda": 0, "couple_moltype": "Water", "couple_lambda1": "none"},
            "free-energy = yes changes",
        ),
        ({"epsilon_surface": 1}, "epsilon-surface = 1"),
        ({"tabulated": "yes"}, "function 8 of [ bonds ]"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unsupported_feature_is_named(any_gmx, changes, name, shell):
    if "tabulated" in changes:
        topology = shell.folder / "tabulated.top"
        topology.write_text(EVERY_TERM.topology.read_text().replace("3 4 1 0.15 20000", "3 4 8 0 400"))
        shell.grompp(replace(EVERY_TERM, topology=topology))
    else:
        replace(shell, program=any_gmx).grompp(EVERY_TERM, **changes)
    message = shell.refusal("mdrun")
    assert message.startswith(f"topol.tpr: {name}")
    assert "is not supported by this version" in message


def test_what_grompp_let_pass_is_not_checked_again(shell):
    tpr = shell.grompp(EVERY_TERM, refcoord_scaling="no", nsteps=0)
    from_text = replace(EVERY_TERM, parameters=tpr.with_suffix(".mdp"))
    assert "--allow coupling" in shell.attempt(shell.binary, "run", *from_text.arguments(), "-o", "text").stderr
    assert "coupling" not in shell.tessera("mdrun")


def test_files_that_cannot_be_read(shell):
    tpr = shell.grompp(EVERY_TERM)
    whole = tpr.read_bytes()
    version_at = whole.index(struct.pack(">i", 4), 16) + 4

    def of_version(number):
        return whole[:version_at] + struct.pack(">i", number) + whole[version_at + 4 :]

    for contents, cause in [
        (whole[:-4], "truncated"),
        (b"", "empty"),
        (EVERY_TERM.coordinates.read_bytes(), "a GROMACS .gro file, not a GROMACS .tpr"),
        (of_version(139), "version 139, which is too new"),
        (of_version(119), "version 119, which is too old"),
    ]:
        tpr.write_bytes(contents)
        assert cause in shell.refusal("mdrun")
    assert "md.log" not in shell.names()

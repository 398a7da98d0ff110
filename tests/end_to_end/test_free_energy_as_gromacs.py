"""Alchemical changes against GROMACS in double precision, from the text files and from its .tpr."""

from dataclasses import replace

import numpy as np
import pytest

from alchemy import CONSTRAINT, NO_LISTS, TERMS, read_dhdl, single_point, with_atoms_of, write_system
from gromacs_outputs import read_edr
from gromacs_tools import Shell, needs_gromacs
from harness import Inputs, cpu_only
from tolerances import relative_rms

pytestmark = [needs_gromacs, cpu_only]

EXACT = {"pme-order": 8, "ewald-rtol": 1e-9, "fourierspacing": 0.02}
EXACT |= {"nstfout": 1, "nstdhdl": 1, "nstcalcenergy": 1, "nstenergy": 1, "comm-mode": "None"}
EXACT |= {"nstlist": 1, "verlet-buffer-tolerance": -1, "rlist": 0.74, "dhdl-print-energy": "potential"}
FIELD = {"coulombtype": "reaction-field", "epsilon-rf": 60, "epsilon-r": 1.5}
GAPSYS = {"sc-function": "gapsys", "sc-gapsys-scale-linpoint-lj": 1.1, "sc-gapsys-scale-linpoint-q": 0.5}
COUPLED = {"couple-moltype": "LIG", "couple-lambda0": "none", "couple-lambda1": "vdw-q"}
LJ_PME = {"vdwtype": "PME", "ewald-rtol-lj": 1e-5}
METHODS = {
    "beutler": {},
    "hard-coulomb": {
        "sc-coul": "no",
        "coul-lambdas": "0 1 1 1 1",
        "sc-power": 2,
        "vdw-modifier": "potential-switch",
        "rvdw-switch": 0.5,
    },
    "gapsys": GAPSYS,
    "reaction-field": FIELD | {"calc-lambda-neighbors": 1},
    "gapsys-reaction-field": FIELD | GAPSYS,
    "one-lambda": NO_LISTS | {"init-lambda-state": "", "init-lambda": 0.3, "sc-coul": "no"},
    "lj-pme": LJ_PME | FIELD | {"lj-pme-comb-rule": "Lorentz-Berthelot", "fourierspacing": 0.04},
    "coupled-lj-pme": LJ_PME | COUPLED | GAPSYS,
    "coupled": COUPLED,
    "coupled-within": COUPLED | {"couple-intramol": "yes", "couple-lambda0": "vdw", "fep-lambdas": "0 0.1 0.2 0.3 1"},
}
# GROMACS's dH/dlambda of these two is not the slope of its own energies.
WRONG_SLOPES = ["quartic-bond", "angle-restraint"]
OTHER_TERMS = [term for name, term in TERMS.items() if name not in WRONG_SLOPES]


def gromacs_run(shell, inputs):
    tpr = shell.grompp(inputs, "reference")
    shell.gmx("mdrun -nt 1 -deffnm reference -dhdl reference.xvg")
    return Inputs(tpr, tpr, tpr)


@pytest.mark.parametrize("name", METHODS)
def test_a_single_point(tessera, name, assert_within):
    atoms = {"atoms": with_atoms_of(0)} if "coupled" in name else {}
    inputs = write_system(tessera.folder, EXACT | METHODS[name], terms=OTHER_TERMS, **atoms)
    tpr = gromacs_run(Shell(tessera.folder, tessera.binary, "gmx_d"), inputs)
    found, from_tpr = single_point(tessera, inputs), single_point(tessera, tpr)
    # The forces end the trajectory's only frame.
    forces = np.frombuffer((tessera.folder / "reference.trr").read_bytes()[-found.forces.nbytes :], ">f8")

    run = tessera.run(inputs, "--allow", "time-step")
    (header, rows), (expected_header, expected) = map(
        read_dhdl, [run.file("dhdl.xvg"), tessera.folder / "reference.xvg"]
    )
    assert header == expected_header
    # GROMACS 2022 leaves the masses out of its differences. They add little to a step from rest.
    assert_within(
        {
            "force": (relative_rms(found.forces.ravel(), forces), 2e-6),
            "row": (np.abs(rows - expected).max(), 0.02),
            "force from the .tpr": (relative_rms(from_tpr.forces, found.forces), 1e-9),
            "slopes from the .tpr": (max(abs(from_tpr.dhdl[key] - value) for key, value in found.dhdl.items()), 1e-6),
        }
    )


def test_the_energies_of_the_terms_with_wrong_slopes(tessera):
    terms = [TERMS[name] for name in WRONG_SLOPES]
    inputs = write_system(tessera.folder, EXACT | FIELD, atoms=with_atoms_of(0), terms=terms, wet=False)
    gromacs_run(Shell(tessera.folder, tessera.binary, "gmx_d"), inputs)
    expected = read_dhdl(tessera.folder / "reference.xvg")[1][0, -5:]
    assert single_point(tessera, inputs).delta_h == pytest.approx(expected, abs=1e-5)


def test_switching_with_masses_and_a_constraint(tessera, assert_within):
    method = NO_LISTS | {"init-lambda-state": "", "init-lambda": 1, "delta-lambda": -0.02, "nsteps": 20}
    method |= {"continuation": "no", "lincs-order": 16, "lincs-iter": 8}
    inputs = write_system(tessera.folder, EXACT | method, terms=[TERMS["proper"], CONSTRAINT])
    shell = Shell(tessera.folder, tessera.binary, "gmx_d")
    gromacs_run(shell, inputs)
    shell.tessera("mdrun -s reference.tpr -deffnm own -dhdl slopes.xvg")
    (header, rows), (expected_header, expected) = (
        read_dhdl(shell.folder / f"{n}.xvg") for n in ("slopes", "reference")
    )
    assert header == expected_header
    assert list(read_edr(shell.folder / "own.edr").units) == list(read_edr(shell.folder / "reference.edr", "d").units)
    # GROMACS starts a constraint with the speed at which its length changes. Here the first step gives it that.
    assert_within({"row": (np.abs(rows - expected)[1:].max(), 0.01)})


@pytest.mark.parametrize("separate", ["yes", "no"])
def test_asking_for_the_rows_in_the_edr_warns_where_they_are(tessera, separate):
    inputs = write_system(
        tessera.folder, {"separate-dhdl-file": separate, "nstdhdl": 1, "nstcalcenergy": 1, "nsteps": 1}
    )
    shell = Shell(tessera.folder, tessera.binary, "gmx_d")
    shell.grompp(inputs, "md")
    from_text = f"run -p {inputs.topology} -c {inputs.coordinates} -f {inputs.parameters} -o text"
    for command, rows in ((from_text, "text.dhdl.xvg"), ("mdrun -deffnm md", "md.xvg")):
        assert ("give gmx bar that file with -f" in shell.tessera(command)) == (separate == "no")
        assert len(read_dhdl(shell.folder / rows)[1]) == 2


def test_a_single_precision_tpr(tessera, any_gmx):
    inputs = write_system(tessera.folder, COUPLED, atoms=with_atoms_of(0), terms=[*TERMS.values(), CONSTRAINT])
    tpr = replace(Shell(tessera.folder, tessera.binary), program=any_gmx).grompp(inputs, "made")
    expected, found = single_point(tessera, inputs), single_point(tessera, Inputs(tpr, tpr, tpr))
    assert found.dhdl == pytest.approx(expected.dhdl, abs=0.05)
    assert found.delta_h == pytest.approx(expected.delta_h, abs=0.05)

"""AMBER input whose meaning is sander's reading of it."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from amber_files import KILOCALORIE, SAMPLE, edit, set_integers, write_sample
from harness import cpu_only, settings
from long_runs import BAD_INPUT, HERE, same_run, the_message
from mdout import records

pytestmark = cpu_only

SHORT_STEPS = "dt=0.0001, ntx=5, irest=1, ntc=2, ntf=2"


def restrained_atoms(tessera, inputs):
    return pytest.approx(tessera.energy(inputs).energies["restraint"] / KILOCALORIE, abs=1e-5)


def with_mask(tessera, mask):
    inputs = write_sample(tessera.folder, f"{SHORT_STEPS}, ntr=1, restraint_wt=1, restraintmask='{mask}'")
    edit(inputs.topology, "CX  C   CT  ", "CX  C*  CT  ")
    return inputs


def test_exclusions_follow_from_the_bonded_terms(tessera):
    inputs = write_sample(tessera.folder, "ntc=2")
    clean = tessera.energy(inputs).energies
    set_integers(inputs.topology, "EXCLUDED_ATOMS_LIST", [0] * 25)
    assert tessera.energy(inputs).energies == clean
    assert tessera.energy(inputs, *settings(chngmask=0)).energies["lj"] > clean["lj"] + 1000


def test_a_pair_that_two_torsions_claim_counts_once(tessera):
    inputs = write_sample(tessera.folder, "ntc=2")
    clean = tessera.energy(inputs).energies
    set_integers(inputs.topology, "DIHEDRALS_WITHOUT_HYDROGEN", [3, 6, 9, 12, 1, 12, 9, 6, 3, 1, 3, 9, 6, -12, 2])
    found = tessera.energy(inputs).energies
    assert (found["lj14"], found["coulomb14"]) == (clean["lj14"], clean["coulomb14"])


@pytest.mark.parametrize(
    ("mask", "atoms"), [("@%C*", 1), ("@1-5,CA", 1), (":1-3&@CA,C,N,", 3), (":2<@5", 5), ("@N<:1.2", 3), (":2>@5", 9)]
)
def test_masks(tessera, mask, atoms):
    assert restrained_atoms(tessera, with_mask(tessera, mask)) == atoms


def test_a_mask_that_matches_nothing_stops_the_run(tessera):
    inputs = with_mask(tessera, "@P")
    assert "--allow empty-selection" in the_message(tessera.attempt("run", inputs, *same_run(tessera)), BAD_INPUT)
    assert tessera.run(inputs, "--allow", "empty-selection").summary()["finished"]


def test_text_may_stand_between_the_namelists_with_groups_below(tessera):
    tail = "Now the weights\n&wt type='END' /\nHold the peptide\n1.0\nRES 1 2\nEND\nEND\n"
    assert restrained_atoms(tessera, write_sample(tessera.folder, "ntr=1, nmropt=1", tail)) == 5


def test_all_faults_come_at_once_without_advice_to_switch_a_method_off(tessera):
    result = tessera.attempt("run", write_sample(tessera.folder, "ifqnt=1, icnstph=1"), *same_run(tessera))
    assert result.returncode == BAD_INPUT
    assert [line.partition("a.mdin:2: ")[2] for line in result.stderr.splitlines()] == [
        "ifqnt = 1 asks for what this version lacks: quantum and external potentials",
        "icnstph = 1 asks for what this version lacks: constant pH or redox potential",
    ]


def test_a_netcdf_4_restart(tessera):
    inputs = write_sample(tessera.folder, "ntc=2")
    found = tessera.energy(replace(inputs, coordinates=SAMPLE / "a.nc4"))
    assert found.energies == pytest.approx(tessera.energy(inputs).energies)


def test_a_run_that_version_0_1_began_goes_on_with_the_corrected_mask(tessera):
    """That folder is never to be written again: version 0.1.1 left it at step 10."""
    from scipy.io import netcdf_file

    shutil.copytree(HERE / "amber_run_0_1", tessera.folder, dirs_exist_ok=True)
    with netcdf_file(tessera.folder / "out.nc", mmap=False) as trajectory:
        first_frame = trajectory.variables["coordinates"][0].copy()
    run = tessera.run(with_mask(tessera, "@%C*"), *settings(ntwx=5, ntpr=5), "--steps", 20)
    assert "read the position restraints differently" in run.text("log")
    assert run.table()["restraint"][[0, -1]] / KILOCALORIE == pytest.approx([3, 1], rel=0.1)
    with netcdf_file(run.file("nc"), mmap=False) as trajectory:
        assert list(trajectory.variables["step"][:]) == [5, 10, 15, 20]
        assert np.array_equal(trajectory.variables["coordinates"][0], first_frame)


def test_a_run_that_version_0_1_began_gets_an_mdout_from_there_on(tessera):
    shutil.copytree(HERE / "amber_run_0_1", tessera.folder, dirs_exist_ok=True)
    inputs = with_mask(tessera, "@%C*")
    for steps in (17, 25):
        run = tessera.run(inputs, *settings(ntwx=5, ntpr=5), "--steps", steps)
    text = run.text("mdout")
    assert [record["NSTEP"] for record in records(text)] == [10, 15, 20, 25]
    (average,) = records(text, "A V E R A G E S")
    assert average["EPtot"] == pytest.approx(run.table()["potential"][2:].mean() / KILOCALORIE, abs=6e-5)

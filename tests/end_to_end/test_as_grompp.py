"""GROMACS input that grompp stops on, or reads in a way of its own."""

import shutil

import numpy as np
import pytest

from amber_files import edit
from harness import cpu_only, settings
from long_runs import BAD_INPUT, HERE, water_in

pytestmark = cpu_only

RESONANT = settings(tcoupl="nose-hoover", tau_t="1 1", pcoupl="parrinello-rahman", tau_p=1.5)
BAROSTAT = settings(ref_p=1, compressibility=4.5e-5)


@pytest.fixture
def peptide(tessera):
    return water_in(shutil.copytree(HERE.parents[1] / "examples/peptide", tessera.folder / "peptide"))


def assert_refused_unless_allowed(tessera, inputs, check, *options):
    options = ["--steps", 0, *options]
    refused = tessera.attempt("run", inputs, "-o", tessera.folder / "out", *options)
    assert refused.returncode == BAD_INPUT
    assert refused.stderr.rstrip().endswith(f"--allow {check}")
    assert list(tessera.folder.glob("out*")) == []
    warnings = tessera.run(inputs, *options, "--allow", check).summary()["warnings"]
    assert any(warning.endswith(f"(check {check})") for warning in warnings)


@pytest.mark.parametrize(
    ("check", "options"),
    [
        ("unused-define", settings(define="-DPOSRE")),
        ("time-step", settings(constraints="none")),
        ("time-step", settings(dt=0.005)),
        ("continuation", settings(continuation="yes")),
        ("coupling", RESONANT + BAROSTAT),
    ],
)
def test_unsound_settings(tessera, peptide, check, options):
    assert_refused_unless_allowed(tessera, peptide, check, *options)


def test_ions_in_the_wrong_order(tessera, peptide):
    edit(peptide.topology, "NA            2\nCL            2", "CL 2\nNA 2")
    assert_refused_unless_allowed(tessera, peptide, "atom-names")


def test_a_barostat_that_couples_too_rarely_couples_more_often(tessera, peptide):
    def volumes(interval):
        keys = settings(pcoupl="c-rescale", tau_p=0.5, nstpcouple=interval, nstenergy=2)
        return list(tessera.run(peptide, *keys, *BAROSTAT, "--steps", 12, name=f"{interval}").table()["volume"])

    assert volumes(200) == volumes(10)


def test_residue_types_of_the_working_folder_decide_the_groups(tessera, peptide):
    edit(peptide.topology.with_name("enkephalin.itp"), "TYR     N ", "XYZ     N ")
    (tessera.folder / "residuetypes.dat").write_text(
        "".join(f"{name} Protein\n" for name in ("XYZ", "TYR", "GLY", "PHE"))
    )
    beside_it = tessera.using(launcher=("env", "--chdir", tessera.folder))
    run = beside_it.run(peptide, "--steps", 0, *settings(nstxout_compressed=1, compressed_x_grps="Protein"))
    # With the new residue's atom, and without leucine's 20. A frame's second word is its number of atoms.
    assert np.fromfile(run.file("xtc"), ">i4", count=2)[1] == 57
    assert "tc-grps: Protein has 57 atoms" in run.text("log")


def test_distance_restraints_that_are_off_are_passed_over(tessera, peptide):
    plain = tessera.energy(peptide).energies
    molecule = peptide.topology.with_name("enkephalin.itp")
    molecule.write_text(molecule.read_text() + "\n[ distance_restraints ]\n1 40 1 0 1 0.1 0.2 0.3 1\n")
    assert tessera.energy(peptide, *settings(disre="no")).energies == plain


def test_all_unsupported_keys_come_at_once(tessera, peptide):
    peptide.parameters.write_text(peptide.parameters.read_text() + "awh = yes\nswapcoords = Z\n")
    result = tessera.attempt("run", peptide, "-o", tessera.folder / "out")
    assert result.returncode == BAD_INPUT
    assert ["awh" in line for line in result.stderr.splitlines()] == [True, False]
    assert "swapcoords" in result.stderr

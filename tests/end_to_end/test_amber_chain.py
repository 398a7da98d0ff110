"""A job script runs with sander and with that word replaced, and AmberTools' analysis takes both."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from harness import DEADLINE_SECONDS, MPI_ENVIRONMENT
from long_runs import HERE
from mdout import read_netcdf, records

SCRIPTS = HERE / "amber_chain"


@pytest.fixture(scope="module")
def shell(binary):
    path = os.pathsep.join([str(binary.parent), os.environ["PATH"]])
    if home := os.environ.get("AMBERHOME"):
        path += os.pathsep + str(Path(home) / "bin")
    if not all(shutil.which(tool, path=path) for tool in ("sander", "tleap", "cpptraj", "process_mdout.perl")):
        pytest.skip("needs AmberTools in PATH or AMBERHOME")

    def run(script, folder):
        environment = os.environ | MPI_ENVIRONMENT | {"PATH": path}
        result = subprocess.run(
            ["bash", "-ec", script], cwd=folder, env=environment, capture_output=True, timeout=DEADLINE_SECONDS
        )
        assert result.returncode == 0, (result.stdout + result.stderr).decode()

    return run


@pytest.fixture(scope="module")
def folders(shell, tmp_path_factory):
    """After the chain and its analysis: sander's, and Tessera's."""
    theirs = tmp_path_factory.mktemp("sander")
    shell((SCRIPTS / "prepare.sh").read_text(), theirs)
    ours = shutil.copytree(theirs, tmp_path_factory.mktemp("tessera"), dirs_exist_ok=True)
    for folder, program in [(theirs, "sander"), (ours, "tessera pmemd")]:
        shell((SCRIPTS / "protocol.sh").read_text().replace("sander", program), folder)
        shell((SCRIPTS / "analysis.sh").read_text(), folder)
    return theirs, ours


def tables(folders, name):
    """They have the same rows."""
    theirs, ours = (np.loadtxt(folder / name, ndmin=2) for folder in folders)
    assert ours.shape == theirs.shape
    assert ours[:, 0] == pytest.approx(theirs[:, 0])
    return theirs[:, 1:], ours[:, 1:]


def test_every_file_of_sander_is_there(folders):
    theirs, ours = ({path.name for path in folder.iterdir()} for folder in folders)
    assert {"md0.rst7_100", "md2.frc", "md2.en", "md.info", "summary_rms.ETOT"} <= theirs <= ours
    log = (folders[1] / "cpptraj.log").read_text()
    assert "Error" not in log
    assert log.count("Warning") == (folders[0] / "cpptraj.log").read_text().count("Warning")


def test_the_minimisations_start_alike(folders):
    theirs, ours = tables(folders, "min.dat")
    # The two meshes have errors of their own, of some 0.02 kcal/mol/A in a force.
    assert ours[0] == pytest.approx(theirs[0], rel=2e-4, abs=0.05)
    assert ours[-1, 0] < ours[0, 0] - 0.9 * (theirs[0, 0] - theirs[-1, 0])
    theirs, ours = tables(folders, "minimisation/summary.NUMBER")
    assert ours[0] == theirs[0]


def test_the_analysis_agrees(folders):
    """To what a picosecond of some hundred waters allows."""
    theirs, ours = (table[-15:].mean(axis=0) for table in tables(folders, "md.dat"))
    assert ours == pytest.approx(theirs, rel=0.15)
    assert ours[:2] == pytest.approx(theirs[:2], rel=0.05)
    theirs, ours = (table.mean(axis=0) for table in tables(folders, "frames.dat"))
    assert ours[:2] == pytest.approx(theirs[:2], rel=0.05)
    assert ours[2] == pytest.approx(theirs[2], abs=0.2)
    for name in ("summary.DENSITY", "summary.EPTOT", "summary_avg.VOLUME", "summary_avg.TEMP"):
        theirs, ours = tables(folders, name)
        assert ours.mean() == pytest.approx(theirs.mean(), rel=0.05), name


def test_from_one_restart_the_files_have_the_same_numbers(folders, shell):
    """Step n has the energies and forces of sander's step n + 1. Then Tessera adds to sander's files."""
    folder = folders[0]
    keys = "irest=1, ntx=5, nstlim=4, dt=0.001, ntc=2, ntf=2, tol=1e-9, cut=7., ntpr=1, ntwx=1, ntwv=1, ntwf=1, ntwe=1"
    (folder / "mdin").write_text(f"No noise\n &cntrl {keys}, nscm=0 /\n &ewald netfrc=0, order=6, dsum_tol=1e-6 /\n")
    shell("sander -O -p system.prmtop -c md2.rst7; tessera pmemd -A -p system.prmtop -c md2.rst7", folder)

    for file, name, lag, tolerance in [
        ("mdcrd", "coordinates", 0, 1e-4),
        ("mdvel", "velocities", 0, 1e-3),
        ("mdfrc", "forces", 1, 0.05),
    ]:
        frames = read_netcdf(folder / file)
        assert frames["time"][4:] == pytest.approx(frames["time"][:4])
        assert np.abs(frames[name][4 : 8 - lag] - frames[name][lag:4]).max() < tolerance, name
    theirs, ours = (records(text) for text in (folder / "mdout").read_text().split("Amber-style"))
    for name in ("EPtot", "BOND", "ANGLE", "DIHED", "1-4 NB", "1-4 EEL", "VDWAALS", "EELEC"):
        assert ours[0][name] == pytest.approx(theirs[1][name], rel=1e-4, abs=2e-3), name
    lines = [line.split() for line in (folder / "mden").read_text().splitlines()]
    assert len(lines) == 90
    for label in ("L2", "L7", "L8"):
        rows = [[float(word) for word in line[1:]] for line in lines[10:] if line[0] == label]
        assert rows[4] == pytest.approx(rows[1], rel=1e-4, abs=2e-3), label


@pytest.mark.parametrize(
    "method",
    [
        "ibelly=1, bellymask=':2,10-50'",
        "ibelly=1, bellymask='@H='",
        "ischeme=1, ithermostat=1, therm_par=50, temp0=0",
    ],
    ids=["residues in a belly", "constraints across its edge", "middle scheme"],
)
def test_a_method_without_noise_takes_sanders_path(folders, shell, tmp_path, method):
    keys = f"irest=1, ntx=5, nstlim=6, dt=0.001, ntc=2, ntf=2, tol=1e-9, cut=7., ntpr=1, ntwx=6, {method}"
    (tmp_path / "mdin").write_text(f"No noise\n &cntrl {keys} /\n &ewald netfrc=0, order=6, dsum_tol=1e-6 /\n")
    files = f"-p {folders[0]}/system.prmtop -c {folders[0]}/md2.rst7"
    shell(f"sander {files} -o theirs -x theirs.nc; tessera pmemd -O {files} -o ours -x ours.nc", tmp_path)
    theirs, ours = (read_netcdf(tmp_path / f"{name}.nc")["coordinates"] for name in ("theirs", "ours"))
    assert np.abs(ours - theirs).max() < 1e-4
    theirs, ours = (records((tmp_path / name).read_text())[-1] for name in ("theirs", "ours"))
    # The same degrees of freedom.
    assert ours["EKtot"] / ours["TEMP(K)"] == pytest.approx(theirs["EKtot"] / theirs["TEMP(K)"], rel=1e-4)

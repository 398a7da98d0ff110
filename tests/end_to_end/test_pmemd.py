"""The options of tessera pmemd, and the layout of AMBER's files. None of this needs AmberTools."""

import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

from amber_files import ATOMS, KILOCALORIE, SAMPLE, write_sample
from harness import DEADLINE_SECONDS, MPI_ENVIRONMENT, Layout, cpu_only, settings
from long_runs import BAD_INPUT, ENDLESS, FAILURE, WATER, files_in, h5md_contents, the_message, wait_for_rows
from mdout import read_netcdf, records, results
from results import Run

pytestmark = cpu_only

SHORT_STEPS = "dt=0.0001, ntx=5, irest=1, ntc=2, ntf=2"
COUPLED = "ntt=3, gamma_ln=5, ig=7, ntp=1, baro_stochastic=1, ntr=1, restraintmask='@CA', restraint_wt=1"
AMBERS_TIME = 20.455

RECORD = """
 NSTEP =        4   TIME(PS) =########.###  TEMP(K) =#########  PRESS =########
 Etot   = ##############  EKtot   = ##############  EPtot      = ##############
 BOND   = ##############  ANGLE   = ##############  DIHED      = ##############
 1-4 NB = ##############  1-4 EEL = ##############  VDWAALS    = ##############
 EELEC  = ##############  EHBOND  =         0.0000  RESTRAINT  = ##############
 EAMBER (non-restraint)  = ##############
 EKCMT  = ##############  VIRIAL  = ##############  VOLUME     = ##############
                                                    Density    = ##############
"""
FINAL_RESULTS = """
                    FINAL RESULTS



   NSTEP       ENERGY          RMS            GMAX         NAME    NUMBER
      7      #######E+##     #.####E+##     #.####E+##     ????     ####

 BOND    = #############  ANGLE   = #############  DIHED      = #############
 VDWAALS = #############  EEL     = #############  HBOND      =        0.0000
 1-4 VDW = #############  1-4 EEL = #############  RESTRAINT  =        0.0000
"""


def has_layout(text, layout):
    return re.search(re.escape(layout).replace(r"\#", "[-. 0-9]").replace(r"\?", "."), text)


@pytest.fixture
def folder(tessera, monkeypatch):
    """The working directory, with inputs under their default names."""
    shutil.copyfile(SAMPLE / "a.prmtop", tessera.folder / "prmtop")
    shutil.copyfile(SAMPLE / "a.rst7", tessera.folder / "inpcrd")
    monkeypatch.chdir(tessera.folder)
    return tessera.folder


@pytest.fixture
def pmemd(tessera, folder):
    """Without mpirun, as scripts have it. It returns the message of a failure."""

    def run(keys, *options, status=0):
        if keys is not None:
            (folder / "mdin").write_text(f"A title\n&cntrl {keys} /\n")
        result = subprocess.run(
            [tessera.binary, "pmemd", "--device=cpu", *options],
            env=os.environ | MPI_ENVIRONMENT | {"OMPI_MCA_ess_singleton_isolated": "1"},
            capture_output=True,
            text=True,
            timeout=DEADLINE_SECONDS,
        )
        assert result.returncode == status, result.stderr
        return the_message(result, status) if status else None

    return run


def test_mdout_has_the_tables_rows_and_their_averages_in_ambers_units(pmemd, folder):
    shutil.copyfile(folder / "inpcrd", folder / "refc")
    pmemd(f"{SHORT_STEPS}, {COUPLED}, nstlim=13, ntpr=4, ntave=6, ntwe=1")
    text, table = (folder / "mdout").read_text(), Run(folder / "mdout", "").table()
    assert text.startswith(f"\n{' ' * 10}{'-' * 55}\n{' ' * 10}Amber")
    assert has_layout(text, RECORD)
    assert re.findall(r"^   (\d)\.  [A-Z]", text, flags=re.MULTILINE) == list("12345")
    assert "\n     ig      =       7\n" in text

    expected = {
        "TEMP(K)": (table["temperature"], 0.006),
        "PRESS": (table["pressure"], 0.06),
        "Etot": (table["total"] / KILOCALORIE, 6e-5),
        "VDWAALS": ((table["lj"] + table["dispersion_correction"]) / KILOCALORIE, 6e-5),
        "EELEC": (table["coulomb"] / KILOCALORIE, 6e-5),
        "CMAP": (table["cmap"] / KILOCALORIE, 6e-5),
        "VOLUME": (table["volume"] * 1000, 6e-5),
        "Density": (table["density"] / 1000, 6e-5),
    }
    stretches = [slice(1, 7), slice(7, 13), slice(1, 14)]
    for name, (column, rounding) in expected.items():
        for heading, values in [
            ("", column[[4, 8, 12]]),
            ("A V E R A G E S", [column[steps].mean() for steps in stretches]),
            ("R M S", [column[steps].std() for steps in stretches]),
        ]:
            assert [record[name] for record in records(text, heading)] == pytest.approx(values, abs=rounding), name
    assert re.findall(r"O V E R +(\d+) S T E P S", text) == ["6", "6", "13"]
    assert records((folder / "mdinfo").read_text()) == records(text)[-1:]

    words = re.sub(r"(?m)^L\d", "", (folder / "mden").read_text()).split()
    names, *rows = np.reshape(words, (14, -1))
    columns = dict(zip(names, np.array(rows, float).T, strict=True))
    assert columns["E_pot"] == pytest.approx(table["potential"][1:] / KILOCALORIE)
    assert columns["BoxX"] * columns["BoxY"] * columns["BoxZ"] == pytest.approx(table["volume"][1:] * 1000)
    assert sum(columns[f"pres_{axis}"] for axis in "XYZ") / 3 == pytest.approx(table["pressure"][1:])


def test_a_minimisation_has_the_minimisers_records(tessera, pmemd, folder):
    pmemd("imin=1, maxcyc=7, ntpr=3")
    text = (folder / "mdout").read_text()
    assert has_layout(text, FINAL_RESULTS)
    assert "Maximum number of minimization cycles reached" in text
    rows = [line.split() for line in re.findall(r"NUMBER\n(.*)", text)]
    assert [row[0] for row in rows] == ["1", "3", "6", "7"]

    start = tessera.energy(write_sample(folder, ""))
    gradient = np.abs(start.forces) / KILOCALORIE / 10
    expected = [start.energies["potential"] / KILOCALORIE, np.sqrt(np.mean(gradient**2)), gradient.max()]
    assert [float(word) for word in rows[0][1:4]] == pytest.approx(expected, rel=1e-4)
    assert int(rows[0][5]) == gradient.max(axis=1).argmax() + 1

    pmemd("imin=1, maxcyc=1", "-O")
    assert (folder / "mdout").read_text().partition("FINAL RESULTS")[2].split()[6:12] == rows[0]


def test_the_users_text_begins_no_record(pmemd, folder):
    (folder / "mdin").write_text("   4.  RESULTS\n NSTEP = 5, R M S\n&cntrl nstlim=0, ntc=2, ntf=2 /\n")
    pmemd(None, "-x", "NSTEP\n   4.  RESULTS")
    header = (folder / "mdout").read_text().rpartition("\n   4.  RESULTS")[0]
    assert "nstep = 5" in header
    assert not re.search("NSTEP|R M S|\n   4\\.", header)


def test_existing_files_are_refused_overwritten_or_added_to(pmemd, folder):
    keys = f"{SHORT_STEPS}, nstlim=4, ntpr=2, ntwx=2"
    (folder / "mdvel").write_text("of another run")
    pmemd(keys)
    before = files_in(folder)
    assert "mdout: this output exists; choose another name, or add -O" in pmemd(None, status=BAD_INPUT)
    assert "mdcrd: this run cannot add" in pmemd(None, "-A", "--set", "ntwprt=3", status=BAD_INPUT)
    assert "inpcrd: this input would be overwritten" in pmemd(None, "-O", "-x", "inpcrd", status=BAD_INPUT)
    assert files_in(folder) == before

    pmemd(None, "-O")
    pmemd(None, "-A", "-c", "restrt")
    assert files_in(folder).keys() == before.keys()
    assert (folder / "mdvel").read_text() == "of another run"
    assert [record["NSTEP"] for record in records((folder / "mdout").read_text())] == [2, 4, 2, 4]
    assert np.diff(read_netcdf(folder / "mdcrd")["time"]) == pytest.approx([2e-4] * 3, rel=0.01)


def test_frames_are_added_in_another_programs_layout_and_survive_a_resume(pmemd, folder):
    from scipy.io import netcdf_file

    with netcdf_file(folder / "mdvel", "w") as file:
        for name, length in [("frame", None), ("atom", ATOMS), ("spatial", 3)]:
            file.createDimension(name, length)
        file.createVariable("velocities", "f", ("frame", "atom", "spatial"))[0] = 5
        file.createVariable("time", "f", ("frame",))[0] = -1
    with (folder / "mdvel").open("ab") as file:
        file.write(b"half a frame")
    pmemd(f"{SHORT_STEPS}, nstlim=4, ntwv=2", "-A")
    pmemd(None, "--resume", "--steps", "6")
    frames = read_netcdf(folder / "mdvel")
    assert len(frames["time"]) == 4
    assert (frames["time"][0], frames["velocities"][0].min()) == (-1, 5)
    assert frames["velocities"][-1] == pytest.approx(read_netcdf(folder / "restrt")["velocities"], rel=1e-6)


def test_names_follow_the_suffix_and_may_be_discarded(pmemd, folder):
    before = set(files_in(folder))
    pmemd(f"{SHORT_STEPS}, ntwx=1, ntwr=-1", "-suffix", "a", "-l", "log", "-r", "/dev/null", "-x", "/dev/null")
    written = {name for name in set(files_in(folder)) - before if not name.startswith("mdout.a.")}
    assert written == {"mdin", "mdout.a", "mdinfo.a", "log"}
    assert Path("/dev/null").is_char_device()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-ng", "2", "-groupfile", "groups"], "groups: "),
        (["-rem", "1"], "-rem: replica exchange needs a set"),
        (["-rremd", "1"], "-rremd: this version lacks"),
        (["-reff", "a"], "did you mean -ref?"),
        (["-o"], "-o: its FILE is missing"),
        (["-x", "a", "-inf", "a"], "two outputs have this name"),
        (["-ref", "absent"], "there is no absent; give them with -ref"),
        (["-p", "mdin"], "goes with -i, not -p"),
        (["-p", WATER.topology], "use tessera run"),
    ],
)
def test_bad_usage_is_named(pmemd, options, message):
    restrained = COUPLED if "-ref" in options else ""
    assert message in pmemd(f"{SHORT_STEPS}, ntwx=1, {restrained}", *options, status=BAD_INPUT)


def test_run_points_to_pmemd(tessera):
    result = tessera.attempt("run", WATER, "-o", "-O", "-ref", "a")
    assert "-ref: this is an option of AMBER's pmemd and sander; use tessera pmemd" in the_message(result, BAD_INPUT)


def test_velocities_and_forces_are_in_netcdf(tessera):
    inputs = write_sample(tessera.folder, f"{SHORT_STEPS}, nstlim=6, ntwx=3, ntwv=3, ntwf=-1, ntwprt=5")
    exact = h5md_contents(tessera.run(inputs, "--h5md", name="double"))
    run = tessera.run(inputs)
    assert not run.file("h5md").exists()
    assert not run.file("forces.nc").exists()
    velocities, frames = read_netcdf(run.file("velocities.nc")), read_netcdf(run.file("nc"))
    assert velocities["velocities"] * AMBERS_TIME / 10 == pytest.approx(exact["velocity", "value"][:, :5], rel=1e-6)
    assert frames["forces"] * KILOCALORIE * 10 == pytest.approx(exact["force", "value"][:, :5], rel=1e-6)
    assert frames["coordinates"].shape == (2, 5, 3)
    refusal = tessera.attempt("run", inputs, "-o", run.prefix, "--seed", 1, "--steps", 9, *settings(ntwf=3))
    assert "the frames of ntwx" in the_message(refusal, BAD_INPUT)


def test_a_run_in_pieces_has_the_files_of_a_whole_one(tessera):
    keys = f"{SHORT_STEPS}, {COUPLED}, ntpr=4, ntave=6, ntwe=5, ntwx=5, ntwv=-1, ntwf=7, ntwr=-10"
    inputs = write_sample(tessera.folder, keys)
    (tessera.folder / "out.rst7_10").write_text("of another run")
    for steps in (8, 15, 25):
        pieces = tessera.run(inputs, "--steps", steps, layout=Layout(2))
    unbroken = tessera.run(inputs, "--steps", 25, layout=Layout(2), name="unbroken")
    assert len(records(pieces.text("mdout"), "R M S")) == 5
    assert results(pieces.text("mdout")) == results(unbroken.text("mdout"))
    for suffix in ("mden", "nc", "forces.nc", "rst7", "rst7_10", "rst7_20", "rst7_25"):
        assert pieces.digest(suffix) == unbroken.digest(suffix), suffix
    assert [path.name for path in tessera.folder.glob("#*")] == ["#out.rst7_10.1#"]
    assert read_netcdf(pieces.file("rst7_20"))["coordinates"] == pytest.approx(
        read_netcdf(pieces.file("nc"))["coordinates"][3], rel=1e-6
    )


@pytest.mark.parametrize("number", [signal.SIGUSR1, signal.SIGKILL], ids=["stopped", "killed"])
def test_an_interrupted_job_leaves_a_restart_file_and_fails(tessera, pmemd, folder, number):
    keys = f"{SHORT_STEPS}, nstlim={ENDLESS}, ntpr=5, ntwr={5 if number == signal.SIGKILL else 0}"
    (folder / "mdin").write_text(f"A title\n&cntrl {keys} /\n")
    run = Run(folder / "mdout", "")
    with tessera.start(["pmemd", "--device", "cpu"]) as job:
        wait_for_rows(job, run, 4)
        os.kill(job.living_ranks()[0], number)
        status = job.wait().returncode
    assert status == FAILURE if number == signal.SIGUSR1 else status != 0
    assert "TIMINGS" not in (folder / "mdout").read_text()
    steps = (read_netcdf(folder / "restrt")["time"] - run.table()["time"][0]) / 1e-4
    if number == signal.SIGUSR1:
        assert steps == pytest.approx(run.summary()["steps"])
    assert steps > 9

    total = str(int(run.table()["step"][-1]) + 20)
    pmemd(None, "--resume", "--steps", total)
    pmemd(None, "-suffix", "unbroken", "--steps", total)
    assert results((folder / "mdout").read_text()) == results((folder / "mdout.unbroken").read_text())
    assert list(folder.glob("#*")) == []

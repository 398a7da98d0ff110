"""AMBER's restraints on groups, their schedules, DUMPAVE and steering."""

import os
import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from harness import ONE_RANK, Layout, cpu_only, settings
from long_runs import BAD_INPUT, same_run, the_message
from method_cases import short_run_errors, single_point_errors
from vacuum import write_vacuum

KILOCALORIE = 4.184
DUMP = "&wt type='DUMPFREQ', istep1={} /\n&wt type='END' /\nDISANG=a.rst\nDUMPAVE=a.dat\n"
WELL = "r1=0, r2=1, r3=2, r4=99, rk2=1, rk3=1"


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def numbers_in(path):
    return [[float(word) for word in re.findall(r"-?[\d.]+", line)] for line in path.read_text().splitlines()]


def four_atoms(folder, keys, records, weights="", every=1):
    positions = [[0, 0, 0], [0.2, 0, 0], [0.1, 0.3, -0.4], [0.1, 0.3, -0.4001]]
    inputs = write_vacuum(folder, positions, np.zeros((4, 3)), f"cut=99, irest=1, ntx=5, nscm=0, ntpr=1, {keys}")
    inputs.parameters.write_text(inputs.parameters.read_text() + weights + DUMP.format(every))
    (folder / "a.rst").write_text(records)
    return inputs


def run_in_sanders_units(tessera, case, layout, key):
    """sander rounds its unit of time, which is worth 1.4e-6 nm here. Its steps are these longer, slower ones."""
    stretch = 20.455 / np.sqrt(100 * KILOCALORIE)
    inputs = case.inputs(case.reference[key]["params"])
    title, counts, *lines = inputs.coordinates.read_text().splitlines()
    half = len(lines) // 2
    slower = ["".join(f"{float(word) / stretch:12.7f}" for word in line.split()) for line in lines[half:]]
    start = tessera.folder / "slower.rst7"
    start.write_text("\n".join([title, counts, *lines[:half], *slower, ""]))
    return tessera.run(replace(inputs, coordinates=start), *settings(ntxo=1, dt=0.002 * stretch), layout=layout)


@pytest.mark.validation
@pytest.mark.parametrize("layout", [ONE_RANK, Layout(2)], ids=str)
@pytest.mark.parametrize(("key", "dump"), [("dynamics", "umbrella.dat"), ("steered", "steer.dat")])
def test_groups_and_steering_match_the_reference(tessera, methods, layout, key, dump, assert_within):
    case = methods("amber_pull_groups")
    run = run_in_sanders_units(tessera, case, layout, key)
    assert_within(single_point_errors(tessera, case, layout) | short_run_errors(tessera, case, run, key))
    expected = case.folder / case.reference[key]["dump"]
    assert np.loadtxt(dump) == pytest.approx(np.loadtxt(expected), abs=1.1e-3)
    assert (tessera.folder / dump).stat().st_size == expected.stat().st_size


@pytest.mark.validation
@cpu_only
@pytest.mark.parametrize(
    ("keys", "records", "weights"),
    [
        (
            "nmropt=1",
            f"&rst iat=-1,-1, igr1=1,5, igr2=78,80, {WELL}, fxyz=0,0,1, outxyz=1 /\n&rst iat=50,1 /\n"
            "&rst iat=1,50, fxyz=1,1,0, outxyz=0 /\n&rst iat=1,60, fxyz=1,1,1, ialtd=1, r4=4 /\n"
            "&rst iat=1,5, r2=2.5, r3=3 /\n&rst iat=5,7,10,12, r1=-90, r2=300, r3=310, r4=400 /\n",
            "",
        ),
        (
            "nmropt=1",
            f"&rst iresid=1, iat=1,-1, atnam='CA', igr2=4,4, grnam2='N','H', {WELL}, nstep1=2, nstep2=9, ifvari=1,\n"
            "r1a=0, r2a=3, r3a=4, r4a=90, rk2a=2, rk3a=8 /\n&rst iat=1,50, nstep2=10, ifvari=1, ninc=3, imult=1 /\n",
            "&wt type='REST', istep1=1, istep2=4, value1=0.1, value2=2 /\n"
            "&wt type='REST', istep1=6, istep2=11, value1=3, value2=0.5, iinc=2, imult=1 /\n",
        ),
        ("jar=1", f"&rst iat=5,7,10,12, r2=10, r2a=50, rk2=30 /\n&rst iat=1,50, {WELL} /\n", ""),
    ],
    ids=["shapes", "schedules", "steered torsion"],
)
def test_restraints_act_and_are_listed_as_in_sander(tessera, methods, keys, records, weights):
    path = os.pathsep.join([f"{os.environ.get('AMBERHOME')}/bin", os.environ["PATH"]])
    sander = shutil.which("sander", path=path) or pytest.skip("needs AmberTools in PATH or AMBERHOME")
    inputs = replace(methods("amber_pull_groups").inputs(), parameters=tessera.folder / "a.in")
    keys += ", irest=1, ntx=5, nstlim=12, dt=0.001, nscm=0, ntb=0, cut=999, ntpr=1"
    inputs.parameters.write_text(f"A title\n&cntrl {keys} /\n{weights}{DUMP.format(1)}")
    (tessera.folder / "a.rst").write_text(records)
    subprocess.run([sander, "-i", "a.in", "-p", inputs.topology, "-c", inputs.coordinates], check=True)
    theirs = (tessera.folder / "a.dat").rename("theirs.dat")
    energies = [float(word) for word in re.findall(r"RESTRAINT  = *(\S+)", (tessera.folder / "mdout").read_text())]

    assert tessera.run(inputs).table()["restraint"][:12] / KILOCALORIE == pytest.approx(energies[:12], abs=2e-4)
    assert np.array(numbers_in(tessera.folder / "a.dat")) == pytest.approx(np.array(numbers_in(theirs)), abs=1.1e-3)
    assert (tessera.folder / "a.dat").stat().st_size == theirs.stat().st_size


def test_a_restraint_follows_its_schedule_and_the_weights(tessera):
    record = f"&rst iat=-1,-1, igr1=1,2, igr2=3,4, {WELL}, nstep1=2, nstep2=6, ifvari=1,\n"
    record += "r1a=0, r2a=3, r3a=4, r4a=99, rk2a=1, rk3a=5 /\n"
    weights = "&wt type='REST', istep1=4, istep2=5, value1=0.5, value2=0.25 /\n"
    run = tessera.run(four_atoms(tessera.folder, "nmropt=1, nstlim=8, dt=1e-6", record, weights))
    expected = np.array([0, 0, 3**2, 2 * 2.5**2, 0.5 * 3 * 2**2, 0.25 * 4 * 1.5**2, 5, 0, 0])
    assert run.table()["restraint"] == pytest.approx(KILOCALORIE * expected, rel=1e-3)
    assert np.loadtxt("a.dat", unpack=True) == pytest.approx(np.array([range(8), [0, 0, 5, 5, 5, 5, 5, 0]]))


def test_the_work_of_steering_is_the_energy_gained_and_survives_a_stop(tessera):
    record = "&rst iat=-1,3, igr1=1,2, r2=5, r2a=8, rk2=20 /"
    inputs = four_atoms(tessera.folder, "jar=1, nstlim=600, dt=0.0005", record, every=7)
    total = tessera.run(inputs, name="unbroken").table()["total"]
    unbroken = (tessera.folder / "a.dat").rename("unbroken.dat")
    target, _, _, work = np.loadtxt(unbroken).T
    assert target == pytest.approx(5 + 3 * np.arange(0, 600, 7) / 600, abs=1e-5)
    assert KILOCALORIE * work == pytest.approx((total - total[0])[:600:7], abs=0.02)
    assert work.max() > 1

    tessera.run(inputs, "--steps", 434)
    tessera.run(inputs)
    assert (tessera.folder / "a.dat").read_text() == unbroken.read_text()


def test_listing_a_restraint_changes_no_bit_and_spares_other_files(tessera):
    inputs = four_atoms(tessera.folder, "nmropt=1, nstlim=30", f"&rst iat=1,3, {WELL} /")
    listed = tessera.run(inputs, name="listed")
    assert "a.dat: this output exists" in the_message(tessera.attempt("run", inputs, *same_run(tessera)), BAD_INPUT)
    inputs.parameters.write_text(inputs.parameters.read_text().replace("istep1=1", "istep1=0"))
    assert tessera.run(inputs).text("energy.csv") == listed.text("energy.csv")

"""mdrun's options, and how runs hand over to each other and to GROMACS."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import h5py
import numpy as np
import pytest

from gromacs_files import read_gro
from gromacs_tools import Shell, needs_gromacs
from harness import Inputs

pytestmark = needs_gromacs

WATER = Inputs(*(Path(__file__).parent / "small_water" / name for name in ("topol.top", "conf.gro", "md.mdp")))
SETTINGS = {"nsteps": 20, "nstlist": 5, "rcoulomb": 0.55, "rvdw": 0.55, "gen_seed": 1, "ld_seed": 1, "nstcomm": 10}
SETTINGS |= dict.fromkeys(["nstenergy", "nstxout", "nstvout", "nstfout", "nstxout_compressed"], 10)
SETTINGS |= dict.fromkeys(["nstcalcenergy", "nsttcouple", "nstpcouple"], 5)
TEXT = f"-p {WATER.topology} -f md.mdp"
SERIES = ("edr", "xtc", "trr", "energy.csv")


@pytest.fixture
def shell(binary, tmp_path):
    shell = Shell(tmp_path, binary)
    shell.grompp(WATER, "md", **SETTINGS)
    return shell


def contents(shell, name, suffixes=(*SERIES, "gro")):
    return [(shell.folder / f"{name}.{suffix}").read_bytes() for suffix in suffixes]


def table(shell, name):
    return np.genfromtxt(shell.folder / f"{name}.energy.csv", delimiter=",", names=True, ndmin=1)


def assert_times(shell, name, last_step):
    expected = pytest.approx(0.002 * np.arange(0, last_step + 1, 10))
    assert list(shell.energies(f"{name}.edr", "Potential")[0]) == expected
    assert shell.frame_times(f"{name}.xtc") == shell.frame_times(f"{name}.trr") == expected


def test_default_names_and_backups(shell):
    shutil.copy(shell.folder / "md.tpr", shell.folder / "topol.tpr")
    outputs = {"md.log", "ener.edr", "traj.trr", "traj_comp.xtc", "confout.gro", "state.cpt"}
    shell.tessera("mdrun")
    assert outputs <= shell.names()
    shell.tessera("mdrun -nobackup")
    shell.tessera("mdrun", GMX_MAXBACKUP="-1")
    assert not any(name.startswith("#") for name in shell.names())
    shell.tessera("mdrun -v")
    assert {f"#{name}.1#" for name in outputs} <= shell.names()


def test_each_file_can_be_named(shell):
    shell.tessera("mdrun -s md -deffnm a.1 -o b -x c.xtc -e -g e.txt -cpo f -noconfout")
    assert {"b.trr", "c.xtc", "a.1.edr", "e.txt.log", "f.cpt"} <= shell.names()
    assert not any(name.endswith(".gro") for name in shell.names())


def test_hardware_options(shell):
    shell.tessera("mdrun -deffnm md -nsteps 0 -ntmpi 4 -ntomp 1 -npme 1 -dd 3 1 1 -pin on -notunepme -gpu_id 0")
    log = (shell.folder / "md.log").read_text()
    assert "ignored mdrun options: -dd 3 1 1, -notunepme, -npme 1, -ntmpi 4, -pin on\n" in log
    assert "mpirun -n 4" in log
    shell.on_ranks(3, "mdrun -deffnm md -nsteps 0 -nb cpu -npme 1 -dd 1 2 1")
    summary = json.loads((shell.folder / "md.summary.json").read_text())
    assert (summary["device"], summary["pme_ranks"], summary["grid"]) == ("cpu", 1, [1, 2, 1])


def test_refusals(shell):
    for words, cause in [
        ("mdrun -deffnm md -multidir a b", "a: there is no such folder"),
        ("mdrun -deffnm md -x a.tng", "lacks that format"),
        ("mdrun -deffnm md -cpi -append", "no such checkpoint"),
        ("mdrun -deffnm md -cpi md.tpr.cpt -nstep 5", "did you mean -nsteps"),
        ("mdrun -deffnm md --set define=-DA", "grompp has applied this key"),
        ("run -deffnm md", "use tessera mdrun"),
        (f"run {TEXT} -c md.tpr -o out", "goes with tessera mdrun -s"),
    ]:
        assert cause in shell.refusal(words)
    assert "md.log" not in shell.names()


def test_a_run_in_pieces_has_the_bits_of_an_unbroken_one(shell):
    shell.gmx("convert-tpr -s md.tpr -nsteps 40 -o long.tpr")
    shell.tessera("mdrun -deffnm long")
    assert "Stopped at step" in shell.tessera("mdrun -deffnm md -cpi -maxh 0")
    shell.tessera("mdrun -deffnm md -cpi")
    assert "has finished" in shell.tessera("mdrun -deffnm md -cpi md.cpt")
    shell.tessera("mdrun -deffnm md -cpi -nsteps 7")
    assert table(shell, "md")["step"][-1] == 27
    shell.tessera("mdrun -deffnm md -s long.tpr -cpi -append")
    assert contents(shell, "md") == contents(shell, "long")


def test_noappend_numbers_the_parts(shell):
    shell.tessera("mdrun -deffnm md")
    before = contents(shell, "md")
    shell.tessera("mdrun -deffnm md -cpi -noappend -nsteps 10")
    assert contents(shell, "md") == before
    assert list(table(shell, "md.part0002")["step"]) == [20, 30]
    assert {"md.part0002.log", "md.part0002.gro", "md.part0002.xtc"} <= shell.names()


def test_taking_over_from_gromacs(any_gmx, shell):
    shell = replace(shell, program=any_gmx)
    shell.grompp(WATER, "md", fourierspacing=0.05, pme_order=6, **SETTINGS)
    shell.gmx("mdrun -deffnm md -nt 1")
    _, potential, kinetic, volume = shell.energies("md.edr", "Potential Kinetic-En. Volume")[:, -1]
    whole = shutil.copytree(shell.folder, shell.folder / "whole")
    replace(shell, folder=whole).tessera("mdrun -deffnm md -cpi -nsteps 20")

    shell.tessera("mdrun -deffnm md -cpi -nsteps 10")
    first = table(shell, "md")[0]
    assert first["step"] == 20
    assert [first["potential"], first["volume"]] == pytest.approx([potential, volume], rel=1e-4)
    assert first["kinetic"] == pytest.approx(kinetic, rel=0.01)
    shell.tessera("mdrun -deffnm md -cpi -nsteps 10")
    assert_times(shell, "md", 40)
    assert contents(shell, "md") == contents(shell, "whole/md")
    assert "Statistics over 41 steps" in shell.gmx("energy -f md.edr -o all.xvg", "Potential\n\n")


@pytest.mark.parametrize("steps", [13, 11], ids=["with sums for an average", "without"])
def test_taking_over_adds_to_the_files_of_free_energy_and_pulling(any_gmx, shell, steps):
    keys = {"free_energy": "yes", "fep_lambdas": "0 1", "init_lambda_state": 0, "nstdhdl": 5}
    keys |= {"couple_moltype": "SOL", "couple_lambda1": "vdw", "couple_intramol": "yes"}
    keys |= {"pull_group1_name": "A", "pull_group2_name": "B", "pull_coord1_groups": "1 2", "pull_coord1_k": 10}
    keys |= {"pull": "yes", "pull_ngroups": 2, "pull_nstxout": 5, "pull_nstfout": 5, "pull_xout_average": "yes"}
    system = " ".join(map(str, range(1, 376)))
    (shell.folder / "index.ndx").write_text(f"[ System ]\n{system}\n[ A ]\n1\n[ B ]\n4\n")
    shell = replace(shell, program=any_gmx)
    shell.grompp(WATER, "md", "-n index.ndx", **SETTINGS | keys)
    shell.gmx(f"mdrun -deffnm md -nt 1 -nsteps {steps}")
    shell.tessera("mdrun -deffnm md -cpi")
    # And then from Tessera's .cpt alone.
    for checkpoint in shell.folder.glob("md.checkpoint*"):
        checkpoint.unlink()
    shell.tessera("mdrun -deffnm md -cpi -nsteps 10")

    for name in ("md.xvg", "md_pullf.xvg", "md_pullx.xvg"):
        times = np.loadtxt(shell.folder / name, comments=["#", "@"])[:, 0]
        assert times == pytest.approx(0.002 * np.arange(0, 31, 5)), name
    assert_times(shell, "md", 30)


def test_an_energy_file_in_double_precision_is_not_appended_to(shell):
    replace(shell, program="gmx_d").gmx("mdrun -deffnm md -nt 1")
    assert "kept as #md.edr.1#" in shell.tessera("mdrun -deffnm md -cpi -nsteps 10")
    assert list(shell.energies("md.edr", "Potential")[0]) == pytest.approx([0.04, 0.06])
    assert shell.frame_times("md.trr") == pytest.approx([0, 0.02, 0.04, 0.06])


def test_taking_over_on_several_ranks(shell):
    shell.gmx("mdrun -deffnm md -nt 1")
    shell.tessera("mdrun -s md -deffnm one -cpi md.cpt -noappend -nsteps 10")
    shell.on_ranks(2, "mdrun -s md -deffnm two -cpi md -noappend -nsteps 10 -nb cpu")
    for column in ("step", "potential", "kinetic", "volume"):
        assert table(shell, "two.part0002")[column] == pytest.approx(table(shell, "one.part0002")[column], rel=1e-4)


def test_a_changed_output_is_not_appended_to(shell):
    shell.gmx("mdrun -deffnm md -nt 1")
    xtc = shell.folder / "md.xtc"
    xtc.write_bytes(b"\1" + xtc.read_bytes()[1:])
    assert "md.xtc: this output is missing, or not as md.cpt left it" in shell.refusal("mdrun -deffnm md -cpi")
    cpt = shell.folder / "md.cpt"
    cpt.write_bytes(cpt.read_bytes()[:-4])
    assert "truncated" in shell.refusal("mdrun -deffnm md -cpi")


def test_going_on_with_a_new_tpr_or_an_earlier_cpt(shell):
    shell.tessera("mdrun -deffnm md")
    shell.grompp(WATER, "md", "-t md.cpt", **SETTINGS | {"nsteps": 40, "ref_t": 310, "gen_vel": "no"})
    assert "ref-t (was 300, is 310)" in shell.tessera("mdrun -deffnm md -cpi")
    assert_times(shell, "md", 40)
    shutil.copy(shell.folder / "md_prev.cpt", shell.folder / "md.cpt")
    shell.tessera("mdrun -deffnm md -cpi -nsteps 10")
    assert_times(shell, "md", 30)


def test_handing_over_at_full_precision(any_gmx, shell):
    shell.tessera(f"run {TEXT} -c {WATER.coordinates} -o a")
    end = table(shell, "a")[-1]
    going_on = SETTINGS | {"nsteps": 0, "gen_vel": "no", "continuation": "yes"}
    replace(shell, program=any_gmx).grompp(WATER, "md", "-t a.cpt", **going_on)
    shell.tessera("mdrun -deffnm md")
    starts = {"md": 1e-4}
    for name, suffix, limit in [("b", "checkpoint.h5", 1e-6), ("c", "cpt", 1e-6), ("d", "trr", 1e-4)]:
        shell.tessera(f"run {TEXT} -c {WATER.coordinates} -t a.{suffix} -o {name}")
        starts[name] = limit
    for name, limit in starts.items():
        start = table(shell, name)[0]
        assert [start["lj"], start["volume"]] == pytest.approx([end["lj"], end["volume"]], rel=limit)
        assert start["kinetic"] == pytest.approx(end["kinetic"], rel=0.01)
    with h5py.File(shell.folder / "a.checkpoint.h5") as checkpoint:
        velocities = checkpoint["configuration/velocities"][:]
    np.testing.assert_allclose(velocities, read_gro(shell.folder / "a.gro").velocities, atol=5.1e-5)
    assert "give one of these with -t" in shell.refusal(f"run {TEXT} -c a.gro -t a.xtc -o e")


@pytest.mark.parametrize("extension", ["pdb", "g96"])
def test_other_configuration_formats(extension, shell):
    """GROMACS reads what Tessera writes, and Tessera what GROMACS writes."""
    shell.tessera("mdrun -deffnm md -nsteps 0")
    shell.tessera(f"mdrun -deffnm md -nsteps 0 -c own.{extension}")
    shell.gmx(f"editconf -f own.{extension} -o back.gro")
    expected, found = (read_gro(shell.folder / name) for name in ("md.gro", "back.gro"))
    assert found.labels == expected.labels
    np.testing.assert_allclose(found.positions, expected.positions, atol=1.1e-3)
    np.testing.assert_allclose(found.box, expected.box, atol=1e-4)

    shell.gmx(f"editconf -f back.gro -o theirs.{extension}")
    energies = [shell.tessera(f"energy {TEXT} -c {name} --json") for name in ("back.gro", f"theirs.{extension}")]
    expected, found = (json.loads(text)["energies"] for text in energies)
    assert found == pytest.approx(expected, rel=1e-5)


def test_rerun(shell):
    shell.tessera("mdrun -deffnm md")
    expected = shell.energies("md.edr", "LJ-(SR)")
    shell.tessera("mdrun -s md.tpr -rerun md.trr -e again")
    np.testing.assert_allclose(shell.energies("again.edr", "LJ-(SR)"), expected, rtol=1e-4)

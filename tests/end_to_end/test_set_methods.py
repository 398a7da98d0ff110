"""Sets with lambda states, umbrella windows and PLUMED."""

import os
from pathlib import Path

import numpy as np
import pytest

from argon import ALCHEMY, write_argon
from gas import pull_keys
from gromacs_tools import Shell, needs_gromacs
from harness import cpu_only, settings
from long_runs import BAD_INPUT, WATER
from results import Run
from sets import Set, with_keys
from test_plumed import plumed  # noqa: F401

SOLVATION = {"free_energy": "yes", "couple_moltype": "SOL", "couple_lambda0": "vdw-q", "couple_lambda1": "vdw"}
SOLVATION |= {"couple_intramol": "yes", "coul_lambdas": "0 0.001 0.002", "nstdhdl": 5, "nsteps": 20}
STATES = ("00", "01", "02")


def test_lambda_states_have_numbered_outputs_and_the_same_bits_in_any_company(tessera):
    argon = write_argon(tessera.folder)
    argon.parameters.write_text(with_keys(argon.parameters.read_text(), ALCHEMY))
    options = ["-r", argon.coordinates, "--steps", 40, "--lambda-states"]
    tessera.run(argon, *options, "all", name="all")
    tessera.run(argon, *options, "2,0", name="some")
    assert sorted(path.name for path in tessera.folder.glob("some*.gro")) == ["some-00.gro", "some-02.gro"]
    runs = [Run(tessera.folder / f"all-{state}", "") for state in STATES]
    assert [f"state {i}:" in run.text("dhdl.xvg") for i, run in enumerate(runs)] == [True] * 3
    assert Run(tessera.folder / "some-02", "").text("energy.csv") == runs[2].text("energy.csv")


@cpu_only
def test_lambda_states_that_do_not_exist_are_refused(tessera):
    alchemy = settings(**{key.replace("_", "-"): value for key, value in SOLVATION.items()})
    for options, cause in [
        (["all"], "--lambda-states needs states"),
        (["1,1"], "give all, or different states"),
        (["0,3", *alchemy], "has the states 0 to 2"),
    ]:
        result = tessera.attempt("run", WATER, "-o", tessera.folder / "out", "--lambda-states", *options)
        assert (result.returncode, cause in result.stderr) == (BAD_INPUT, True), result.stderr
    assert list(tessera.folder.iterdir()) == []


@needs_gromacs
def test_mdrun_takes_all_states_from_one_tpr(binary, tmp_path):
    shell = Shell(tmp_path, binary)
    keys = {"nstlist": 5, "rcoulomb": 0.55, "rvdw": 0.55, "nstcalcenergy": 1, "init_lambda_state": 1}
    shell.grompp(WATER, "md", **SOLVATION, **keys)
    words = "mdrun -deffnm md -cpi --lambda-states all -replex 5"
    shell.tessera(f"{words} -nsteps 10")
    assert "md-01 with md-02" in shell.tessera(words)
    assert {f"md-{state}.{suffix}" for state in STATES for suffix in ("xvg", "cpt", "checkpoint.h5")} <= shell.names()
    log = (tmp_path / "md-02.log").read_text()
    assert "Going on from step 10" in log
    assert "in its neighbours' states" in log


def window(**keys):
    coordinate = {"groups": "1 2", "k": 2000} | keys
    return {"define": "-DSTIFFNESS=1000", **pull_keys([0, 1], [coordinate])}


@pytest.mark.parametrize(
    "states",
    [
        [ALCHEMY | {"init_lambda_state": state} for state in range(3)],
        [window(init=0.4), window(init=0.44, k=3000), window(init=0.03, start="yes")],
    ],
    ids=["lambdas", "windows"],
)
def test_moving_parameters_decides_as_moving_atoms_does(tessera, states):
    """A key that the system does not feel makes the states count as any Hamiltonians."""
    argon = write_argon(tessera.folder)
    index = tessera.folder / "index.ndx"
    index.write_text(f"[ System ]\n{' '.join(map(str, range(1, 28)))}\n[ G1 ]\n1\n[ G2 ]\n2\n")
    walks = []
    for place, step, way in (("cheap", 0, "in its neighbours' states"), ("dear", 1, "each other's configurations")):
        folders = {f"s{i}": keys | {"epsilon_rf": 50 + step * i} for i, keys in enumerate(states)}
        members = Set.write(tessera, place, folders, argon)
        members.run("-r", "conf.gro", "-n", index, "--steps", 400, "--replex", 5)
        assert way in members["s1"].text("log")
        walks.append(members.walkers()[1])
    assert 0.2 < np.diff(walks[0], axis=0).any(axis=1).mean() < 0.95
    assert walks[0].tolist() == walks[1].tolist()


def metadynamics(tessera, place, flags=""):
    keys = {"define": "-DSTIFFNESS=1000", "nsteps": 300}
    members = Set.write(tessera, place, {"a": keys, "b": keys | {"ref_t": 220}}, write_argon(tessera.folder))
    for run in members:
        (run.prefix.parent / "plumed.dat").write_text("INCLUDE FILE=../bias.dat\n")
    bias = f"d: DISTANCE ATOMS=1,2\nMETAD ARG=d SIGMA=0.02 HEIGHT=0.5 PACE=20 FMT=%24.16f {flags}\n"
    (members.root / "bias.dat").write_text(bias)
    return members


WITH_PLUMED = ["-r", "conf.gro", "--plumed", "plumed.dat"]


def hills(members, name):
    return np.loadtxt(members.root / name)


@cpu_only
@pytest.mark.usefixtures("plumed")
def test_replicas_with_plumed_stop_together_and_keep_each_hill_once(tessera):
    pieces, whole = (metadynamics(tessera, place) for place in ("pieces", "whole"))
    whole.run(*WITH_PLUMED, "--replex", 30)
    pieces.run(*WITH_PLUMED, "--replex", 30, "--max-hours", 0, ranks=2)
    assert [run.summary()["steps"] for run in pieces] == [60, 60]
    pieces.run(*WITH_PLUMED, "--replex", 30)
    assert pieces.walkers()[1].tolist() == whole.walkers()[1].tolist()
    for name in ("a/HILLS", "b/HILLS"):
        assert hills(pieces, name) == pytest.approx(hills(whole, name), abs=1e-9)


def plumed_has_mpi():
    return any(Path(os.environ["PLUMED_KERNEL"]).parent.glob("libmpi.so*"))


@cpu_only
@pytest.mark.usefixtures("plumed")
def test_walkers_that_cannot_talk_are_refused(tessera):
    members = metadynamics(tessera, "set", "WALKERS_MPI")
    causes = {1: "needs a rank for each simulation"} | ({} if plumed_has_mpi() else {2: "does not share Tessera's MPI"})
    for ranks, cause in causes.items():
        result = members.attempt(*WITH_PLUMED, ranks=ranks)
        assert (result.returncode, cause in result.stderr) == (BAD_INPUT, True), result.stderr


@cpu_only
@pytest.mark.usefixtures("plumed")
def test_multiple_walkers_share_their_hills(tessera):
    if not plumed_has_mpi():
        pytest.skip("needs a PLUMED_KERNEL that was built with Tessera's MPI")
    pieces, whole = (metadynamics(tessera, place, "WALKERS_MPI FILE=../HILLS") for place in ("pieces", "whole"))
    whole.run(*WITH_PLUMED, "--steps", 500, ranks=2)
    pieces.run(*WITH_PLUMED, "--steps", 500, "--max-hours", 0, ranks=2)
    assert [run.summary()["steps"] for run in pieces] == [400, 400]
    pieces.run(*WITH_PLUMED, "--steps", 500, ranks=3)
    assert len(hills(whole, "HILLS")) == 2 * 25
    assert hills(pieces, "HILLS") == pytest.approx(hills(whole, "HILLS"), abs=1e-6)

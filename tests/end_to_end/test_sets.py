"""Several simulations in one job, without exchange."""

import os
import re
import signal

import numpy as np
import pytest

from gromacs_tools import Shell, needs_gromacs
from harness import cpu_only, gpu_only
from long_runs import BAD_INPUT, ENDLESS, FAILURE, WATER, assert_same_outputs, wait_for_rows
from sets import NO_FRAME_KEYS, Set
from test_plugins import UMBRELLA, plugin  # noqa: F401
from water import write_water

FIVE = {name: {} for name in "abcde"}


def rows_of_table(result):
    return {line.split()[0].rpartition("/")[2]: line.split()[1:] for line in result.stdout.splitlines() if "/" in line}


def test_the_bits_depend_neither_on_the_place_nor_on_the_company(tessera):
    five, spread, alone = (Set.write(tessera, place, FIVE) for place in ("five", "spread", "alone"))
    result = five.run()
    assert [row[-1] for name, row in rows_of_table(result).items() if name in FIVE] == ["finished"] * 5
    spread.of("e", "c", "a").run(ranks=2)
    alone.of("c").run()
    for name in "eca":
        assert_same_outputs(spread[name], five[name])
    assert_same_outputs(alone["c"], five["c"])
    assert len({run.text("energy.csv") for run in five}) == 5


def test_members_keep_their_bits_beside_those_of_other_inputs_intervals_and_lengths(tessera):
    kinds = {"a": {}, "b": {"inputs": write_water(tessera.folder, 5)}, "c": {"nstenergy": 25}, "d": {"nsteps": 33}}
    members = {name: NO_FRAME_KEYS | {"nstxout_compressed": 30, "nstenergy": 30} | keys for name, keys in kinds.items()}
    together, alone = (Set.write(tessera, place, members) for place in ("together", "alone"))
    together.run()
    for name in members:
        alone.of(name).run()
        assert_same_outputs(together[name], alone[name])


@gpu_only
@pytest.mark.parametrize(
    ("stretch", "has_plugin"),
    [((1, 3.6, 1.4), False), ((1.4, 1, 8), False), ((1, 1, 1), True)],
    ids=["own-fft", "cufft", "plugin"],
)
def test_members_keep_their_bits_with_kernels_that_have_no_batches(tessera, plugin, stretch, has_plugin):  # noqa: F811
    keys = {"inputs": write_water(tessera.folder, 8, stretch=stretch), "nsteps": 60, "nstxout_compressed": 30}
    together, alone = (Set.write(tessera, place, dict.fromkeys("abc", keys)) for place in ("together", "alone"))
    options = plugin(*UMBRELLA) if has_plugin else []
    together.run(*options)
    alone.of("b").run(*options)
    assert_same_outputs(together["b"], alone["b"])


@cpu_only
def test_folders_of_one_name_have_their_own_random_numbers(tessera):
    repeats = Set.write(tessera, "set", {"a/md": {}, "b/md": {}})
    repeats.run("--steps", 4)
    assert len({run.text("gro") for run in repeats}) == 2


def test_spare_ranks_go_to_the_dearest(tessera):
    large = {"inputs": write_water(tessera.folder, 6), "nsteps": 20, "nstenergy": 4}
    members = {"small": {"nsteps": 8}, "large": large}
    shared, alone = (Set.write(tessera, place, members) for place in ("shared", "alone"))
    assert rows_of_table(shared.run("--check-ranks", ranks=3))["large"][0] == "1-2"
    assert [run.summary()["ranks"] for run in shared] == [1, 2]
    alone.run()
    assert_same_outputs(shared["small"], alone["small"])
    assert shared["large"].table()["potential"] == pytest.approx(alone["large"].table()["potential"], abs=0.5)


@pytest.mark.parametrize("ranks", [1, 3])
def test_the_others_finish_when_one_blows_up(tessera, outside_mps, ranks):
    members = Set.write(tessera, "set", {"a": {}, "hot": {"gen_temp": 3e6, "tcoupl": "no", "pcoupl": "no"}, "c": {}})
    result = members.attempt(ranks=ranks)
    assert result.returncode == FAILURE, result.stderr
    assert re.search(r"^\S+/hot: the system blew up at step", result.stderr, re.MULTILINE)
    assert "1 of the 3 simulations failed" in result.stderr
    assert [rows_of_table(result)[name][-1] for name in members.names] == ["finished", "failed", "finished"]
    assert members["hot"].file("last-good.gro").exists()
    assert all(members[name].summary()["finished"] for name in "ac")


@cpu_only
def test_bad_input_in_any_folder_changes_no_file(tessera):
    members = Set.write(tessera, "set", {"a": {}, "b": {"nstep": 1}, "c": {"rvdw": 5, "rcoulomb": 5}})
    before = members.files()
    result = members.attempt(ranks=2)
    assert result.returncode == BAD_INPUT
    assert [re.search(r"/(\w): md.mdp:\d+: ", line)[1] for line in result.stderr.splitlines()] == ["b", "c"]

    for names, options, message in [
        (("a", "absent"), [], "absent: there is no such folder"),
        (("a", "b/../a"), [], "would also be those of"),
        (("a",), ["--replex", 5], "needs at least two simulations"),
    ]:
        result = members.of(*names).attempt(*options)
        assert (result.returncode, message in result.stderr) == (BAD_INPUT, True), result.stderr
    assert members.files() == before


@cpu_only
def test_a_signal_to_one_rank_stops_all_and_they_go_on_with_other_ranks(tessera):
    members, unbroken = (Set.write(tessera, place, FIVE).of(*"abc") for place in ("set", "unbroken"))
    with tessera.start(members.command("--steps", ENDLESS), ranks=2) as job:
        for run in members:
            wait_for_rows(job, run, 3)
        os.kill(job.living_ranks()[-1], signal.SIGTERM)
        result = job.wait()
    assert (result.returncode, result.stderr) == (0, "")
    assert [rows_of_table(result)[name][-1] for name in "abc"] == ["stopped"] * 3

    steps = ["--steps", max(run.summary()["steps"] for run in members) + 7]
    members.of("b").run(*steps)
    assert " ".join(rows_of_table(members.run(*steps))["b"]).endswith("had finished")
    unbroken.run(*steps, ranks=3)
    for name in "abc":
        assert_same_outputs(members[name], unbroken[name])


@cpu_only
def test_a_rank_that_has_finished_outlasts_the_watchdog(tessera):
    members = Set.write(tessera, "set", {"short": {"nsteps": 1}, "long": {"nsteps": ENDLESS}})
    result = members.run("--watchdog-seconds", 2, "--max-hours", 5 / 3600, ranks=2)
    assert [run.summary()["finished"] for run in members] == [True, False]
    assert re.search(r"^1 of 2 running: \d+ steps and [\d.]+ ns/day in all, [\d:]+ left$", result.stdout, re.MULTILINE)


def test_minimisations_run_beside_dynamics(tessera):
    steep = {"integrator": "steep", "nsteps": 5, "tcoupl": "no", "pcoupl": "no", "gen_vel": "no"}
    members = Set.write(tessera, "set", {"em": steep, "md": {"nsteps": 8}})
    members.run()
    single = tessera.run(WATER, *(f"--set={key.replace('_', '-')}={value}" for key, value in steep.items()))
    assert members["em"].text("gro") == single.text("gro")


@needs_gromacs
def test_mdrun_exchanges_and_goes_on_from_its_checkpoints(binary, tmp_path):
    shell = Shell(tmp_path, binary)
    keys = {"nsteps": 40, "nstlist": 5, "rcoulomb": 0.55, "rvdw": 0.55, "gen_seed": 1, "ld_seed": 1}
    for name, temperature in (("cold", 300), ("warm", 303)):
        tpr = shell.grompp(WATER, name, ref_t=temperature, nstcalcenergy=1, **keys)
        for place in ("pieces", "whole"):
            (tmp_path / place / name).mkdir(parents=True)
            (tmp_path / place / name / "md.tpr").write_bytes(tpr.read_bytes())
    mdrun = "mdrun -deffnm md -cpi -replex 5 -nb cpu -multidir {0}/cold {0}/warm"
    assert "Exchanges accepted" in shell.tessera(mdrun.format("whole"))
    shell.on_ranks(2, mdrun.format("pieces") + " -nsteps 15")
    shell.tessera(mdrun.format("pieces"))
    for name in ("cold/md.exchanges.csv", "warm/md.edr", "warm/md.xtc", "cold/md.gro"):
        assert (tmp_path / "pieces" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()
    assert np.loadtxt(tmp_path / "whole/cold/md.exchanges.csv", delimiter=",", skiprows=1)[:, 1].any()
    assert "one Hamiltonian" in (tmp_path / "whole/cold/md.log").read_text()

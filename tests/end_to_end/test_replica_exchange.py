"""What replica exchange moves and writes, what it refuses, and how it survives."""

import re
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from amber_files import SAMPLE
from gromacs_files import read_gro, write_gro
from gromacs_tools import Shell
from harness import cpu_only
from long_runs import BAD_INPUT, FAILURE, HERE, assert_same_outputs, with_disk_fault
from mdout import read_netcdf
from sets import NO_FRAME_KEYS, Set
from water import write_water

TEMPERATURES = {"a": {"ref_t": 300}, "b": {"ref_t": 330}, "c": {"ref_t": 315}}
# Every interval of the coupling is 1, so its factors are under way at each swap.
HAMILTONIANS = {
    name: {"epsilon_r": 1 + 0.001 * i, "nsttcouple": 1, "nstcomm": 1, "ref_p": 1 + i} for i, name in enumerate("abc")
}
EVERY_FIVE = ["--replex", 5]
HARDLY_COUPLED = {"tcoupl": "nose-hoover", "tau_t": 1e4, "nsttcouple": 1, "pcoupl": "no"}
FROZEN = {"freezegrps": "Ice", "freezedim": "Y Y Y"}


def assert_same_sets(members, other):
    for run, expected in zip(members, other, strict=True):
        assert run.text("exchanges.csv") == expected.text("exchanges.csv")
        assert_same_outputs(run, expected)


def follow_walkers(folder, *words):
    script = [sys.executable, HERE.parents[1] / "scripts" / "follow-walkers"]
    return subprocess.run([*script, *words], cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("states", [TEMPERATURES, HAMILTONIANS], ids=["temperatures", "hamiltonians"])
def test_the_bits_depend_neither_on_the_ranks_nor_on_a_restart(tessera, states):
    whole, pieces = (Set.write(tessera, place, states) for place in ("whole", "pieces"))
    output = whole.run(*EVERY_FIVE).stdout
    pieces.run(*EVERY_FIVE, "--steps", 25, ranks=3)
    pieces.run(*EVERY_FIVE, "--steps", 43, ranks=2)
    resumed = pieces.run(*EVERY_FIVE).stdout
    assert_same_sets(pieces, whole)

    steps, walkers = whole.walkers()
    assert steps.tolist() == list(range(0, 60, 5))
    assert walkers[0].tolist() == [0, 1, 2]
    pairs = re.findall(r"/(\w) with \S+/(\w): (\d+) of (\d+)", output)
    assert pairs == re.findall(r"/(\w) with \S+/(\w): (\d+) of (\d+)", resumed)
    assert [pair[:2] for pair in pairs] == (
        [("a", "c"), ("c", "b")] if states is TEMPERATURES else [("a", "b"), ("b", "c")]
    )
    assert sum(int(pair[2]) for pair in pairs) == np.diff(walkers, axis=0).any(axis=1).sum() > 0
    assert "Round trips" in whole["b"].text("log")
    assert "had finished" in whole.run(*EVERY_FIVE).stdout


@cpu_only
def test_an_extension_attempts_its_first_exchange_with_the_list_of_an_unbroken_run(tessera):
    import h5py  # which a GPU host may lack

    whole, pieces = (Set.write(tessera, place, TEMPERATURES) for place in ("whole", "pieces"))
    whole.run("--replex", 50, "--steps", 210)
    pieces.run("--replex", 50, "--steps", 200)
    assert 200 % int(re.search(r"searched to \S+ nm every (\d+) steps", pieces["a"].text("log"))[1]) == 0
    with h5py.File(pieces["a"].file("checkpoint.h5")) as file:
        assert file["state"].attrs["step"] < 200
    pieces.run("--replex", 50, "--steps", 210)
    assert_same_sets(pieces, whole)


def index_with_ice(folder):
    """Two oxygens, whose molecules become networks of constraints if they are frozen."""
    index = folder / "index.ndx"
    index.write_text(f"[ System ]\n{' '.join(map(str, range(1, 376)))}\n[ Ice ]\n1 31\n")
    return ["-n", index]


@pytest.mark.parametrize(
    ("ranks", "methods"),
    [(1, {}), (3, {}), (1, FROZEN | {"integrator": "md-vv", "vdwtype": "PME"}), (3, FROZEN | {"mts": "yes"})],
    ids=["plain", "decomposed", "frozen-verlet-ljpme", "decomposed-frozen-mts"],
)
def test_swaps_between_equal_states_leave_each_walker_its_path(tessera, ranks, methods):
    """The removal of drift goes with the atoms."""
    keys = HARDLY_COUPLED | {"nstcomm": 1, "nstenergy": 1} | methods
    swapped, plain = (Set.write(tessera, place, {"a": keys, "b": keys}) for place in ("swapped", "plain"))
    options = [*index_with_ice(tessera.folder), "--steps", 19]
    swapped.run(*options, "--replex", 4, "--check-ranks", ranks=ranks)
    plain.run(*options)
    _, walkers = swapped.walkers()
    assert walkers[:, 0].tolist() == [0, 1, 0, 1, 0]
    for column in ("potential", "kinetic"):
        by_walker = np.array([run.table()[column] for run in plain])
        expected = by_walker[np.repeat(walkers[:, 0], 4), np.arange(20)]
        assert swapped["a"].table()[column] == pytest.approx(expected, abs=0.05)


@cpu_only
def test_a_kill_at_any_moment_loses_nothing(tessera):
    options = [*EVERY_FIVE, "--steps", 30, "--checkpoint-minutes", 0]
    unbroken, killed = (Set.write(tessera, place, TEMPERATURES) for place in ("unbroken", "killed"))
    unbroken.run(*options)
    errors = ""
    for ranks, call, name in [(1, 1, "b/md.check"), (3, 25, "c/md.check"), (1, 9, "a/md.exch"), (2, 30, "b/md.check")]:
        result = replace(killed, tessera=with_disk_fault(tessera, "kill", call, name)).attempt(*options, ranks=ranks)
        assert result.returncode not in (0, BAD_INPUT), result.stderr
        errors += result.stderr
    errors += killed.run(*options).stderr
    assert "another simulation of the set lacks the checkpoint of this step" in errors
    assert_same_sets(killed, unbroken)


@cpu_only
def test_all_stop_at_one_step_between_attempts(tessera):
    members = Set.write(tessera, "set", TEMPERATURES)
    members.run("--replex", 10**6, "--steps", 10**7, "--max-hours", 0, ranks=2)
    assert len({run.summary()["steps"] for run in members}) == 1
    assert not members["a"].summary()["finished"]


@cpu_only
def test_checkpoints_that_do_not_belong_together_are_refused(tessera):
    members = Set.write(tessera, "set", TEMPERATURES)
    for steps in (6, 12):
        members.run(*EVERY_FIVE, "--steps", steps)
    assert "replica exchange (was every 5 steps as number 0" in members.of(*"bac").attempt(*EVERY_FIVE).stderr
    for file in members.root.glob("b/md.*"):
        if file.suffix != ".mdp":
            file.unlink()
    before = members.files()
    result = members.attempt(*EVERY_FIVE)
    assert result.returncode == BAD_INPUT
    assert "b: it would go on from step 0" in result.stderr
    assert members.files() == before


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_blow_up_ends_the_set(tessera, outside_mps, ranks):
    members = Set.write(tessera, "set", {"a": {}, "b": {"gen_temp": 3e6}, "c": {}})
    result = members.attempt("--replex", 20, ranks=ranks)
    assert result.returncode == FAILURE
    assert "b: the system blew up at step" in result.stderr
    assert result.stdout.count("ended with its partner") == 2
    assert "error: the set has ended, since" in members["c"].text("log")


def test_a_blow_up_after_a_swap_is_traced_if_only_a_search_finds_it(tessera, outside_mps):
    keys = HARDLY_COUPLED | {"electric_field_x": "1e6 0 0.306 0.0002", "nstenergy": 0, "nsteps": 400} | NO_FRAME_KEYS
    members = Set.write(tessera, "set", {"a": keys, "b": keys})
    assert "a: the system blew up at step 153" in members.attempt("--replex", 150).stderr
    assert members["a"].text("exchanges.csv").endswith("150,1\n")
    assert 0 < -153 % members["a"].search_interval() < 147


def test_a_blow_up_after_a_swap_is_traced_with_the_walker_that_came(tessera, outside_mps):
    keys = HARDLY_COUPLED | {"electric_field_x": "1e6 0 0.016 0.0002", "nstenergy": 0} | NO_FRAME_KEYS
    swapped, plain = (Set.write(tessera, place, {"a": keys, "b": keys}) for place in ("swapped", "plain"))
    assert "a: the system blew up at step 8" in swapped.attempt(*EVERY_FIVE).stderr
    plain.attempt()
    found, own, guest = (read_gro(run.file("last-good.gro")).velocities for run in (swapped["a"], *plain))
    assert found == pytest.approx(guest, abs=2e-3)
    assert found != pytest.approx(own, abs=0.1)


@cpu_only
def test_frozen_atoms_in_other_places_get_a_warning(tessera):
    members = Set.write(tessera, "set", dict.fromkeys("abc", FROZEN))
    start = read_gro(members.root / "c/conf.gro")
    write_gro(members.root / "c/conf.gro", replace(start, positions=start.positions + 0.1))
    members.run(*index_with_ice(tessera.folder), *EVERY_FIVE, "--steps", 0)
    assert ["frozen atoms are not where" in run.text("log") for run in members] == [False, False, True]


@cpu_only
def test_inputs_that_cannot_exchange_are_refused_by_folder(tessera):
    causes = {
        "atoms": ({"inputs": write_water(tessera.folder, 6)}, "the number of atoms"),
        "dt": ({"dt": 0.001}, "the time step (0.001 and 0.002)"),
        "steps": ({"nsteps": 61}, "the number of steps (61 and 60)"),
        "interval": ({"nsttcouple": 2}, "the interval of the thermostat"),
        "nve": ({"tcoupl": "no", "pcoupl": "no"}, "needs a thermostat"),
        "weak": ({"tcoupl": "berendsen"}, "the Berendsen thermostat samples no ensemble"),
        "weak-box": ({"pcoupl": "berendsen"}, "the Berendsen barostat samples no ensemble"),
        "nvt": ({"pcoupl": "no"}, "the use of a barostat"),
        "field": ({"electric_field_x": "0.1 0 0 0"}, "with an electric field"),
        "frozen": ({"freezegrps": "System", "freezedim": "N N Y"}, "the frozen atoms"),
        "langevin": ({"integrator": "sd", "tcoupl": "no"}, "the use of Langevin dynamics"),
        "outer-step": ({"mts": "yes"}, "cannot exchange within an outer time step"),
    }
    members = Set.write(tessera, "set", {"good": {}, **{name: keys for name, (keys, _) in causes.items()}})
    before = members.files()
    result = members.attempt(*EVERY_FIVE, ranks=2)
    assert result.returncode == BAD_INPUT
    for name, (_, cause) in causes.items():
        assert re.search(rf"^\S+/{name}: .*{re.escape(cause)}", result.stderr, re.MULTILINE), result.stderr
    assert members.files() == before


@cpu_only
@pytest.mark.parametrize("suffix", ["xtc", "trr"])
def test_trajectories_sorted_by_walker_are_continuous(tessera, suffix):
    from MDAnalysis.lib.formats import libmdaxdr

    def positions(path):
        with (libmdaxdr.XTCFile if suffix == "xtc" else libmdaxdr.TRRFile)(str(path)) as file:
            return np.array([frame.x for frame in file])

    members = Set.write(tessera, "set", {name: keys | {"nstxout": 3} for name, keys in TEMPERATURES.items()})
    members.run(*EVERY_FIVE)
    words = [*(run.file("exchanges.csv") for run in members), "--sort", *(run.file(suffix) for run in members)]
    result = follow_walkers(tessera.folder, *words)
    assert result.returncode == 0, result.stderr
    assert (tessera.folder / "walk.png").stat().st_size > 0

    def longest_move(path):
        return np.median(np.linalg.norm(np.diff(positions(path)[:, ::3], axis=0), axis=2), axis=1).max()

    assert max(longest_move(run.file(suffix)) for run in members) > 0.02
    assert max(longest_move(tessera.folder / f"walker-0{i}.{suffix}") for i in range(3)) < 0.01
    assert "walker-00" in follow_walkers(tessera.folder, *words).stderr
    assert "not those of one set" in follow_walkers(tessera.folder, *words[:2]).stderr


@pytest.fixture
def amber_set(binary, tmp_path):
    def write(*keys):
        common = "nstlim=4, numexchg=6, dt=0.0001, ntx=5, irest=1, ntc=2, ntf=2, ntt=3, gamma_ln=500, ig=7, ntwx=2"
        lines = ["# one line each"]
        for i, own in enumerate(keys):
            (tmp_path / f"in{i}").write_text(f"A title\n&cntrl {common}, {own} /\n")
            lines.append(f"-O -i in{i} -p {SAMPLE / 'a.prmtop'} -c {SAMPLE / 'a.rst7'}")
        (tmp_path / "groups").write_text("\r\n".join(lines))
        return Shell(tmp_path, binary)

    return write


def rem_log(shell):
    """By attempt and replica."""
    text = (shell.folder / "rem.log").read_text()
    assert "# numexchg is          6\n" in text
    blocks = re.split(r"# exchange +\d+\n", text.replace(" T ", " 1 ").replace(" F ", " 0 "))[1:]
    return np.array([np.loadtxt(block.splitlines()) for block in blocks])


def walkers_of_groups(shell, count):
    tables = [shell.folder / f"mdout.00{i}.exchanges.csv" for i in range(count)]
    return tables, np.array([np.loadtxt(table, int, delimiter=",", skiprows=1)[:, 1] for table in tables]).T


def test_pmemd_exchanges_temperatures(amber_set):
    temperatures = np.array([300, 306, 302, 304])
    shell = amber_set(*(f"temp0={temperature}" for temperature in temperatures))
    shell.tessera("pmemd -ng 4 -groupfile groups -rem 1")
    assert "NSTEP =       24" in (shell.folder / "mdout.003").read_text()
    tables, walkers = walkers_of_groups(shell, 4)
    log = rem_log(shell)
    assert log.shape == (6, 4, 8)
    assert (log[:, :, 5] == temperatures[np.argsort(walkers)]).all()
    assert (log[:, :, 4] == [temperatures, *log[:-1, :, 5]]).all()
    assert (log[:, :, 4] != log[:, :, 5]).any()

    result = follow_walkers(shell.folder, *tables, "--sort", *(f"mdcrd.00{i}" for i in range(4)))
    assert result.returncode == 0, result.stderr
    by_state = np.array([read_netcdf(shell.folder / f"mdcrd.00{i}")["coordinates"] for i in range(4)])
    states = np.argsort(walkers)[np.minimum(np.arange(2, 25, 2) // 4, 5), 1]
    assert np.array_equal(read_netcdf(shell.folder / "walker-01.nc")["coordinates"], by_state[states, np.arange(12)])


def test_pmemd_exchanges_hamiltonians(amber_set):
    shell = amber_set(*(f"dielc={1 + 0.01 * i}" for i in range(4)))
    shell.tessera("pmemd -ng 4 -groupfile groups -rem 3")
    _, walkers = walkers_of_groups(shell, 4)
    log = rem_log(shell)
    assert log[:2, :, 1].tolist() == [[4, 3, 2, 1], [2, 1, 4, 3]]
    assert (log[:, :, 7] == (np.diff([range(4), *walkers], axis=0) != 0)).all()
    # At the first attempt all have the same coordinates.
    own, guests, left, right = log[0, :, 3:7].T
    assert guests[1:3] == pytest.approx(own[1:3], abs=0.011)
    assert [right[1], left[2]] == pytest.approx([own[1] - own[2], own[2] - own[1]], abs=0.02)
    assert own[1] != own[2]


def test_pmemd_names_what_a_set_lacks(amber_set):
    shell = amber_set("temp0=300", "temp0=310")
    for words, cause in [
        ("-ng 3 -groupfile groups", "it has 2 lines of options, but -ng is 3"),
        ("-ng 2 -groupfile groups", "mdout.001: in1: numexchg asks for replica exchange"),
        ("-ng 2 -groupfile groups -rem 1 --set numexchg=0", "-rem needs the number of attempts"),
        ("-ng 2 -groupfile groups -rem 1 -x same.nc", "same.nc, which is an output of mdout.000"),
        ("-ng 2 -groupfile groups -rem 4", "give one of 0, 1, 3"),
    ]:
        assert cause in shell.refusal(f"pmemd --device cpu {words}")


@pytest.mark.skipif(not shutil.which("cpptraj"), reason="needs AmberTools")
@pytest.mark.parametrize("kind", [1, 3])
def test_cpptraj_finds_the_walkers_in_the_log(amber_set, kind):
    shell = amber_set(*(f"temp0={300 + 2 * i}" for i in range(4)))
    shell.tessera(f"pmemd -ng 4 -groupfile groups -rem {kind}")
    shell.call("cpptraj", answer="readdata rem.log name log\nrunanalysis remlog log out walk.dat crdidx\nquit\n")
    assert (np.loadtxt(shell.folder / "walk.dat")[:, 1:] == walkers_of_groups(shell, 4)[1] + 1).all()

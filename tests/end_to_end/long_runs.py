"""For tests that interrupt a run, and compare what comes of it with an unbroken one."""

import re
import shutil
import time
from pathlib import Path

import numpy as np

from harness import DEADLINE_SECONDS, Inputs, settings
from results import Run

HERE = Path(__file__).resolve().parent
ENDLESS = 10**9
BAD_INPUT = 2
FAILURE = 1
NO_FRAMES = settings(nstxout=0, nstvout=0, nstfout=0, nstxout_compressed=0)


def format_options(suffix):
    """Those that make a run write a file with this suffix."""
    return ["--h5md"] if suffix.endswith("h5md") else []


def water_in(folder):
    return Inputs(folder / "topol.top", folder / "conf.gro", folder / "md.mdp")


WATER = water_in(HERE / "small_water")


def editable_water(folder):
    return water_in(shutil.copytree(WATER.topology.parent, folder / "water"))


def amber_sample(folder):
    """Fourteen atoms in made-up places, which need short steps."""
    sample = HERE.parent / "formats" / "amber_sample"
    mdin = folder / "md.mdin"
    mdin.write_text("Short steps\n&cntrl nstlim=40, dt=0.0001, ntx=5, irest=1, ntc=2, ntf=2, ntpr=4, ntwx=5 /\n")
    return Inputs(sample / "a.prmtop", sample / "a.rst7", mdin)


def out(tessera):
    """The files of the run that `same_run` and `Tessera.run` make."""
    return Run(tessera.folder / "out", "")


def same_run(tessera, *options):
    return ["-o", out(tessera).prefix, "--seed", 1, *options]


def with_disk_fault(tessera, action, call, name):
    """tests/faults/faulty_disk.cpp has the meaning of the arguments."""
    return preloading(tessera, "faulty_disk", f"DISK_FAULT={action} {call} {name}")


def preloading(tessera, library, *variables):
    path = tessera.binary.with_name(f"libtessera_{library}.so")
    assert path.is_file(), "build with -DTESSERA_TESTS=ON"
    return tessera.using(launcher=("env", f"LD_PRELOAD={path}", *variables))


def rows_written(run):
    table = run.file("energy.csv")
    return max(table.read_text().count("\n") - 1, 0) if table.exists() else 0


def wait_for_rows(job, run, count):
    deadline = time.monotonic() + DEADLINE_SECONDS
    while rows_written(run) < count:
        assert job.is_running(), job.wait().stderr
        assert time.monotonic() < deadline
        time.sleep(0.02)


def the_message(result, status):
    assert result.returncode == status, result.stderr
    message = re.sub(r"\Awarning: ranks \S+ share GPU.*\n", "", result.stderr)
    assert len(message.splitlines()) == 1, result.stderr
    return message


def files_in(folder):
    return {path.name: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir() if path.is_file()}


def h5md_contents(run):
    import h5py  # which a GPU host may lack

    with h5py.File(run.file("h5md")) as file:
        group = file["particles/system"]
        elements = {name: group[name] for name in ("position", "velocity", "force", "box/edges") if name in group}
        return {(name, part): values[()] for name, element in elements.items() for part, values in element.items()}


def assert_same_outputs(run, unbroken):
    assert run.text("energy.csv") == unbroken.text("energy.csv")
    for suffix in ("edr", "xtc", "gro"):
        assert run.digest(suffix) == unbroken.digest(suffix), suffix
    for suffix in ("trr", "h5md"):
        assert run.file(suffix).exists() == unbroken.file(suffix).exists(), suffix
    if run.file("trr").exists():
        assert run.digest("trr") == unbroken.digest("trr")
    if run.file("h5md").exists():
        found, expected = h5md_contents(run), h5md_contents(unbroken)
        assert found.keys() == expected.keys()
        assert [key for key in expected if not np.array_equal(found[key], expected[key])] == []
    assert run.summary()["finished"]


def assert_resumes_exactly(tessera, *options, **layout):
    """Takes the interrupted run of the small water box a little further than it had got."""
    steps = ["--steps", 4 * rows_written(out(tessera)) + 13, *options]
    run, unbroken = (tessera.run(WATER, *steps, name=name, **layout) for name in ("out", "unbroken"))
    assert_same_outputs(run, unbroken)
    assert run.averages() == unbroken.averages()

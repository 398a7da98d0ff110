"""Signals, time limits, kills and a full disk cost no data."""

import os
import random
import signal
import time
from pathlib import Path

import numpy as np
import pytest

from harness import Layout, cpu_only, settings
from long_runs import (
    ENDLESS,
    FAILURE,
    WATER,
    assert_resumes_exactly,
    format_options,
    out,
    rows_written,
    same_run,
    the_message,
    wait_for_rows,
    with_disk_fault,
)

pytestmark = cpu_only

TWO_RANKS = Layout(2)
# With sums that are under way at most checkpoints.
SAMPLED = settings(nstcalcenergy=1)
ALWAYS = ["--checkpoint-minutes", 0, *SAMPLED]


def endless_run(tessera, *options, **layout):
    return tessera.command("run", WATER, *same_run(tessera, "--steps", ENDLESS, *options), **layout)


def mpirun_of(job):
    return int(Path(f"/proc/{job.living_ranks()[0]}/stat").read_text().rpartition(")")[2].split()[1])


def assert_stopped_cleanly(tessera, result, reason):
    assert (result.returncode, result.stderr) == (0, "")
    summary = out(tessera).summary()
    assert not summary["finished"]
    assert f"Stopped at step {summary['steps']} for {reason}" in result.stdout
    assert not out(tessera).file("gro").exists()


@pytest.mark.parametrize(("number", "target"), [(signal.SIGTERM, "last rank"), (signal.SIGUSR1, "mpirun")])
def test_a_signal_stops_the_run_with_a_checkpoint(tessera, number, target):
    with tessera.start(endless_run(tessera, layout=TWO_RANKS), ranks=2) as job:
        wait_for_rows(job, out(tessera), 8)
        os.kill(mpirun_of(job) if target == "mpirun" else job.living_ranks()[-1], number)
        result = job.wait()
    result.stderr = result.stderr.replace(f"mpirun: Forwarding signal {number.value} to job\n", "")
    assert_stopped_cleanly(tessera, result, number.name)
    stopped_at = out(tessera).summary()["steps"]
    assert_resumes_exactly(tessera, layout=TWO_RANKS)
    assert f"Going on from step {stopped_at}" in out(tessera).text("log")


def test_a_run_goes_on_after_mpirun_was_terminated(tessera):
    with tessera.start(endless_run(tessera)) as job:
        wait_for_rows(job, out(tessera), 8)
        os.kill(mpirun_of(job), signal.SIGTERM)
        job.wait()
    assert_resumes_exactly(tessera)


def test_max_hours_stops_the_run(tessera):
    assert_stopped_cleanly(tessera, tessera.call(endless_run(tessera, "--max-hours", 1 / 3600)), "--max-hours")
    assert_resumes_exactly(tessera)


def test_slurms_time_limit_stops_the_run(tessera):
    # Counted from the rank's start, however long mpirun takes.
    slurm = ("sh", "-c", 'SLURM_JOB_END_TIME=$(($(date +%s) + 5)) exec "$@"', "sh")
    result = tessera.using(launcher=slurm).call(endless_run(tessera))
    assert_stopped_cleanly(tessera, result, "Slurm's time limit")


def test_a_stopped_minimisation_goes_on(tessera):
    options = [*settings(integrator="l-bfgs", nsteps=6, emtol=1, nstenergy=1), "--max-hours"]
    for step in (1, 2):
        assert_stopped_cleanly(tessera, tessera.attempt("run", WATER, *same_run(tessera, *options, 0)), "--max-hours")
        assert out(tessera).summary()["steps"] == step
    run = tessera.run(WATER, *options, 1, layout=TWO_RANKS)
    assert "Going on from step 2" in run.stdout
    assert (run.summary()["finished"], run.summary()["steps"]) == (True, 6)
    assert list(run.table()["step"]) == list(range(7))
    assert np.all(np.diff(run.table()["potential"]) < 0)


def test_twenty_kills_lose_nothing(tessera, monkeypatch):
    """Three in four strike in the middle of a call that changes a file, and the others at a time of their own."""
    monkeypatch.setenv("OMPI_MCA_odls_base_sigkill_timeout", "0")
    chance = random.Random(7)
    for attempt in range(20):
        if attempt % 4 == 3:
            with tessera.start(endless_run(tessera, *SAMPLED, "--h5md")) as job:
                wait_for_rows(job, out(tessera), rows_written(out(tessera)) + 2)
                time.sleep(chance.uniform(0, 0.1))
                os.kill(job.living_ranks()[0], signal.SIGKILL)
                result = job.wait()
        else:
            name, calls = [("out.", 400), ("out.h5md", 120), ("out.checkpoint", 150)][attempt % 4]
            result = with_disk_fault(tessera, "kill", chance.randint(1, calls), name).call(
                endless_run(tessera, *ALWAYS, "--h5md")
            )
        assert result.returncode == 128 + signal.SIGKILL, result.stderr
    assert len({line for line in out(tessera).text("log").splitlines() if line.startswith("Going on")}) > 5
    assert_resumes_exactly(tessera, *SAMPLED, "--h5md")


@pytest.mark.parametrize(
    ("name", "call"), [("out.xtc", 20), ("out.trr", 20), ("out.h5md", 60), ("out.checkpoint", 130), ("out.log", 50)]
)
def test_a_full_disk_is_reported_and_the_run_goes_on(tessera, name, call):
    command = endless_run(tessera, *ALWAYS, *format_options(name), layout=TWO_RANKS)
    result = with_disk_fault(tessera, "full", call, name).call(command, 2)
    message = the_message(result, FAILURE)
    assert message.startswith(str(tessera.folder / name))
    assert "No space left on device" in message
    assert_resumes_exactly(tessera, *SAMPLED, *format_options(name), layout=TWO_RANKS)

"""Whatever else happens to a run's files, no input is replaced, and no loss ends with status 0."""

import fcntl
import json
import os
import shutil
import signal
import subprocess
from dataclasses import replace

import pytest

from harness import DEADLINE_SECONDS, MPI_ENVIRONMENT, cpu_only, settings
from long_runs import (
    BAD_INPUT,
    ENDLESS,
    FAILURE,
    NO_FRAMES,
    WATER,
    amber_sample,
    assert_same_outputs,
    editable_water,
    files_in,
    format_options,
    out,
    rows_written,
    same_run,
    the_message,
    wait_for_rows,
)

pytestmark = cpu_only

SHORT = ["--steps", 10]
STEEP = settings(integrator="steep")


@pytest.fixture(autouse=True)
def _no_grace_after_a_refusal(monkeypatch):
    monkeypatch.setenv("OMPI_MCA_odls_base_sigkill_timeout", "0")


def endless_run(tessera, *options):
    return tessera.command("run", WATER, *same_run(tessera, "--steps", ENDLESS, *options))


def in_shell(tessera, script, arguments):
    """Without mpirun, which would stand between the program and its streams."""
    command = ["bash", "-o", "pipefail", "-c", script, "bash", tessera.binary, *map(str, arguments)]
    environment = os.environ | MPI_ENVIRONMENT | {"OMPI_MCA_ess_singleton_isolated": "1"}
    return subprocess.run(
        command, env=environment, capture_output=True, text=True, timeout=DEADLINE_SECONDS, check=False
    )


def backups_in(folder):
    return {path.name: path.read_bytes() for path in folder.glob("#*")}


@pytest.mark.parametrize(
    ("option", "kind", "link"),
    [
        ("--forces", "coordinates", None),
        ("--forces", "included", os.link),
        ("--forces", "plugin", os.symlink),
        ("--forces", "restraints", None),
        ("--trace", "included", None),
        ("out.log", "included", os.symlink),
        ("out.gro.partial", "coordinates", os.link),
        ("out.lock", "plugin", os.link),
    ],
)
def test_no_output_replaces_any_input(tessera, option, kind, link):
    inputs, options = editable_water(tessera.folder), []
    victim = inputs.coordinates
    if kind == "included":
        victim = inputs.topology.rename(tessera.folder / "water.itp")
        inputs.topology.write_text(f'#include "{victim}"\n')
    elif kind == "plugin":
        victim = tessera.folder / "libprobe.so"
        shutil.copy(tessera.binary.with_name(victim.name), victim)
        options = ["--plugin", f"{victim}:none"]
    elif kind == "restraints":
        inputs, victim = amber_sample(tessera.folder), tessera.folder / "rst"
        victim.write_text("&rst iat=1,5, r1=0, r2=1, r3=2, r4=3, rk2=1, rk3=1 /\n")
        inputs.parameters.write_text("Restrained\n&cntrl nmropt=1 /\n&wt type='END' /\n" + f"DISANG={victim}\n")
    output = tessera.folder / option.lstrip("-") if link else victim
    if link:
        link(victim, output)
    before = victim.read_bytes()

    if option == "--forces":
        result = tessera.attempt("energy", inputs, *options, option, output)
    else:
        trace = [option, output] if option == "--trace" else []
        result = tessera.attempt("run", inputs, *options, *same_run(tessera, *SHORT, "--overwrite", *trace))
    assert "would be overwritten" in the_message(result, BAD_INPUT)
    assert victim.read_bytes() == before


def swap_for_a_copy(path):
    shutil.copy(path, path.with_name("copy")).replace(path)


@pytest.mark.parametrize(
    ("suffix", "harm"),
    [
        ("xtc", os.remove),
        ("xtc", lambda path: os.truncate(path, 0)),
        ("h5md", lambda path: os.truncate(path, 1000)),
        ("edr", swap_for_a_copy),
        ("edr", lambda path: path.rename(path.with_name("elsewhere"))),
        ("log", os.remove),
    ],
    ids=["removed", "emptied", "truncated", "replaced", "moved", "log removed"],
)
def test_an_output_that_is_harmed_ends_the_run(tessera, suffix, harm):
    path = out(tessera).file(suffix)
    with tessera.start(endless_run(tessera, *format_options(suffix))) as job:
        wait_for_rows(job, out(tessera), 4)
        (rank,) = job.living_ranks()
        harm(path)
        os.kill(rank, signal.SIGTERM)
        assert the_message(job.wait(), FAILURE).startswith(f"{path}: something else has")
    assert not out(tessera).file("summary.json").exists()


def test_a_job_whose_lock_has_gone_leaves_the_prefix_to_the_next(tessera):
    with tessera.start(endless_run(tessera)) as job:
        wait_for_rows(job, out(tessera), 4)
        (rank,) = job.living_ranks()
        os.kill(rank, signal.SIGSTOP)
        for path in tessera.folder.glob("out.*"):
            path.unlink()
        tessera.run(WATER, *SHORT)
        before = files_in(tessera.folder)
        os.kill(rank, signal.SIGTERM)
        os.kill(rank, signal.SIGCONT)
        assert "removed" in the_message(job.wait(), FAILURE)
    assert files_in(tessera.folder) == before


@pytest.mark.parametrize("harm", [os.remove, lambda path: os.truncate(path, 2)], ids=["removed", "claimed"])
def test_a_job_notices_that_it_has_lost_its_lock(tessera, harm):
    """Where the file system has no locks, a second job's claim is all that shows."""
    with tessera.start(endless_run(tessera)) as job:
        wait_for_rows(job, out(tessera), 2)
        (rank,) = job.living_ranks()
        harm(out(tessera).file("lock"))
        os.kill(rank, signal.SIGTERM)
        assert "out.lock: this lock was removed or taken" in the_message(job.wait(), FAILURE)


@pytest.mark.parametrize("lock", [fcntl.lockf, fcntl.flock], ids=["fcntl", "flock as in 0.1"])
def test_either_kind_of_lock_keeps_a_job_out(tessera, lock):
    with out(tessera).file("lock").open("w") as file:
        lock(file, fcntl.LOCK_EX)
        assert "another job" in the_message(tessera.attempt("run", WATER, *same_run(tessera, *SHORT)), BAD_INPUT)


def test_a_job_holds_both_kinds_of_lock(tessera):
    with tessera.start(endless_run(tessera)) as job:
        wait_for_rows(job, out(tessera), 1)
        for lock in (fcntl.lockf, fcntl.flock):
            with out(tessera).file("lock").open("r+") as file, pytest.raises(BlockingIOError):
                lock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


@pytest.mark.parametrize("options", [SHORT, [*SHORT, *STEEP]], ids=["dynamics", "minimisation"])
def test_a_finished_run_makes_up_for_what_it_can_and_refuses_the_rest(tessera, options):
    run = tessera.run(WATER, *options)
    whole = {suffix: run.file(suffix).read_bytes() for suffix in ("gro", "xtc", "energy.csv")}
    run.file("gro").unlink()
    tessera.run(WATER, *options)
    assert {suffix: run.file(suffix).read_bytes() for suffix in whole} == whole

    run.file("gro").write_bytes(whole["gro"][:500])
    tessera.run(WATER, *options)
    assert run.file("gro").read_bytes() == whole["gro"]
    assert backups_in(tessera.folder) == {"#out.gro.1#": whole["gro"][:500]}

    run.file("xtc").unlink()
    before = files_in(tessera.folder)
    refusal = tessera.attempt("run", WATER, *same_run(tessera, *options))
    assert the_message(refusal, BAD_INPUT).startswith(f"{run.file('xtc')}: ")
    assert files_in(tessera.folder) == before


@pytest.mark.parametrize("edited", [False, True], ids=["own", "edited"])
def test_a_configuration_that_outlived_its_checkpoint_is_kept_only_if_edited(tessera, edited):
    run = tessera.run(WATER, *SHORT)
    run.file("checkpoint.h5").unlink()
    if edited:
        run.file("gro").write_text(run.text("gro").replace("SOL", "WAT"))
    left = run.file("gro").read_bytes()
    tessera.run(WATER)
    assert backups_in(tessera.folder) == ({"#out.gro.1#": left} if edited else {})


def test_the_last_frame_of_a_finished_run_is_written_again(tessera):
    path = tessera.run(WATER, *SHORT).file("xtc")
    whole = path.read_bytes()
    path.write_bytes(whole[:-8])
    tessera.run(WATER, *SHORT)
    assert path.read_bytes() == whole


@pytest.mark.parametrize("suffix", ["trr", "h5md"])
def test_the_trajectory_of_another_run_is_refused(tessera, suffix):
    path = tessera.run(WATER, *SHORT, *format_options(suffix)).file(suffix)
    tessera.run(WATER, *SHORT, *format_options(suffix), seed=2, name="other").file(suffix).replace(path)
    assert the_message(tessera.attempt("run", WATER, *same_run(tessera)), BAD_INPUT).startswith(f"{path}: ")


def test_overwriting_keeps_one_copy_of_what_others_wrote(tessera):
    theirs = {name: f"another program's {name}".encode() for name in ("out.xtc", "out.gro", "out.log", "out.edr")}
    for name, contents in theirs.items():
        (tessera.folder / name).write_bytes(contents)
    kept = {f"#{name}.1#": contents for name, contents in theirs.items()}
    run = tessera.run(WATER, *SHORT, "--overwrite")
    assert backups_in(tessera.folder) == kept
    assert [name for name in kept if name not in "".join(run.summary()["warnings"])] == []
    tessera.run(WATER, *SHORT, "--overwrite", *NO_FRAMES)
    assert backups_in(tessera.folder) == kept

    # Beside a checkpoint too, and at the name of an output that neither run writes.
    for name in ("out.xtc", "out.gro", "out.edr"):
        (tessera.folder / name).write_bytes(b"later")
        kept[f"#{name}.2#"] = b"later"
    tessera.run(WATER, *SHORT, "--overwrite", *NO_FRAMES)
    assert backups_in(tessera.folder) == kept


def test_overwriting_a_killed_run_leaves_no_backups(tessera):
    with tessera.start(endless_run(tessera)) as job:
        wait_for_rows(job, out(tessera), 4)
    tessera.run(WATER, *SHORT, "--overwrite")
    assert backups_in(tessera.folder) == {}
    assert_same_outputs(out(tessera), tessera.run(WATER, *SHORT, name="unbroken"))


@pytest.mark.parametrize("redirection", [">/dev/full", ">&-"])
@pytest.mark.parametrize("action", ["energy", "--version"])
def test_a_result_that_cannot_be_printed_is_a_failure(tessera, action, redirection):
    arguments = tessera.command("energy", WATER, "--json") if action == "energy" else [action]
    assert "standard output: cannot write" in the_message(in_shell(tessera, f'"$@" {redirection}', arguments), FAILURE)


@pytest.mark.parametrize("script", ['"$@" | true', '"$@" >/dev/full', '"$@" >&- 2>&-'])
def test_a_run_does_without_its_standard_output(tessera, script):
    result = in_shell(tessera, script, tessera.command("run", WATER, *same_run(tessera, *SHORT)))
    assert result.returncode == 0, result.stderr
    assert out(tessera).summary()["finished"]


@pytest.mark.parametrize(("trace", "status"), [("/dev/full", FAILURE), ("/proc/trace.json", BAD_INPUT)])
def test_a_trace_that_cannot_be_written_fails_at_once(tessera, trace, status):
    result = tessera.attempt("run", WATER, *same_run(tessera, *SHORT, "--trace", trace))
    assert the_message(result, status).startswith(f"--trace {trace}: cannot write")
    assert files_in(tessera.folder) == {}


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGUSR2, signal.SIGXCPU], ids=lambda number: number.name)
def test_other_signals_that_end_a_job_stop_it_cleanly(tessera, number):
    with tessera.start(endless_run(tessera)) as job:
        wait_for_rows(job, out(tessera), 2)
        os.kill(job.living_ranks()[0], number)
        result = job.wait()
    assert result.returncode == 0, result.stderr
    assert f"Stopped at step {out(tessera).summary()['steps']} for {number.name}" in result.stdout


def test_nohup_keeps_a_run_going(tessera, monkeypatch):
    monkeypatch.chdir(tessera.folder)  # for nohup.out
    with tessera.using(launcher=("nohup",)).start(endless_run(tessera)) as job:
        wait_for_rows(job, out(tessera), 2)
        os.kill(job.living_ranks()[0], signal.SIGHUP)
        wait_for_rows(job, out(tessera), rows_written(out(tessera)) + 8)


def test_a_changed_plugin_is_refused_unless_allowed(tessera):
    library = tessera.folder / "libprobe.so"
    shutil.copy(tessera.binary.with_name(library.name), library)
    plugin = ["--plugin", f"{library}:none"]
    tessera.run(WATER, *plugin, *SHORT)
    library.write_bytes(library.read_bytes() + b"rebuilt")
    refusal = tessera.attempt("run", WATER, *same_run(tessera, *plugin, "--steps", 12))
    assert "--allow changed-plugin" in the_message(refusal, BAD_INPUT)

    (warning,) = tessera.run(WATER, *plugin, "--steps", 12, "--allow", "changed-plugin").summary()["warnings"]
    assert "libprobe.so: this library has changed" in warning
    assert tessera.run(WATER, *plugin, "--steps", 14).summary()["warnings"] == []


def test_the_summary_is_json_whatever_its_warnings_quote(tessera):
    water = editable_water(tessera.folder)
    odd = water.coordinates.with_name(os.fsdecode(b'"caf\xe9"\\\n.gro'))
    odd.write_text(water.coordinates.read_text() * 2)
    arguments = tessera.command("run", replace(water, coordinates=odd), *same_run(tessera, *SHORT))
    assert in_shell(tessera, '"$@" 2>/dev/null', arguments).returncode == 0
    (warning,) = json.loads(out(tessera).file("summary.json").read_bytes())["warnings"]
    assert '"caf\ufffd"\\\n.gro' in warning


def test_h5md_has_the_attributes_that_its_specification_asks_for(tessera):
    import h5py  # which a GPU host may lack

    with h5py.File(tessera.run(WATER, *SHORT, "--h5md").file("h5md")) as file:
        # h5py gives bytes only for a fixed length.
        assert file["h5md/modules/units"].attrs["system"] == b"SI"
        assert file["h5md/author"].attrs["name"] == b"unknown"
        assert file["h5md/creator"].attrs["name"] == b"Tessera"
        assert file["h5md/creator"].attrs["version"].count(b".") == 2
        assert list(file["particles/system/box"].attrs["boundary"]) == [b"periodic"] * 3

"""The same command goes on with a run, and the result is that of an unbroken one."""

import re
import shutil

import numpy as np
import pytest

from harness import CPU, GPU, ONE_RANK, THREE_PLUS_ONE, Layout, cpu_only, gpu_only, settings
from long_runs import (
    BAD_INPUT,
    ENDLESS,
    HERE,
    NO_FRAMES,
    WATER,
    amber_sample,
    assert_same_outputs,
    editable_water,
    files_in,
    format_options,
    out,
    same_run,
    the_message,
    wait_for_rows,
)

COUPLED = settings(pcoupl="C-rescale", tau_p=1, ref_p=1, compressibility=4.5e-5, nstpcouple=7, nsttcouple=3, nstcomm=9)
EVERY_OUTPUT = settings(nstenergy=4, nstcalcenergy=2, nstxout=6, nstvout=9, nstfout=14, nstxout_compressed=5)


@pytest.fixture(autouse=True)
def _no_grace_after_a_refusal(monkeypatch):
    monkeypatch.setenv("OMPI_MCA_odls_base_sigkill_timeout", "0")


def assert_tables_agree(run, unbroken, tolerance):
    """To a share of the kinetic energy, and of the volume."""
    found, expected = run.table(), unbroken.table()
    assert list(found["step"]) == list(expected["step"])
    for name in ("potential", "kinetic", "conserved"):
        assert np.abs(found[name] - expected[name]).max() < tolerance * expected["kinetic"][0], name
    assert found["volume"] == pytest.approx(expected["volume"], rel=tolerance)


@pytest.mark.parametrize(
    ("tessera", "layout"),
    [
        pytest.param(*CPU.values, THREE_PLUS_ONE, id="cpu-3+1"),
        pytest.param(*GPU.values, THREE_PLUS_ONE, id="gpu-3+1", marks=GPU.marks),
        pytest.param(*GPU.values, ONE_RANK, id="gpu-1", marks=GPU.marks),
    ],
    indirect=["tessera"],
)
def test_a_run_in_pieces_has_the_bits_of_a_whole_one(tessera, example, layout):
    def run(steps, name="out"):
        return tessera.run(example, "--steps", steps, *COUPLED, *EVERY_OUTPUT, layout=layout, name=name)

    # The first piece ends after a search, on a step with no output due.
    search = run(0).search_interval()
    run(search + 3)
    pieces = run(search + 32)
    assert f"Going on from step {search + 3}" in pieces.stdout
    assert_same_outputs(pieces, run(search + 32, "unbroken"))


@cpu_only
@pytest.mark.parametrize(
    "coupling",
    [
        settings(tcoupl="nose-hoover", tau_t=0.5, pcoupl="Parrinello-Rahman", tau_p=3),
        settings(tcoupl="berendsen", pcoupl="berendsen", ref_p=8000, tau_p=0.3, nstpcouple=6),
    ],
    ids=["extended ensemble", "a box that is planned anew"],
)
def test_the_state_of_the_coupling_is_kept(tessera, coupling):
    for steps in (107, 200, 230):
        pieces = tessera.run(WATER, "--steps", steps, *coupling)
    assert pieces.search_interval() <= 100
    assert_same_outputs(pieces, tessera.run(WATER, "--steps", 230, *coupling, name="unbroken"))


@cpu_only
def test_a_drawn_seed_is_kept(tessera):
    langevin = settings(integrator="sd", tcoupl="no")
    for steps in (23, 60):
        result = tessera.attempt("run", WATER, "-o", out(tessera).prefix, "--steps", steps, *langevin)
        assert result.returncode == 0, result.stderr
    (seed,) = set(re.findall(r"Seed of the thermostat: (\d+)", out(tessera).text("log")))
    assert_same_outputs(out(tessera), tessera.run(WATER, *langevin, seed=seed, name="unbroken"))


@cpu_only
def test_an_amber_run_goes_on(tessera):
    inputs = amber_sample(tessera.folder)
    tessera.run(inputs, "--steps", 15)
    pieces, unbroken = tessera.run(inputs), tessera.run(inputs, name="unbroken")
    for suffix in ("energy.csv", "nc", "rst7"):
        assert pieces.digest(suffix) == unbroken.digest(suffix), suffix


@cpu_only
@pytest.mark.parametrize("options", [[], settings(integrator="steep", nsteps=5)], ids=["dynamics", "minimisation"])
def test_a_finished_run_is_left_alone(tessera, options):
    tessera.run(WATER, *options)
    before = files_in(tessera.folder)
    assert "has finished" in tessera.run(WATER, *options, layout=Layout(2)).stdout
    assert files_in(tessera.folder) == before


@cpu_only
def test_a_minimisation_with_more_steps_has_the_bits_of_a_whole_one(tessera):
    options = settings(integrator="l-bfgs", emtol=1)
    tessera.run(WATER, *options, "--steps", 5)
    assert_same_outputs(*(tessera.run(WATER, *options, "--steps", 13, name=name) for name in ("out", "unbroken")))
    refusal = tessera.attempt("run", WATER, *same_run(tessera, *options, "--minimizer", "cg"))
    assert "the minimiser (was l-bfgs, is cg)" in the_message(refusal, BAD_INPUT)


@cpu_only
def test_a_converged_minimisation_takes_no_more_steps(tessera):
    options = settings(integrator="steep", emtol=500)
    assert tessera.run(WATER, *options, "--steps", 200).summary()["converged"]
    assert "has finished" in tessera.run(WATER, *options, "--steps", 400).stdout


@cpu_only
def test_a_run_goes_on_with_other_ranks(tessera):
    for steps, layout in [(21, ONE_RANK), (42, Layout(2, 1)), (60, Layout(2))]:
        pieces = tessera.run(WATER, "--steps", steps, layout=layout)
    assert_tables_agree(pieces, tessera.run(WATER, name="unbroken"), 1e-4)


@gpu_only
def test_a_run_goes_on_with_another_device(tessera, example):
    options = [*COUPLED, *EVERY_OUTPUT]
    for steps, device in [(11, "gpu"), (22, "cpu"), (33, "gpu")]:
        pieces = tessera.using(device=device).run(example, "--steps", steps, *options)
    assert_tables_agree(pieces, tessera.run(example, "--steps", 33, *options, name="unbroken"), 1e-3)


@cpu_only
def test_a_checkpoint_of_format_1_goes_on(tessera):
    """That folder is never to be written again: it stands for the checkpoints that users have."""
    shutil.copytree(HERE / "checkpoint_format_1", tessera.folder, dirs_exist_ok=True)
    last_row = out(tessera).table()[-1]
    run = tessera.run(WATER, "--steps", last_row["step"].astype(int) + 8, *NO_FRAMES)
    assert f"Going on from step {last_row['step']:.0f}" in run.stdout
    # The last row comes again from the checkpoint, by today's arithmetic.
    (again,) = run.table()[run.table()["step"] == last_row["step"]]
    for name in ("potential", "kinetic", "conserved", "volume"):
        assert again[name] == pytest.approx(last_row[name], rel=1e-3), name


@cpu_only
def test_changed_inputs_are_refused_with_what_differs(tessera):
    water = editable_water(tessera.folder)
    tessera.run(water, "--steps", 8)
    before = files_in(tessera.folder)

    def refusal(*options, seed=1):
        result = tessera.attempt("run", water, "-o", out(tessera).prefix, "--seed", seed, *options)
        assert files_in(tessera.folder) == before
        return re.search(r"checkpoint\.h5: .* differ in (.*); choose", the_message(result, BAD_INPUT))[1]

    def refusal_after_edit(path, old, new):
        text = path.read_text()
        path.write_text(text.replace(old, new, 1))
        found = refusal()
        path.write_text(text)
        return found

    assert refusal(*settings(ref_t=310)) == "ref-t (was 300, is 310)"
    assert "the seed of the thermostat (was 1, is 2)" in refusal(seed=2)
    assert refusal_after_edit(water.topology, "0.636386", "0.636") == "the Lennard-Jones parameters"
    assert refusal_after_edit(water.topology, "15.9994", "16") == "the atoms, charges or masses"
    assert refusal_after_edit(water.coordinates, "    1   0.", "    1   1.") == "the starting coordinates"

    water.topology.write_text("; A comment changes nothing\n" + water.topology.read_text())
    assert tessera.run(water, *settings(dt="2e-3", tcoupl="v-rescale", nsteps=12)).summary()["steps"] == 12


@cpu_only
@pytest.mark.parametrize("suffix", ["xtc", "trr", "h5md"])
def test_an_output_that_has_lost_frames_is_refused(tessera, suffix):
    path = tessera.run(WATER, "--steps", 20, *format_options(suffix)).file(suffix)
    frames = path.read_bytes()
    path.write_bytes(frames[:1000])
    before = files_in(tessera.folder)
    assert the_message(tessera.attempt("run", WATER, *same_run(tessera)), BAD_INPUT).startswith(f"{path}: ")
    assert files_in(tessera.folder) == before
    path.write_bytes(frames)
    assert_same_outputs(tessera.run(WATER), tessera.run(WATER, *format_options(suffix), name="unbroken"))


@cpu_only
def test_outputs_without_a_checkpoint_are_refused(tessera):
    out(tessera).file("xtc").write_text("another program's")
    assert "--overwrite" in the_message(tessera.attempt("run", WATER, *same_run(tessera)), BAD_INPUT)
    assert list(files_in(tessera.folder)) == ["out.xtc"]


@cpu_only
def test_fewer_steps_than_were_taken_drop_nothing(tessera):
    taken = tessera.run(WATER, "--max-hours", 0).summary()["steps"]
    before = files_in(tessera.folder)
    refusal = tessera.attempt("run", WATER, *same_run(tessera, "--steps", taken - 1))
    assert f"already taken {taken} steps" in the_message(refusal, BAD_INPUT)
    assert files_in(tessera.folder) == before


@cpu_only
@pytest.mark.parametrize("second", [[], ["--overwrite"]], ids=["same command", "overwrite"])
def test_a_second_job_on_the_prefix_is_refused(tessera, second):
    options = same_run(tessera, "--steps", ENDLESS)
    with tessera.start(tessera.command("run", WATER, *options)) as job:
        wait_for_rows(job, out(tessera), 1)
        assert "another job" in the_message(tessera.attempt("run", WATER, *options, *second), BAD_INPUT)
        assert job.is_running()


@cpu_only
def test_a_damaged_checkpoint_falls_back_to_the_previous_one(tessera):
    def damage(suffix):
        path = out(tessera).file(suffix)
        contents = bytearray(path.read_bytes())
        contents[len(contents) // 2] ^= 1
        path.write_bytes(contents)

    tessera.run(WATER, "--steps", 22)
    tessera.run(WATER, "--steps", 45)
    damage("checkpoint.h5")
    warning = the_message(tessera.attempt("run", WATER, *same_run(tessera)), 0)
    assert re.search(r"is damaged .* falling back to \S+previous\.h5, of step 22", warning)
    assert warning in out(tessera).text("log")
    assert_same_outputs(out(tessera), tessera.run(WATER, name="unbroken"))

    damage("checkpoint.h5")
    damage("checkpoint.previous.h5")
    before = files_in(tessera.folder)
    assert "previous one is damaged" in the_message(tessera.attempt("run", WATER, *same_run(tessera)), BAD_INPUT)
    assert files_in(tessera.folder) == before

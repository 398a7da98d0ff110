"""Minimisers reach what they report, on any number of ranks."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from harness import ONE_RANK, THREE_PLUS_ONE, Layout, cpu_only, gpu_only, settings
from long_runs import HERE, NO_FRAMES, WATER, assert_same_outputs, out
from water import write_water


@pytest.mark.validation
def test_quasi_newton_methods_beat_conjugate_gradient(tessera, amber_case, report):
    inputs = amber_case("trpcage_vacuum", "min.mdin")
    goal = 0.05 if tessera.device == "cpu" else 1
    calls = {}
    for kind in ("cg", "l-bfgs", "bfgs"):
        run = tessera.run(inputs, "--minimizer", kind, name=kind)
        summary = run.summary()
        report(f"{kind}: RMS force {summary['rms_force']:.2g} after {summary['force_calls']} calls")
        calls[kind] = summary["force_calls"]
        if kind != "cg":
            assert summary["rms_force"] < goal
            forces = tessera.energy(replace(inputs, coordinates=run.last_configuration())).forces
            assert np.sqrt(np.mean(forces**2)) < goal
    assert max(calls["l-bfgs"], calls["bfgs"]) < calls["cg"]


@pytest.mark.parametrize(
    ("kind", "layout"), [("l-bfgs", THREE_PLUS_ONE), ("cg", Layout(2)), ("bfgs", Layout(2))], ids=str
)
def test_ranks_take_the_path_of_one(tessera, example, kind, layout, assert_within):
    options = ["--minimizer", kind, "--steps", 30, *settings(integrator="steep", emtol=1, nstenergy=1)]
    one, many, again = (
        tessera.run(example, *options, layout=ranks, name=name)
        for name, ranks in [("one", ONE_RANK), ("many", layout), ("again", layout)]
    )
    assert many.text("energy.csv") == again.text("energy.csv")
    assert many.summary()["steps"] == 30
    assert not many.summary()["converged"]
    potential = one.table()["potential"]
    assert np.all(np.diff(potential) < 0)
    difference = np.abs(many.table()["potential"] - potential).max() / np.ptp(potential)
    assert_within({"difference / descent": (difference, 1e-4 if tessera.device == "cpu" else 0.02)})


def minimise_water(tessera, kind, steps, *options, **how):
    minimising = settings(integrator="steep", emtol=1, nstenergy=1)
    return tessera.run(WATER, "--minimizer", kind, "--steps", steps, *minimising, *options, **how)


def leave_as_if_killed(tessera, kind, step, layout):
    """The checkpoint before the last is that of a job which died before it could finish."""
    run = minimise_water(tessera, kind, step, "--checkpoint-minutes", 0, layout=layout)
    run.file("checkpoint.previous.h5").replace(run.file("checkpoint.h5"))


@pytest.mark.parametrize(
    ("kind", "layout"),
    [("steep", ONE_RANK), ("cg", Layout(2)), ("l-bfgs", ONE_RANK), ("l-bfgs", THREE_PLUS_ONE), ("bfgs", Layout(2))],
    ids=str,
)
def test_a_minimisation_in_pieces_has_the_bits_of_a_whole_one(tessera, kind, layout):
    leave_as_if_killed(tessera, kind, 27, layout)
    pieces = minimise_water(tessera, kind, 50, layout=layout)
    unbroken = minimise_water(tessera, kind, 50, layout=layout, name="unbroken")
    assert "Going on from step 27" in pieces.stdout
    assert_same_outputs(pieces, unbroken)
    assert pieces.summary()["force_calls"] == unbroken.summary()["force_calls"]


@gpu_only
def test_a_minimisation_goes_on_on_another_device(tessera, assert_within):
    cpu = tessera.using(device="cpu")
    leave_as_if_killed(cpu, "l-bfgs", 12, Layout(2))
    found = minimise_water(tessera, "l-bfgs", 15).table()["potential"]
    expected = minimise_water(cpu, "l-bfgs", 15, name="unbroken").table()["potential"]
    assert_within({"difference / descent": (np.abs(found - expected).max() / np.ptp(expected[12:]), 0.02)})


def l_bfgs_potentials(tessera, **how):
    options = ["--steps", 6, *settings(integrator="l-bfgs", emtol=1, nstenergy=1), *NO_FRAMES]
    return tessera.run(WATER, *options, **how).table()["potential"]


def go_on_from_stored(tessera, version):
    """Those folders, stopped at step 3, are never to be written again: they stand for what users have."""
    shutil.copytree(HERE / f"minimisation_format_{version}", tessera.folder, dirs_exist_ok=True)
    potentials = l_bfgs_potentials(tessera, layout=Layout(2))
    assert "Going on from step 3" in out(tessera).text("log")
    return potentials


@cpu_only
def test_a_minimisation_of_format_1_goes_on_from_its_coordinates(tessera):
    potentials = go_on_from_stored(tessera, 1)
    assert potentials[3] == pytest.approx(-5333.295, rel=1e-4)  # as the program that wrote it finds
    assert np.all(np.diff(potentials) < 0)


@cpu_only
def test_a_minimisation_of_format_2_goes_on_with_its_curvature(tessera):
    assert go_on_from_stored(tessera, 2) == pytest.approx(l_bfgs_potentials(tessera, name="unbroken"), rel=1e-4)


def test_a_matrix_that_cannot_fit_is_refused_at_once(tessera, tmp_path):
    result = tessera.attempt(
        "run", write_water(tmp_path, 35), "-o", tmp_path / "out", "--minimizer", "bfgs", *settings(integrator="steep")
    )
    assert result.returncode == 2
    assert "l-bfgs" in result.stderr
    assert not list(tmp_path.glob("out.*"))

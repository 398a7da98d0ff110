"""A failure ends every rank, with one message and the right status. `Job.wait` checks that no rank is left."""

import re
from dataclasses import replace

import numpy as np
import pytest

from gromacs_files import read_gro, write_gro
from harness import ONE_RANK, THREE_PLUS_ONE, Layout, cpu_only, settings
from long_runs import BAD_INPUT, FAILURE, WATER, h5md_contents, out, same_run, the_message
from water import LIQUID_SPACING, write_water

on_one_and_several_ranks = pytest.mark.parametrize("layout", [ONE_RANK, THREE_PLUS_ONE], ids=str)


def spoil(path, old, new):
    """Replaces the first occurrence, and returns its line number."""
    before, found, after = path.read_text().partition(old)
    assert found
    path.write_text(before + new + after)
    return before.count("\n") + 1


# Inputs and options are checked before a device is opened, so a GPU would add nothing to these.
@cpu_only
@on_one_and_several_ranks
@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        pytest.param("md.mdp", "nstenergy", "nstenregy", "nstenergy", id="misspelt key"),
        pytest.param("md.mdp", "0.002", "soon", "soon", id="not a number"),
        pytest.param("topol.top", "enkephalin.itp", "absent.itp", "absent.itp", id="missing include"),
        pytest.param("enkephalin.itp", " N3 ", " Q9 ", "Q9", id="unknown atom type"),
        pytest.param("conf.gro", "    H1    2 ", "    H1    2x", "x", id="bad coordinate"),
    ],
)
def test_bad_input_is_reported_with_file_and_line(tessera, editable_example, layout, name, old, new, cause):
    path = editable_example.topology.with_name(name)
    line = spoil(path, old, new)
    result = tessera.attempt("run", editable_example, "-o", tessera.folder / "out", layout=layout)
    place, _, complaint = the_message(result, BAD_INPUT).partition(": ")
    assert place == f"{path}:{line}"
    assert cause in complaint
    assert list(tessera.folder.glob("out*")) == []


@cpu_only
@pytest.mark.parametrize(
    ("ranks", "options", "culprit"),
    [
        (1, ["--pme-ranks", "1"], "--pme-ranks"),
        (4, ["--pme-ranks", "1", "--grid", "2x2x1"], "--grid"),
        (1, ["--grid", "2by2"], "--grid"),
        (2, ["--device", "cpu", "--transport", "nccl"], "--transport"),
        (2, ["--steps", "-5"], "--steps"),
        (1, ["--max-hours", "nan"], "--max-hours"),
        (1, ["--checkpoint-minutes", "-1"], "--checkpoint-minutes"),
        (1, ["--set", "rcuolomb=1"], "--set"),
        (1, ["--set", "rcoulomb=1.6", "--set", "rvdw=1.6"], "box"),
        (1, ["-n", "absent.ndx"], "absent.ndx"),
        (3, ["--quickly"], "--quickly"),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else None,
)
def test_bad_usage_names_the_culprit(tessera, example, ranks, options, culprit):
    result = tessera.call(["run", *example.arguments(), "-o", tessera.folder / "out", *options], ranks)
    assert culprit in the_message(result, BAD_INPUT)


@cpu_only
def test_asking_for_an_absent_gpu_is_bad_usage(tessera, example, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    result = tessera.using(device="gpu").attempt("energy", example, layout=Layout(2))
    assert the_message(result, BAD_INPUT).startswith("--device gpu: ")


@pytest.mark.usefixtures("outside_mps")
@on_one_and_several_ranks
def test_too_long_a_time_step_blows_up(tessera, example, layout):
    options = ["-o", tessera.folder / "out", "--seed", 1, "--steps", 200, "--allow", "time-step", *settings(dt=0.02)]
    result = tessera.attempt("run", example, *options, layout=layout)
    result.stderr, warnings = re.subn(r"warning: .*\(check time-step\)\n", "", result.stderr)
    message = the_message(result, FAILURE)
    assert warnings == 1
    assert "blew up" in message
    assert message in (tessera.folder / "out.log").read_text()
    assert not (tessera.folder / "out.gro").exists()


@pytest.mark.usefixtures("outside_mps")
@on_one_and_several_ranks
def test_a_clash_blows_up_a_run_but_has_an_energy(tessera, example, layout):
    configuration = read_gro(example.coordinates)
    first = next(atom for atom, label in enumerate(configuration.labels) if "OW" in label)
    waters = configuration.positions[first : first + 6]
    waters[3:] = waters[:3] + np.array([0.02, 0, 0])
    inputs = replace(example, coordinates=write_gro(tessera.folder / "clash.gro", configuration))

    result = tessera.attempt("run", inputs, "-o", tessera.folder / "out", "--steps", 10, layout=layout)
    message = the_message(result, FAILURE)
    residue = int(configuration.labels[first][:5])
    assert "blew up at step 0" in message
    oxygens = f"atom {first + 1} (OW of SOL {residue}), atom {first + 4} (OW of SOL {residue + 1}), 0.020 nm apart"
    assert f"the lj term on {oxygens}" in message
    sigma, epsilon = 0.315061, 0.636386  # of the water's oxygen
    repulsion = 4 * epsilon * (sigma / 0.02) ** 12
    assert tessera.energy(inputs, layout=layout).energies["lj"] == pytest.approx(repulsion, rel=1e-2)


@cpu_only
def test_a_blow_up_is_traced_to_its_step_and_spoils_no_frame(tessera):
    """Without frames it is noticed only at the next search, and the step is found by a replay."""
    unstable = settings(dt=0.01, tcoupl="no", pcoupl="no", nstxout_compressed=0, nstvout=0, nstfout=0, nstenergy=0)
    seed = 5  # with most others, a constraint fails within five steps

    def blow_up(*options):
        arguments = ["-o", out(tessera).prefix, "--seed", seed, *unstable, *options]
        result = tessera.attempt("run", WATER, *arguments, layout=Layout(2))
        return the_message(result, FAILURE)

    watched = blow_up("--steps", 5000, *settings(nstxout=1), "--h5md")
    step = int(re.search(r"blew up at step (\d+): a constraint could not be met", watched)[1])
    frames = h5md_contents(out(tessera))
    assert list(frames["position", "step"]) == list(range(step + 1))
    assert np.isfinite(frames["position", "value"]).all()
    before = read_gro(out(tessera).file("last-good.gro")).positions
    assert frames["position", "value"][-1] == pytest.approx(before, abs=1e-3)
    last_good = out(tessera).text("last-good.gro")

    assert step > 5
    assert tessera.run(WATER, *unstable, *settings(nstxout=0), "--steps", 5, "--overwrite", layout=Layout(2), seed=seed)
    assert blow_up("--steps", 5000, *settings(nstxout=0)) == watched
    assert out(tessera).text("last-good.gro") == last_good


@cpu_only
def test_a_box_that_becomes_too_small_leaves_a_checkpoint(tessera):
    inputs = write_water(tessera.folder, 4, 1.26 * LIQUID_SPACING)
    pressed = settings(pcoupl="c-rescale", ref_p=1000, tau_p=0.1, compressibility=4.5e-5, nstpcouple=2, nstenergy=10)
    options = same_run(tessera, "--steps", 5000, *pressed)
    message = the_message(tessera.attempt("run", inputs, *options, layout=Layout(2)), FAILURE)
    step = int(re.match(r"at step (\d+) the box has shrunk", message)[1])
    assert read_gro(out(tessera).file("last-good.gro")).box[0, 0] <= 1.4
    table = out(tessera).text("energy.csv")

    again = tessera.attempt("run", inputs, *options, layout=Layout(2))
    assert f"Going on from step {step}" in again.stdout
    assert the_message(again, FAILURE) == message
    assert out(tessera).text("energy.csv") == table

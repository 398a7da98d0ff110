"""The metadynamics example, and with it a plugin's columns, series, selections and final state."""

import numpy as np
import pytest

from gas import DODECAHEDRON, read_xvg, write_gas
from harness import ONE_RANK, Layout, cpu_only, settings
from long_runs import BAD_INPUT, ENDLESS, amber_sample, out, rows_written, same_run, the_message, wait_for_rows

HEIGHT, WIDTH, FACTOR, PACE = 1.5, 0.4, 4, 20
TEMPERING = 0.0083144626 * 300 * (FACTOR - 1)
KEYS = {"integrator": "sd", "tc-grps": "System", "tau-t": 1, "ref-t": 300, "nsteps": 450, "nstenergy": 10}


@pytest.fixture
def chains(tmp_path):
    positions = np.tile([[0, 0, 0], [0.3, 0, 0], [0.3, 0.3, 0], [0.3, 0.3, 0.3]], (2, 1)) + np.repeat([[0], [2]], 4, 0)
    bonds = "1 2 1 0.3 2000\n2 3 1 0.3 2000\n3 4 1 0.3 2000\n[ angles ]\n1 2 3 1 90 200\n2 3 4 1 90 200"
    return write_gas(tmp_path, positions, DODECAHEDRON, KEYS, [[7, 6, 5, 4]], bonds=bonds)


@pytest.fixture
def metadynamics(binary):
    def options(torsions="1-2-3-4,G1", mode=""):
        return ["--plugin", f"{binary.parent}/libmetadynamics.so:{torsions},{HEIGHT},{WIDTH},{FACTOR},{PACE}{mode}"]

    return options


def bias_at(angles, hills):
    distances = (hills[:, 1:3] - angles + np.pi) % (2 * np.pi) - np.pi
    return hills[:, 3] @ np.exp(-(distances**2).sum(axis=1) / (2 * WIDTH**2))


@pytest.mark.parametrize(("layout", "mode"), [(ONE_RANK, ""), (Layout(2), ""), (Layout(2), ",host")], ids=str)
def test_the_bias_is_the_sum_of_the_tempered_hills_also_after_a_stop(tessera, chains, metadynamics, layout, mode):
    unbroken = tessera.run(chains, *metadynamics(mode=mode), layout=layout, name="unbroken")
    hills, table = read_xvg(unbroken.file("hills.xvg")), unbroken.table()
    assert hills[:, 0] == pytest.approx(0.002 * np.arange(0, 451, PACE))
    assert hills[0, 1:] == pytest.approx([np.pi / 2, np.pi / 2, HEIGHT], abs=1e-5)
    expected = [bias_at([row["phi"], row["psi"]], hills[hills[:, 0] < row["time"] - 1e-6]) for row in table]
    assert table["external"] == pytest.approx(expected, rel=1e-3, abs=1e-3)
    assert hills[:, 3] == pytest.approx(HEIGHT * np.exp(-table["external"][::2] / TEMPERING), rel=1e-6)

    tessera.run(chains, *metadynamics(mode=mode), "--steps", 240, layout=layout)
    resumed = tessera.run(chains, *metadynamics(mode=mode), layout=layout)
    assert resumed.text("hills.xvg") == unbroken.text("hills.xvg")
    assert resumed.text("energy.csv") == unbroken.text("energy.csv")


@cpu_only
def test_a_killed_run_has_each_hill_once(tessera, chains, metadynamics):
    options = same_run(tessera, *metadynamics(), "--steps", ENDLESS, "--checkpoint-minutes", 0)
    with tessera.start(tessera.command("run", chains, *options)) as job:
        wait_for_rows(job, out(tessera), 8)
    steps = ["--steps", 10 * rows_written(out(tessera)) + 33]
    resumed, unbroken = (tessera.run(chains, *metadynamics(), *steps, name=name) for name in ("out", "unbroken"))
    assert resumed.text("hills.xvg") == unbroken.text("hills.xvg")


def test_the_next_run_takes_over_the_final_bias_or_says_that_it_does_not(tessera, chains, metadynamics):
    first = tessera.run(chains, *metadynamics(), name="first")
    bias, start = first.table()["external"][-1], ["-t", first.file("checkpoint.h5")]
    second = tessera.run(chains, *metadynamics(), *start, "--steps", 0, name="second")
    assert second.table()["external"][0] == pytest.approx(bias, rel=1e-4)
    assert bias > HEIGHT

    check = tessera.attempt("energy", chains, *metadynamics(), *start, "--check-gradient")
    assert (check.returncode, "virial check passed" in check.stdout) == (0, True), check.stderr
    assert "up to 0 kJ" not in check.stdout

    without = tessera.run(chains, *metadynamics(), "-t", first.file("cpt"), "--steps", 0, name="without")
    assert any("its state starts from zero" in warning for warning in without.summary()["warnings"])
    dropped = tessera.run(chains, *start, "--steps", 0, name="dropped")
    assert any("the state of libmetadynamics.so is dropped" in warning for warning in dropped.summary()["warnings"])


@cpu_only
def test_a_mask_selects_atoms_of_amber_input(tessera, metadynamics):
    inputs = amber_sample(tessera.folder)
    options = settings(ntt=1, temp0=300, nstlim=4)
    by_mask = tessera.run(inputs, *options, *metadynamics("@1-4,@2-5"), name="mask")
    assert by_mask.text("energy.csv") == tessera.run(inputs, *options, *metadynamics("1-2-3-4,2-3-4-5")).text(
        "energy.csv"
    )


@cpu_only
def test_a_missing_group_and_a_name_that_is_taken_are_refused(tessera, chains, metadynamics):
    assert "there is no group 'G2'" in the_message(tessera.attempt("energy", chains, *metadynamics("G1,G2")), BAD_INPUT)
    twice = tessera.attempt("energy", chains, *metadynamics(), *metadynamics())
    assert "two outputs are named" in the_message(twice, BAD_INPUT)

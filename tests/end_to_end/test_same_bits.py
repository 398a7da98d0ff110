"""A build, its inputs, a seed and a layout determine every bit of a run."""

import re

import pytest

from harness import FOUR_BLOCKS, ONE_RANK, THREE_PLUS_ONE, THREE_SLABS, Layout, gpu_only, settings

STEPS = 210  # just past the second search, at which atoms migrate


@pytest.mark.parametrize("layout", [ONE_RANK, THREE_PLUS_ONE, THREE_SLABS], ids=str)
def test_output_intervals_and_threads_change_nothing(tessera, example, layout):
    common = (example, "--steps", STEPS)
    sparse = tessera.run(*common, *settings(nstenergy=70, nstlog=0), layout=layout, name="sparse")
    dense = tessera.run(*common, *settings(nstenergy=7, nstlog=3), layout=layout, threads=3, name="dense")
    assert sparse.search_interval() < STEPS

    header, *rows = dense.text("energy.csv").splitlines(keepends=True)
    assert sparse.text("energy.csv") == "".join([header, *rows[::10]])
    assert sparse.digest("gro") == dense.digest("gro")


@pytest.mark.parametrize("layout", [ONE_RANK, THREE_PLUS_ONE], ids=str)
def test_the_seed_decides_the_run(tessera, example, layout):
    first, again, other = (
        tessera.run(example, "--steps", 20, layout=layout, seed=seed, name=name).file("energy.csv").read_bytes()
        for name, seed in [("first", 7), ("again", 7), ("other", 8)]
    )
    assert first == again
    assert first != other


@pytest.mark.parametrize(
    "coupling",
    [{"integrator": "sd", "pcoupl": "c-rescale"}, {"tcoupl": "nose-hoover", "pcoupl": "parrinello-rahman"}],
    ids=["langevin", "nose-hoover"],
)
def test_coupling_gives_the_same_bits_whatever_the_outputs(tessera, example, coupling):
    common = (example, "--steps", 42, *settings(**coupling, ref_p=1, compressibility=4.5e-5, nstpcouple=10))
    sparse = tessera.run(*common, *settings(nstenergy=21), layout=THREE_PLUS_ONE, name="sparse")
    dense = tessera.run(*common, *settings(nstenergy=3), layout=THREE_PLUS_ONE, threads=2, name="dense")
    header, *rows = dense.text("energy.csv").splitlines(keepends=True)
    assert sparse.text("energy.csv") == "".join([header, *rows[::7]])
    assert len(set(sparse.table()["volume"])) == 3


def test_the_logged_seed_repeats_a_run_that_drew_its_own(tessera, example, tmp_path):
    assert tessera.attempt("run", example, "--steps", 20, "-o", tmp_path / "drawn").returncode == 0
    seed = re.search(r"Seed of the velocities: (\d+)", (tmp_path / "drawn.log").read_text())[1]
    assert tessera.run(example, "--steps", 20, seed=seed).text("energy.csv") == (
        (tmp_path / "drawn.energy.csv").read_text()
    )


@gpu_only
@pytest.mark.parametrize("layout", [THREE_PLUS_ONE, Layout(4, exchange="whole"), THREE_SLABS, FOUR_BLOCKS], ids=str)
def test_all_transports_give_the_same_bits(tessera, example, layout):
    """MPI has no graphs, so it would show one that has outlived its counts. Frames and checkpoints come in between."""
    common = (example, "--steps", 3 * STEPS, *settings(nstxout_compressed=130), "--checkpoint-minutes", 0.002)
    ways = {name: (name, []) for name in ("mpi", "nccl", "peer", "auto")} | {"mixed": ("peer", ["--ranks-per-node", 2])}
    runs = [
        tessera.using(transport=transport).run(*common, *options, layout=layout, name=name)
        for name, (transport, options) in ways.items()
    ]
    assert [run.summary()["transport"] for run in runs] == ["mpi", "nccl", "peer", "peer", "peer"]
    assert len({(run.text("energy.csv"), run.digest("gro")) for run in runs}) == 1

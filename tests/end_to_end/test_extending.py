"""Where a run ended, and how often it wrote, leave no trace in its frames."""

import numpy as np
import pytest

from gromacs_outputs import read_edr, read_trr
from harness import ONE_RANK, Layout, cpu_only, settings
from long_runs import WATER, amber_sample, assert_same_outputs, h5md_contents


@pytest.mark.parametrize("layout", [ONE_RANK, Layout(2)], ids=str)
def test_a_run_that_ended_on_or_beside_a_search_is_extended_to_the_same_bits(tessera, layout):
    frames = settings(nstxout=1, nstenergy=1, nstpcouple=10, nsttcouple=10, nstcomm=10)
    search = tessera.run(WATER, *frames, "--steps", 1, layout=layout).search_interval()
    for steps in (search - 1, search, search + 1, search + 3):
        run = tessera.run(WATER, *frames, "--steps", steps, layout=layout)
    assert_same_outputs(run, tessera.run(WATER, *frames, "--steps", steps, layout=layout, name="unbroken"))

    sparse = tessera.run(WATER, *frames, *settings(nstxout=search), "--steps", steps, layout=layout, name="sparse")
    positions, all_positions = (read_trr(one.file("trr"))["position"] for one in (sparse, run))
    assert list(positions) == [0, search]
    assert all(np.array_equal(positions[step], all_positions[step]) for step in positions)


@cpu_only
def test_the_output_intervals_may_change(tessera):
    """Trajectories are switched on, off and on again, and the XTC file has a group."""
    index = tessera.folder / "index.ndx"
    index.write_text("[ First ]\n1 2 3\n")
    common = (WATER, "-n", index, *settings(nstvout=0, nstfout=0, compressed_x_grps="First"))
    for steps, rows, frames, compressed in [(7, 4, 0, 5), (13, 5, 4, 0), (19, 3, 0, 0), (24, 6, 2, 4)]:
        keys = settings(nstenergy=rows, nstlog=rows, nstcalcenergy=rows, nstxout=frames, nstxout_compressed=compressed)
        run = tessera.run(*common, *keys, "--steps", steps)
        assert run.summary()["warnings"] == []
    assert list(run.table()["step"]) == read_edr(run.file("edr")).steps == [0, 4, 10, 15, 18, 24]

    unbroken = tessera.run(*common, *settings(nstxout=1), "--steps", 24, name="unbroken")
    positions, all_positions = (read_trr(one.file("trr"))["position"] for one in (run, unbroken))
    assert list(positions) == [8, 12, 20, 22, 24]
    assert all(np.array_equal(positions[step], all_positions[step]) for step in positions)
    assert run.digest("gro") == unbroken.digest("gro")
    # So few atoms are not compressed, and a frame has 23 words.
    assert list(np.fromfile(run.file("xtc"), ">i4").reshape(-1, 23)[:, 2]) == [0, 5, 20, 24]

    index.write_text("[ First ]\n4 5 6\n")
    refusal = tessera.attempt("run", *common, "-o", run.prefix, "--seed", 1)
    assert refusal.returncode == 2
    assert "the atom groups of the compressed trajectory" in refusal.stderr


@cpu_only
def test_ambers_output_intervals_may_change(tessera):
    from scipy.io import netcdf_file

    inputs = amber_sample(tessera.folder)
    tessera.run(inputs, "--steps", 11)
    run = tessera.run(inputs, "--steps", 24, *settings(ntpr=7, ntwx=8))
    assert list(run.table()["step"]) == [0, 4, 8, 14, 21, 24]
    with netcdf_file(run.file("nc"), mmap=False) as trajectory:
        assert list(trajectory.variables["step"][:]) == [5, 10, 16, 24]
    assert run.digest("rst7") == tessera.run(inputs, "--steps", 24, name="unbroken").digest("rst7")


@cpu_only
def test_a_run_keeps_the_format_that_it_began_in(tessera):
    tessera.run(WATER, "--steps", 7, "--h5md", name="double")
    double = tessera.run(WATER, "--steps", 13, name="double")
    tessera.run(WATER, "--steps", 7, name="single")
    single = tessera.run(WATER, "--steps", 13, "--h5md", name="single")
    assert (double.file("trr").exists(), single.file("h5md").exists()) == (False, False)
    (warning,) = single.summary()["warnings"]
    assert "--h5md is ignored" in warning

    exact = h5md_contents(double)
    for name, frames in read_trr(single.file("trr")).items():
        assert list(frames) == list(exact[name, "step"]) == [0, 6, 12]
        assert np.array_equal(list(frames.values()), exact[name, "value"].astype(np.float32))

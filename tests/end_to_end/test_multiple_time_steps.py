"""The mesh on an outer step."""

from dataclasses import replace

import numpy as np
import pytest

from gromacs_outputs import read_trr
from harness import FOUR_BLOCKS, ONE_RANK, THREE_PLUS_ONE, every_transport, settings

BAR = 16.6054  # in a kJ/mol/nm^3


def outer_step(factor):
    return settings(mts="yes", mts_level2_factor=factor)


@pytest.fixture
def warm(tessera, example):
    options = settings(constraints="all-bonds", coulombtype="reaction-field")
    return replace(example, coordinates=tessera.run(example, "--steps", 0, *options, name="warm").file("gro"))


@pytest.mark.parametrize("constraints", ["h-bonds", "all-bonds"])
def test_the_impulse_comes_at_once_and_the_outputs_have_the_true_forces(tessera, warm, constraints, assert_within):
    each_step = settings(nstfout=1, nstvout=1, nstenergy=1)
    common = (warm, "--steps", 3, *each_step, *settings(constraints=constraints, gen_vel="no", tcoupl="no", dt=0.0001))
    runs = [tessera.run(*common, name="plain"), tessera.run(*common, *outer_step(3), name="split")]
    plain, split = (read_trr(run.file("trr")) for run in runs)
    ahead = [np.linalg.norm(split["velocity"][step] - plain["velocity"][step]) for step in range(4)]
    assert np.array(ahead) / ahead[1] == pytest.approx([0, 1, 0.5, 0], abs=0.05)

    first, second = (run.table() for run in runs)
    virials = [table["pressure"] - 2 * BAR * table["kinetic"] / (3 * table["volume"]) for table in (first, second)]
    assert second["potential"][0] == first["potential"][0]
    assert_within(
        {
            "virial": (np.abs(virials[1] - virials[0])[:2].max(), 5),
            "forces": (np.abs(split["force"][0] - plain["force"][0]).max(), 2e-3),
        }
    )


@every_transport
@pytest.mark.parametrize("layout", [ONE_RANK, THREE_PLUS_ONE, FOUR_BLOCKS], ids=str)
def test_outputs_and_a_restart_change_no_bit(tessera, example, layout):
    coupling = settings(pcoupl="c-rescale", ref_p=1, compressibility=4.5e-5, nstpcouple=5)
    common = (example, *outer_step(2), *coupling)
    sparse = tessera.run(*common, "--steps", 21, *settings(nstenergy=21), layout=layout, name="sparse")
    for steps in (9, 21):
        dense = tessera.run(*common, "--steps", steps, *settings(nstenergy=3, nstfout=7), layout=layout, name="dense")
    header, *rows = dense.text("energy.csv").splitlines(keepends=True)
    assert sparse.text("energy.csv") == "".join([header, *rows[::7]])
    assert sparse.digest("gro") == dense.digest("gro")


def test_velocity_verlet_is_refused(tessera, example):
    options = settings(integrator="md-vv")
    result = tessera.attempt("run", example, "-o", tessera.folder / "out", *outer_step(2), *options)
    assert result.returncode == 2
    assert "needs integrator = md or sd" in result.stderr

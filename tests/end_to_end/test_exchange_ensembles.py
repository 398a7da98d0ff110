"""Exchange leaves each state's distribution as it is without."""

import numpy as np
import pytest

from argon import write_argon
from sets import Set

QUANTILES = (0.1, 0.5, 0.9)
TOLERANCE = 0.03
TRAPPED = {"define": "-DSTIFFNESS=1000"}
FLUID = {"pcoupl": "c-rescale", "nstpcouple": 1, "tau_p": 0.5, "compressibility": 4e-4}

# The column to compare, and the states. They overlap, and still differ by several times the tolerance.
CASES = {
    "temperatures": ("potential", [TRAPPED | {"ref_t": 200}, TRAPPED | {"ref_t": 240}]),
    "hamiltonians": ("potential", [TRAPPED, {"define": "-DSTIFFNESS=1250"}]),
    "pressures": ("volume", [FLUID | {"ref_p": 700}, FLUID | {"ref_p": 1000, "ref_t": 210}]),
}


def figures_of(run, column):
    values = run.table()[column][50:]
    return np.array([values.mean(), *np.quantile(values, QUANTILES)]), values.std()


def compare(tessera, case, steps):
    """Returns the largest relative differences: of the means and quantiles, and of the spreads."""
    column, states = CASES[case]
    members = {f"state{i}": keys for i, keys in enumerate(states)}
    exchanged, plain = (Set.write(tessera, place, members, write_argon(tessera.folder)) for place in ("ex", "plain"))
    exchanged.run("-r", "conf.gro", "--steps", steps, "--replex", 5)
    plain.run("-r", "conf.gro", "--steps", steps)
    assert 0.1 < np.diff(exchanged.walkers()[1][:, 0]).astype(bool).mean() < 0.9
    found, expected = ([figures_of(run, column) for run in runs] for runs in (exchanged, plain))
    return [max(np.abs(a[part] / b[part] - 1).max() for a, b in zip(found, expected, strict=True)) for part in (0, 1)]


@pytest.mark.parametrize("case", CASES)
def test_each_state_keeps_its_mean_and_quantiles(tessera, assert_within, case):
    assert_within({"mean and quantiles": (compare(tessera, case, 15_000)[0], TOLERANCE)})

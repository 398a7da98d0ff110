"""Exchange leaves each state's distribution as it is without.

With the sign of the acceptance rule reversed, the temperatures, lambdas and pressures are off by 17%, 15% and 13%.
Without its pV term, the pressures are off by 8%.
"""

import numpy as np
import pytest

from argon import ALCHEMY, write_argon
from harness import gpu_only
from sets import Set

QUANTILES = (0.1, 0.5, 0.9)
TOLERANCE = 0.03
TRAPPED = {"define": "-DSTIFFNESS=1000"}
FLUID = {"pcoupl": "c-rescale", "nstpcouple": 1, "tau_p": 0.5, "compressibility": 4e-4}

# The columns to compare, and the states. They overlap, and still differ by several times the tolerance.
CASES = {
    "temperatures": (["potential"], [TRAPPED | {"ref_t": 200}, TRAPPED | {"ref_t": 240}]),
    "hamiltonians": (["potential"], [TRAPPED, {"define": "-DSTIFFNESS=1250"}]),
    "lambdas": (["potential", "kinetic"], [ALCHEMY | {"init_lambda_state": state} for state in (0, 2)]),
    "pressures": (["volume"], [FLUID | {"ref_p": 700}, FLUID | {"ref_p": 1000, "ref_t": 210}]),
}


def figures_of(members, columns):
    """By state and column: the mean, the quantiles, and last the spread."""
    samples = [run.table()[column][50:] for run in members for column in columns]
    return np.array([[values.mean(), *np.quantile(values, QUANTILES), values.std()] for values in samples])


def differences(tessera, case, steps, interval):
    columns, states = CASES[case]
    members = {f"state{i}": keys for i, keys in enumerate(states)}
    exchanged, plain = (Set.write(tessera, place, members, write_argon(tessera.folder)) for place in ("ex", "plain"))
    exchanged.run("-r", "conf.gro", "--steps", steps, "--replex", interval)
    plain.run("-r", "conf.gro", "--steps", steps)
    assert 0.05 < np.diff(exchanged.walkers()[1][:, 0]).astype(bool).mean() < 0.9
    return np.abs(figures_of(exchanged, columns) / figures_of(plain, columns) - 1)


@pytest.mark.parametrize("case", CASES)
def test_each_state_keeps_its_mean_and_quantiles(tessera, assert_within, case):
    assert_within({"mean and quantiles": (differences(tessera, case, 15_000, 5)[:, :-1].max(), TOLERANCE)})


@gpu_only
@pytest.mark.acceptance
@pytest.mark.parametrize("case", CASES)
def test_each_state_keeps_its_spread(tessera, assert_within, case):
    assert_within({"spread": (differences(tessera, case, 300_000, 10)[:, -1].max(), TOLERANCE)})

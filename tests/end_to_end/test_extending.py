"""Where a run ended, and how often it wrote, leave no trace in its frames."""

import numpy as np
import pytest

from harness import ONE_RANK, Layout, settings
from long_runs import WATER, assert_same_outputs, h5md_contents


@pytest.mark.parametrize("layout", [ONE_RANK, Layout(2)], ids=str)
def test_a_run_that_ended_on_or_beside_a_search_is_extended_to_the_same_bits(tessera, layout):
    frames = settings(nstxout=1, nstenergy=1, nstpcouple=10, nsttcouple=10, nstcomm=10)
    search = tessera.run(WATER, *frames, "--steps", 1, layout=layout).search_interval()
    for steps in (search - 1, search, search + 1, search + 3):
        run = tessera.run(WATER, *frames, "--steps", steps, layout=layout)
    assert_same_outputs(run, tessera.run(WATER, *frames, "--steps", steps, layout=layout, name="unbroken"))

    sparse = tessera.run(WATER, *frames, *settings(nstxout=search), "--steps", steps, layout=layout, name="sparse")
    key = "position", "value"
    assert np.array_equal(h5md_contents(sparse)[key], h5md_contents(run)[key][::search])

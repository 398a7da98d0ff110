"""A box may change by any amount."""

import pytest

from harness import CPU, GPU, GPU_PEER, ONE_RANK, THREE_PLUS_ONE, THREE_SLABS, gpu_only, settings
from water import LIQUID_SPACING, write_water

HALF_DENSITY = 2 ** (1 / 3) * LIQUID_SPACING


def pressure(kind, bar, time_constant):
    return settings(pcoupl=kind, ref_p=bar, tau_p=time_constant, compressibility=4.5e-5, nstenergy=100)


@pytest.mark.parametrize("tessera", [CPU, GPU, GPU_PEER], indirect=True)
@pytest.mark.parametrize("layout", [ONE_RANK, THREE_PLUS_ONE, THREE_SLABS], ids=str)
def test_water_is_pressed_together_from_half_its_density(tessera, tmp_path, layout):
    inputs = write_water(tmp_path, 6, HALF_DENSITY)
    run = tessera.run(inputs, "--steps", 1500, *pressure("c-rescale", 1000, 0.1), layout=layout)
    table = run.table()
    assert table["density"][0] < 500
    assert 990 < table["density"][-3:].mean() < 1070


@gpu_only
@pytest.mark.acceptance
@pytest.mark.parametrize("layout", [ONE_RANK, THREE_PLUS_ONE], ids=str)
def test_water_condenses_at_one_bar(tessera, tmp_path, layout, report):
    inputs = write_water(tmp_path, 12, HALF_DENSITY)
    table = tessera.run(inputs, "--steps", 20_000, *pressure("c-rescale", 1, 0.5), layout=layout).table()
    report(f"from {table['density'][0]:.0f} to {table['density'][-30:].mean():.0f} kg/m^3")
    assert 970 < table["density"][-30:].mean() < 1000


def test_a_box_that_becomes_too_small_stops_the_run(tessera, tmp_path):
    inputs = write_water(tmp_path, 4, HALF_DENSITY)
    result = tessera.attempt("run", inputs, "-o", tmp_path / "out", "--steps", 5000, *pressure("c-rescale", 1000, 0.1))
    assert result.returncode == 1
    assert "cut-off" in result.stderr

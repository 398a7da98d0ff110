import os
import subprocess
import sys
from pathlib import Path

import pytest

from harness import MPI_ENVIRONMENT
from long_runs import WATER

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def predict(pytestconfig):
    replay = Path(pytestconfig.getoption("binary", ROOT / "build/bin/tessera")).with_name("tessera_replay")
    command = [sys.executable, ROOT / "benchmarks/predict-scaling", "--replay", replay, "--device", "cpu"]
    command += [*WATER.arguments(), "--warm-searches", "0", "--searches", "1"]
    environment = os.environ | MPI_ENVIRONMENT | {"OMP_NUM_THREADS": "1"}
    return lambda *options: subprocess.run([*command, *options], env=environment, capture_output=True, text=True)


def test_each_count_has_a_row_and_slow_links_show_in_the_model(predict, tmp_path):
    links = tmp_path / "links.json"
    links.write_text('{"far_latency": 5000}')
    result = predict("--gpus", "1", "2", "--ranks-per-node", "1", "--links", links)
    alone, split = ([cell.strip() for cell in line.split("|")[1:-1]] for line in result.stdout.splitlines()[2:])
    assert (alone[:2], split[:2]) == (["1", "1x1x1"], ["2", "2x1x1"])
    assert float(split[4]) == pytest.approx(float(alone[3]) / float(split[3]), abs=0.06)
    assert float(alone[-1]) < 100 < 2 * 5000 < float(split[-1])


@pytest.mark.parametrize("text", ["far", '{"far_latency": "slow"}', '{"far_gigabytes": 0}'])
def test_a_bad_file_of_links_is_named(predict, tmp_path, text):
    (tmp_path / "links.json").write_text(text)
    result = predict("--gpus", "1", "--links", tmp_path / "links.json")
    assert (result.returncode, "links.json: " in result.stderr) == (2, True)

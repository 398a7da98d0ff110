"""The instrument that predicts a step's time on several GPUs."""

import json

import pytest

from long_runs import WATER


@pytest.mark.parametrize("exchange", ["whole", "slabs", "two-level"])
def test_a_rank_alone_repeats_its_bits(tessera, exchange):
    replay = tessera.using(binary=tessera.binary.with_name("tessera_replay"))
    options = [
        "--pme-exchange",
        exchange,
        "--ranks-per-node",
        2,
        "--warm-searches",
        0,
        "--searches",
        2,
        "--latency-factors",
        1,
        3,
    ]
    result = replay.call([*WATER.arguments(), *options, *(["--cpu"] if tessera.device == "cpu" else [])], ranks=4)
    assert result.returncode == 0, result.stderr
    report = json.loads(result.stdout)
    assert (report["nodes"], report["mesh"]) == (2, exchange)
    assert [replay["latency_factor"] for replay in report["replays"]] == [1, 3]

"""The instrument that predicts a step's time on several GPUs."""

import json

import pytest

from long_runs import WATER


@pytest.mark.parametrize(
    ("exchange", "transport"), [("whole", "auto"), ("slabs", "auto"), ("two-level", "auto"), ("two-level", "peer")]
)
def test_a_rank_alone_repeats_its_bits(tessera, exchange, transport):
    replay = tessera.using(binary=tessera.binary.with_name("tessera_replay"))
    options = f"--pme-exchange {exchange} --ranks-per-node 2 --warm-searches 0 --searches 2 --device {tessera.device}"
    factors = ["--latency-factor=1", "--latency-factor=3"]
    result = replay.call([*WATER.arguments(), *options.split(), "--transport", transport, *factors], ranks=4)
    assert result.returncode == 0, result.stderr
    report = json.loads(result.stdout)
    assert (report["nodes"], report["mesh"]) == (2, exchange)
    assert [replay["latency_factor"] for replay in report["replays"]] == [1, 3]


def test_the_links_that_a_job_has_are_measured(tessera):
    links = tessera.using(binary=tessera.binary.with_name("tessera_links"))
    result = links.call(["--ranks-per-node", 2, "--device", tessera.device], ranks=4)
    assert result.returncode == 0, result.stderr
    report = json.loads(result.stdout)
    within = "direct_latency" if report["transport"] in ("peer", "gin") else "near_latency"
    figures = [within, "near_gigabytes", "far_latency", "far_gigabytes", "all_to_all_latency"]
    figures += ["far_direct_latency"] if report["transport"] == "gin" else []
    assert [key for key, value in report.items() if isinstance(value, float) and value > 0] == figures

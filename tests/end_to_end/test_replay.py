"""The instrument that predicts a step's time on several GPUs."""

import json

import pytest

from long_runs import WATER


def on_two_nodes(tessera, program, *options):
    return tessera.report_of(program, "--ranks-per-node", 2, *options, ranks=4)


def replay(tessera, *options):
    return on_two_nodes(tessera, "tessera_replay", *WATER.arguments(), "--warm-searches=0", "--searches=2", *options)


@pytest.mark.parametrize(
    ("exchange", "transport"), [("whole", "auto"), ("slabs", "auto"), ("two-level", "auto"), ("two-level", "peer")]
)
def test_a_rank_alone_repeats_its_bits(tessera, exchange, transport):
    factors = ["--latency-factor=1", "--latency-factor=3"]
    report = replay(tessera, "--pme-exchange", exchange, "--transport", transport, *factors)
    assert (report["nodes"], report["mesh"]) == (2, exchange)
    assert [each["latency_factor"] for each in report["replays"]] == [1, 3]


def test_the_links_that_a_job_has_are_measured(tessera):
    report = on_two_nodes(tessera, "tessera_links")
    within = "direct_latency" if report["transport"] in ("peer", "gin") else "near_latency"
    figures = [within, "near_gigabytes", "far_latency", "far_gigabytes", "all_to_all_latency"]
    figures += ["far_direct_latency"] if report["transport"] == "gin" else []
    assert [key for key, value in report.items() if isinstance(value, float) and value > 0] == figures


def test_the_prediction_follows_the_measured_links(tessera, tmp_path):
    measured = on_two_nodes(tessera, "tessera_links")
    slower = {key: value + 100 if key.endswith("latency") else value for key, value in measured.items()}
    file = tmp_path / "links.json"

    def modelled(links):
        file.write_text(json.dumps(links))
        report = replay(tessera, "--links", file, "--transport", measured["transport"], "--pme-exchange", "slabs")
        assert report["replays"][0]["ns_per_day"] > 0
        return report["modelled_microseconds"]

    assert modelled(slower) > modelled(measured) + 100

"""Transfers between nodes that kernels start, through NCCL's own device code and the adapter of tests/adapter."""

import pytest

from harness import FOUR_BLOCKS, GPU_PEER, THREE_PLUS_ONE, Layout, settings
from long_runs import WATER, assert_same_outputs

pytestmark = pytest.mark.parametrize("tessera", [GPU_PEER], indirect=True)


def with_adapter(tessera, transport, fault=""):
    path = tessera.binary.with_name("libtessera_adapter.so")
    if not path.is_file():
        pytest.skip("needs a build with NCCL 2.30.7 or later")
    launcher = ("env", f"NCCL_RMA_PLUGIN={path}", f"TESSERA_TEST_ADAPTER={fault}")
    return tessera.using(transport=transport, launcher=launcher)


@pytest.mark.parametrize(
    ("layout", "per_node"),
    [
        (FOUR_BLOCKS, 2),
        (FOUR_BLOCKS, 1),
        (Layout(6, exchange="two-level"), 2),
        (Layout(5, exchange="two-level"), 3),
        (Layout(4, exchange="slabs"), 2),
        (Layout(4, exchange="whole"), 2),
        (THREE_PLUS_ONE, 2),
    ],
    ids=str,
)
def test_auto_takes_it_and_it_gives_the_bits_of_one_node(tessera, example, layout, per_node):
    common = (example, "--steps", 420, *settings(nstenergy=70, nstxout_compressed=130))
    run = with_adapter(tessera, "auto").run(*common, "--ranks-per-node", per_node, layout=layout, name="nodes")
    assert run.summary()["transport"] == "gin"
    assert_same_outputs(run, tessera.run(*common, layout=layout, name="one"))


@pytest.mark.parametrize(
    ("fault", "reason"), [("garbles", "a sum over the ranks is wrong"), ("loses", "gave up waiting for")]
)
def test_a_faulty_adapter_fails_the_first_test_and_the_run_goes_on_without_it(tessera, outside_mps, fault, reason):
    common = (WATER, "--steps", 10, "--ranks-per-node", 2, "--watchdog-seconds", 40)
    run = with_adapter(tessera, "auto", fault).run(*common, layout=FOUR_BLOCKS, name="faulty")
    assert run.summary()["transport"] == "peer"
    assert "note: gin would be faster, but" in run.text("log")
    assert reason in run.text("log")
    assert_same_outputs(run, tessera.using(transport="mpi").run(*common, layout=FOUR_BLOCKS, name="mpi"))


def test_a_garbled_parcel_is_found_where_no_sum_uses_the_adapter(tessera, outside_mps):
    program = with_adapter(tessera, "gin", "garbles")
    result = program.attempt("energy", WATER, "--ranks-per-node", 1, layout=Layout(2))
    assert result.returncode == 1
    assert "a parcel arrived changed" in result.stderr


def test_where_nccl_has_none_auto_says_so_and_takes_peer(tessera):
    program = tessera.using(transport="auto", launcher=("env", "NCCL_GIN_ENABLE=0"))
    run = program.run(WATER, "--steps", 10, "--ranks-per-node", 2, layout=FOUR_BLOCKS)
    assert run.summary()["transport"] == "peer"
    assert "note: gin would be faster, but" in run.text("log")


def test_both_ways_between_nodes_are_measured(tessera):
    report = with_adapter(tessera, "auto").report_of("tessera_links", "--ranks-per-node", 1, ranks=2)
    assert report["transport"] == "gin"
    assert min(report["far_direct_latency"], report["far_latency"], report["far_gigabytes"]) > 0

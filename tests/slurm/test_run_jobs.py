import json

import pytest
from cluster import wait_for

PREFIX = 'my "run"'


def summary(folder):
    return json.loads((folder / f"{PREFIX}.summary.json").read_text())


@pytest.mark.parametrize(
    ("script", "sbatch", "nodes", "ranks"),
    [("one-node.sbatch", ["--ntasks-per-node=2"], "1", 2), ("multi-node.sbatch", [], "2", 8)],
)
def test_a_job_is_one_run_on_all_its_ranks(cluster, folder, water, script, sbatch, nodes, ranks):
    job = cluster.submit(folder, script, *water, "--steps", 2, "-o", PREFIX, sbatch=sbatch)
    job.expect(0)
    assert job.field("NumNodes") == nodes
    assert summary(folder).items() >= {"finished": True, "ranks": ranks}.items()


def test_a_set_has_more_simulations_than_ranks(cluster, folder, water):
    for name in "abc":
        (folder / name).mkdir()
    words = ["run", *water, "--steps", 2, "-o", PREFIX, "--multidir", *"abc"]
    output = cluster.submit(folder, "set.sbatch", *words, sbatch=["--ntasks-per-node=2"]).expect(0)
    assert "3 simulations on 2 ranks" in output
    assert [summary(folder / name)["finished"] for name in "abc"] == [True] * 3


def test_a_rank_sees_all_gpus_of_its_job_and_no_others(cluster, folder, replace_tessera):
    replace_tessera('echo "$CUDA_VISIBLE_DEVICES"')
    job = cluster.submit(folder, "multi-node.sbatch", sbatch=["--gpus-per-node=2", "--ntasks-per-node=2"])
    assert job.expect(0).split() == ["0,1"] * 4


@pytest.mark.parametrize("script", ["one-node.sbatch", "multi-node.sbatch"])
def test_a_rank_is_bound_to_four_cpus_beside_its_gpu(cluster, folder, replace_tessera, script):
    replace_tessera('echo "$SLURM_CPUS_PER_TASK $SLURM_CPU_BIND_TYPE"')
    job = cluster.submit(folder, script, sbatch=["--nodes=1", "--gpus-per-node=2", "--ntasks-per-node=2"])
    assert job.expect(0).splitlines() == ["4 cores"] * 2
    assert job.field("GresEnforceBind") == "Yes"


def test_a_signalled_job_comes_back_and_ends_with_the_same_bits(cluster, folder, water):
    run = [*water, "--steps", 3000, "--seed", 1]
    straight = cluster.submit(folder, "one-node.sbatch", *run, "-o", "straight")
    job = cluster.submit(folder, "requeue.sbatch", *run, "-o", PREFIX)
    wait_for((folder / f"{PREFIX}.energy.csv").exists, job.output)
    cluster.call("scancel", "--signal=USR1", job.number)

    output = job.expect(0)
    assert job.field("Restarts") == "1"
    assert output.index("going back into the queue") < output.index("Finished at step 3000")
    straight.expect(0)
    for suffix in ("energy.csv", "gro"):
        assert (folder / f"{PREFIX}.{suffix}").read_bytes() == (folder / f"straight.{suffix}").read_bytes()


@pytest.mark.parametrize(
    ("option", "message"), [("--overwrite", "would start from step 0"), ("--set=no-such-key=1", "no-such-key")]
)
def test_a_job_with_bad_input_stays_out_of_the_queue(cluster, folder, water, option, message):
    job = cluster.submit(folder, "requeue.sbatch", *water, "-o", PREFIX, option)
    assert message in job.expect(2)
    assert job.field("Restarts") == "0"


def test_a_job_that_gets_no_further_stays_out_of_the_queue(cluster, folder, replace_tessera):
    replace_tessera("exit 0")
    (folder / f"{PREFIX}.summary.json").write_text(json.dumps({"steps": 70, "finished": False}))
    job = cluster.submit(folder, "requeue.sbatch", "-o", PREFIX)
    assert "no further than step 70" in job.expect(1)
    assert job.field("Restarts") == "0"

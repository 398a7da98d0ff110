import json

import pytest

# Without GPUs only MPI runs. This stands in for the other transports: a faithful `peer`, and an `nccl` that is wrong.
WRAPPER = r"""
words=()
for word in "$@"; do
  [[ $previous == -o ]] && prefix=$word
  [[ $previous == --transport ]] && transport=$word word=mpi
  words+=("$word")
  previous=$word
done
[[ $transport == nccl ]] && words+=(--set rvdw=0.5 --set rcoulomb=0.5)
"$REAL_TESSERA" "${words[@]}" || exit
[[ $SLURM_PROCID != 0 || -z $prefix || -z $transport ]] || sed -i "s/\"mpi\"/\"$transport\"/" "$prefix.summary.json"
"""


def verdicts(folder):
    return [line.partition(":")[0] for line in (folder / "report.txt").read_text().splitlines()]


def test_two_nodes_are_accepted_and_get_their_scaling_beside_a_prediction(cluster, folder, water):
    sbatch = ["--nodes=2", "--ntasks-per-node=1"]
    job = cluster.submit(
        folder, "acceptance.sbatch", "a check", *water, sbatch=sbatch, TESSERA_STEPS="2", TESSERA_TRANSPORTS="mpi"
    )
    assert job.expect(0).endswith("Accepted.\n")
    claims = ("runs", "has the forces of one rank")
    assert verdicts(folder / "a check") == [
        "PASS one rank gives forces",
        *(f"PASS 2x1-pme{pme}-mpi {claim}" for pme in (0, 1) for claim in claims),
        "PASS one rank gives forces with two levels",
        *(f"PASS 2x1-two-level-mpi {claim}" for claim in claims),
    ]
    links = json.loads((folder / "a check/scaling/links.json").read_text())
    assert links["far_latency"] > 0
    assert "direct_latency" not in links
    header, *rows = (folder / "a check/scaling.txt").read_text().splitlines()[1:]
    assert header.endswith("predicted ns/day")
    assert [(row.split()[0], float(row.split()[4]) > 0) for row in rows] == [("1", True), ("2", True)]
    assert "dashed: predicted" in (folder / "a check/scaling.svg").read_text()


def test_a_transport_that_differs_is_found(cluster, folder, water, replace_tessera):
    replace_tessera(WRAPPER)
    sbatch = ["--ntasks-per-node=2"]
    job = cluster.submit(folder, "acceptance.sbatch", "check", *water, sbatch=sbatch, TESSERA_STEPS="2")
    job.expect(1)
    found = verdicts(folder / "check")
    assert "PASS 1x2-pme1-peer has the bits of 1x2-pme1-mpi" in found
    assert [line for line in found if line.startswith("FAIL")] == [
        f"FAIL 1x2-pme{pme}-nccl has the {what}"
        for pme in (0, 1)
        for what in ("forces of one rank", f"bits of 1x2-pme{pme}-mpi")
    ]


def test_the_cpu_does_not_pass_for_a_gpu(cluster, folder, water):
    job = cluster.submit(folder, "acceptance.sbatch", "check", *water[:-2])
    assert "--device gpu" in job.expect(1)


@pytest.mark.parametrize(("status", "gin_verdicts"), [(2, []), (1, ["FAIL"] * 3)])
def test_gin_is_checked_unless_the_cluster_has_none(cluster, folder, water, replace_tessera, status, gin_verdicts):
    replace_tessera(f'[[ $* == *"--transport gin"* ]] && exit {status}\nexit 0\n')
    sbatch = ["--nodes=2", "--ntasks-per-node=1"]
    cluster.submit(folder, "acceptance.sbatch", "check", *water, sbatch=sbatch, TESSERA_STEPS="2").expect(1)
    assert [line.split()[0] for line in verdicts(folder / "check") if "-gin" in line] == gin_verdicts

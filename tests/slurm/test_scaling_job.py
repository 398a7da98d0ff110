import json
import subprocess
from pathlib import Path

import pytest

from water import write_water

BENCHMARKS = Path(__file__).resolve().parents[2] / "benchmarks"


def points(folder):
    summaries = (json.loads(file.read_text()) for file in folder.glob("*.summary.json"))
    return sorted((summary["ranks"], summary["atoms"]) for summary in summaries)


def test_a_strong_sweep_doubles_up_to_the_whole_job(cluster, folder, water):
    sbatch = ["--nodes=2", "--ntasks-per-node=2"]
    cluster.submit(folder, "scaling.sbatch", "strong", "a sweep", *water, "--steps", 2, sbatch=sbatch).expect(0)
    assert points(folder / "a sweep") == [(1, 375), (2, 375), (4, 375)]


def test_a_weak_sweep_takes_a_system_for_each_count_and_outlives_a_failure(cluster, folder):
    for ranks, along_edge in [(1, 5), (3, 7)]:
        (folder / f"size {ranks}").mkdir()
        write_water(folder / f"size {ranks}", along_edge)
    files = ["-p", "size {ranks}/water.top", "-c", "size {ranks}/water.gro", "-f", "size 1/water.mdp"]
    options = [*files, "--steps", 2, "--device", "cpu"]
    job = cluster.submit(folder, "scaling.sbatch", "weak", "sweep", *options, TESSERA_RANKS="1 2 3")
    assert job.expect(1).endswith("failed: 2\n")
    assert points(folder / "sweep") == [(1, 375), (3, 1029)]


def test_a_weak_sweep_of_the_benchmark_systems(cluster, folder):
    subprocess.run([BENCHMARKS / "make-systems", folder, "peptide-4kx1", "peptide-4kx2"], check=True)
    files = ["-p", "peptide-4kx{ranks}.top", "-c", "peptide-4kx{ranks}.gro", "-f", BENCHMARKS / "parameters/bench.mdp"]
    options = [*files, "--steps", 2, "--device", "cpu"]
    cluster.submit(folder, "scaling.sbatch", "weak", "sweep", *options, TESSERA_RANKS="1 2").expect(0)
    assert points(folder / "sweep") == [(1, 3912), (2, 7824)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["weak", "sweep"], "a system for each count"), (["strong", "."], "name a new folder")],
    ids=["one system", "old folder"],
)
def test_a_sweep_that_would_mislead_is_refused(cluster, folder, water, arguments, message):
    assert message in cluster.submit(folder, "scaling.sbatch", *arguments, *water).expect(2)

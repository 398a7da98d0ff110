import json
import subprocess
import sys
from pathlib import Path

PREDICT = Path(__file__).resolve().parents[2] / "benchmarks" / "predict-scaling"

WHOLE = {"search": 2000, "prune": 100, "pairs_local": 800, "bonded": 40, "pme_spread": 120, "pme_gather": 40}


def rows(domains, slab):
    """Kernels that divide perfectly, but for an FFT of 100 microseconds, its `slab`, and an update of 40."""
    times = {kernel: time / domains for kernel, time in WHOLE.items()}
    counts = {
        "home_atoms": 1e6 / domains,
        "halo_atoms": 0 if domains == 1 else 1e4,
        "mesh_points": 1e6,
        "patch_points": 1e6 / domains,
        "prune_interval": 10,
        "search_interval": 200,
    }
    return [
        {"name": f"{kernel}/{domains}/manual_time", "real_time": time, **counts}
        for kernel, time in (times | {"pairs_nonlocal": 0, "pme_fft": 100, "pme_slab": slab, "update": 40}).items()
    ]


def predict(folder, domain_counts, *options, slab=200):
    kernels = folder / "kernels.json"
    kernels.write_text(json.dumps({"benchmarks": [row for domains in domain_counts for row in rows(domains, slab)]}))
    return subprocess.run([sys.executable, PREDICT, kernels, *options], capture_output=True, text=True)


def test_fast_links_leave_the_kernels_and_the_searches(tmp_path):
    assert predict(tmp_path, [1, 2], "--gpus", "2").stdout.splitlines()[2:] == [
        "| 1 | whole mesh | 1160 | 1.0 |",
        "| 2 | whole mesh | 670 | 1.7 |",
    ]


def test_a_pme_rank_with_patches_wins_once_the_fft_dominates(tmp_path):
    assert "| 8 | PME rank, patches |" in predict(tmp_path, [1, 7, 8], "--gpus", "8").stdout


def test_slabs_win_if_their_kernels_are_short(tmp_path):
    assert predict(tmp_path, [1, 7, 8], "--gpus", "8", slab=20).stdout.endswith("| 8 | slabs | 207 | 5.6 |\n")


def test_slow_links_between_nodes_can_lose_to_one_gpu(tmp_path):
    options = ["--gpus", "2", "--gpus-per-node", "1", "--between-nodes", "20", "1"]
    assert predict(tmp_path, [1, 2], *options).stdout.endswith("| 0.3 |\n")


def test_the_kernels_of_one_domain_are_needed(tmp_path):
    result = predict(tmp_path, [2])
    assert (result.returncode, "1 domain" in result.stderr) == (2, True)

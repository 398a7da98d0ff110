import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def test_each_kernel_has_a_benchmark_for_each_number_of_domains(pytestconfig):
    program = Path(pytestconfig.getoption("binary", ROOT / "build/bin/tessera")).with_name("tessera_kernel_benchmarks")
    if not program.exists():
        pytest.skip("needs a build with CUDA")
    files = [ROOT / "examples/peptide" / name for name in ("topol.top", "conf.gro", "md.mdp")]
    listing = subprocess.check_output([program, *files, "1", "4", "--benchmark_list_tests"], text=True)
    assert {"search/1", "pairs_local/4", "update/4"} <= {line.rsplit("/", 2)[0] for line in listing.split()}

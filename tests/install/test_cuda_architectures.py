import subprocess
from pathlib import Path

import pytest

MODULE = Path(__file__).resolve().parents[2] / "cmake/CudaArchitectures.cmake"

# By compute capability: Turing, Ampere, Ada, Hopper, and the Blackwells.
BEFORE_BLACKWELL = {75: "PTX 75", 80: "code 80", 86: "code 80", 89: "code 80", 90: "code 90"}
OLD_TOOLKIT = BEFORE_BLACKWELL | {100: "PTX 90", 103: "PTX 90", 110: "PTX 90", 120: "PTX 90", 130: "PTX 90"}
NEW_TOOLKIT = BEFORE_BLACKWELL | {100: "code 100", 103: "code 100", 110: "PTX 90", 120: "code 120", 130: "PTX 120"}


def loaded_by(gpu, architectures):
    """Machine code of the GPU's own major version, or else the newest PTX; neither may be newer than the GPU."""
    usable = [(int(number), kind) for number, _, kind in architectures if int(number) <= gpu]
    code = [number for number, kind in usable if kind != "virtual" and number // 10 == gpu // 10]
    return f"code {max(code)}" if code else f"PTX {max(number for number, kind in usable if kind != 'real')}"


@pytest.mark.parametrize(
    ("toolkit", "expected"),
    [("12.0.140", OLD_TOOLKIT), ("12.6.85", OLD_TOOLKIT), ("12.8.61", NEW_TOOLKIT), ("13.0.88", NEW_TOOLKIT)],
)
def test_each_gpu_gets_the_best_code_that_the_toolkit_can_make(tmp_path, toolkit, expected):
    script = tmp_path / "show.cmake"
    script.write_text(f'include("{MODULE}")\ndefault_cuda_architectures(list {toolkit})\nmessage("${{list}}")\n')
    printed = subprocess.check_output(["cmake", "-P", script], stderr=subprocess.STDOUT, text=True)
    architectures = [word.partition("-") for word in printed.strip().split(";")]
    assert {gpu: loaded_by(gpu, architectures) for gpu in expected} == expected

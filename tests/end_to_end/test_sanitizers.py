"""compute-sanitizer finds nothing in a few steps of the example."""

import re
import shutil

import pytest

from harness import ONE_RANK, THREE_PLUS_ONE, THREE_SLABS, gpu_only, settings

pytestmark = [pytest.mark.acceptance, gpu_only, pytest.mark.usefixtures("outside_mps")]


@pytest.mark.parametrize(
    ("tool", "layout"),
    [("memcheck", ONE_RANK), ("racecheck", ONE_RANK), ("memcheck", THREE_PLUS_ONE), ("memcheck", THREE_SLABS)],
    ids=str,
)
def test_nothing_is_found(tessera, example, tool, layout, report):
    sanitizer = shutil.which("compute-sanitizer") or pytest.skip("needs compute-sanitizer on the PATH")
    instrumented = tessera.using(launcher=(sanitizer, "--tool", tool, "--error-exitcode", 9))
    # Steps with and without energies and coupling, and a pruning of the list.
    run = instrumented.run(example, "--steps", 12, *settings(nstenergy=6, nsttcouple=4, nstcomm=4), layout=layout)
    findings = re.findall(r"SUMMARY: (\d+) (?:error|hazard)", run.stdout)
    report(f"findings by rank: {' '.join(findings)}")
    assert findings == ["0"] * layout.ranks, run.stdout

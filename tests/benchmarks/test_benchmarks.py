import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from suite.accuracy import drift
from suite.cases import STANDARD_CASES, Case
from suite.lj_types import split_types
from suite.peers import batches, time_gromacs
from suite.results import Results

PLOT = Path(__file__).resolve().parents[2] / "benchmarks" / "plot"

TOPOLOGY = "\n".join(
    [
        "[ atomtypes ]",
        "C 6 12 0 A 0.34 0.4 ; carbon",
        "O 8 16 0 A 0.30 0.8",
        "H 1 1 0 A 1 0",
        "[ moleculetype ]",
        "chain 3",
        "[ atoms ]",
        *(f"{number} {name} 1 RES {name} {number} 0 1" for number, name in enumerate("CCOHCHCOCC", 1)),
    ]
)


def rows_of(topology, directive):
    return [line.split() for line in topology.split(f"[ {directive} ]")[1].split("[")[0].strip().splitlines()]


@pytest.mark.parametrize("total", [4, 6, 9])
def test_every_split_type_is_used_and_differs(total):
    split = split_types(TOPOLOGY, total)
    used = {fields[1] for fields in rows_of(split, "atoms")}
    assert len(used) == total
    assert used == {fields[0] for fields in rows_of(split, "atomtypes")}
    depths = [float(fields[-1]) for fields in rows_of(split, "nonbond_params")]
    assert len({0.4, 0.8, 0, *depths}) == total
    assert set(np.round(depths, 4)) <= {0.4, 0.8}


def test_more_types_than_atoms_are_refused():
    with pytest.raises(ValueError, match="too few atoms"):
        split_types(TOPOLOGY, 10)


def test_drift_is_the_slope_inside_the_window():
    time = np.arange(0, 222, 2.0)
    conserved = np.where((time < 10) | (time > 200), 1e6, -0.5 * time)
    rows = list(zip(time, conserved, strict=True))
    assert drift(dict(rows), atoms=100) == pytest.approx(-0.005)
    assert drift(dict(rows[:100]), atoms=100) is None


@pytest.mark.parametrize(("value", "met"), [(5e-5, True), (-7e-5, False), (float("nan"), False)])
def test_an_accuracy_limit_is_judged_and_saved_at_once(tmp_path, value, met):
    results = Results(tmp_path / "results.json")
    results.add_accuracy("drift", value, 6e-5)
    assert results.accurate() == met
    assert json.loads((tmp_path / "results.json").read_text())["accuracy"]["drift"]["met"] == met


def test_gromacs_is_timed_on_exactly_the_chosen_cases(tmp_path):
    (tmp_path / "run-peers").write_text(
        "import itertools, json, sys\n"
        "lists = (sys.argv[sys.argv.index(option) + 1].split(',') for option in ('--systems', '--params'))\n"
        "for system, params in itertools.product(*lists):\n"
        "    print(json.dumps(dict(system=system, params=params, ns_per_day=len(params))))\n"
    )
    timed = list(time_gromacs(tmp_path, tmp_path / "peers.tar.xz", STANDARD_CASES))
    assert sorted(str(case) for case, _ in timed) == sorted(map(str, STANDARD_CASES))
    assert dict(timed)[Case("apoa1", "npt")] == len("npt")
    assert len(batches(STANDARD_CASES)) == 2


def test_the_plot_shows_both_speeds(tmp_path):
    pytest.importorskip("matplotlib")
    results = Results(tmp_path / "results.json")
    results.add("speed", "apoa1/npt", ns_per_day=1234.0, gromacs_ns_per_day=567.0)
    subprocess.run([sys.executable, PLOT, tmp_path / "results.json", tmp_path / "speed.svg"], check=True)
    picture = (tmp_path / "speed.svg").read_text()
    assert [text for text in ("apoa1, npt", "1,234 ns/day", "567 ns/day") if text not in picture] == []

"""From dhdl.xvg to a free energy: by scripts/free-energy, by gmx bar, and for heptanol against GROMACS's."""

import importlib.util
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from alchemy import NO_LISTS, TERMS, read_dhdl, with_atoms_of, write_system
from gromacs_tools import Shell, needs_gromacs
from harness import Inputs, cpu_only, gpu_only, settings

ROOT = Path(__file__).resolve().parents[2]
THERMAL_ENERGY = 0.00831446261815324 * 300
needs_alchemlyb = pytest.mark.skipif(not importlib.util.find_spec("alchemlyb"), reason="needs alchemlyb")

# Decoupling heptanol in GROMACS 2026.3, by gmx bar on 0.82 ns of each state: kJ/mol, and the standard error.
HEPTANOL = [(15.82, 0.11), (6.61, 0.11), (1.41, 0.02), (9.26, 0.06), (2.95, 0.12), (-16.9, 1.7), (-6.41, 0.06)]


def script(folder, *words):
    command = [sys.executable, ROOT / "scripts" / "free-energy", *words]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def totals(result):
    """MBAR and its error, and then TI and its error."""
    assert result.returncode == 0, result.stderr
    return [float(number) for number in re.findall(r"-?[\d.]+", result.stdout.partition("Total")[2])[:4]]


def write_oscillators(folder, stiffnesses, rows=1500):
    """Exact samples of a spring whose stiffness goes with lambda."""
    lambdas = (np.array(stiffnesses) - stiffnesses[0]) / (stiffnesses[-1] - stiffnesses[0])
    for state, own in enumerate(lambdas):
        x = np.random.default_rng(state).normal(0, np.sqrt(THERMAL_ENERGY / stiffnesses[state]), rows)
        slope = (stiffnesses[-1] - stiffnesses[0]) * x**2 / 2
        legends = [rf"dH/d\xl\f{{}} fep-lambda = {own:.4f}", *(rf"\xD\f{{}}H \xl\f{{}} to {to:.4f}" for to in lambdas)]
        header = [
            '@    xaxis  label "Time (ps)"',
            rf'@ subtitle "T = 300 (K) \xl\f{{}} state {state}: fep-lambda = {own:.4f}"',
        ]
        header += [f'@ s{i} legend "{legend}"' for i, legend in enumerate(legends)]
        table = np.column_stack([np.arange(rows), slope, np.outer(slope, lambdas - own)])
        np.savetxt(folder / f"{state}.xvg", table, header="\n".join(header), comments="")
    return [f"{state}.xvg" for state in reversed(range(len(lambdas)))]


@needs_alchemlyb
def test_the_script_finds_the_free_energy_of_a_spring(tmp_path):
    result = script(tmp_path, *write_oscillators(tmp_path, [1, 1.3, 1.7, 2.3, 3]), "-o", "figure.svg")
    mbar, mbar_error, ti, ti_error = totals(result)
    assert 0 < mbar_error < 0.05
    assert mbar == pytest.approx(THERMAL_ENERGY / 2 * np.log(3), abs=3 * mbar_error)
    assert ti == pytest.approx(mbar, abs=3 * ti_error)
    assert "too little" not in result.stdout
    assert all(title in (tmp_path / "figure.svg").read_text() for title in ("Mean dH/d", "Overlap", "Convergence"))


@needs_alchemlyb
def test_the_script_names_a_gap_and_refuses_code_in_a_legend(tmp_path):
    files = write_oscillators(tmp_path, [1, 1e5, 2e5], rows=400)
    result = script(tmp_path, *files)
    assert re.findall(r"States (\d) and (\d) overlap too little", result.stdout) == [("0", "1")]
    assert "RuntimeWarning" not in result.stderr

    spoilt = tmp_path / files[0]
    spoilt.write_text(spoilt.read_text().replace("to 1.0000", "to print(1)"))
    result = script(tmp_path, *files)
    assert result.returncode == 2
    assert f"{files[0]}: this is not the dhdl.xvg" in result.stderr


@needs_alchemlyb
@needs_gromacs
@cpu_only
def test_gmx_bar_and_alchemlyb_read_a_run_alike(tessera):
    method = NO_LISTS | {"bonded-lambdas": "0 1", "restraint-lambdas": "0 1", "coulombtype": "reaction-field"}
    method |= {"integrator": "sd", "tc-grps": "System", "tau-t": 0.05, "ref-t": 300, "nsteps": 6000, "nstdhdl": 20}
    term = (*TERMS["angle"][:3], "105 80")
    inputs = write_system(tessera.folder / "in", method, atoms=with_atoms_of(0), terms=[term], wet=False)
    files = [tessera.run(inputs, *settings(init_lambda_state=i), name=f"s{i}").file("dhdl.xvg").name for i in (0, 1)]
    printed = Shell(tessera.folder, tessera.binary).gmx(f"bar -f {' '.join(files)}")
    mbar, error, _, _ = totals(script(tessera.folder, *files, "--skip", "0"))
    assert mbar == pytest.approx(float(re.search(r"total .* DG\s+(\S+)", printed)[1]), abs=3 * error + 0.01)


def test_the_example_runs(tessera):
    inputs = Inputs(*(ROOT / "examples" / "hydration" / name for name in ("topol.top", "conf.gro", "md.mdp")))
    row = read_dhdl(tessera.run(inputs, "--steps", 0, *settings(init_lambda_state=11)).file("dhdl.xvg"))[1][0]
    assert row[-2] == 0
    assert row[-5] == pytest.approx(-row[1], abs=1e-3)


def bennett(forward, backward):
    low, high = -100.0, 100.0
    for _ in range(50):
        middle = (low + high) / 2
        fermi = [(1 - np.tanh(work / THERMAL_ENERGY / 2)).sum() for work in (forward - middle, backward + middle)]
        low, high = (middle, high) if fermi[0] < fermi[1] else (low, middle)
    return low


@pytest.mark.acceptance
@pytest.mark.validation
@gpu_only
def test_decoupling_heptanol(tessera, methods, assert_within):
    def differences(state):
        options = settings(init_lambda_state=state, pcoupl="no", nstdhdl=100, nstcalcenergy=100, nsteps=200_000)
        run = tessera.run(methods("fep_heptanol_decouple").inputs("md.mdp"), *options, name=f"s{state}", seed=state + 1)
        return read_dhdl(run.file("dhdl.xvg"))[1][101:, 3:]

    with ThreadPoolExecutor(8) as pool:
        rows = list(pool.map(differences, range(8)))
    errors = {}
    for i, (expected, its_error) in enumerate(HEPTANOL):
        works = rows[i][:, i + 1], rows[i + 1][:, i]
        blocks = [bennett(*block) for block in zip(*(np.array_split(work, 5) for work in works), strict=True)]
        error = np.std(blocks, ddof=1) / np.sqrt(len(blocks))
        errors[f"{i} to {i + 1}"] = (abs(bennett(*works) - expected), 3 * np.hypot(error, its_error))
    assert_within(errors)

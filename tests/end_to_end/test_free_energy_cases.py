"""The reference cases of free energy, at each of their states."""

import numpy as np
import pytest

from alchemy import read_dhdl, single_point
from harness import ONE_RANK, settings
from method_cases import on_every_layout, short_run, short_run_errors
from tolerances import deviations, tolerances_for

CASES = ["fep_heptanol_decouple", "fep_relative", "fep_charge_gapsys_boresch"]
LIMITS = {"cpu": 2e-3, "gpu": 0.02}
PRODUCTION_LIMIT = 0.5


def lambda_errors(found, expected, absolute, relative):
    pairs = {f"dhdl {name}": (found.dhdl[name], value) for name, value in expected["dhdl"].items()}
    differences = zip(found.delta_h, expected["delta_h"], strict=True)
    pairs |= {f"delta_h {state}": pair for state, pair in enumerate(differences)}
    return {name: (abs(own - value), absolute + relative * abs(value)) for name, (own, value) in pairs.items()}


@on_every_layout
@pytest.mark.parametrize("name", CASES)
def test_each_state(tessera, methods, name, layout, assert_within):
    errors = {}
    for state in methods(name).reference["states"]:
        case, number = methods(name).variant(state), state["init_lambda_state"]
        found = single_point(tessera, case.inputs(), *settings(init_lambda_state=number), layout=layout)
        tolerances = tolerances_for(tessera.device, case.inputs())
        own = deviations(found, case.single_point(), tolerances)
        own |= lambda_errors(found, state, LIMITS[tessera.device], tolerances.force_rms)
        errors |= {f"{quantity} in state {number}": error for quantity, error in own.items()}
    assert_within(errors)


@pytest.mark.validation
@pytest.mark.parametrize("name", CASES)
def test_production_settings(tessera, methods, name, assert_within):
    state = methods(name).reference["states"][0]
    case = methods(name).variant(state)
    found = single_point(tessera, case.inputs("md.mdp"), *settings(init_lambda_state=state["init_lambda_state"]))
    assert_within(lambda_errors(found, state, PRODUCTION_LIMIT, 5e-4))


@on_every_layout
def test_masses_and_constraints_in_dynamics(tessera, methods, layout, assert_within):
    case = methods("fep_relative")
    expected = case.reference["dynamics"]
    run = short_run(tessera, case, layout)
    table, rows = run.table(), read_dhdl(run.file("dhdl.xvg"))[1]
    # A constraint's force is a small move over the square of the time step.
    limit = {"cpu": LIMITS["cpu"], "gpu": 0.1}[tessera.device]
    errors = {name: (np.abs(table[name] - expected[name]).max(), limit) for name in ("dhdl_mass", "dhdl_bonded")}
    errors["delta_h"] = (np.abs(rows[0, -6:] - expected["delta_h_first"]).max(), limit)
    assert_within(errors | short_run_errors(tessera, case, run))


@pytest.mark.validation
@pytest.mark.parametrize("name", CASES[:2])
def test_the_header_is_that_of_gromacs(tessera, methods, name):
    case = methods(name)
    run = tessera.run(case.inputs("md.mdp"), "--steps", 20, layout=ONE_RANK)
    (header, rows), (expected, sample) = read_dhdl(run.file("dhdl.xvg")), read_dhdl(case.folder / "dhdl.xvg")
    assert header == expected
    assert rows[:, [0, -1]] == pytest.approx(sample[:2, [0, -1]], abs=0.01)

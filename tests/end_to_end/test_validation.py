"""Single points against GROMACS and sander. A case is a folder with a reference.json."""

import json
import math
from pathlib import Path

import numpy as np
import pytest

from harness import CPU, GPU, GPU_NCCL, ONE_RANK, THREE_PLUS_ONE, Inputs, Layout
from results import SinglePoint
from tolerances import deviations, tolerances_for

pytestmark = pytest.mark.validation

# Decomposition is the same code for every force field, so two cases try it widely: a cubic box and a hexagonal one.
ON_EVERY_LAYOUT = {"trpcage_amber99sb", "dna_amber"}


def variants(case):
    if case.name not in ON_EVERY_LAYOUT:
        return [(backend, layout) for backend in (CPU, GPU) for layout in (ONE_RANK, THREE_PLUS_ONE)]
    divided = (Layout(2), THREE_PLUS_ONE, Layout(5), Layout(8, 1))
    return [(CPU, ONE_RANK), (GPU, ONE_RANK)] + [
        (backend, layout) for backend in (CPU, GPU, GPU_NCCL) for layout in divided
    ]


def pytest_generate_tests(metafunc):
    folder = metafunc.config.getoption("validation")
    cases = sorted(path.parent for path in Path(folder).glob("*/reference.json")) if folder else []
    if folder and not cases:
        raise pytest.UsageError(f"--validation: there is no */reference.json in {folder}")
    parameters = [
        pytest.param(case, *backend.values, layout, id=f"{case.name}-{backend.id}-{layout}", marks=backend.marks)
        for case in cases
        for backend, layout in variants(case)
    ]
    no_cases = [pytest.param(None, None, None, marks=pytest.mark.skip(reason="needs --validation=FOLDER"))]
    metafunc.parametrize(("case", "backend", "layout"), parameters or no_cases)


def background_virial_error(case):
    """The references' virials come from GROMACS, which gives the energy E of a net charge's background the virial
    -E / V on each axis. E goes as 1 / V, so its virial is -E / 2, as the finite-difference tests confirm."""
    if case.name != "ligand_glycan_ljedit":
        return 0
    charge, beta, volume = 1.999, 4.05224, 2.778528 * 2.4861228 * 3.1304981
    energy = -138.93 * math.pi * charge**2 / (2 * volume * beta**2)
    return (energy / 2 - energy / volume) * np.eye(3)


def test_case(case, backend, layout, tessera_on, monkeypatch, assert_within):
    tessera = tessera_on(*backend)
    monkeypatch.setenv("GMXLIB", str(case.parent / "forcefields"))
    reference = json.loads((case / "reference.json").read_text())
    inputs = Inputs(
        *(reference[key] and case / reference[key] for key in ("top", "coords", "params", "restraint_coords"))
    )
    virial = np.array(reference["virial"]) - background_virial_error(case)
    expected = SinglePoint(np.loadtxt(case / "forces.txt"), reference["energies"], virial)
    assert_within(deviations(tessera.energy(inputs, layout=layout), expected, tolerances_for(tessera.device, inputs)))

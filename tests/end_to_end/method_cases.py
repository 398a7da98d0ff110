"""The reference cases in the folder `methods` beside --validation, and the tolerances of its README.

@on_every_layout
def test_forces(tessera, methods, layout, assert_within):
    assert_within(single_point_errors(tessera, methods("graphene_field"), layout))
"""

import json
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest

from gromacs_files import read_gro
from gromacs_outputs import read_trr
from harness import ONE_RANK, Inputs, Layout, settings
from results import SinglePoint
from tolerances import deviations, tolerances_for


def on_every_layout(test):
    layouts = pytest.mark.parametrize("layout", [ONE_RANK, Layout(4, 1), Layout(8)], ids=str)
    return pytest.mark.validation(layouts(test))


@dataclass(frozen=True)
class RunTolerances:
    position: float
    kinetic: float
    pressure: float


RUN_TOLERANCES = {"cpu": RunTolerances(5e-7, 0.01, 0.1), "gpu": RunTolerances(2e-5, 0.1, 5)}


@dataclass(frozen=True)
class Case:
    folder: Path
    reference: dict

    @classmethod
    def read(cls, folder):
        return cls(folder, {"forces": "forces.txt"} | json.loads((folder / "reference.json").read_text()))

    def variant(self, entry):
        """The case as an entry of its `variants` or `states` describes it."""
        return replace(self, reference=self.reference | entry)

    def inputs(self, parameters=None):
        names = self.reference | ({"params": parameters} if parameters else {})
        keys = ("top", "coords", "params", "restraint_coords", "index")
        return Inputs(*(names.get(key) and self.folder / names[key] for key in keys))

    def single_point(self):
        forces = np.loadtxt(self.folder / self.reference["forces"])
        return SinglePoint(forces, self.reference["energies"], np.array(self.reference["virial"]))


def single_point_errors(tessera, case, layout, *options):
    """Maps each quantity to its error and its limit, as `assert_within` takes them."""
    found = tessera.energy(case.inputs(), *options, layout=layout)
    return deviations(found, case.single_point(), tolerances_for(tessera.device, case.inputs()))


def short_run(tessera, case, layout, *options, key="dynamics"):
    """The 20 steps that the reference describes under `key`."""
    as_text = settings(ntxo=1) if case.reference["format"] == "amber" else []
    return tessera.run(case.inputs(case.reference[key]["params"]), *as_text, *options, layout=layout)


def displacements(run, case, expected):
    """From `expected` to the nearest images of the run's last positions."""
    if case.reference["format"] == "amber":
        lines = run.text("rst7").splitlines()[2:]
        angstroms = [float(line[i : i + 12]) for line in lines for i in range(0, len(line), 12)]
        return np.reshape(angstroms[: expected.size], expected.shape) / 10 - expected
    frames = read_trr(run.file("trr"))["position"]
    positions, box = frames[max(frames)], read_gro(case.inputs().coordinates).box
    return positions - expected - np.rint((positions - expected) @ np.linalg.inv(box)) @ box


def short_run_errors(tessera, case, run, key="dynamics"):
    expected, limits, table = case.reference[key], RUN_TOLERANCES[tessera.device], run.table()
    moved = displacements(run, case, np.loadtxt(case.folder / expected["positions"]))
    errors = {"positions": (np.abs(moved).max(), limits.position)}
    if "kinetic" in expected:
        absolute, relative = tolerances_for(tessera.device, case.inputs()).coulomb
        potential_limit = absolute + relative * abs(expected["potential"][0])
        errors["potential"] = (np.abs(table["potential"] - expected["potential"]).max(), potential_limit)
        errors["kinetic"] = (np.abs(table["kinetic"] - expected["kinetic"]).max(), limits.kinetic)
        # The rounded input violates its constraints, so their virial at step 0 depends on the solver.
        errors["pressure"] = (np.abs(table["pressure"] - expected["pressure"])[1:].max(), limits.pressure)
    return errors

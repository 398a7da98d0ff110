"""Forces, energies and virial against the gmx_d of this machine, on systems that are built here."""

import functools
import shutil
from dataclasses import replace

import pytest

from harness import ONE_RANK, THREE_PLUS_ONE, THREE_SLABS
from live_gromacs import Recipe, single_point, solvate
from tolerances import DOUBLE, MIXED, deviations

pytestmark = pytest.mark.skipif(not shutil.which("gmx_d"), reason="needs gmx_d, from Debian's gromacs")

CUBE = "-box 2.6"
RECIPES = {
    "amber": Recipe("amber99sb-ildn", "tip3p", CUBE, "dispersion_correction", {"DispCorr": "EnerPres"}),
    "charmm": Recipe("charmm27", "tips3p", CUBE, "cmap", {"vdw-modifier": "force-switch", "rvdw-switch": 0.8}),
    "opls-tip4p": Recipe("oplsaa", "tip4p", "-bt dodecahedron -box 2.9", "dihedral"),
    "gromos": Recipe("gromos54a7", "spc", CUBE, "angle", {"coulombtype": "reaction-field", "epsilon-rf": 61}),
    "triclinic": Recipe(
        "amber03",
        "spce",
        "-box 2.7 2.8 2.9 -angles 75 105 80",
        "lj",
        {"vdw-modifier": "potential-switch", "rvdw-switch": 0.8},
    ),
    "restraints": Recipe(
        "amber99sb", "tip3p", "-bt octahedron -box 2.9", "restraint", {"define": "-DFLEXIBLE -DPOSRES"}
    ),
}
DIVIDED = dict.fromkeys(RECIPES, THREE_PLUS_ONE) | {"charmm": THREE_SLABS, "triclinic": THREE_SLABS}


@pytest.fixture(scope="module")
def built(example, tmp_path_factory):
    @functools.cache
    def inputs_and_reference(name):
        inputs = solvate(RECIPES[name], example, tmp_path_factory.mktemp(name))
        return inputs, single_point(inputs)

    return inputs_and_reference


@pytest.mark.parametrize(
    ("name", "layout"), [(name, layout) for name in RECIPES for layout in (ONE_RANK, DIVIDED[name])], ids=str
)
def test_single_point(name, layout, tessera, built, assert_within):
    inputs, expected = built(name)
    assert abs(expected.energies[RECIPES[name].has]) > 0.1
    tolerances = DOUBLE
    if tessera.device == "gpu":
        # The reaction field's force jumps at the cut-off, and rounding decides on which side a pair falls.
        tolerances = replace(MIXED, force_component=2) if name == "gromos" else MIXED
    assert_within(deviations(tessera.energy(inputs, layout=layout), expected, tolerances))

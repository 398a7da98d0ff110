"""Further terms against the reference cases."""

import pytest

from gromacs_tools import Shell, needs_gromacs
from harness import Inputs, cpu_only
from method_cases import on_every_layout, short_run, short_run_errors, single_point_errors
from tolerances import DOUBLE, deviations

FROM_GROMACS = ["graphene_field", "restraints_pairs", "ljpme_mixture", "walls_frozen", "peptide_all_bonds"]
FROM_GROMACS += ["coarse_grained_helix", "fep_heptanol_decouple", "fep_relative", "fep_charge_gapsys_boresch"]


@on_every_layout
@pytest.mark.parametrize("name", ["graphene_field", "restraints_pairs", "ljpme_mixture", "walls_frozen", "ions_12_6_4"])
def test_single_point(name, tessera, methods, layout, assert_within):
    assert_within(single_point_errors(tessera, methods(name), layout))


@pytest.mark.validation
@needs_gromacs
@cpu_only
@pytest.mark.parametrize("name", FROM_GROMACS)
def test_single_point_from_a_tpr(name, tessera, methods, assert_within):
    case = methods(name)
    tpr = Shell(tessera.folder, tessera.binary, "gmx_d").grompp(case.inputs())
    assert_within(deviations(tessera.energy(Inputs(tpr, tpr, tpr)), case.single_point(), DOUBLE))


@on_every_layout
def test_lj_pme_with_arithmetic_mixing(tessera, methods, layout, assert_within):
    case = methods("ljpme_mixture")
    assert_within(single_point_errors(tessera, case.variant(case.reference["variants"][0]), layout))


@on_every_layout
@pytest.mark.parametrize("name", ["graphene_field", "walls_frozen"])
def test_twenty_steps(name, tessera, methods, layout, assert_within):
    case = methods(name)
    assert_within(short_run_errors(tessera, case, short_run(tessera, case, layout)))

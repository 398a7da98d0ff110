"""Further terms against the reference cases."""

import pytest

from method_cases import on_every_layout, short_run, short_run_errors, single_point_errors


@on_every_layout
@pytest.mark.parametrize("name", ["graphene_field", "restraints_pairs", "ljpme_mixture", "walls_frozen", "ions_12_6_4"])
def test_single_point(name, tessera, methods, layout, assert_within):
    assert_within(single_point_errors(tessera, methods(name), layout))


@on_every_layout
def test_lj_pme_with_arithmetic_mixing(tessera, methods, layout, assert_within):
    case = methods("ljpme_mixture")
    assert_within(single_point_errors(tessera, case.variant(case.reference["variants"][0]), layout))


@on_every_layout
@pytest.mark.parametrize("name", ["graphene_field"])
def test_twenty_steps(name, tessera, methods, layout, assert_within):
    case = methods(name)
    assert_within(short_run_errors(tessera, case, short_run(tessera, case, layout)))

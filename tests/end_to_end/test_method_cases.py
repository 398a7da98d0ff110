"""Further terms against the reference cases."""

import pytest

from method_cases import on_every_layout, short_run, short_run_errors, single_point_errors


@on_every_layout
@pytest.mark.parametrize("name", ["graphene_field", "restraints_pairs"])
def test_single_point(name, tessera, methods, layout, assert_within):
    assert_within(single_point_errors(tessera, methods(name), layout))


@on_every_layout
@pytest.mark.parametrize("name", ["graphene_field"])
def test_twenty_steps(name, tessera, methods, layout, assert_within):
    case = methods(name)
    assert_within(short_run_errors(tessera, case, short_run(tessera, case, layout)))

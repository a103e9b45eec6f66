"""Every method of the catalogue is held to the contract."""

from dataclasses import replace

import pytest

from algorithms.catalogue import METHODS, find
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Cancelled, Refusal
from algorithms.core.data.table import Table
from orebench.assets import resource
from tests.algorithms.contract import (
    an_awkward_table_gives_a_sound_result_or_an_allowed_refusal,
    checks_of,
    declared_checks,
    example,
)
from tests.algorithms.shelf import BY_ONE_METHOD, shelf


def each(methods):
    return pytest.mark.parametrize("method", methods, ids=lambda method: method.id)


every_method = each(METHODS)


@pytest.mark.parametrize(
    ("method", "check"),
    [
        pytest.param(method, check, id=f"{method.id}-{check.__name__}")
        for method in METHODS
        for check in declared_checks(method)
    ],
)
def test_the_contract(method, check):
    check(method)


@each([method for method in METHODS if Table in method.accepts])
@pytest.mark.parametrize("awkward", shelf())
def test_the_shelf(method, awkward):
    an_awkward_table_gives_a_sound_result_or_an_allowed_refusal(method, awkward)


@every_method
def test_it_has_a_help_page(method):
    assert "## " in resource("help", f"{method.id}.md").read_text(encoding="utf-8")


def test_the_allowed_refusals_name_methods_and_tables_that_exist():
    for name, refusals in BY_ONE_METHOD.items():
        assert find(name) and set(refusals) <= set(shelf()) - {"plain"}


def test_a_method_outside_the_catalogue_can_be_checked_and_a_needless_refusal_fails():
    def refuse_gaps(data, params):
        if "x" in data and data.missing("x").any():
            raise Refusal("This needs a value in every cell.")

    method = replace(find("histogram"), id="bars")
    for check in checks_of(method):
        check(method)
    fussy = replace(method, check=refuse_gaps)
    with pytest.raises(AssertionError, match="is refused"):
        for check in checks_of(fussy):
            check(fussy)


@pytest.mark.parametrize(
    "name",
    ["term-vectors", "lsi", "pca", "isomap", "lle", "normalize", "encode", "deduplicate"],
)
def test_a_fitted_step_can_be_cancelled_on_new_rows(name, cancel):
    origin, ctx = example(find(name)).dataset.origin, Context()
    cancel.set()
    with pytest.raises(Cancelled):
        origin.fitted.apply(origin.parent, ctx)

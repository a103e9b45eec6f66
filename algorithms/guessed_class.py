"""A class that was only guessed. It is confirmed when a method first needs a class."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from algorithms.core.contract.context import Context
from algorithms.core.contract.method import Method
from algorithms.core.data.dataset import Dataset
from algorithms.core.data.recipe import rederived, root
from algorithms.core.data.schema_edits import with_role
from algorithms.core.data.table import Attribute, Role, Table
from algorithms.hand_edits import edit_attribute


def class_to_confirm(method: Method, given: Mapping[str, Any], data: Dataset) -> Attribute | None:
    """The guess that this run would rest on. A step may have used it up as a number."""
    if not isinstance(data, Table) or not method.needs_class(given):
        return None
    target = data.target or root(data).target
    return target if target and target.guessed and (data.target or target.is_feature) else None


def with_confirmed_class(data: Table, ctx: Context) -> Table:
    """Steps that took the guess for a feature are fitted again without it."""
    source = root(data)
    guess = data.target or source.target
    assert guess is not None
    if guess.is_feature and source.target and source.target.name == guess.name and data.origin:
        source = with_role(source, guess.name, Role.TARGET)
        data = replace(rederived(data, source, ctx), name=data.name)
    return edit_attribute(data, guess.name, role=Role.TARGET)

"""One problem as a row of a table: from typed answers or the `case` setting, and into the case
base with its confirmed solution."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from algorithms.classify.case_based.algorithm import identical
from algorithms.core.contract.context import UNWATCHED
from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.method import Behaviour
from algorithms.core.contract.model import Classifier
from algorithms.core.contract.parameters import Real
from algorithms.core.data.arrays import Array
from algorithms.core.data.recipe import recipe
from algorithms.core.data.table import Attribute, Kind, Role, Table, unknown_column
from algorithms.core.show.text import exact
from algorithms.validation.case import typed_case
from algorithms.validation.class_plane import typical_row
from algorithms.validation.fitting import Task
from algorithms.validation.new_rows import line_up


def posed(data: Table, answers: Mapping[str, str]) -> Table:
    """One new row of the table, from typed answers. A blank answer is missing."""

    def cell(attribute: Attribute) -> Array:
        typed = answers.get(attribute.name, "")
        if attribute.role is Role.WEIGHT:
            return np.ones(1)
        if typed in attribute.values:
            return np.array([attribute.values.index(typed)], np.int32)
        if typed.strip() in ("", "?"):
            return unknown_column(attribute, 1)
        try:
            return np.array([Real("", "", minimum=-1e150, maximum=1e150).parse(typed, None)])
        except ValueError:
            raise Refusal(f"{attribute.name} must be a number, not “{typed}”.") from None

    new_id = data.row_ids.max(keepdims=True) + 1
    return Table(data.attributes, tuple(map(cell, data.attributes)), new_id)


def answers_of(row: Table) -> dict[str, str]:
    """The values that the row has, as they would be typed."""
    values = {attribute.name: row.cells(attribute.name)[0] for attribute in row.features()}
    return {n: v if isinstance(v, str) else exact(v) for n, v in values.items() if v is not None}


def first_case(data: Table, setting: str | None) -> Table:
    """The row that the `case` setting describes or, without one, a typical row."""
    if not setting:
        return typical_row(data)
    predictor = Task(data).predictor(Classifier())
    typed = typed_case(predictor, setting)
    return line_up(predictor, typed, None, UNWATCHED, may_ignore=True).prepared


def case_setting(data: Table, row: Table) -> str | None:
    """None if no text gives this row: the setting is in raw values, which a recipe may change."""
    text = ", ".join(f"{name}={value}" for name, value in answers_of(row).items())
    try:
        return text if text and identical(first_case(data, text), row).all() else None
    except Refusal:
        return None


def check_retainable(data: Table) -> None:
    """A table that takes new cases loses its recipe, so that could not be refitted in a fold."""
    for step in recipe(data):
        if step.behaviour in (Behaviour.FITTED, Behaviour.TRAINING_ONLY):
            raise Refusal(
                f"New cases cannot be added after {step.transformer.title}, which was fitted to "
                "the old ones. Choose the dataset before it."
            )


def retained(data: Table, case: Table, solution: str) -> Table:
    """A copy of the table in which the case has this solution: identical cases are revised, and
    if there is none the case is added."""
    target = data.target
    assert target is not None
    same = identical(case, data)[0] & (data.weights > 0)
    if not same.any():
        pairs = zip(data.columns, case.columns, strict=True)
        columns = tuple(np.concatenate(pair) for pair in pairs)
        data = replace(data, columns=columns, row_ids=np.append(data.row_ids, case.row_ids))
        same = np.append(same, True)
    if solution not in target.values:
        target = replace(target, kind=Kind.NOMINAL, values=(*target.values, solution))
    solutions = np.where(same, target.values.index(solution), data.y).astype(np.int32)
    return data.with_columns([(target, solutions)])

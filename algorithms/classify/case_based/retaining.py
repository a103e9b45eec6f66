"""Keeping a problem in a case base, with its confirmed solution."""

from dataclasses import replace

import numpy as np

from algorithms.classify.case_based.algorithm import identical
from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.method import Behaviour
from algorithms.core.data.recipe import recipe
from algorithms.core.data.table import Kind, Table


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

"""The retrieved cases as a figure and as a table."""

from typing import Any

import numpy as np

from algorithms.classify.case_based.model import CaseBase
from algorithms.classify.case_based.prediction_working import Retrieval, value_text
from algorithms.classify.common.relevance import TAKEN_IN_AT_ONCE, leading
from algorithms.core.show.figures import Drawing, Matrix
from algorithms.core.show.result_table import ColumnTable
from algorithms.core.storage.stored import stored
from algorithms.validation.case import OfOneCase

VIEW, TITLE = "similar", "Similar cases"
CASES_DRAWN, CASES_LISTED = 12, 100
ATTRIBUTES_DRAWN = 8


def likeness(found: Retrieval) -> Matrix:
    """Of many attributes, those in which the cases differ most from X, and the rest as one."""
    drawn = range(min(len(found.cases), CASES_DRAWN))
    names = [f"{name} = {value_text(found.query, name, 0)}" for name in found.importance]
    local, title = found.local[:, : len(drawn)], TITLE
    if len(names) > TAKEN_IN_AT_ONCE:
        order = leading(found.unlikeness[:, : len(drawn)].sum(axis=1))
        first, rest = order[:ATTRIBUTES_DRAWN], order[ATTRIBUTES_DRAWN:]
        weights = np.array(list(found.importance.values()))[rest]
        known = weights @ ~np.isnan(local[rest])
        others = weights @ np.nan_to_num(local[rest]) / np.where(known > 0, known, np.nan)
        names = [*(names[f] for f in first), f"the other {len(rest):,}, on average"]
        local, title = np.vstack([local[first], others]), f"{TITLE}: where they differ most from X"
    values = np.vstack([found.similarities[: len(drawn)], local])
    cases = tuple(f"{found.cases.row_name(i)}\n→ {found.solution_of(i)}" for i in drawn)
    return Matrix(title, values, ("similarity", *names), cases, "the problem X", "case")


def cases_table(found: Retrieval) -> ColumnTable:
    """X above the retrieved cases, with their values."""
    cases, shown_cases = found.cases, range(min(len(found.cases), CASES_LISTED))
    assert cases.target is not None
    columns: dict[str, Any] = {
        cases.unused_name("case"): ("X", *map(cases.row_name, shown_cases)),
        cases.unused_name("similarity"): (None, *found.similarities[:CASES_LISTED].tolist()),
        cases.target.name: ("?", *map(found.solution_of, shown_cases)),
    }
    for name in found.importance:
        columns[name] = (*found.query.cells(name), *cases.cells(name, slice(CASES_LISTED)))
    return ColumnTable("X and the retrieved cases", columns)


@stored("similar-cases")
class SimilarCases(OfOneCase):
    """The cases retrieved for the one tuple in `row`."""

    model: CaseBase

    title = TITLE

    def draw(self, picked: tuple[int, ...]) -> Drawing:
        return likeness(self.model.retrieval(self.row))

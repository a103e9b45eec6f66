"""The retrieved cases as a figure and as a table."""

from typing import Any

import numpy as np

from algorithms.classify.case_based.model import CaseBase
from algorithms.classify.case_based.prediction_working import Retrieval, value_text
from algorithms.core.show.figures import Drawing, Matrix
from algorithms.core.show.result_table import ColumnTable
from algorithms.core.storage.stored import stored
from algorithms.validation.case import OfOneCase

VIEW, TITLE = "similar", "Similar cases"
CASES_DRAWN, CASES_LISTED = 12, 100


def likeness(found: Retrieval) -> Matrix:
    drawn = range(min(len(found.cases), CASES_DRAWN))
    values = np.vstack([found.similarities, found.local])[:, : len(drawn)]
    names = (f"{name} = {value_text(found.query, name, 0)}" for name in found.importance)
    cases = tuple(f"{found.cases.row_name(i)}\n→ {found.solution_of(i)}" for i in drawn)
    return Matrix(TITLE, values, ("similarity", *names), cases, "the problem X", "case")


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

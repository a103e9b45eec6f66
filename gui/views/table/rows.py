"""Which rows of a table are listed, and in what order."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core.contract.cancelling import stop_if_cancelled
from algorithms.core.contract.context import Context
from algorithms.core.data.arrays import OBJECTS_AT_ONCE, Bools, Ints, chunks
from algorithms.core.show.result_table import ResultTable
from algorithms.core.show.text import exact, shown

MOST_COPIED_CELLS = 2_000_000
COPY_LIMIT = f"The clipboard takes up to {MOST_COPIED_CELLS:,} cells."

Sorting = tuple[str, bool]  # a column, and whether it descends
Query = tuple[str, tuple[int, ...]]  # the filter box and the lists beside it


@dataclass(frozen=True)
class Listing:
    """The last sort and the last filter are kept, so changing one does not repeat the other."""

    table: ResultTable
    sorting: Sorting | None = None
    query: Query | None = None
    ranked: Ints | None = None
    passed: Bools | None = None

    def revised(self, sorting: Sorting | None, query: Query | None) -> "Listing":
        ranked, passed = self.ranked, self.passed
        if sorting != self.sorting:
            ranked = None if sorting is None else ranking(self.table, *sorting)
        stop_if_cancelled()
        if query != self.query:
            passed = None if query is None else self.table.matching(*query)
        return Listing(self.table, sorting, query, ranked, passed)

    def order(self, only: Bools | None) -> Ints:
        order = np.arange(len(self.table)) if self.ranked is None else self.ranked
        for mask in (self.passed, only):
            if mask is not None:
                order = order[mask[order]]
        return order


class ListedRows(ResultTable):
    """Some of a table's rows, in the order given."""

    def __init__(self, table: ResultTable, order: Ints) -> None:
        self.title, self._table, self._order = table.title, table, order

    @property
    def names(self) -> tuple[str, ...]:
        return self._table.names

    def __len__(self) -> int:
        return len(self._order)

    def cells(self, name: str, rows: Ints) -> list[Any]:
        return self._table.cells(name, self._order[rows])


def ranking(table: ResultTable, name: str, descending: bool) -> Ints:
    """Ties keep the table's order, and empty cells come last, whichever way it is sorted."""
    keys = table.sort_keys(name).astype(float)
    return np.argsort(-keys if descending else keys, kind="stable")


def as_text(table: ResultTable, rows: Ints, ctx: Context) -> str:
    """Tab-separated, with every digit, for pasting into a spreadsheet."""
    lines = ["\t".join(map(_pasted, table.names))]
    for some in chunks(len(rows), 5 * OBJECTS_AT_ONCE // max(len(table.names), 1)):
        ctx.progress(some.start / len(rows))
        columns = [table.cells(name, rows[some]) for name in table.names]
        lines += ["\t".join(map(_pasted, row)) for row in zip(*columns, strict=True)]
    return "\n".join(lines) + "\n"


def _pasted(cell: object) -> str:
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return exact(cell) if cell == cell else shown(cell)
    text = shown(cell)
    if text.startswith(("=", "+", "-", "@")) and len(text) > 1:
        # A spreadsheet would run it as a formula.
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if set(text) & set('\t\r\n"') else text

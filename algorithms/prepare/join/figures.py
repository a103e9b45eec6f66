"""What a join matched, left out and found in conflict."""

import numpy as np

from algorithms.core.data.arrays import Ints
from algorithms.core.data.table import Table
from algorithms.core.show.figures import Axis, Bars, Labels, Plot
from algorithms.core.show.result_table import ColumnTable
from algorithms.core.show.text import shown
from algorithms.prepare.join.algorithm import Conflict, Matching

LINES_REPORTED = 10_000


def keys_figure(matching: Matching, names: tuple[str, str]) -> Plot:
    sides = np.split(matching.partners > 0, [matching.first_rows])
    matched = np.array([side.sum() for side in sides], float)
    totals, x = np.array([len(side) for side in sides], float), np.arange(2.0)
    texts = tuple(f"{m:,.0f} of {t:,.0f} matched" for m, t in zip(matched, totals, strict=True))
    layers = (
        Bars(x - 0.3, x + 0.3, np.zeros(2), matched, name="matched"),
        Bars(x - 0.3, x + 0.3, matched, totals, colour="warning", name="unmatched"),
        Labels(x, totals, texts, colour="ink"),
    )
    return Plot("Keys", Axis(categories=names), Axis("rows", span=(0, 1.15 * totals.max())), layers)


def unmatched_table(matching: Matching, names: tuple[str, str]) -> ColumnTable:
    n = matching.first_rows
    lone: list[Ints] = np.split(matching.partners == 0, [n])
    lines = (
        (name, int(i) + 1, matching.key_text(start + int(i)))
        for name, start, side in zip(names, (0, n), lone, strict=True)
        for i in np.flatnonzero(side)[:LINES_REPORTED]
    )
    return ColumnTable.of_rows("Unmatched", ("table", "position", "key"), lines)


def conflicts_table(
    made: Table, matching: Matching, conflicts: list[Conflict], names: tuple[str, str]
) -> ColumnTable:
    lines = []
    for conflict in conflicts:
        rows = conflict.rows[: LINES_REPORTED // len(conflicts) + 1]
        cells = (map(shown, made.cells(name, rows)) for name in (conflict.name, conflict.copy))
        for row, mine, theirs in zip(rows, *cells, strict=True):
            lines.append((matching.key_text(matching.left[row]), conflict.name, mine, theirs))
    return ColumnTable.of_rows(
        "Conflicts", ("key", "attribute", *(f"in {n}" for n in names)), lines
    )


def filled_table(
    made: Table, matching: Matching, filled: dict[str, Ints], source: str
) -> ColumnTable:
    lines = []
    for name, every in filled.items():
        rows = every[: LINES_REPORTED // len(filled) + 1]
        for row, cell in zip(rows, made.cells(name, rows), strict=True):
            lines.append((matching.key_text(matching.left[row]), name, shown(cell)))
    return ColumnTable.of_rows("Filled", ("key", "attribute", f"from {source}"), lines)

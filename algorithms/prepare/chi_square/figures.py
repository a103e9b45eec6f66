"""Observed and expected counts, as figures."""

from itertools import product

import numpy as np

from algorithms.core.data.arrays import Floats
from algorithms.core.show.figures import Axis, Figure, Matrix
from algorithms.prepare.chi_square.working import CELL, ChiSquareTest
from algorithms.prepare.common.dropped_rows import BARS_LABELLED, paired_bars


def count_figures(test: ChiSquareTest, expected: Floats, shares: Floats) -> dict[str, Figure]:
    table, observed = test.table, test.table.observed

    def matrix(title: str, values: Floats) -> Matrix:
        labels = table.row_labels, table.column_labels, table.first, table.second
        return Matrix(title, values, *labels, totals=True, subject=CELL)

    figures: dict[str, Figure] = {
        "observed": matrix("Observed", observed if (observed % 1).any() else observed.astype(int)),
        "expected": matrix("Expected", expected),
        "contributions": matrix("Contributions", shares),
    }
    if observed.size <= 2 * BARS_LABELLED:
        cells = tuple(map("\n".join, product(table.row_labels, table.column_labels)))
        across = Axis(", ".join(filter(None, (table.first, table.second))), cells)
        heights = np.array([expected.ravel(), observed.ravel()])
        figures["bars"] = paired_bars(
            "Compared", across, heights, ("expected", "observed"), subject=CELL
        )
    return figures

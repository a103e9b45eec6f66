"""Contingency tables and χ². Tables may be stacked: the last two axes are rows and columns."""

import numpy as np

from algorithms.core.contract.errors import Refusal
from algorithms.core.data.arrays import Array, Floats, Ints
from algorithms.core.data.table import MISSING
from algorithms.core.show.formula import Formula, function, quantity, series

MAX_TABLE_CELLS = 4_000_000


def cross_table(a: Ints, b: Ints, shape: tuple[int, int], weights: Floats) -> Floats:
    """The tuples with each pair of codes, among those that have both."""
    if shape[0] * shape[1] > MAX_TABLE_CELLS:
        raise Refusal(
            f"A table of {shape[0]:,} by {shape[1]:,} values is past the limit of "
            f"{MAX_TABLE_CELLS:,} cells. Leave out the attributes that have so many values."
        )
    known = (a != MISSING) & (b != MISSING)
    cells = a[known].astype(np.int64) * shape[1] + b[known]
    return np.bincount(cells, weights[known], shape[0] * shape[1]).reshape(shape).astype(float)


def ratio(above: Array, below: Array) -> Floats:
    """0 where there is nothing to divide by."""
    return np.where(below > 0, above, 0) / np.where(below > 0, below, 1)


def expected_counts(observed: Floats) -> Floats:
    rows, columns = observed.sum(axis=-1, keepdims=True), observed.sum(axis=-2, keepdims=True)
    return ratio(rows * columns, rows.sum(axis=-2, keepdims=True))


def contributions(observed: Floats, yates: bool = False) -> Floats:
    """Each cell's (o − e)² / e."""
    expected = expected_counts(observed)
    return ratio(np.maximum(np.abs(observed - expected) - 0.5 * yates, 0) ** 2, expected)


def chi_square(observed: Floats, yates: bool = False) -> Floats:
    return contributions(observed, yates).sum(axis=(-2, -1))


def occupied(observed: Floats) -> tuple[Ints, Ints]:
    """How many rows and how many columns hold tuples."""
    return (observed.sum(axis=-1) > 0).sum(axis=-1), (observed.sum(axis=-2) > 0).sum(axis=-1)


def degrees_of_freedom(observed: Floats) -> Ints:
    rows, columns = occupied(observed)
    return (rows - 1) * (columns - 1) * (rows > 0)


def p_value(statistic: Array, freedom: Array) -> Floats:
    from scipy.special import chdtrc

    return np.where(freedom > 0, chdtrc(np.maximum(freedom, 1), statistic), 1.0)


def contribution_formula(observed: float, expected: float, yates: bool = False) -> Formula:
    e = quantity("e_ij", expected)
    difference = quantity("o_ij", observed) - e
    if yates:
        difference = abs(difference) - 0.5
        if difference.value < 0:
            difference = function("max", max, difference, 0)
    return difference**2 / e


def chi_square_formula(observed: Floats, yates: bool = False) -> Formula:
    expected = expected_counts(observed)
    cells = expected > 0
    o, e = observed[cells], expected[cells]
    terms = contributions(observed, yates)[cells]
    return series(lambda i: contribution_formula(o[i], e[i], yates), terms, "ij")

"""How strongly one attribute goes with each of many others, whatever their kinds."""

from collections.abc import Iterator, Sequence

import numpy as np

from algorithms.core.contract.cancelling import stop_if_cancelled
from algorithms.core.contract.context import Context
from algorithms.core.data.arrays import CELLS_AT_ONCE, Array, Floats, Ints, chunks
from algorithms.core.data.encoder import LARGEST, finite
from algorithms.core.data.rounding import levelled
from algorithms.core.data.table import MISSING, Attribute, Table
from algorithms.shared.contingency import chi_square, cross_table, ratio


def numeric_blocks(
    data: Table, attributes: Sequence[Attribute], depth: int, ctx: Context
) -> Iterator[tuple[list[int], Floats]]:
    """The numeric attributes a few at a time: their places in `attributes`, and their columns
    as the rows of a matrix."""
    places = [j for j, attribute in enumerate(attributes) if not attribute.is_categorical]
    for some in chunks(len(places), CELLS_AT_ONCE // max(len(data) * depth, 1)):
        ctx.progress(some.start / len(places), "scoring attributes")
        block = places[some]
        matrix = np.array([levelled(data.column(attributes[j].name)) for j in block])
        for i in np.flatnonzero((np.abs(matrix) > LARGEST).any(axis=1)):
            finite(data, attributes[block[i]].name)
        yield block, matrix


def crossed(data: Table, a: Attribute, b: Attribute) -> Floats:
    shape = len(a.values), len(b.values)
    return cross_table(data.column(a.name), data.column(b.name), shape, data.weights)


def label_pair(data: Table, a: Attribute, b: Attribute) -> tuple[float, Floats, Floats]:
    """Their χ², and the tuples with each value of either that occurs. Of a huge table, only the
    cells that hold tuples are made."""
    if len(a.values) * len(b.values) <= CELLS_AT_ONCE:
        observed = crossed(data, a, b)
        rows, columns = observed.sum(axis=1), observed.sum(axis=0)
        return float(chi_square(observed)), rows[rows > 0], columns[columns > 0]
    x, y = data.column(a.name), data.column(b.name)
    known = (x != MISSING) & (y != MISSING) & (data.weights > 0)
    x, y, weights = x[known].astype(np.int64), y[known], data.weights[known]
    _, first, cell = np.unique(x * len(b.values) + y, return_index=True, return_inverse=True)
    rows, columns = (np.bincount(codes, weights).astype(float) for codes in (x, y))
    tuples = float(weights.sum())
    share = float((np.bincount(cell, weights) ** 2 / (rows[x[first]] * columns[y[first]])).sum())
    return tuples * max(share - 1, 0), rows[rows > 0], columns[columns > 0]


def correlation_parts(
    data: Table, anchor: Attribute, attributes: Sequence[Attribute], ctx: Context
) -> Floats:
    """Two rows, whose ratio is each attribute's squared correlation with `anchor`.

    That is Pearson's r for two numeric attributes, the correlation ratio η for a numeric and a
    nominal one, and Cramér's V for two nominal ones. With two labels, η and V are |r| too.
    """
    parts = np.zeros((2, len(attributes)))
    column: Array = data.column(anchor.name)
    if not anchor.is_categorical:
        column = levelled(finite(data, anchor.name))
    for j, attribute in enumerate(attributes):
        stop_if_cancelled()
        if attribute.is_categorical and anchor.is_categorical:
            statistic, rows, columns = label_pair(data, attribute, anchor)
            parts[:, j] = statistic, rows.sum() * (min(len(rows), len(columns)) - 1)
        elif attribute.is_categorical:
            codes = data.column(attribute.name)
            parts[:, j] = _between_groups(column[None], codes, data.weights)[:, 0]
    for places, matrix in numeric_blocks(data, attributes, 1, ctx):
        measure = _between_groups if anchor.is_categorical else _products
        parts[:, places] = measure(matrix, column, data.weights)
    return parts


def correlations(
    data: Table, anchor: Attribute, attributes: Sequence[Attribute], ctx: Context
) -> Floats:
    return np.sqrt(ratio(*correlation_parts(data, anchor, attributes, ctx)))


def _deviations(matrix: Floats, weights: Floats) -> Floats:
    """From each row's weighted mean: exactly 0 for a constant, and 0 where the weight is."""
    first = np.take_along_axis(matrix, (weights > 0).argmax(axis=1)[:, None], axis=1)
    shifted = np.where(weights > 0, matrix - first, 0)
    return shifted - ratio((shifted * weights).sum(axis=1), weights.sum(axis=1))[:, None]


def _products(matrix: Floats, other: Floats, weights: Floats) -> Floats:
    weights = weights * ~np.isnan(matrix + other)
    x, y = _deviations(matrix, weights), _deviations(np.broadcast_to(other, matrix.shape), weights)
    xy, xx, yy = ((weights * a * b).sum(axis=1) for a, b in ((x, y), (x, x), (y, y)))
    return np.array([xy * ratio(xy, xx), yy])


def _between_groups(matrix: Floats, codes: Ints, weights: Floats) -> Floats:
    weights = weights * (~np.isnan(matrix) & (codes != MISSING))
    deviations = _deviations(matrix, weights)
    groups = int(codes.max(initial=0)) + 1
    cells = (np.arange(len(matrix))[:, None] * groups + codes.clip(min=0)).ravel()
    sums, sizes = (
        np.bincount(cells, each.ravel(), len(matrix) * groups).reshape(-1, groups)
        for each in (weights * deviations, weights)
    )
    between = (sums * ratio(sums, sizes)).sum(axis=1)
    return np.array([between, (weights * deviations**2).sum(axis=1)])

"""The discriminant's direction among the rows, and its tables."""

import numpy as np

from algorithms.core.data.table import Table
from algorithms.core.show.result_table import ColumnTable, ResultTable
from algorithms.reduce.common.figures import ORIGINAL, RowScatter, by_attribute, named_columns
from algorithms.reduce.lda.algorithm import Discriminant
from algorithms.shared.eigen import column_lengths, cross_products, deviations


def direction_view(fitted: Discriminant, data: Table) -> dict[str, RowScatter]:
    """For two numeric attributes: the rows, with the direction drawn among them."""
    if not fitted.in_a_plane:
        return {}
    encoder, middle = fitted.encoder, fitted.centre + fitted.means.mean(axis=0)
    centred = encoder.encode(data) - middle
    reach, sizes = np.abs(centred @ fitted.kept).max(axis=0), np.abs(centred).max(axis=0)
    comparable = encoder.scale == "none" and bool(sizes.max() < 10 * sizes.min())
    figure = RowScatter(
        "Direction",
        data,
        encoder.names,
        arrows=1.3 * (fitted.kept * reach).T * encoder.spread,
        arrow_names=fitted.names,
        origin=encoder.original_units(middle),
        equal_aspect=comparable,
    )
    return {ORIGINAL: figure}


def discriminant_tables(fitted: Discriminant, data: Table, after: Table) -> dict[str, ResultTable]:
    classes = tuple(data.classes[code] for code in fitted.classes)
    _, centred = deviations(fitted.encoder.encode(data), data.weights)
    _, spread = deviations(np.column_stack([after.column(n) for n in fitted.names]), data.weights)
    lengths = np.outer(column_lengths(centred), column_lengths(spread))
    correlations = cross_products(centred, spread) / np.where(lengths > 0, lengths, np.nan)
    shares = fitted.eigenvalues / fitted.eigenvalues.sum()
    centres = named_columns([f"mean of {c}" for c in classes], (fitted.means @ fitted.directions).T)
    weights = named_columns(fitted.names, fitted.kept)
    weights |= named_columns(fitted.names, correlations, " r")
    numbers = np.arange(1, len(shares) + 1)
    columns = {"direction": numbers, "eigenvalue": fitted.eigenvalues, "share": shares, **centres}
    return {
        "directions": by_attribute("Weights", fitted.encoder, weights),
        "eigenvalues": ColumnTable("Separation", dict(columns), shares=("share",)),
    }

"""How much an attribute says about the class, worked out for many attributes at once."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.data.arrays import Bools, Floats, Ints
from algorithms.core.data.table import Attribute, Table
from algorithms.shared.association import crossed, numeric_blocks
from algorithms.shared.cuts import best_cuts, cut_impurities
from algorithms.shared.entropy import gain

QUARTERS = 4


class Partitions(NamedTuple):
    """`counts[i, part, class]` for attribute `places[i]`. A numeric attribute's part p ends with
    the value `tops[i, p]`, and the next part starts at `bottoms[i, p]`."""

    places: list[int]
    counts: Floats
    tops: Floats | None = None
    bottoms: Floats | None = None


def partitions(
    data: Table, attributes: Sequence[Attribute], criterion: str, ctx: Context
) -> Iterator[Partitions]:
    """A nominal attribute parts the tuples by value. A numeric one parts them at its best
    threshold for the gain, and into quarters for χ², whose p-value a chosen cut would flatter."""
    assert data.target is not None
    for j, attribute in enumerate(attributes):
        if attribute.is_categorical:
            ctx.progress(0.0, "scoring attributes")
            yield Partitions([j], crossed(data, attribute, data.target)[None])
    by_class = (data.y[:, None] == np.arange(len(data.classes))) * data.weights[:, None]
    for places, matrix in numeric_blocks(data, attributes, len(data.classes), ctx):
        order = np.argsort(matrix, axis=1)
        values = np.take_along_axis(matrix, order, axis=1)
        # upto[i, r] is the class counts of attribute i's r smallest values.
        upto = np.zeros((len(places), len(data) + 1, len(data.classes)))
        np.cumsum(by_class[order] * ~np.isnan(values)[..., None], axis=1, out=upto[:, 1:])
        can_cut = np.pad(values[:, :-1] < values[:, 1:], ((0, 0), (1, 1)))
        ends = (_best_threshold if criterion == "gain" else _quarters)(upto, can_cut)
        each = np.arange(len(places))[:, None]
        counts = np.diff(upto[each, ends], axis=1, prepend=0, append=upto[:, -1:])
        padded = np.pad(values, ((0, 0), (1, 1)), constant_values=np.nan)
        yield Partitions(places, counts, padded[each, ends], padded[each, ends + 1])


def _best_threshold(upto: Floats, can_cut: Bools) -> Ints:
    below = np.moveaxis(upto, -1, 0).copy()
    return best_cuts(np.where(can_cut, cut_impurities(below, below[..., -1:]), np.inf))[:, None]


def _quarters(upto: Floats, can_cut: Bools) -> Ints:
    tuples = upto.sum(axis=2)
    distances = (np.abs(tuples - tuples[:, -1:] * q / QUARTERS) for q in range(1, QUARTERS))
    return np.column_stack([np.where(can_cut, d, np.inf).argmin(axis=1) for d in distances])


def gains(counts: Floats, tuples: float, chance: Floats) -> Floats:
    """As in C4.5, scaled by the share of the tuples whose value is known."""
    return np.maximum(gain(counts) - chance, 0) * counts.sum(axis=(-2, -1)) / tuples

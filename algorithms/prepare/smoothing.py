"""Smoothing by bin means, medians and boundaries."""

from itertools import pairwise

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import SettingError
from algorithms.core.contract.model import Fitted
from algorithms.core.contract.parameters import Params
from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.table import Table
from algorithms.core.storage.stored import stored
from algorithms.shared.columns import Tally, chosen, counting, tally
from algorithms.shared.cuts import (
    cuts_near,
    equal_frequency_ends,
    equal_width_cuts,
    interval_of,
    midpoint,
)

MAX_BINS = 10_000


@stored("smoothing-bins")
class Bins:
    """Bin i holds the sorted tuples up to `ends[i]`; `cuts` place a value by its nearest tuple.

    A value above `turns[i]` becomes `highs[i]` and any other `lows[i]`. These are the bin's
    boundaries, or both its mean or median.

    The book counts tuples off, so equal values can land in different bins. That is a fact about
    one column and not about a value: `counted_off` is the column fitted on, and its rows' bins.
    """

    ends: Floats
    cuts: Floats
    lows: Floats
    highs: Floats
    turns: Floats
    counted_off: tuple[Floats, Ints] | None = None

    def bin_of(self, column: Floats, own: bool = False) -> Ints:
        """`own` says that this is the column fitted on."""
        if own and self.counted_off:
            return self.counted_off[1]
        return interval_of(self.cuts, column).clip(max=len(self.ends) - 1)

    def smoothed(self, column: Floats, own: bool = False) -> Floats:
        i = self.bin_of(column, own)
        smoothed = np.where(column > self.turns[i], self.highs[i], self.lows[i])
        return np.where(np.isnan(column), np.nan, smoothed)


@stored("smoothing")
class Smoothing(Fitted):
    bins: dict[str, Bins]

    def apply(self, data: Table, ctx: Context) -> Table:
        return self._smoothed(data, ctx, own=False)

    def apply_to_own(self, data: Table, ctx: Context) -> Table:
        return self._smoothed(data, ctx, own=True)

    def _smoothed(self, data: Table, ctx: Context, own: bool) -> Table:
        return data.with_columns(
            (data.attribute(name), bins.smoothed(data.column(name), own))
            for name, bins in ctx.each(list(self.bins.items()), "attribute")
            if name in data
        )


def partition(of: Tally, ends: Floats) -> list[Tally]:
    """The sorted tuples, cut after each of `ends`."""
    after = np.cumsum(of.counts)
    before = np.append(0, after[:-1])
    bins = []
    for start, end in pairwise([0, *ends]):
        inside = slice(after.searchsorted(start, "right"), before.searchsorted(end))
        counts = after[inside].clip(max=end) - before[inside].clip(min=start)
        bins.append(Tally(of.values[inside], counts))
    return bins


def _ends(of: Tally, params: Params) -> Floats:
    after = np.append(0, np.cumsum(of.counts))
    if params["binning"] == "equal-width":
        side = params["closed"]
        ends = after[of.values.searchsorted(equal_width_cuts(of, params["bins"]), side)]
    else:
        depth = params["depth"]
        ends = np.arange(depth, of.n, depth) if depth else equal_frequency_ends(of, params["bins"])
        if params["ties"] == "together":
            ends = after[of.values.searchsorted(cuts_near(of, ends))]
    return np.append(np.unique(ends[(ends > 0) & (ends < after[-1])]), after[-1])


def _count_off(data: Table, name: str, ends: Floats) -> Ints:
    """Each row's bin by its place in sorted order, equal values keeping the order of the file."""
    order = np.argsort(data.column(name), kind="stable")
    weights = (data.weights * counting(data, name))[order]
    bins = np.empty(len(data), np.int32)
    bins[order] = ends[:-1].searchsorted(np.cumsum(weights) - weights / 2)
    return bins


def _fit_bins(data: Table, name: str, of: Tally, params: Params) -> Bins:
    if params["binning"] != "equal-width" and of.n / (params["depth"] or of.n) > MAX_BINS:
        raise SettingError("depth", f"That makes over {MAX_BINS:,} bins. Choose a greater depth.")
    ends = _ends(of, params)
    bins = partition(of, ends)
    if params["by"] == "boundaries":
        lows, highs = np.array([each.values[[0, -1]] for each in bins]).T
        turns = np.array(list(map(midpoint, lows, highs)))
    else:
        centres = [each.mean if params["by"] == "means" else each.median for each in bins]
        lows = highs = turns = np.array(centres)
    parts_equals = any(a.values[-1] == b.values[0] for a, b in pairwise(bins))
    counted = (data.column(name), _count_off(data, name, ends)) if parts_equals else None
    return Bins(ends, cuts_near(of, ends[:-1]), lows, highs, turns, counted)


def fit_smoothing(data: Table, params: Params, ctx: Context) -> Smoothing:
    bins = {}
    for attribute in ctx.each(chosen(data, params), "attribute"):
        if (of := tally(data, attribute.name)).n:
            bins[attribute.name] = _fit_bins(data, attribute.name, of, params)
    return Smoothing(bins)

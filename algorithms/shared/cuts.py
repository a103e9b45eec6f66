"""Where to cut a numeric attribute: equal width, equal frequency, and entropy."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from algorithms.core.contract.cancelling import stop_if_cancelled
from algorithms.core.data.arrays import Floats, Ints, by_rows
from algorithms.core.show.text import exact
from algorithms.shared.columns import Tally
from algorithms.shared.entropy import gain, info

TIE = 1e-12


def _between(low: float, high: float, share: Fraction) -> float:
    """In decimal arithmetic, so that a third of the way from 4.3 to 7.9 is exactly 5.5."""
    start, end = Fraction(repr(float(low))), Fraction(repr(float(high)))
    return float(start + share * (end - start))


def midpoint(low: float, high: float) -> float:
    return _between(low, high, Fraction(1, 2))


def interval_of(cuts: Floats, values: Floats, closed: str = "left") -> Ints:
    return cuts.searchsorted(values, "right" if closed == "left" else "left")


def interval_labels(cuts: Floats, closed: str = "left") -> tuple[str, ...]:
    """ "< 14", "[14, 24)", "≥ 24". The outer intervals are open, so any new value has one."""
    if not len(cuts):
        return ("all",)
    texts = [exact(cut if len(exact(cut)) <= 12 else float(f"{cut:.6g}")) for cut in cuts]
    if len(set(texts)) < len(texts):
        texts = [exact(cut) for cut in cuts]
    below, opening, closing, above = "<[)≥" if closed == "left" else "≤(]>"
    inner = (f"{opening}{low}, {high}{closing}" for low, high in pairwise(texts))
    return (f"{below} {texts[0]}", *inner, f"{above} {texts[-1]}")


def equal_width_cuts(of: Tally, bins: int) -> Floats:
    low, high = of.values[[0, -1]]
    cuts = [_between(low, high, Fraction(j, bins)) for j in range(1, bins) if high > low]
    return np.unique(cuts)


def equal_frequency_ends(of: Tally, bins: int) -> Floats:
    """How many of the sorted tuples come before the end of each bin but the last."""
    ends = np.arange(1, bins) * of.n / bins
    ends = np.unique(np.ceil(ends) if of.n.is_integer() and of.n > 1 else ends)
    return ends[ends < of.n]


def cuts_near(of: Tally, ends: Floats) -> Floats:
    """For each end, the nearest cut that parts no equal values; ±∞ if that is before or after
    them all."""
    middles = np.cumsum(of.counts) - of.counts / 2
    values = of.values
    return np.array(
        [
            midpoint(values[i - 1], values[i]) if 0 < i < len(values) else (i - 0.5) * math.inf
            for i in middles.searchsorted(ends, "right")
        ]
    )


def equal_frequency_cuts(of: Tally, bins: int) -> Floats:
    cuts = np.unique(cuts_near(of, equal_frequency_ends(of, bins)))
    return cuts[np.isfinite(cuts)]


class Split(NamedTuple):
    """The best cut of the distinct values `start:stop`; `at` is the first of those above it.

    `counts` is the class counts below and above the cut.
    """

    start: int
    at: int
    stop: int
    cut: float
    counts: Floats
    gain: float

    @property
    def class_numbers(self) -> tuple[int, int, int]:
        """k, k₁ and k₂: how many classes are present in the interval and in each half."""
        below, above = np.count_nonzero(self.counts, axis=1).tolist()
        return int(np.count_nonzero(self.counts.sum(axis=0))), below, above

    @property
    def delta(self) -> float:
        k, k1, k2 = self.class_numbers
        below, above = info(self.counts)
        return math.log2(3**k - 2) - (k * info(self.counts.sum(axis=0)) - k1 * below - k2 * above)

    @property
    def cost(self) -> float:
        """Fayyad and Irani's bound: the bits per tuple that describing the cut takes."""
        n = self.counts.sum()
        return (math.log2(max(n - 1, 1)) + self.delta) / n

    @property
    def pays(self) -> bool:
        return self.gain > self.cost


def entropy_splits(
    values: Floats, y: Ints, weights: Floats, bins: int | None
) -> Iterator[tuple[Split, bool]]:
    """Each cut that is tried, and whether it is made: while it pays by MDL, or until there are
    `bins`. The interval whose cut removes most entropy goes first."""
    distinct, inverse = np.unique(values, return_inverse=True)
    classes = int(y.max(initial=0)) + 1
    counts = np.bincount(inverse * classes + y, weights, len(distinct) * classes)
    counts = counts.reshape(-1, classes)

    def best_split(start: int, stop: int) -> list[Split]:
        stop_if_cancelled()
        part = counts[start:stop]
        if len(part) < 2 or np.count_nonzero(part.sum(axis=0)) < 2:
            return []
        halves = np.stack([part.cumsum(axis=0)[:-1], part[::-1].cumsum(axis=0)[-2::-1]], axis=1)
        gains = by_rows(gain, halves)
        best = int(np.argmax(gains >= gains.max() - TIE))
        at = start + best + 1
        cut = midpoint(distinct[at - 1], distinct[at])
        return [Split(start, at, stop, cut, halves[best].copy(), float(gains[best]))]

    waiting, intervals = best_split(0, len(distinct)), 1
    while waiting and intervals != bins:
        split = waiting.pop(int(np.argmax([each.gain * each.counts.sum() for each in waiting])))
        made = bins is not None or split.pays
        yield split, made
        if made:
            intervals += 1
            waiting += best_split(split.start, split.at) + best_split(split.at, split.stop)

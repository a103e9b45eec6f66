"""The centre and spread of one attribute."""

import math

import numpy as np

from algorithms.core.data.arrays import Bools, Floats
from algorithms.core.data.table import Table
from algorithms.core.storage.stored import stored
from algorithms.shared.quartiles import WEIGHT_TIE, FiveNumbers, Ordered, five_numbers
from algorithms.shared.ties import TIE


@stored("statistics")
class Statistics:
    """`squares` is Σ(x − x̄)². Each of the `modes` occurs `mode_count` times."""

    box: FiveNumbers
    mean: float
    squares: float
    modes: Floats
    mode_count: float

    @property
    def midrange(self) -> float:
        return (self.box.minimum + self.box.maximum) / 2

    @property
    def range(self) -> float:
        return self.box.maximum - self.box.minimum

    @property
    def variance(self) -> float:
        return self.squares / self.box.n if self.box.n else math.nan

    @property
    def sample_variance(self) -> float:
        return self.squares / (self.box.n - 1) if self.box.n > 1 + TIE else math.nan

    @property
    def estimated_mode(self) -> float:
        """From mean − mode ≈ 3 × (mean − median)."""
        return self.mean - 3 * (self.mean - self.box.median)

    @property
    def skew(self) -> str | None:
        """The direction that the mean and the median suggest."""
        if not self.box.n:
            return None
        gap = self.mean - self.box.median
        if abs(gap) <= 4 * np.spacing(max(abs(self.box.minimum), abs(self.box.maximum))):
            return "none"
        return "positive" if gap > 0 else "negative"


def summarise(sample: Ordered, rule: str) -> Statistics:
    box = five_numbers(sample, rule)
    if not box.n:
        return Statistics(box, math.nan, math.nan, np.empty(0), 0.0)
    x, counts = sample.values, sample.counts
    # Measured from the median, and in two passes, large values lose no digits.
    mean = box.median + float(((x - box.median) * counts).sum() / box.n)
    if abs(mean) < 4 * np.spacing(np.abs(x) @ counts / box.n):
        mean = 0.0
    squares = float(((x - mean) ** 2 * counts).sum())
    firsts = np.flatnonzero(np.r_[True, x[1:] != x[:-1]])
    frequencies = counts if len(firsts) == len(x) else np.add.reduceat(counts, firsts)
    modes = x[firsts[most_frequent(frequencies)]]
    return Statistics(box, mean, squares, modes, float(frequencies.max()))


def most_frequent(frequencies: Floats) -> Bools:
    """Which values are modes. As in the book, none is when several all occur just once."""
    seen = np.count_nonzero(frequencies > 0)
    if not seen or (seen > 1 and np.count_nonzero(frequencies == 1) == seen):
        return np.zeros(len(frequencies), bool)
    return frequencies >= frequencies.max() * (1 - WEIGHT_TIE)


def value_counts(data: Table, name: str) -> Floats:
    """How many tuples have each value of a categorical attribute."""
    known, size = ~data.missing(name), len(data.attribute(name).values)
    return np.bincount(data.column(name)[known], data.weights[known], size).astype(float)

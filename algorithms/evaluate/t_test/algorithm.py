"""Student's t-test on two models' error rates (Han, Kamber and Pei, §8.5.5)."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.core.data.arrays import Floats
from algorithms.core.storage.stored import stored

FORMS = {
    "standard": "standard",
    "corrected": "corrected for resampling",
    "book": "the book's",
    "pooled": "pooled variance",
}


@dataclass(frozen=True)
class TTest:
    """`error` is the standard error of the difference. If it is 0, t and p are undefined."""

    difference: float
    error: float
    freedom: float

    @property
    def t(self) -> float:
        return self.difference / self.error if self.error > 0 else math.nan

    @property
    def p(self) -> float:
        from scipy.special import stdtr

        return float(2 * stdtr(self.freedom, -abs(self.t)))

    def critical(self, significance: float) -> float:
        from scipy.special import stdtrit

        return float(stdtrit(self.freedom, 1 - significance / 2))

    def interval(self, significance: float) -> tuple[float, float]:
        reach = self.critical(significance) * self.error if self.error > 0 else math.nan
        return self.difference - reach, self.difference + reach


@stored("two-samples")
class Samples:
    """`overlap` is test tuples ÷ training tuples, where the pairs are folds of the same data."""

    names: tuple[str, str]
    first: Floats
    second: Floats
    paired: bool
    overlap: float | None = None

    @property
    def differences(self) -> Floats:
        return self.first - self.second

    @cached_property
    def _rounding(self) -> float:
        """0.3 − 0.2 and 0.2 − 0.1 differ by less than this, and are the same difference."""
        return 8 * float(np.spacing(max(np.abs(self.first).max(), np.abs(self.second).max())))

    @property
    def difference(self) -> float:
        gap = self.differences.mean() if self.paired else self.first.mean() - self.second.mean()
        return float(gap) if abs(gap) > self._rounding else 0.0

    def variance(self, values: Floats, form: str) -> float:
        """The book divides by k, and everyone else by k − 1."""
        if np.ptp(values) <= self._rounding:
            return 0.0
        return float(values.var(ddof=0 if form == "book" else 1))

    @property
    def pooled_variance(self) -> float:
        both = (self.first, self.second)
        squares = sum((len(each) - 1) * self.variance(each, "pooled") for each in both)
        return squares / (len(self.first) + len(self.second) - 2)

    @cached_property
    def tests(self) -> dict[str, TTest]:
        if not self.paired:
            return {form: self._unpaired(form) for form in ("standard", "book", "pooled")}
        corrected = ("corrected",) if self.overlap else ()
        return {form: self._paired(form) for form in ("standard", *corrected, "book")}

    def _paired(self, form: str) -> TTest:
        k, variance = len(self.first), self.variance(self.differences, form)
        overlap = self.overlap if form == "corrected" and self.overlap else 0
        return TTest(self.difference, math.sqrt((1 / k + overlap) * variance), k - 1)

    def _unpaired(self, form: str) -> TTest:
        k1, k2 = len(self.first), len(self.second)
        if form == "pooled":
            error = math.sqrt(self.pooled_variance * (1 / k1 + 1 / k2))
            return TTest(self.difference, error, k1 + k2 - 2)
        a, b = self.variance(self.first, form) / k1, self.variance(self.second, form) / k2
        freedom: float = min(k1, k2) - 1
        if form == "standard" and a + b > 0:
            freedom = 1 / ((a / (a + b)) ** 2 / (k1 - 1) + (b / (a + b)) ** 2 / (k2 - 1))
        return TTest(self.difference, math.sqrt(a + b), freedom)


def holm(p: Floats) -> Floats:
    """p-values raised so that the risk of any false finding among them is that of one test."""
    order = np.argsort(p, kind="stable")
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)

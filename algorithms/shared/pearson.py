"""Pearson's correlation of two columns, over the rows that have both."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from algorithms.core.data.arrays import Floats
from algorithms.core.data.rounding import levelled
from algorithms.core.show.formula import Formula, quantity, series, sqrt
from algorithms.core.show.notation import Notation, written
from algorithms.core.show.text import counted, number
from algorithms.core.show.working import Block, Decision, Equation


@dataclass(frozen=True)
class Pearson:
    """The covariance and the deviations divide by n."""

    x: Floats
    y: Floats
    means: tuple[float, float]
    deviations: tuple[float, float]
    covariance: float
    weights: Floats | None = None

    @property
    def n(self) -> float:
        return len(self.x) if self.weights is None else float(self.weights.sum())

    @property
    def r(self) -> float:
        spread = math.prod(self.deviations)
        return max(-1.0, min(1.0, self.covariance / spread)) if spread > 0 else math.nan


def pearson(x: Floats, y: Floats, weights: Floats | None = None) -> Pearson:
    known = ~np.isnan(x) & ~np.isnan(y)
    if weights is not None:
        known &= weights > 0
        weights = None if (weights[known] == 1).all() else weights[known]
    x, y = levelled(x[known]), levelled(y[known])
    if not len(x):
        return Pearson(x, y, (math.nan, math.nan), (math.nan, math.nan), math.nan)
    mean = partial(np.average, weights=weights)
    # Measured from a value of its own, a constant column's mean is exact.
    mean_x, mean_y = (float(each[0] + mean(each - each[0])) for each in (x, y))
    dx, dy = x - mean_x, y - mean_y
    deviations = math.sqrt(mean(dx**2)), math.sqrt(mean(dy**2))
    return Pearson(x, y, (mean_x, mean_y), deviations, float(mean(dx * dy)), weights)


def _average(found: Pearson, term: Callable[[int], Formula], terms: Floats) -> Formula:
    share, weights = 1 / quantity("n", found.n), found.weights
    if weights is None:
        return share * series(term, terms)
    return share * series(lambda i: quantity("w_i", weights[i]) * term(i), terms * weights)


def mean_blocks(found: Pearson) -> list[Block]:
    x, y, (mean_x, mean_y) = found.x, found.y, found.means
    return [
        Equation(written("x̄"), _average(found, lambda i: quantity("x_i", x[i]), x), mean_x),
        Equation(written("y\u0304"), _average(found, lambda i: quantity("y_i", y[i]), y), mean_y),
    ]


def moment_blocks(found: Pearson) -> list[Block]:
    """The covariance and both deviations."""
    x, y, (mean_x, mean_y) = found.x, found.y, found.means

    def dx(i: int) -> Formula:
        return quantity("x_i", x[i]) - quantity("x̄", mean_x)

    def dy(i: int) -> Formula:
        return quantity("y_i", y[i]) - quantity("y\u0304", mean_y)

    covariance = _average(found, lambda i: dx(i) * dy(i), (x - mean_x) * (y - mean_y))
    variance_x = _average(found, lambda i: dx(i) ** 2, (x - mean_x) ** 2)
    variance_y = _average(found, lambda i: dy(i) ** 2, (y - mean_y) ** 2)
    return [
        f"Over {counted(found.n, 'row')}, x has mean {number(mean_x)} and y {number(mean_y)}.",
        Equation(written("Cov(x, y)"), covariance, found.covariance),
        Equation(written("σ_x"), sqrt(variance_x), found.deviations[0]),
        Equation(written("σ_y"), sqrt(variance_y), found.deviations[1]),
    ]


def shortcut_check(left: Notation, shortcut: Formula, value: float) -> list[Block]:
    """Nothing for values so far from 0 that the shortcut's subtraction loses their digits."""
    holds = math.isclose(shortcut.value, value, rel_tol=1e-9)
    return [Equation(left, shortcut, value, "a check, by the shortcut")] if holds else []


def covariance_check(found: Pearson) -> list[Block]:
    x, y, (mean_x, mean_y) = found.x, found.y, found.means
    products = _average(found, lambda i: quantity("x_i", x[i]) * quantity("y_i", y[i]), x * y)
    shortcut = products.called("E(xy)") - quantity("x̄", mean_x) * quantity("y\u0304", mean_y)
    return shortcut_check(written("Cov(x, y)"), shortcut, found.covariance)


def r_blocks(found: Pearson) -> list[Block]:
    if math.isnan(found.r):
        return [Decision("One of the two never varies, so their correlation is undefined.")]
    spread = quantity("σ_x", found.deviations[0]) * quantity("σ_y", found.deviations[1])
    strength = "strongly" if abs(found.r) >= 0.7 else "weakly" if abs(found.r) < 0.4 else "fairly"
    sign, trend = ("positively", "rise") if found.r > 0 else ("negatively", "fall")
    verdict = f"They are {strength} and {sign} correlated: y tends to {trend} as x rises."
    if abs(found.r) < 0.1:
        verdict = "There is next to no straight-line trend, though there may be a curved one."
    formula = quantity("Cov(x, y)", found.covariance) / spread
    return [Equation(written("r"), formula, found.r), Decision(verdict)]

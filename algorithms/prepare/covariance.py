"""Covariance and Pearson's r for every pair of attributes, over the rows that have both."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.data.arrays import Array, Floats, chunks
from algorithms.core.data.rounding import constant_of
from algorithms.core.data.table import Table
from algorithms.shared.columns import tally

BLOCK_CELLS = 1_000_000
ROUNDING = 1e-13


class Moments(NamedTuple):
    """Over the `n[a, b]` tuples that have both a and b: their covariance with divisor n, and
    a's mean and standard deviation. Each is NaN where there are no such tuples."""

    n: Floats
    covariance: Floats
    mean: Floats
    deviation: Floats

    @property
    def r(self) -> Floats:
        """NaN where an attribute is constant."""
        scale = self.deviation * self.deviation.T
        return (self.covariance / np.where(scale > 0, scale, np.nan)).clip(-1, 1)


def moments(data: Table, names: Sequence[str], ctx: Context) -> Moments:
    # Sums are taken about each column's mean, as raw sums of squares lose the small digits.
    tallies = (tally(data, name) for name in ctx.child(0, 0.3).each(names, "attribute"))
    found = [(of.mean if of.n else 0.0, constant_of(of.values)) for of in tallies]
    centres = np.array([mean if constant is None else constant for mean, constant in found])
    flat = np.flatnonzero([constant is not None for _, constant in found])
    n, products, sums, squares = np.zeros((4, len(names), len(names)))
    size = max(100, BLOCK_CELLS // len(names))
    for rows in ctx.child(0.3, 1).each(list(chunks(len(data), size)), "block"):
        x = np.array([data.column(name)[rows] for name in names]) - centres[:, None]
        known = ~np.isnan(x)
        x[flat] = 0
        x, weights = np.where(known, x, 0), known * data.weights[rows]
        n += known @ weights.T
        products += x @ (x * weights).T
        sums += x @ weights.T
        squares += x**2 @ weights.T
    ctx.check()
    tuples = np.where(n > 0, n, np.nan)
    offset = sums / tuples
    variance = squares / tuples - offset**2
    variance[variance <= ROUNDING * offset**2] = 0
    covariance = (products / tuples - offset * offset.T) * ((variance != 0) & (variance.T != 0))
    return Moments(n, covariance, centres[:, None] + offset, np.sqrt(variance))


def with_sample_divisor(covariance: Array, n: Array) -> Floats:
    return covariance * n / np.where(n > 1, n - 1, np.nan)


def r_p_value(r: Array, n: Array) -> Floats:
    """Two-sided, from the t distribution with n − 2 degrees of freedom."""
    from scipy.special import betainc

    return betainc(np.where(n > 2, n - 2, np.nan) / 2, 0.5, 1 - r**2)

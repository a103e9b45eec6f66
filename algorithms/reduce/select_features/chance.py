"""What a label of many values scores by chance alone, which is taken off its score.

With a value for every row, any label fits the class perfectly. The allowance is the mean score
over all shuffles of the class, and three standard deviations of χ² more.
"""

import math
from collections.abc import Sequence

import numpy as np

from algorithms.core.contract.cancelling import stop_if_cancelled
from algorithms.core.contract.context import Context
from algorithms.core.data.arrays import Floats
from algorithms.core.data.table import Attribute, Table
from algorithms.shared.association import correlation_parts, label_pair
from algorithms.shared.columns import counting
from algorithms.shared.contingency import degrees_of_freedom, ratio
from algorithms.shared.entropy import total_info

# Up to either of these, a score is the book's own, as an exercise needs.
FEW_VALUES, FEW_TUPLES = 10, 30
DEVIATIONS = 3
# A cell that expects more tuples than this is smooth enough for a series.
SUMMED_UP_TO, TERMS = 40, 120


def is_many_valued(data: Table, attribute: Attribute) -> bool:
    if len(attribute.values) <= FEW_VALUES or data.weights.sum() <= FEW_TUPLES:
        return False
    sizes = np.bincount(data.column(attribute.name) + 1, data.weights)[1:]  # a gap is −1
    return int(np.count_nonzero(sizes)) > FEW_VALUES


def _margin(freedom: float, more_variance: float = 0.0) -> float:
    return DEVIATIONS * math.sqrt(2 * freedom + more_variance)


def chance_gain(counts: Floats) -> float:
    """In bits, for `counts[value, class]`."""
    tuples = counts.sum()
    if tuples < 2:
        return 0.0
    margin = _margin(int(degrees_of_freedom(counts))) / (2 * tuples * math.log(2))
    return shuffled_gain(np.ceil(counts.round(9))) + float(margin)


def shuffled_gain(counts: Floats) -> float:
    """The mean gain over all shuffles of the class (Vinh, Epps and Bailey, 2010)."""
    n, classes = counts.sum(), counts.sum(axis=0)
    sizes, times = np.unique(counts.sum(axis=1), return_counts=True)
    sizes, times = sizes[sizes > 0], times[sizes > 0]
    left = sizes * np.log2(sizes)
    for members in classes[classes > 0]:
        stop_if_cancelled()
        left -= _mean_x_log_x(sizes, members, n)
    return max(float(total_info(classes) - times @ left) / float(n), 0.0)


def _mean_x_log_x(sizes: Floats, members: float, n: float) -> Floats:
    """The mean of x log₂ x, where x counts a class's members among so many of the n tuples."""
    from scipy.special import gammaln

    def ways(of: Floats | float, chosen: Floats) -> Floats:
        return gammaln(of + 1) - gammaln(chosen + 1) - gammaln(np.maximum(of - chosen + 1, 0))

    mean = sizes * members / n
    variance = mean * (1 - members / n) * (n - sizes) / (n - 1)
    means = mean * np.log2(mean) + variance / (2 * mean * math.log(2))
    few = mean <= SUMMED_UP_TO
    x, size = np.arange(1.0, TERMS), sizes[few, None]
    rest = np.maximum(size - x, 0)
    chances = np.exp(ways(members, x) + ways(n - members, rest) - ways(n, size)) * (x <= size)
    means[few] = chances @ (x * np.log2(x))
    return means


def _unevenness(sizes: Floats) -> float:
    """How much rare values add to the variance of χ². For two, it is the excess kurtosis."""
    count = len(sizes)
    return float((sizes.sum() / sizes).sum()) - count**2 - 2 * count + 2


def _excess_kurtosis(x: Floats, weights: Floats) -> float:
    gaps = x - np.average(x, weights=weights)
    squares = (gaps / (np.abs(gaps).max() or 1)) ** 2
    variance = np.average(squares, weights=weights)
    return float(np.average(squares**2, weights=weights) / variance**2 - 3) if variance else 0.0


def _chance_part(data: Table, a: Attribute, b: Attribute, below: float) -> float:
    """Of χ² for two labels, and of the squared deviations between the groups for one. Both swing
    more than χ²'s own distribution where small groups meet a rare class or a long tail."""
    if not below > 0:
        return 0.0
    if a.is_categorical and b.is_categorical:
        _, sizes, others = label_pair(data, a, b)
        whole, tails = float(sizes.sum()), _unevenness(others)
        freedom = (len(sizes) - 1) * (len(others) - 1)
    else:
        label, other = (a, b) if a.is_categorical else (b, a)
        known = counting(data, label.name) & counting(data, other.name)
        sizes = np.bincount(data.column(label.name)[known], data.weights[known]).astype(float)
        sizes = sizes[sizes > 0]
        whole, tails = below, _excess_kurtosis(data.column(other.name)[known], data.weights[known])
        freedom = len(sizes) - 1
    tuples = float(sizes.sum())
    if tuples <= 1:
        return 0.0
    more = max(tails * _unevenness(sizes) / tuples, 0)
    return whole * (freedom + _margin(freedom, more)) / (tuples - 1)


def fair_correlations(
    data: Table, anchor: Attribute, attributes: Sequence[Attribute], ctx: Context
) -> tuple[Floats, Floats]:
    """Each attribute's correlation with `anchor`, and what was taken off the upper of its
    `correlation_parts`. The values of the class favour no attribute over another."""
    above, below = correlation_parts(data, anchor, attributes, ctx)
    everyone = anchor != data.target and is_many_valued(data, anchor)
    chance = np.zeros(len(attributes))
    for j, attribute in enumerate(attributes):
        if everyone or is_many_valued(data, attribute):
            chance[j] = _chance_part(data, anchor, attribute, below[j])
    return np.sqrt(ratio(np.maximum(above - chance, 0), below)), chance

"""Vectors as the workings write them."""

from collections.abc import Sequence

import numpy as np

from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.show.formula import TERMS_SHOWN, Formula, quantity, series
from algorithms.core.show.text import number

SHOWN, NAMED = 6, 4
SCALED = {"none": "", "z-score": " in z-scores", "min-max": " scaled to [0, 1]"}


def tidy(values: Floats) -> Floats:
    """Rounding error beside larger entries is written as the 0 that it stands for."""
    return np.where(np.abs(values) > 1e-13 * np.abs(values).max(initial=0), values, 0.0)


def most_telling(scores: Floats, most: int = SHOWN) -> Ints:
    """The places of the highest scores, the highest first. A few keep their own order."""
    if len(scores) <= SHOWN:
        return np.arange(len(scores))
    scores = np.nan_to_num(scores)
    return np.argsort(-(scores / (scores.max() or 1)).round(9), kind="stable")[:most]


def vector(values: Floats, names: Sequence[str] = (), places: Ints | None = None) -> str:
    """(1, 2, 3). Given `names`, a long one names its entries at `places`, or else its largest."""
    if len(values) <= SHOWN:
        return f"({', '.join(map(number, tidy(values)))})"
    if not names:
        return f"({', '.join(map(number, tidy(values[:SHOWN])))}, …)"
    places = most_telling(np.abs(values)) if places is None else places
    values = tidy(values)
    return f"({', '.join(f'{names[j]}: {number(values[j])}' for j in places[:NAMED])}, …)"


def count_of_ones(values: Floats) -> Formula | None:
    """The sum of a long 0/1 column, which reads better as a count than term by term."""
    if len(values) <= TERMS_SHOWN or not np.isin(values, (0, 1)).all():
        return None
    return quantity("count", values.sum())


def dot(left: str, a: Floats, right: str, b: Floats, over: str = "j") -> Formula:
    """Σ a_j × b_j, with these symbols."""
    return series(lambda j: quantity(left, a[j]) * quantity(right, b[j]), a * b, over)


def squared_distance(left: str, a: Floats, right: str, b: Floats, over: str = "f") -> Formula:
    return series(lambda j: (quantity(left, a[j]) - quantity(right, b[j])) ** 2, (a - b) ** 2, over)

"""Vectors as the workings write them."""

import numpy as np

from algorithms.core.data.arrays import Floats
from algorithms.core.show.formula import Formula, quantity, series
from algorithms.core.show.text import number

SHOWN = 6
SCALED = {"none": "", "z-score": " in z-scores", "min-max": " scaled to [0, 1]"}


def tidy(values: Floats) -> Floats:
    """Rounding error beside larger entries is written as the 0 that it stands for."""
    return np.where(np.abs(values) > 1e-13 * np.abs(values).max(initial=0), values, 0.0)


def vector(values: Floats) -> str:
    entries = [number(value) for value in tidy(values[:SHOWN])]
    return f"({', '.join(entries)}{', …' * (len(values) > SHOWN)})"


def dot(left: str, a: Floats, right: str, b: Floats, over: str = "j") -> Formula:
    """Σ a_j × b_j, with these symbols."""
    return series(lambda j: quantity(left, a[j]) * quantity(right, b[j]), a * b, over)


def squared_distance(left: str, a: Floats, right: str, b: Floats, over: str = "f") -> Formula:
    return series(lambda j: (quantity(left, a[j]) - quantity(right, b[j])) ** 2, (a - b) ** 2, over)

"""Telling a column that varies from one that is constant but for floating-point rounding.

Whatever divides by a spread asks here first, or it would blow the rounding up into a feature.
"""

import math
from collections.abc import Sequence

import numpy as np

from algorithms.core.data.arrays import Floats
from algorithms.core.show.text import listed

# A share of the values' size: the error of a long sum, or of the 15 digits of a spreadsheet.
ROUNDING = 2e-14
WHOLE_UP_TO = 2.0**53
# What is left of a difference that should be 0 is tiny, and has only a few binary digits.
RESIDUES, RESIDUE_BITS = (1e-20, 1e-9), 8


def rounded_constant(low: float, high: float) -> float | None:
    """The constant that a column with these extremes stands for, if they differ by rounding
    alone. None if they are equal, or really differ."""
    low, high = float(low), float(high)
    size = max(abs(low), abs(high))
    if not low < high or math.isinf(size):
        return None
    if high - low <= ROUNDING * size:
        # Whole numbers, such as timestamps in microseconds, are held exactly.
        exact = low.is_integer() and high.is_integer() and size <= WHOLE_UP_TO
        return None if exact else min(max(float(f"{(low + high) / 2:.14g}"), low), high)
    if RESIDUES[0] < size < RESIDUES[1]:
        unit = math.ldexp(1, math.frexp(size)[1] - RESIDUE_BITS)
        if low % unit == 0 and high % unit == 0:
            return 0.0
    return None


def varies(low: float, high: float) -> bool:
    return bool(low < high) and rounded_constant(low, high) is None


def constant_of(values: Floats) -> float | None:
    """`rounded_constant` of the known values."""
    if not len(values):
        return None
    return rounded_constant(np.fmin.reduce(values), np.fmax.reduce(values))


def held_at(values: Floats, constant: float | None) -> Floats:
    """With every known value set to the constant, if there is one."""
    return values if constant is None else np.where(np.isnan(values), np.nan, constant)


def levelled(values: Floats) -> Floats:
    """The values, made equal if they differ by rounding alone."""
    return held_at(values, constant_of(values))


def rounding_notes(names: Sequence[str]) -> list[str]:
    return [f"Taken as constant, varying by rounding alone: {listed(names)}."] if names else []

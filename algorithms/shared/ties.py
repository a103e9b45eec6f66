"""Numbers that are equal on paper differ in their last digits, and must still tie."""

import numpy as np

from algorithms.core.data.arrays import Floats

DIGITS = 10
# For scores of about 1, such as bits and shares. Of a distance or a count, it is this share.
TIE = 10.0**-DIGITS


def settled(scores: Floats) -> Floats:
    """Without rounding error, so that `argmax` and a stable sort take the first of a tie."""
    return np.round(scores, DIGITS)

"""Ways to lay a line of rows out on a grid: row by row, or along a space-filling curve."""

import math

import numpy as np

from algorithms.core.data.arrays import Ints

LAYOUTS = {"row": "row by row", "hilbert": "Hilbert curve", "z": "Z curve"}


def curve_order(count: int) -> int:
    """The least k for which a square of side 2^k has this many cells."""
    return ((count - 1).bit_length() + 1) // 2


def line_length(count: int) -> int:
    return math.isqrt(count - 1) + 1


def cells(count: int, layout: str) -> tuple[Ints, Ints]:
    """The line, from the top, and the column of each of `count` consecutive pixels."""
    if layout == "row":
        return np.divmod(np.arange(count), line_length(count))
    # Each pass puts four copies of the curve so far in a square of twice the side.
    down = across = np.zeros(1, np.int32)
    for side in (2**k for k in range(curve_order(count))):
        if layout == "z":
            quarters = [(down + i * side, across + j * side) for i in (0, 1) for j in (0, 1)]
        else:
            quarters = [
                (across, down),
                (down, across + side),
                (down + side, across + side),
                (2 * side - 1 - across, side - 1 - down),
            ]
        down, across = np.concatenate(quarters, axis=1)
    return down[:count], across[:count]

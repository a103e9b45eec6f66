"""Where the fences of `remove-outliers` stand when the user leaves them to the data."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from algorithms.core.data.table import Table
from algorithms.shared.quartiles import FiveNumbers, Ordered

# Up to this many tuples are an exercise, and get the book's rule as it stands.
EXERCISE = 30
# Tukey's inner and outer fences, and then doubling.
REACHES = tuple(1.5 * 2**doublings for doublings in range(10))
MOST_DROPPED, BEYOND_THE_WORST = 0.1, 1.5
# Two steps, and a little for rounding.
STEPS = 2.001


def scale_ends(sample: Ordered, box: FiveNumbers) -> tuple[float, float] | None:
    """For ratings and small counts, whose quartiles are a step or two apart: the ends of the
    run of values around the median that never skips more than one step."""
    gaps = np.diff(sample.values)
    if not box.iqr > 0 or box.iqr > (widest := STEPS * gaps[gaps > 0].min()):
        return None
    middle, breaks = sample.values.searchsorted(box.median), np.flatnonzero(gaps > widest)
    first = breaks[breaks < middle].max(initial=-1) + 1
    last = breaks[breaks >= middle].min(initial=len(gaps))
    return float(sample.values[first]), float(sample.values[last])


def taking_in(box: FiveNumbers, sample: Ordered, ends: tuple[float, float]) -> FiveNumbers:
    """With the fences moved out to these values, where they fell short of them."""
    lower, upper = min(box.lower_fence, ends[0]), max(box.upper_fence, ends[1])
    box = replace(box, lower_fence=lower, upper_fence=upper)
    outliers = float(sample.counts[box.outside(sample.values)].sum())
    return replace(box, low=min(box.low, ends[0]), high=max(box.high, ends[1]), outliers=outliers)


def drops_for_width(data: Table, boxes: Mapping[str, FiveNumbers]) -> bool:
    """Whether many tuples would go, and because there are many attributes to be extreme in."""
    outside = np.zeros(len(data), bool)
    for name, box in boxes.items():
        outside |= box.outside(data.column(name))
    worst = max((box.outliers for box in boxes.values()), default=0.0)
    allowed = max(MOST_DROPPED * data.weights.sum(), BEYOND_THE_WORST * worst)
    return bool(data.weights[outside].sum() > allowed)

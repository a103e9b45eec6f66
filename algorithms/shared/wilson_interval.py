"""Wilson's score interval for a proportion, which stays inside 0 to 1 however few the tuples."""

from typing import Any

import numpy as np

from algorithms.core.show.formula import Formula, quantity, sqrt


def score_limit(share: Any, n: Any, z: float) -> Any:
    """The upper limit for a positive z, the lower for a negative one; of numbers or arrays."""
    spread = z * np.sqrt(share * (1 - share) / n + z**2 / (4 * n**2))
    return (share + z**2 / (2 * n) + spread) / (1 + z**2 / n)


def score_limit_formula(share: Formula, size: float, deviate: float) -> Formula:
    n, z = quantity("n", size), quantity("z", abs(deviate))
    centre = share + z**2 / (2 * n)
    spread = z * sqrt(share * (1 - share) / n + z**2 / (4 * n**2))
    return (centre + spread if deviate >= 0 else centre - spread) / (1 + z**2 / n)

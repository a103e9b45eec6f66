"""The neighbour search of the manifold methods, against brute force."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from algorithms.core.contract.context import Context
from algorithms.reduce.common.neighbours import nearest


@pytest.mark.parametrize("gap", [0, 1e2, 1e5, 1e8])
def test_groups_that_lie_far_apart_keep_their_true_neighbours(gap):
    points = np.random.default_rng(0).normal(size=(3000, 40))
    points[::2] += gap
    found, _ = nearest(points, points[:100], 10, Context())
    assert (found == cdist(points[:100], points).argsort(axis=1)[:, :10]).all()

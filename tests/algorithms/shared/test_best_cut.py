"""The best cut of a number, against trying every cut with SciPy's entropy."""

import numpy as np
import pytest
from scipy.stats import entropy

from algorithms.shared import cuts


@pytest.mark.parametrize("cells_at_once", [7, 100_000])
def test_each_cut_leaves_the_weighted_entropy_of_its_sides(cells_at_once, monkeypatch):
    monkeypatch.setattr(cuts, "CACHED_CELLS", cells_at_once)
    counts = np.random.default_rng(0).integers(1, 5, (3, 12)).astype(float)
    expected = [
        sum(side.sum() * entropy(side.sum(axis=1), base=2) for side in np.hsplit(counts, [at]))
        / counts.sum()
        for at in range(1, 12)
    ]
    below = counts.cumsum(axis=1)
    found = cuts.cut_impurities(below[:, :-1], below[:, -1:])
    assert found == pytest.approx(expected)
    assert cuts.best_cuts(found) == np.argmin(expected)


def test_a_side_that_is_too_small_rules_a_cut_out():
    below = np.array([[1.0, 2, 2, 2], [0, 0, 1, 2]])
    assert cuts.cut_impurities(below, below[:, -1:], least=2).tolist() == [
        np.inf,
        0,
        np.inf,
        np.inf,
    ]


def test_the_first_of_cuts_that_tie_on_paper_wins_in_each_group():
    impurities = np.array([0.5, 0.1 + 0.2, 0.3, np.inf, np.inf, 0.9, 0.2])
    assert cuts.best_cuts(impurities, np.array([0, 3, 5])).tolist() == [1, 0, 1]

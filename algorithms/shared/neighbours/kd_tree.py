"""A k-d tree in pieces, since the planting of one cannot be cancelled."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from algorithms.core.contract.cancelling import cancellable
from algorithms.core.data.arrays import Floats, Ints, take_rows
from algorithms.shared.neighbours.euclidean import AT_THE_LIMIT

TREE_ROWS, TREE_CELLS = 300_000, 3_000_000


def _regions(points: Floats, rows: Ints) -> Iterator[Ints]:
    """Halves the rows across their widest column, until each part is small enough."""
    if len(rows) <= max(min(TREE_ROWS, TREE_CELLS // points.shape[1]), 1):
        yield rows
        return
    widest = points[rows[:: 1 + len(rows) // 500]].std(axis=0).argmax()
    half = len(rows) // 2
    rows = rows[points[rows, widest].argpartition(half)]
    for part in cancellable((rows[:half], rows[half:])):
        yield from _regions(points, np.sort(part))


class Forest:
    """Finds these `rows` of the points, by the Minkowski distance of this order."""

    def __init__(self, points: Floats, rows: Ints, order: float) -> None:
        from scipy.spatial import KDTree

        self._order = order
        self._trees = [
            (region, KDTree(take_rows(points, region), balanced_tree=False))
            for region in _regions(points, rows)
        ]

    def nearest(self, points: Floats, k: int) -> tuple[Floats, Ints]:
        """Points × k: the distances in rising order, and the rows. There are at least k rows."""
        gaps, near = np.full((len(points), k), np.inf), np.zeros((len(points), k), np.int64)
        outside = (points - points.clip(tree.mins, tree.maxes) for _, tree in self._trees)
        away = np.array([np.linalg.norm(each, self._order, axis=1) for each in outside])
        home = away.argmin(axis=0) == np.arange(len(away))[:, None]
        # What a point finds in its own region rules most of the others out.
        for turn in (home, ~home):
            for t, (region, tree) in enumerate(cancellable(self._trees)):
                some = np.flatnonzero(turn[t] & (away[t] <= gaps[:, -1] * (1 + AT_THE_LIMIT)))
                if not len(some):
                    continue
                reach = gaps[some, -1].max()
                more, places = tree.query(points[some], np.arange(k) + 1, 0, self._order, reach)
                found = region.take(places, mode="clip")
                if turn is not home:
                    more, found = np.hstack([gaps[some], more]), np.hstack([near[some], found])
                    best = more.argsort(axis=1)[:, :k]
                    more, found = (np.take_along_axis(each, best, 1) for each in (more, found))
                gaps[some], near[some] = more, found
        return gaps, near

    def count_within(self, points: Floats, radius: float) -> Ints:
        counts = np.zeros(len(points), np.int64)
        for _, tree in cancellable(self._trees):
            counts += tree.query_ball_point(points, radius, self._order, return_length=True)
        return counts

    def within(self, points: Floats, radius: float) -> Ints:
        """Each row, once for every point that it is within the radius of."""
        hits = []
        for region, tree in cancellable(self._trees):
            lists = tree.query_ball_point(points, radius, self._order, return_sorted=False)
            hits.append(region[np.fromiter(chain.from_iterable(lists), np.int64)])
        return np.concatenate(hits)

"""A k-d tree in pieces, since building one cannot be cancelled."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain

import numpy as np

from algorithms.core.contract.cancelling import cancellable
from algorithms.core.data.arrays import Floats, Ints, take_rows
from algorithms.core.data.grouping import equal_points, first_rows
from algorithms.shared.neighbours.euclidean import AT_THE_LIMIT

TREE_ROWS, TREE_CELLS = 300_000, 3_000_000
# The Minkowski order of each measure that a k-d tree can search by.
TREE_ORDERS = {"manhattan": 1.0, "euclidean": 2.0, "supremum": np.inf}
# Weights that fall this much short of k tuples do so by rounding.
ALMOST = 1e-6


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


class DistinctRows:
    """A tree cannot split equal rows, and would compare every pair of them. So it holds the first
    of each group of equal rows, with the weight of them all."""

    def __init__(self, rows: Floats, weights: Floats, order: float) -> None:
        self.groups = equal_points(rows[:, ::-1])
        self.firsts, self._sizes = first_rows(self.groups), np.bincount(self.groups)
        self.most_copies = int(self._sizes.max())
        self._weights = np.bincount(self.groups, weights)[self.groups]
        self._forest = Forest(rows, self.firsts, order)

    @cached_property
    def _members(self) -> tuple[Ints, Ints]:
        """The rows by group, and where each group's begin."""
        return self.groups.argsort(kind="stable"), self._sizes.cumsum() - self._sizes

    def nearest(self, points: Floats, count: int, k: int) -> tuple[Floats, Ints, Floats]:
        """`Forest.nearest` for `count` groups, and the distance that takes in k tuples."""
        gaps, near = self._forest.nearest(points, min(count, len(self.firsts)))
        enough = self._weights[near].cumsum(axis=1) >= k - ALMOST
        return gaps, near, np.where(enough, gaps, np.inf).min(axis=1)

    def candidates(self, points: Floats, k: int, most: int) -> tuple[Ints, Ints] | None:
        """Pairs of a point and a first row, whose groups hold the k nearest tuples and their
        ties. None if a point has a gap, or if the ties are past `most` pairs."""
        if not (np.abs(points) < 1e150).all():
            return None
        pairs, unsure, count = [], np.arange(len(points)), k + 1
        while len(unsure):
            if count * len(unsure) > most:
                return None
            gaps, near, reach = self.nearest(points[unsure], count, k)
            within = gaps <= reach[:, None] * (1 + 2 * AT_THE_LIMIT)
            whole = ~within[:, -1] | (count >= len(self.firsts))
            lines, places = np.nonzero(within & whole[:, None])
            pairs.append((unsure[lines], near[lines, places]))
            unsure, count = unsure[~whole], 4 * count
        asking, firsts = zip(*pairs, strict=True)
        return np.concatenate(asking), np.concatenate(firsts)

    def copies(self, firsts: Ints, most: int) -> tuple[Ints, Ints]:
        """For each of these, how many rows of its group are taken, up to `most`; and those rows."""
        (members, starts), groups = self._members, self.groups[firsts]
        sizes = np.minimum(self._sizes[groups], most)
        places = np.repeat(starts[groups] - (sizes.cumsum() - sizes), sizes)
        return sizes, members[places + np.arange(len(places))]

"""Finding the rows near a row, without ever holding all the neighbourhoods at once."""

from collections.abc import Iterator

import numpy as np

from algorithms.cluster.common.dissimilarity import Dissimilarity
from algorithms.core.contract.cancelling import stop_if_cancelled
from algorithms.core.contract.context import Context
from algorithms.core.data.arrays import Floats, Ints, by_rows, chunks, distinct_ids, take_rows
from algorithms.core.data.grouping import equal_points, first_rows
from algorithms.shared.neighbours.euclidean import TIE, squared_lengths, squared_to
from algorithms.shared.neighbours.kd_tree import Forest

# The Minkowski order of each measure that a k-d tree can search by.
TREE_ORDERS = {"manhattan": 1.0, "euclidean": 2.0, "supremum": np.inf}
MATRIX_UP_TO = 5000
# With more columns than this, a tree looks at nearly every row.
TREE_COLUMNS = 15
# Between two looks at Cancel: coordinates compared at worst, and neighbours held.
BATCH_WORK = 3e8
BATCH_NEIGHBOURS = 500_000


class Search:
    """Compares every pair. `k_distances` comes first; then `take_near` hands each row out once."""

    def __init__(self, apart: Dissimilarity, ctx: Context) -> None:
        self._apart, self._ctx = apart, ctx
        self._free = np.ones(len(apart.data), bool)

    def k_distances(self, k: int, ctx: Context) -> Floats:
        """Each row's distance to its k-th nearest row, counting itself."""
        rows = self._apart.everyone
        found = np.empty(len(rows))
        for span, block in self._apart.blocks(rows, rows, ctx):
            found[span] = np.partition(block, k - 1, axis=1)[:, k - 1]
        return found

    def take_near(self, rows: Ints, radius: float) -> Ints:
        """The rows within the radius of any of these that have not been taken before."""
        taken: list[Ints] = [np.empty(0, np.int64)]
        for near in self._free_near(rows, radius):
            stop_if_cancelled()
            self._free[near] = False
            taken.append(near)
        return np.sort(np.concatenate(taken))

    def _free_near(self, rows: Ints, radius: float) -> Iterator[Ints]:
        for start in range(0, len(rows), 64):
            free = np.flatnonzero(self._free)
            yield free[(self._apart.between(rows[start : start + 64], free) <= radius).any(axis=0)]


class MatrixSearch(Search):
    """Keeps the distances of a small table, so that many values of ε can be tried."""

    def restart(self) -> None:
        self._free[:] = True

    def k_distances(self, k: int, ctx: Context) -> Floats:
        rows = self._apart.everyone
        self._matrix = self._apart.between(rows, rows, ctx)
        return np.array([np.partition(line, k - 1)[k - 1] for line in self._matrix])

    def _free_near(self, rows: Ints, radius: float) -> Iterator[Ints]:
        for start in range(0, len(rows), 64):
            near = self._matrix[rows[start : start + 64]].min(axis=0) <= radius
            yield np.flatnonzero(near & self._free)


class ProductSearch(Search):
    """Sifts Euclidean distances as ‖x‖² − 2x·y + ‖y‖², which is fast, and then measures those
    that rounding leaves in doubt."""

    def __init__(self, apart: Dissimilarity, ctx: Context) -> None:
        super().__init__(apart, ctx)
        self._middle = apart.points.mean(axis=0)
        self._held, self._columns = apart.everyone, by_rows(self._with_lengths, apart.points)
        self._error = 4 * TIE * self._columns[:, -1].max()
        self._batch = int(np.clip(BATCH_WORK / apart.points.size, 16, 256))

    def _with_lengths(self, points: Floats) -> Floats:
        centred = points - self._middle
        return np.column_stack([centred, squared_lengths(centred)])

    def _squared(self, rows: Ints) -> Floats:
        own = self._with_lengths(self._apart.points[rows])
        squared = np.column_stack([-2 * own[:, :-1], np.ones(len(rows))]) @ self._columns.T
        squared += own[:, -1:]
        return squared

    def k_distances(self, k: int, ctx: Context) -> Floats:
        points, found = self._apart.points, np.empty(len(self._held))
        for start in range(0, len(points), self._batch):
            ctx.progress(start / len(points), "finding neighbours")
            rows = self._held[start : start + self._batch]
            for row, line in zip(rows, self._squared(rows), strict=True):
                stop_if_cancelled()
                near = line <= np.partition(line, k - 1)[k - 1] + 2 * self._error
                found[row] = np.partition(squared_to(points[near], points[row]), k - 1)[k - 1]
        return np.sqrt(found)

    def _free_near(self, rows: Ints, radius: float) -> Iterator[Ints]:
        for start in range(0, len(rows), self._batch):
            if (free := self._free[self._held]).sum() < 0.8 * len(free):
                self._held = self._held[free]
                self._columns = take_rows(self._columns, np.flatnonzero(free))
            batch = rows[start : start + self._batch]
            beyond = self._squared(batch).min(axis=0) - radius * radius
            near = self._free[self._held] & (beyond <= self._error)
            if (unsure := near & (beyond >= -self._error)).any():
                near[unsure] = self._apart.between(batch, self._held[unsure]).min(axis=0) <= radius
            yield self._held[near]


class TreeSearch(Search):
    """The same answers from a k-d tree, which is planted again without the rows that are taken
    once they get in the way. So a huge ε takes no longer than a small one."""

    def __init__(self, apart: Dissimilarity, ctx: Context) -> None:
        super().__init__(apart, ctx)
        self._order = TREE_ORDERS[apart.measure.name]
        self._batch = int(np.clip(BATCH_WORK / apart.points.size, 16, 2000))
        self._plant()

    def _plant(self) -> None:
        self._planted, self._wasted = np.flatnonzero(self._free), 0
        self._forest = Forest(self._apart.points, self._planted, self._order)

    def k_distances(self, k: int, ctx: Context) -> Floats:
        # A tree cannot split equal points, and would compare every pair of them.
        points = self._apart.points
        groups = equal_points(points[:, ::-1])
        firsts, copies = first_rows(groups), np.bincount(groups)[groups]
        self._original = np.zeros(len(points), bool)
        self._original[firsts] = True
        forest, found = Forest(points, firsts, self._order), np.empty(len(firsts))
        for span in chunks(len(firsts), min(self._batch, BATCH_NEIGHBOURS // k)):
            ctx.progress(span.start / len(firsts), "finding neighbours")
            gaps, near = forest.nearest(points[firsts[span]], min(k, len(firsts)))
            found[span] = np.where(copies[near].cumsum(axis=1) >= k, gaps, np.inf).min(axis=1)
        return found[groups]

    def _free_near(self, rows: Ints, radius: float) -> Iterator[Ints]:
        rows, batch = rows[self._original[rows]], 1
        while len(rows):
            if self._wasted > 2 * len(self._planted):
                self._plant()
            points = self._apart.points[rows[:batch]]
            counts = self._forest.count_within(points, radius)
            fitting = max(1, int((counts.cumsum() <= BATCH_NEIGHBOURS).sum()))
            hits = self._forest.within(points[:fitting][counts[:fitting] > 0], radius)
            near = distinct_ids(hits[self._free[hits]])
            self._wasted += len(hits)
            rows, batch = rows[fitting:], min(4 * fitting, self._batch)
            yield near


def search_for(apart: Dissimilarity, ctx: Context) -> Search:
    if len(apart.data) <= MATRIX_UP_TO:
        return MatrixSearch(apart, ctx)
    if apart.measure.name == "euclidean" and len(apart.measure.names) > TREE_COLUMNS:
        return ProductSearch(apart, ctx)
    return (TreeSearch if apart.measure.name in TREE_ORDERS else Search)(apart, ctx)

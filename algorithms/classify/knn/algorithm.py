"""Finding the k nearest training tuples, and all that tie with the k-th.

A quick, rough matrix of distances rules most rows out. The rest are measured exactly.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from algorithms.classify.knn.measure import DifferenceMeasure
from algorithms.core.data.arrays import Array, Bools, Floats, Ints, by_rows, chunks
from algorithms.shared.measures import Measure

PAIRS_AT_ONCE = 2_000_000
CELLS_AT_ONCE = 200_000
# Distances that are equal on paper can differ by this share after rounding.
TIE = 1e-9
# Of an attribute with more labels, the rough distance takes several for the same.
LABELS_APART = 16


class Neighbours(NamedTuple):
    """Training row `rows[i]` is a neighbour of point `points[i]`. Each point's are together, the
    nearest first. A distance that is undefined is infinite."""

    points: Ints
    rows: Ints
    distances: Floats


@dataclass(frozen=True)
class Search:
    """Training row i is `rows[i]`, and counts as `weights[i]` tuples."""

    measure: Measure
    rows: Floats
    weights: Floats

    @property
    def at_once(self) -> int:
        return max(1, PAIRS_AT_ONCE // max(len(self.rows), 4 * self.rows.shape[1]))

    @cached_property
    def _screen(self) -> Screen | None:
        return (
            Screen(self.measure, self.rows) if isinstance(self.measure, DifferenceMeasure) else None
        )

    def work_per_point(self, k: int) -> int:
        """In nanoseconds, roughly."""
        count, width = self.rows.shape
        if self.measure.name != "euclidean":
            return count * (10 + 4 * width)
        return count * (4 + width // 4) + 10 * min(count, 8 * k + 16) * (width + 10)

    def nearest(self, points: Floats, k: int) -> Neighbours:
        screen = self._screen
        if screen:
            rough = screen.squares(points)
        else:
            rough = self.measure.distances(points, self.rows)
            rough[np.isnan(rough)] = np.inf

        def measured(asking: Ints, rows: Ints) -> Neighbours:
            exact = screen.exact(points, asking, rows) if screen else rough[asking, rows]
            order = np.lexsort((exact, asking))
            return Neighbours(asking[order], rows[order], exact[order])

        # The k-th nearest of any rows is no nearer than the k-th nearest of all.
        near = _block_minima(rough, 4 * k + 8)
        some = measured(np.arange(len(points)).repeat(near.shape[1]), near.ravel())
        reach = self._reach(some, k)
        within = screen.within(points, rough, reach) if screen else rough <= reach[:, None]
        found = measured(*np.divmod(np.flatnonzero(within), len(self.rows)))
        voting = found.distances <= self._reach(found, k)[found.points]
        return Neighbours(found.points[voting], found.rows[voting], found.distances[voting])

    def _reach(self, found: Neighbours, k: int) -> Floats:
        """For each point, the distance that takes in k tuples and their ties, or else infinity."""
        starts = np.flatnonzero(np.diff(found.points, prepend=-1))
        tuples = np.append(0, np.cumsum(self.weights[found.rows]))
        kth = np.searchsorted(tuples, tuples[starts] + k - 1e-6) - 1
        enough = kth < np.append(starts[1:], len(found.rows))
        reach = np.where(enough, found.distances[np.minimum(kth, len(found.rows) - 1)], np.inf)
        return reach * (1 + TIE) + 1e-14 * self.measure.is_similarity


def _block_minima(values: Array, blocks: int) -> Ints:
    """The place of each row's least value in each of so many blocks of columns."""
    length = max(1, values.shape[1] // blocks)
    blocks = values.shape[1] // length
    parts = values[:, : blocks * length].reshape(len(values), blocks, length)
    return parts.argmin(axis=2) + length * np.arange(blocks)


@dataclass(frozen=True)
class Screen:
    """Squared Euclidean distances, never too large, as one product of single-precision matrices.

    With f for the distance to the far end of the range, a number adds (x − y)² if both are
    known, f(x)² if y is missing and f(y)² if x is. A label adds 1 unless both have it.
    """

    measure: DifferenceMeasure
    rows: Floats

    @cached_property
    def _labels(self) -> list[tuple[int, Ints]]:
        attributes = self.measure.ranges.attributes
        return [
            (f, np.arange(min(max(len(attributes[f].values), 2), LABELS_APART)))
            for f in np.flatnonzero(self.measure.is_label).tolist()
        ]

    @cached_property
    def _gappy(self) -> Bools:
        """The numbers that some training row lacks."""
        return np.isnan(self.rows.min(axis=0))[~self.measure.is_label]

    def _parts(self, points: Floats) -> tuple[Floats, Floats, Bools, Bools]:
        """The numbers, centred, and their f², both 0 where missing; where that is; the labels."""
        measure, numeric = self.measure, ~self.measure.is_label
        missing = np.isnan(points[:, numeric])
        centred = np.where(missing, 0, (points - measure.ends.mean(axis=0))[:, numeric])
        far = np.where(missing, 0, (points - measure.far_end(points))[:, numeric] ** 2)
        labels = [points[:, f, None] % LABELS_APART == codes for f, codes in self._labels]
        return centred, far, missing, np.hstack([missing[:, :0], *labels])

    @cached_property
    def _right(self) -> tuple[Floats, Floats]:
        """The training rows' side of the product, and what more a point's missing number needs."""
        both = np.ptp(self.measure.ends, axis=0)[~self.measure.is_label] ** 2

        def side(rows: Floats) -> Floats:
            y, far, missing, labels = self._parts(rows)
            own = (y**2).sum(axis=1) + len(self._labels)
            more = far - y**2 + missing * both
            return np.asfortranarray(
                _single(more, y, labels, missing[:, self._gappy], own, np.ones(len(y)))
            )

        columns = by_rows(side, self.rows)
        return columns[:, len(both) :], columns[:, : len(both)]

    @cached_property
    def _size(self) -> float:
        return float((np.ptp(self.measure.ends, axis=0)[~self.measure.is_label] ** 2).sum())

    def squares(self, points: Floats) -> Floats:
        x, far, missing, labels = self._parts(points)
        right, for_missing = self._right
        own = (x**2).sum(axis=1)
        left = _single(-2 * x, -1.0 * labels, (far - x**2)[:, self._gappy], np.ones(len(x)), own)
        with np.errstate(over="ignore", invalid="ignore"):
            squares = left @ right.T
            if (gaps := missing.any(axis=0)).any():
                some = slice(None) if gaps.mean() > 0.2 else gaps  # picking many out costs more
                squares += _single(missing[:, some]) @ for_missing.T[some]
        return squares

    def within(self, points: Floats, squares: Floats, reach: Floats) -> Bools:
        """The rows that may be within reach of each point, allowing for the rounding."""
        h = np.inf if self.measure.name == "supremum" else self.measure.h
        stretch = len(self.measure.names) ** max(0.0, 0.5 - 1 / h)
        size = (self._parts(points)[0] ** 2).sum(axis=1) + self._size + len(self._labels)
        rounding = 4 * np.finfo(np.float32).eps * (self._right[0].shape[1] + 4) * size + 1e-30
        with np.errstate(over="ignore"):
            bound = np.where(size < 1e30, (stretch * reach) ** 2 + rounding, np.inf)
        beyond = squares > _single(bound)
        return np.logical_not(beyond, out=beyond)

    def exact(self, points: Floats, asking: Ints, rows: Ints) -> Floats:
        parts = chunks(len(rows), CELLS_AT_ONCE // points.shape[1])
        return np.concatenate(
            [self.measure.paired(points[asking[part]], self.rows[rows[part]]) for part in parts]
        )


def _single(*columns: Array) -> Floats:
    with np.errstate(over="ignore"):
        return np.column_stack([column.astype(np.float32) for column in columns])

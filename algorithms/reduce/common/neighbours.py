"""Nearest neighbours, and the graph that joins each row to its own."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from algorithms.core.contract.cancelling import cancellable
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.parameters import Integer
from algorithms.core.data.arrays import Floats, Ints, by_rows, chunks, take_rows
from algorithms.shared.eigen import CHUNK_WORK, NO_VARIATION

if TYPE_CHECKING:
    from scipy.sparse import csr_array

TREE_WIDTH = 12
TREE_CELLS = 100_000
MAX_NEIGHBOURS = 100
# A rounded squared distance below this has fewer than seven digits.
LEAST_KEY = 1e7


def neighbours_setting(default: int | None, auto: str = "automatic") -> Integer:
    return Integer(
        "neighbours",
        "Neighbours",
        default,
        minimum=1,
        maximum=MAX_NEIGHBOURS,
        auto=auto,
        told="neighbours",
        help="Each row is joined to this many of its nearest rows.",
    )


def distinct_rows(points: Floats) -> Ints:
    """The first of each set of identical rows. Copies would crowd out true neighbours."""
    first: dict[bytes, int] = {}
    for i, point in enumerate(cancellable(points)):
        first.setdefault(point.tobytes(), i)
    if len(first) < 3:
        raise Refusal(NO_VARIATION if len(first) == 1 else "This needs three rows that differ.")
    return np.array(list(first.values()))


def _by_products(points: Floats, count: int) -> Callable[[Floats], Ints]:
    """In many dimensions a tree saves nothing, and a matrix product is far quicker."""
    middle = np.median(points[:: 1 + len(points) // 1000], axis=0)  # any central point will do
    centred = by_rows(lambda some: some - middle, points)
    squares, place = np.einsum("ij,ij->i", centred, centred), np.arange(len(points)) / len(points)
    typical = np.median(squares) or squares.max() or 1.0

    def search(queries: Floats) -> Ints:
        shifted = queries - middle
        own = (shifted**2).sum(axis=1, keepdims=True)
        keys = shifted @ centred.T
        keys *= -2
        keys += squares
        keys += own
        # Rounded, so that a tie goes to the earlier row whichever rows are searched together.
        keys *= 1e10 / (own + typical)
        np.rint(keys, out=keys)
        keys += place
        found = keys.argpartition(count - 1, axis=1)[:, :count]
        # In a group far from the middle, too few digits are left, so its rows are measured.
        farthest = keys[np.arange(len(keys)), found[:, -1]]
        for i in cancellable(np.flatnonzero(farthest < LEAST_KEY)):
            near = np.flatnonzero(keys[i] <= farthest[i] + 2)
            distances = np.linalg.norm(points[near] - queries[i], axis=1)
            found[i] = near[np.argsort(distances, kind="stable")[:count]]
        return found

    return search


def _by_tree(points: Floats, count: int) -> Callable[[Floats], Ints]:
    from scipy.spatial import KDTree

    tree = KDTree(points)
    return lambda queries: tree.query(queries, range(1, count + 1))[1]


def nearest(points: Floats, queries: Floats, count: int, ctx: Context) -> tuple[Ints, Floats]:
    """For each query, its `count` nearest points and their distances, the nearest first."""
    width = points.shape[1]
    by_tree = width <= TREE_WIDTH or points.size <= TREE_CELLS
    search = (_by_tree if by_tree else _by_products)(points, count)
    found, distances = np.empty((len(queries), count), int), np.empty((len(queries), count))
    at_once = min(500, 4_000_000 // max(len(points), count * width), 2 * CHUNK_WORK // points.size)
    for rows in chunks(len(queries), at_once):
        ctx.progress(rows.start / len(queries), "nearest neighbours")
        found[rows] = search(np.ascontiguousarray(queries[rows]))
        distances[rows] = np.linalg.norm(points[found[rows]] - queries[rows, None], axis=2)
    order = np.lexsort((found, distances))
    return np.take_along_axis(found, order, 1), np.take_along_axis(distances, order, 1)


def nearest_others(
    points: Floats, count: int, ctx: Context, rows: Ints | None = None
) -> tuple[Ints, Floats]:
    """`nearest` for the points themselves, or those at `rows`, each leaving itself out."""
    queries = points if rows is None else take_rows(points, rows)
    rows = np.arange(len(points)) if rows is None else rows
    found, distances = nearest(points, queries, count + 1, ctx)
    others = found != rows[:, None]
    others[others.all(axis=1), -1] = False  # its copies took every place
    return found[others].reshape(-1, count), distances[others].reshape(-1, count)


def links_of(found: Ints) -> tuple[Ints, Ints]:
    """Each pair (i, j), i < j, of which either is the other's neighbour, and its place in
    `found.ravel()`."""
    own, other = np.arange(len(found)).repeat(found.shape[1]), found.ravel()
    pairs = np.column_stack([np.minimum(own, other), np.maximum(own, other)])
    _, first = np.unique(pairs @ [len(found), 1], return_index=True)
    return pairs[first], first


def sparse_rows(found: Ints, entries: Floats, width: int) -> csr_array:
    """The matrix whose row i holds `entries[i]` in the columns `found[i]`."""
    from scipy.sparse import csr_array

    starts = np.arange(0, found.size + 1, found.shape[1])
    matrix = csr_array((entries.flatten(), found.flatten(), starts), shape=(len(found), width))
    # SciPy trusts these positions, and a project file can be damaged.
    matrix.check_format()
    return matrix

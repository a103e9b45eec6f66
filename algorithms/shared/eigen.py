"""Centring, scatter matrices and eigenproblems."""

from collections.abc import Callable

import numpy as np

from algorithms.core.contract.cancelling import stop_if_cancelled
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.isolation import isolated
from algorithms.core.data.arrays import CELLS_AT_ONCE, Floats, by_rows, chunks

# An eigenvalue this small beside the largest is rounding error.
ROUNDING = 1e-13
# Among standardised columns, a direction this flat means that some columns repeat the others.
REDUNDANT = 1e-10
QUICK_ORDER = 1200
QUICK_SVD_ORDER = 800
DENSE_ORDER = 500
CHUNK_WORK = 2_000_000_000
NO_VARIATION = "Every row has the same features, so there is nothing to reduce."


def signs(vectors: Floats) -> Floats:
    """For each column, the sign of its largest entry; of the first, if several tie."""
    sizes = np.abs(vectors)
    largest = (sizes >= (1 - 1e-9) * sizes.max(axis=0)).argmax(axis=0)
    return np.where(vectors[largest, np.arange(vectors.shape[1])] < 0, -1.0, 1.0)


def unit_directions(vectors: Floats) -> Floats:
    """Columns of length 1 whose largest entry is positive."""
    return vectors * signs(vectors) / np.linalg.norm(vectors, axis=0)


def deviations(points: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The mean, and the points centred in place and weighted, so that YᵀY is their scatter."""
    # Measured from one of the rows, so that a constant column's mean is exactly its value.
    origin, total = points[weights.argmax()], np.zeros(points.shape[1])
    size = np.zeros_like(total)
    for rows in chunks(len(points), CELLS_AT_ONCE // points.shape[1]):
        offsets = points[rows] - origin
        total += weights[rows] @ offsets
        size += weights[rows] @ np.abs(offsets)
    mean = origin + total / weights.sum()
    # The mean of z-scores is 0, not the rounding error that they add up to.
    mean = np.where(np.abs(mean) > 1e-12 * size / weights.sum(), mean, 0.0)
    points -= mean
    stop_if_cancelled()
    points *= np.sqrt(weights)[:, None]
    return mean, points


def scatter(centred: Floats) -> Floats:
    """YᵀY."""
    return cross_products(centred, centred)


def product(left: Floats, right: Floats) -> Floats:
    """A matrix product that can be cancelled."""
    result = np.empty((len(left), right.shape[1]))
    at_once = min(CHUNK_WORK // max(right.size, 1), 4 * CELLS_AT_ONCE // max(*right.shape, 1))
    for rows in chunks(len(left), at_once):
        result[rows] = left[rows] @ right
    return result


def cross_products(left: Floats, right: Floats) -> Floats:
    """XᵀY."""
    total = np.zeros((left.shape[1], right.shape[1]))
    for rows in chunks(len(left), max(200, CHUNK_WORK // max(total.size, 1))):
        total += left[rows].T @ right[rows]
    return total


def column_lengths(matrix: Floats) -> Floats:
    return np.sqrt(np.einsum("ij,ij->j", matrix, matrix))


def descending_eigenpairs(symmetric: Floats) -> tuple[Floats, Floats]:
    values, vectors = np.linalg.eigh(symmetric)
    return values[::-1].copy(), vectors[:, ::-1].copy()


def eigenpairs(symmetric: Floats) -> tuple[Floats, Floats]:
    """All of them, the largest first, with the vectors as columns."""
    if len(symmetric) > QUICK_ORDER:
        return isolated(descending_eigenpairs, symmetric)
    return descending_eigenpairs(symmetric)


def singular_triples(matrix: Floats) -> tuple[Floats, Floats, Floats]:
    left, values, right = np.linalg.svd(matrix, full_matrices=False)
    return left, values, right


def svd(matrix: Floats) -> tuple[Floats, Floats, Floats]:
    """U, the singular values and Vᵀ."""
    if matrix.size * min(matrix.shape) > QUICK_SVD_ORDER**3:
        return isolated(singular_triples, matrix)
    return singular_triples(matrix)


def lanczos(multiply: Callable[[Floats], Floats], order: int, count: int) -> tuple[Floats, Floats]:
    """The `count` largest eigenpairs of a symmetric matrix that is known by its products."""
    from scipy.sparse.linalg import LinearOperator, eigsh

    def checked(vector: Floats) -> Floats:
        stop_if_cancelled()
        return multiply(vector)

    matrix = LinearOperator((order, order), checked, dtype=float)
    start = np.random.default_rng(0).normal(size=order)
    values, vectors = eigsh(matrix, count, which="LA", v0=start, tol=1e-11)
    return values[::-1], vectors[:, ::-1]


def leading_eigenpairs(symmetric: Floats, count: int) -> tuple[Floats, Floats]:
    """At most `count` of the largest, as far as they are positive."""
    order, size = len(symmetric), max(symmetric.max(), -symmetric.min())
    if order <= DENSE_ORDER or count > order // 10 or size == 0:
        values, vectors = eigenpairs(symmetric)
    else:
        values, vectors = lanczos(lambda vector: symmetric @ vector / size, order, count)
        values *= size
    kept = np.flatnonzero(values[:count] > REDUNDANT * max(values[0], size))
    return values[kept], vectors[:, kept] * signs(vectors[:, kept])


def principal_axes(
    centred: Floats, ctx: Context, floor: float = ROUNDING, most: int | None = None
) -> tuple[Floats, Floats]:
    """The eigenvalues of YᵀY that are not 0, and the eigenvectors of the first `most`.

    With more columns than rows they come from the smaller YYᵀ, which has the same eigenvalues.
    """
    wide = centred.shape[1] > len(centred)
    ctx.progress(0.2, "the scatter matrix")
    matrix = scatter(centred.T if wide else centred)
    values, vectors = axes_of_scatter(matrix, ctx, floor, most)
    return values, unit_directions(product(centred.T, vectors)) if wide else vectors


def axes_of_scatter(
    matrix: Floats, ctx: Context, floor: float = ROUNDING, most: int | None = None
) -> tuple[Floats, Floats]:
    """`principal_axes`, given YᵀY."""
    ctx.progress(0.5, "eigenvectors")
    values, vectors = eigenpairs(matrix)
    if values[0] <= 0:
        raise Refusal(NO_VARIATION)
    values = values[values > floor * values[0]]
    return values, unit_directions(vectors[:, : len(values)][:, :most])


def standard_axes(centred: Floats, ctx: Context) -> tuple[Floats, Floats]:
    """`principal_axes` with every column first scaled to length 1, so that units do not matter.

    The axes are scaled back, and so apply to the columns as they are.
    """
    lengths = column_lengths(centred)
    factors = np.divide(1.0, lengths, out=np.zeros_like(lengths), where=lengths > 0)
    values, axes = principal_axes(by_rows(lambda some: some * factors, centred), ctx, REDUNDANT)
    return values, axes * factors[:, None]

"""Euclidean distances between many points, a block at a time and without losing digits."""

from collections.abc import Iterator

import numpy as np

from algorithms.core.data.arrays import Floats, Ints, chunks

BLOCK_CELLS = 100_000
# Squared distances this close, relatively, are a tie that rounding has disturbed.
TIE = 1e-12
# A distance this near a user's limit, relatively, is at it: 0.4 − 0.1 is within 0.3.
AT_THE_LIMIT = 1e-9


def blocks(rows: int, width: int) -> Iterator[slice]:
    """Spans of rows that fit the processor's cache."""
    return chunks(rows, max(64, BLOCK_CELLS // width))


def first_least(values: Floats) -> int:
    """The flat position of the first value that ties with the least. None is negative."""
    return int((values <= values.min() * (1 + TIE)).argmax())


def squared_lengths(vectors: Floats) -> Floats:
    return np.einsum("ij,ij->i", vectors, vectors)


def squared_to(points: Floats, centre: Floats) -> Floats:
    """From the differences themselves, so equal points are at exactly 0."""
    spans = blocks(*points.shape)
    return np.concatenate([squared_lengths(points[span] - centre) for span in spans])


def squared_errors(points: Floats, centres: Floats, labels: Ints) -> Floats:
    """Each point's squared distance from the centre of its cluster."""
    spans = blocks(*points.shape)
    return np.concatenate(
        [squared_lengths(points[s] - centres.take(labels[s], axis=0)) for s in spans]
    )


def _expanded(points: Floats, others: Floats) -> tuple[Floats, Floats]:
    """Squared distances (others × points) as ‖x‖² − 2x·c + ‖c‖², which is fast, and for each
    point a bound on their rounding error."""
    middle = others.mean(axis=0)
    points, others = points - middle, others - middle
    own, theirs = squared_lengths(points), squared_lengths(others)
    squared = (-2 * others) @ points.T
    squared += own
    squared += theirs[:, None]
    return np.maximum(squared, 0, out=squared), 4 * TIE * (own + theirs.max())


def distances(points: Floats, others: Floats) -> Floats:
    """Points × others."""
    if points.size * len(others) <= BLOCK_CELLS:
        return np.sqrt(((points[:, None] - others) ** 2).sum(axis=2))
    return np.sqrt(_expanded(points, others)[0].T)


def nearest(points: Floats, centres: Floats) -> tuple[Ints, Floats]:
    """Each point's nearest centre, the first of those that tie, and at least how much further
    the next one is."""
    labels, margins = np.empty(len(points), np.int32), np.empty(len(points))
    for span in blocks(len(points), max(centres.shape)):
        labels[span], margins[span] = _nearest(points[span], centres)
    return labels, margins


def _nearest(points: Floats, centres: Floats) -> tuple[Ints, Floats]:
    squared, error = _expanded(points, centres)
    labels = np.zeros(len(points), np.int32)
    best, second = squared[0], np.full(len(points), np.inf)
    for j in range(1, len(centres)):
        np.minimum(second, np.maximum(best, squared[j]), out=second)
        np.maximum(labels, (squared[j] < best) * np.int32(j), out=labels)
        np.minimum(best, squared[j], out=best)
    margins = np.sqrt(np.maximum(second - error, 0)) - np.sqrt(best + error)
    if len(close := np.flatnonzero(margins <= 0)):
        exact = np.array([squared_to(points[close], centre) for centre in centres])
        labels[close] = (exact <= exact.min(axis=0) * (1 + TIE)).argmax(axis=0)
    return labels, margins

"""Retrieving cases by similarity, and reusing their solutions."""

from collections.abc import Container

import numpy as np

from algorithms.classify.common.voting import vote_shares
from algorithms.core.data.arrays import Bools, Floats
from algorithms.core.data.rounding import held_at
from algorithms.core.data.table import MISSING, Kind, Table


def identical(queries: Table, cases: Table, flat: Container[str] = ()) -> Bools:
    """Queries × cases: the same values, and the same gaps. Any values of `flat` are the same."""
    same = np.ones((len(queries), len(cases)), bool)
    for name in (attribute.name for attribute in cases.features()):
        equal = queries.column(name)[:, None] == cases.column(name)
        if name in flat:
            equal[:] = ~cases.missing(name)
        if (gaps := queries.missing(name)).any():
            equal[gaps] = cases.missing(name)
        same &= equal
        if not same.any():
            break
    return same


def local_similarity(
    name: str, queries: Table, cases: Table, span: float | None, flat: bool
) -> Floats:
    """Queries × cases, in one attribute; a number has the range `span`. NaN where either has a gap,
    or both lack an asymmetric attribute, so that a set of those gives Jaccard's coefficient."""
    x, stored_values = queries.column(name)[:, None], cases.column(name)
    if span is None:
        attribute, gaps = cases.attribute(name), (x == MISSING) | (stored_values == MISSING)
        if attribute.kind is Kind.ASYMMETRIC_BINARY:
            gaps |= (x == 0) & (stored_values == 0)
        steps = len(attribute.values) - 1 if attribute.kind is Kind.ORDINAL else 0
        alike = 1 - np.abs(x - stored_values) / steps if steps else x == stored_values
        return np.where(gaps, np.nan, alike)
    difference = held_at(np.abs(x - stored_values), 0.0 if flat else None)
    return np.maximum(0, 1 - (difference / span if span else np.sign(difference)))


def most_similar(similarities: Floats, weights: Floats, k: int) -> Bools:
    """Queries × cases: the best k, and any that tie with the k-th."""
    enough, rows = min(len(weights), int(np.ceil(k / weights.min()))), np.arange(len(similarities))
    best = np.argpartition(-similarities, enough - 1, axis=1)[:, :enough]
    best = np.take_along_axis(best, np.take_along_axis(-similarities, best, 1).argsort(), 1)
    place = np.minimum((weights[best].cumsum(axis=1) < k).sum(axis=1), enough - 1)
    return similarities >= similarities[rows, best[rows, place], None]


def votes(cases: Table, say: Floats) -> Floats:
    """Queries × classes, from each case's `say` in each query."""
    (queries, voters), sums = say.nonzero(), np.zeros((len(say), len(cases.classes)))
    np.add.at(sums, (queries, cases.y[voters]), say[queries, voters] * cases.weights[voters])
    return sums


def reuse(cases: Table, say: Floats) -> Floats:
    """Each solution's share of the votes. Where no case has a say, all have the same."""
    return vote_shares(votes(cases, np.where(say.any(axis=1, keepdims=True), say, 1.0)))

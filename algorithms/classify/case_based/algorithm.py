"""Retrieving cases by similarity, and reusing their solutions."""

from __future__ import annotations

from collections.abc import Container, Iterator
from functools import cached_property

import numpy as np

from algorithms.classify.case_based.retrieval import Retrieval
from algorithms.core.contract.model import Classifier
from algorithms.core.data.arrays import Bools, Floats, Ints, chunks
from algorithms.core.data.rounding import held_at
from algorithms.core.data.table import MISSING, Kind, Table
from algorithms.core.show.working import Step
from algorithms.core.storage.stored import stored

CELLS_AT_ONCE = 100_000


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


@stored("case-base")
class CaseBase(Classifier):
    """`importance` is each feature's weight, and `ranges` each number's range among the cases.
    The numbers named in `flat` vary by rounding alone, so any two of their values are alike.
    The cases marked `empty` have so few values that they answer only an identical query."""

    cases: Table
    k: int
    importance: dict[str, float]
    ranges: dict[str, float]
    flat: tuple[str, ...] = ()
    empty: Bools | None = None

    @cached_property
    def _distinct(self) -> dict[str, tuple[Table, Ints]]:
        """Each attribute's different values, and each case's place among them."""
        found: dict[str, tuple[Table, Ints]] = {}
        for name in self.importance:
            values, place = np.unique(self.cases.column(name), return_inverse=True)
            found[name] = Table.of([(self.cases.attribute(name), values)]), place
        return found

    @property
    def work_per_row(self) -> int:
        return len(self.cases) * (20 + 4 * len(self.importance))

    def local(self, name: str, queries: Table, cases: Table) -> Floats:
        """Queries × cases of similarity in one attribute; NaN where either has a gap, or both
        lack an asymmetric attribute, so that a set of those gives Jaccard's coefficient."""
        x, stored_values = queries.column(name)[:, None], cases.column(name)
        if name not in self.ranges:
            attribute, gaps = cases.attribute(name), (x == MISSING) | (stored_values == MISSING)
            if attribute.kind is Kind.ASYMMETRIC_BINARY:
                gaps |= (x == 0) & (stored_values == 0)
            steps = len(attribute.values) - 1 if attribute.kind is Kind.ORDINAL else 0
            alike = 1 - np.abs(x - stored_values) / steps if steps else x == stored_values
            return np.where(gaps, np.nan, alike)
        difference = held_at(np.abs(x - stored_values), 0.0 if name in self.flat else None)
        scaled = difference / self.ranges[name] if self.ranges[name] else np.sign(difference)
        return np.maximum(0, 1 - scaled)

    def similarities(self, queries: Table) -> Floats:
        above, below = np.zeros((len(queries), len(self.cases))), np.zeros((len(queries), 1))
        for name, weight in self.importance.items():
            distinct, place = self._distinct[name]
            local = self.local(name, queries, distinct)
            above += (weight * np.fmax(local, 0)).take(place, axis=1)
            both = weight * (local == local)
            below = below + (weight if both.all() else both.take(place, axis=1))
        if self.empty is not None and self.empty.any():
            above[:, self.empty] = 0
        # Rounding keeps cases that are equally similar on paper tied.
        return np.round(above / np.where(below > 0, below, 1), 12)

    def retrieve(self, queries: Table) -> tuple[Floats, Floats, Bools]:
        """Queries × cases of similarity and of say in the answer, and which queries have an
        identical case. Cases tied with the k-th are all retrieved."""
        same, weights = identical(queries, self.cases, self.flat), self.cases.weights
        similarities = np.where(same, 1.0, self.similarities(queries))
        enough = min(len(weights), int(np.ceil(self.k / weights.min())))
        best = np.argpartition(-similarities, enough - 1, axis=1)[:, :enough]
        best = np.take_along_axis(best, np.take_along_axis(-similarities, best, 1).argsort(), 1)
        place = np.minimum((weights[best].cumsum(axis=1) < self.k).sum(axis=1), enough - 1)
        rows, direct = np.arange(len(queries)), np.logical_or.reduce(same, axis=1)
        least = similarities[rows, best[rows, place]]
        chosen = np.where(direct[:, None], same, similarities >= least[:, None])
        return similarities, similarities * chosen, direct

    def _votes(self, say: Floats) -> Floats:
        """Queries × classes."""
        cases, (queries, voters) = self.cases, say.nonzero()
        votes = np.zeros((len(say), len(cases.classes)))
        np.add.at(votes, (queries, cases.y[voters]), say[queries, voters] * cases.weights[voters])
        return votes

    def _shares(self, say: Floats) -> Floats:
        votes = self._votes(np.where(say.any(axis=1, keepdims=True), say, 1.0))
        votes = np.round(votes / votes.max(axis=1, keepdims=True), 12)
        return votes / votes.sum(axis=1, keepdims=True)

    def probabilities(self, data: Table) -> Floats:
        shares = np.zeros((len(data), len(self.cases.classes)))
        for some in chunks(len(data), CELLS_AT_ONCE // len(self.cases)):
            shares[some] = self._shares(self.retrieve(data.take(some))[1])
        return shares

    def retrieval(self, query: Table) -> Retrieval:
        (similarities,), (say,), (direct,) = self.retrieve(query)
        order = np.lexsort((-similarities, -say))[: np.count_nonzero(say)]
        found = self.cases.take(order)
        local = np.array([self.local(name, query, found)[0] for name in self.importance])
        solution = int(self._shares(say[None]).argmax())
        measures = self.importance, self.ranges, local, similarities[order]
        return Retrieval(query, found, *measures, self._votes(say[None])[0], bool(direct), solution)

    def explain(self, data: Table, position: int) -> Iterator[Step]:
        return self.retrieval(data.row(position)).steps()

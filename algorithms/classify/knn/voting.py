"""The vote of the k nearest training tuples."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.classify.knn.algorithm import Neighbours, Search
from algorithms.core.contract.model import Classifier
from algorithms.core.data.arrays import Floats, chunks
from algorithms.core.data.table import Table
from algorithms.shared.measures import Measure

AT_ZERO = 1e-150


@dataclass(frozen=True, eq=False)
class Voters(Classifier):
    k: int
    measure: Measure
    training: Table
    by_distance: bool = False

    @cached_property
    def search(self) -> Search:
        return Search(self.measure, self.measure.points(self.training), self.training.weights)

    @property
    def work_per_row(self) -> int:
        return self.search.work_per_point(self.k)

    def say(self, found: Neighbours) -> Floats:
        """Each neighbour's votes. By distance they are 1/d, or all go to any that are at 0."""
        tuples = self.training.weights[found.rows]
        if not self.by_distance:
            return tuples
        d = found.distances
        nearest = d[found.points.searchsorted(found.points)]
        closeness = np.where(nearest < AT_ZERO, d < AT_ZERO, 1 / d.clip(min=AT_ZERO))
        return tuples * np.where(nearest == np.inf, 1, closeness)

    def votes(self, data: Table) -> Floats:
        """Rows × classes: the votes of each class's neighbours."""
        points, search, training = self.measure.points(data), self.search, self.training
        votes = np.zeros((len(points), len(training.classes)))
        for some in chunks(len(points), search.at_once):
            found = search.nearest(points[some], self.k)
            cells = found.points, training.y[found.rows]
            np.add.at(votes[some], cells, self.say(found))
        return votes

    def probabilities(self, data: Table) -> Floats:
        votes = self.votes(data)
        return votes / votes.sum(axis=1, keepdims=True)

    def factors(self, data: Table) -> dict[str, Floats]:
        return {"votes": self.votes(data)}

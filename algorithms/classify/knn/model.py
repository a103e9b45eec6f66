"""The k-nearest-neighbour classifier, as it is stored and explained."""

from __future__ import annotations

from collections.abc import Iterable

from algorithms.classify.knn.prediction_working import Vote
from algorithms.classify.knn.voting import Voters
from algorithms.core.data.table import Table
from algorithms.core.show.working import Step
from algorithms.core.storage.stored import stored


@stored("knn")
class NearestNeighbours(Voters):
    def explain(self, data: Table, position: int) -> Iterable[Step]:
        return Vote(self, data.row(position)).steps()

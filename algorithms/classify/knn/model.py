"""The k-nearest-neighbour classifier, as it is stored and explained."""

from collections.abc import Iterable
from dataclasses import replace

from algorithms.classify.knn.algorithm import Voters
from algorithms.classify.knn.figures import TITLE
from algorithms.classify.knn.prediction_working import Vote
from algorithms.core.data.table import Table
from algorithms.core.show.figures import Drawing
from algorithms.core.show.working import ROW, Step
from algorithms.core.storage.stored import stored
from algorithms.validation.case import OfOneCase


@stored("knn")
class NearestNeighbours(Voters):
    def explain(self, data: Table, position: int) -> Iterable[Step]:
        return Vote(self, data.row(position)).steps()


@stored("knn-figure")
class Around(OfOneCase):
    """The model with one tuple, `row`, from which the figure of its neighbours is drawn."""

    model: NearestNeighbours

    title = TITLE

    def draw(self, picked: tuple[int, ...]) -> Drawing:
        return replace(Vote(self.model, self.row).near, subject=ROW).figure()

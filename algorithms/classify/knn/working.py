"""The working of a lazy learner: what is kept, and how it is used."""

from collections.abc import Iterator

import numpy as np

from algorithms.classify.knn.figures import NEIGHBOUR, VIEW
from algorithms.classify.knn.model import NearestNeighbours
from algorithms.core.data.arrays import Ints
from algorithms.core.data.table import Table
from algorithms.core.show.text import counted, listed, shown
from algorithms.core.show.working import Decision, Hinted, Step, Subject, Working
from algorithms.core.storage.stored import stored


@stored("knn-working")
class LazyWorking(Working):
    """`typical` is the tuple that is classified for show, unless the user gave one."""

    model: NearestNeighbours
    typical: Table | None

    def steps(self) -> Iterator[Step]:
        model, tuples = self.model, counted(self.model.training.weights.sum(), "training tuple")
        said = (
            f"k-NN is a lazy learner: it builds no model, and only keeps the {tuples}. A new "
            f"tuple X gets the class with most votes from the k = {model.k} that are nearest to it."
        )
        if self.typical is None:
            yield Step("Keep the training tuples", [said], VIEW)
            return
        row = self.typical
        values = listed(
            (f"{a.name} = {shown(row.cells(a.name)[0]) or '?'}" for a in row.features()), 6
        )
        example = Hinted(
            f"As an example, X has the median or mode of each attribute: {values}.",
            "For another tuple, click a prediction or use Predict.",
        )
        yield Step("Keep the training tuples", [said, Decision(example)], VIEW)
        yield from model.explain(row, 0)

    def rows(self, subject: Subject) -> Ints | None:
        return np.array([subject.key]) if subject.kind == NEIGHBOUR else None

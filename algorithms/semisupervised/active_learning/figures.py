"""Where the questions fell, what was answered, and the learning curve."""

from dataclasses import replace

import numpy as np

from algorithms.core.data.arrays import Bools, Ints
from algorithms.core.show.coded_table import CodedTable
from algorithms.core.show.figures import Axis, Lines, Plot, Points
from algorithms.core.show.result_table import ColumnTable
from algorithms.core.show.working import ROW
from algorithms.core.storage.stored import stored
from algorithms.semisupervised.active_learning.learning_curve import LearningCurve
from algorithms.semisupervised.common.figures import RoundsScatter


@stored("queries-scatter")
class QueriesScatter(RoundsScatter):
    title = "Queries"
    noun = "query"
    how = "answered"
    sizes = (0.8, 1.6)

    def drawn(self) -> Bools:
        """The labelled tuples are few, and none is left out."""
        return super().drawn() | (self.rounds.round_of >= 0)

    def asking(self, answered: int, row: int) -> Plot:
        """The tuples as they stood, with a ring round the one that is asked about."""
        plot, at = self.draw((answered,)), [row]
        ring = Points(
            self.x[at],
            self.y[at],
            "ring",
            24.0,
            colour="warning",
            name="asked about",
            subject=ROW,
            keys=self.data.row_ids[at],
        )
        return replace(plot, layers=(*plot.layers, ring))


def queries_table(row_ids: Ints, labels: Ints, classes: tuple[str, ...]) -> CodedTable:
    columns = {"query": np.arange(len(labels)) + 1, "row": row_ids + 1, "answer": labels}
    return CodedTable("Queries", dict(columns), labels={"answer": classes})


def curve_plot(curve: LearningCurve) -> Plot:
    x = curve.queries.astype(float)
    layers = (
        Lines(x, 100 * curve.random, dashed=True, colour="muted", name="random queries"),
        Lines(x, 100 * curve.chosen, width=2.5, name="chosen queries"),
    )
    return Plot("Learning curve", Axis("Queries answered"), Axis("Held-out accuracy (%)"), layers)


def curve_table(curve: LearningCurve) -> ColumnTable:
    columns = {"queries": curve.queries, "chosen": curve.chosen, "random": curve.random}
    return ColumnTable("Learning curve", dict(columns))

"""Where the questions fell."""

from __future__ import annotations

from dataclasses import replace

from algorithms.core.show.figures import Plot, Points
from algorithms.core.show.working import ROW
from algorithms.core.storage.stored import stored
from algorithms.semisupervised.common.rounds import RoundsScatter


@stored("queries-scatter")
class QueriesScatter(RoundsScatter):
    title = "Queries"
    noun = "query"
    how = "answered"
    sizes = (0.8, 1.6)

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

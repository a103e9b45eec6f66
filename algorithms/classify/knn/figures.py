"""One tuple's neighbours as a figure."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from algorithms.classify.knn.algorithm import Voters
from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.table import Table
from algorithms.core.show.figures import Axis, Bars, Labels, Layer, Lines, Panels, Plot, Points
from algorithms.core.show.marks import class_legend, row_marks
from algorithms.core.show.text import counted, number
from algorithms.validation.class_plane import (
    Plane,
    clear_of_rings,
    drawable,
    rings,
    spread_out,
    telling_pair,
)

VIEW, TITLE = "neighbours", "Neighbours"
NEIGHBOUR = "neighbour"
BARS = 12
RUNNERS_UP = 2
SPOKES = 200
ROWS_DRAWN = 5000


@dataclass(frozen=True)
class Neighbourhood:
    """`rows` are the training rows nearest to `x`, in order. The first `voters` of them vote.

    A training row is `Subject(subject, its id)`: a result about another table has other rows.
    """

    training: Table
    x: Table
    rows: Ints
    distances: Floats
    voters: int
    subject: str = NEIGHBOUR

    @classmethod
    def of(cls, model: Voters, x: Table, voters: int) -> Neighbourhood:
        # As many of the heaviest row's tuples as this take in enough rows to fill the figure.
        further = math.ceil((max(voters, BARS) + RUNNERS_UP) * model.training.weights.max())
        near = model.neighbours(x, max(further, model.k))
        return cls(model.training, x, near.rows, near.distances, voters)

    def figure(self) -> Plot | Panels:
        known = [a for a in drawable(self.training) if not self.x.missing(a.name)[0]]
        if len(known) < 2:
            return replace(self._ranking(), title=TITLE, legend=class_legend(self.training))
        across, up = telling_pair(self.training, known)
        plane = Plane.of(self.training, known[across], known[up], case=self.x)
        return Panels(TITLE, (self._map(plane), self._ranking()), class_legend(self.training), 2)

    def _map(self, plane: Plane) -> Plot:
        training, voters = self.training, self.rows[: min(self.voters, SPOKES)]
        x, y = plane.places(training)
        placed = ~np.isnan(x + y)
        voters, case = voters[placed[voters]], plane.case_mark()
        drawn = np.union1d(spread_out(np.flatnonzero(placed), ROWS_DRAWN), voters)
        rows, *names = row_marks(training.take(drawn), x[drawn], y[drawn], training.y[drawn])
        starts = np.arange(len(voters))
        spokes = np.insert(x[voters], starts, case.x), np.insert(y[voters], starts, case.y)
        layers = (
            Lines(*spokes, pairs=True, width=1.0, colour="ink"),
            replace(rows, subject=self.subject),
            rings(x[voters], y[voters], len(drawn), "votes"),
            *map(clear_of_rings, names),
            case,
        )
        count = len(training.features())
        title = f"On 2 of the {count:,} attributes" if count > 2 else "X among the training tuples"
        return replace(plane.plot(title, layers), legend=())

    def _ranking(self) -> Plot:
        """The nearest is on top."""
        rows, distances = self.rows[:BARS], self.distances[:BARS]
        lengths = np.where(np.isfinite(distances), distances, 0)
        places, classes = np.arange(len(rows) - 1.0, -1, -1), self.training.y[rows]
        voting = np.arange(len(rows)) < self.voters
        half, ids = np.where(voting, 0.36, 0.08), self.training.row_ids[rows]
        tips = tuple(
            f"{self.training.classes[c]}, at {number(distance)}"
            for c, distance in zip(classes.tolist(), distances.tolist(), strict=True)
        )
        bars = Bars(0 * lengths, lengths, places - half, places + half, colour=classes, tips=tips)
        texts = tuple(number(d) if np.isfinite(d) else "undefined" for d in distances)
        layers: list[Layer] = [
            replace(bars, subject=self.subject, keys=ids),
            Points(lengths, places, size=8.0, colour=classes, subject=self.subject, keys=ids),
            Labels(lengths, places, texts, "right", colour="ink"),
        ]
        names = tuple(map(self.training.row_name, rows[::-1].tolist()))
        title = counted(self.voters, "neighbour votes", "neighbours vote")
        title += " (thick)" if self.voters < len(rows) else ""
        return Plot(title, Axis("distance from X"), Axis("", names), tuple(layers))

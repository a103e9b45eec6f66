"""The source's tuples, sized by their weights."""

from __future__ import annotations

from itertools import islice

import numpy as np

from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.table import Table
from algorithms.core.show.figures import Axis, Panels, Picker, Plot, Points, Switchable
from algorithms.core.show.marks import point_size
from algorithms.core.show.text import percent
from algorithms.core.show.working import ROW
from algorithms.core.storage.stored import stored
from algorithms.semisupervised.tradaboost.algorithm import Boosting


@stored("weights-scatter")
class WeightsScatter(Switchable):
    """Source and target side by side on one plane, each tuple's area showing its weight."""

    boosting: Boosting
    data: Table
    labels: Ints
    x: Floats
    y: Floats
    axes: tuple[str, ...]

    title = "Weights"

    def pickers(self) -> tuple[Picker, ...]:
        rounds = len(self.boosting.errors)
        return (Picker("Weights in", tuple(f"round {t + 1}" for t in range(rounds)), rounds - 1),)

    def draw(self, picked: tuple[int, ...]) -> Panels:
        n, (weights, _) = self.boosting.n, next(islice(self.boosting.replay(), picked[0], None))
        sizes = np.clip(point_size(len(weights)) * np.sqrt(weights * len(weights)), 2.5, 26)
        across, up = (
            Axis(name, span=_span(v)) for name, v in zip(self.axes, (self.x, self.y), strict=True)
        )

        def side(name: str, rows: slice, ids: Ints | None) -> Plot:
            points = Points(
                self.x[rows],
                self.y[rows],
                size=sizes[rows],
                colour=self.labels[rows],
                subject="" if ids is None else ROW,
                keys=ids,
            )
            share = percent(weights[rows].sum() / weights.sum())
            return Plot(f"{name}: {share} of the weight, shown as area", across, up, (points,))

        sides = side("Source", slice(n), None), side("Target", slice(n, None), self.data.row_ids)
        return Panels(self.title, sides, self.data.classes, 2)


def _span(values: Floats) -> tuple[float, float]:
    room = 0.06 * (np.ptp(values) or 1)
    return float(values.min() - room), float(values.max() + room)

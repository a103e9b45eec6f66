"""A ROC curve drawn threshold by threshold, and its convex hull (Han, Kamber and Pei, §8.5.6)."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.core.data.arrays import Ints
from algorithms.core.show.figures import Layer, Lines, Plot, Points
from algorithms.core.show.notation import written
from algorithms.core.show.text import counted, listed, number
from algorithms.core.show.working import Block, Decision, Equation, Grid, Step
from algorithms.core.storage.stored import stored
from algorithms.validation.roc import POINTS_MARKED, VIEW, Curve, RocWorking, roc_plot, strips

THRESHOLDS_SAMPLED = 12


def convex_hull(curve: Curve) -> Ints:
    """The points at which the upper hull turns, from (0, 0) to (1, 1)."""
    # Only a point that is reached going up and left going right can be a corner.
    corner = (np.diff(curve.tp)[:-1] > 0) & (np.diff(curve.fp)[1:] > 0)
    points = np.flatnonzero(np.concatenate([[True], corner, [True]]))
    x, y, hull = curve.fp[points].tolist(), curve.tp[points].tolist(), [0]
    for c in range(1, len(points)):
        while len(hull) > 1:
            a, b = hull[-2:]
            if (y[b] - y[a]) * (x[c] - x[a]) > (y[c] - y[a]) * (x[b] - x[a]):
                break
            hull.pop()
        hull.append(c)
    return points[hull]


@stored("roc-walk")
class RocWalk(RocWorking):
    hull: Ints

    @property
    def hull_area(self) -> float:
        return float(np.trapezoid(self.curve.tpr[self.hull], self.curve.fpr[self.hull]))

    def plot(self) -> Plot:
        plot, x, y = roc_plot([self.curve]), self.curve.fpr[self.hull], self.curve.tpr[self.hull]
        name = f"convex hull (area {self.hull_area:.3f})"
        hull = Lines(x, y, dashed=True, colour="ink", name=name)
        return replace(plot, layers=(plot.layers[0], hull, *plot.layers[1:]))

    def steps(self) -> Iterable[Step]:
        (ranking, area), last = super().steps(), len(self.curve.thresholds) - 1
        visited = np.arange(1, last + 1)
        if last > POINTS_MARKED:
            visited = np.linspace(0, last, THRESHOLDS_SAMPLED + 1)[1:].round().astype(np.int64)
            some = f"The next steps stop at {THRESHOLDS_SAMPLED} of the {last:,} thresholds."
            ranking = replace(ranking, blocks=[ranking.blocks[0], some, *ranking.blocks[1:]])
        # The table holds what the next steps ask, so practice has it filled in.
        blocks = [b.asking(1, 2, 3, 4) if isinstance(b, Grid) else b for b in ranking.blocks]
        yield replace(ranking, blocks=blocks, figure=partial(self._so_far, 0))
        for before, i in zip([0, *visited.tolist()], visited.tolist(), strict=False):
            yield self._threshold(before, i)
        yield replace(area, figure=partial(roc_plot, [self.curve]))
        yield self._hull()

    def _threshold(self, before: int, i: int) -> Step:
        curve = self.curve
        up, right = curve.tp[i] - curve.tp[before], curve.fp[i] - curve.fp[before]
        gained = [
            counted(n, f"{kind} positive") for n, kind in ((up, "true"), (right, "false")) if n
        ]
        way = "up and to the right" if up and right else "up" if up else "to the right"
        tn, fn = curve.fp[-1] - curve.fp[i], curve.tp[-1] - curve.tp[i]
        point = f"({number(curve.fpr[i])}, {number(curve.tpr[i])})"
        blocks: list[Block] = [
            f"Tuples that score at least {number(curve.thresholds[i])} are called {curve.name}, "
            f"which adds {' and '.join(gained)}. Now TP = {number(curve.tp[i])}, "
            f"FP = {number(curve.fp[i])}, TN = {number(tn)} and FN = {number(fn)}.",
            *self.rates(i),
            Decision(f"The curve moves {way}, to {point}."),
        ]
        title = f"Threshold {number(curve.thresholds[i])}"
        return Step(title, blocks, VIEW, partial(self._so_far, i))

    def _so_far(self, i: int) -> Plot:
        curve, whole = self.curve, roc_plot([self.curve])
        drawn = curve.drawn()
        reached = np.append(drawn[drawn < i], i)
        x, y = curve.fpr[reached], curve.tpr[reached]
        here = f"score ≥ {number(curve.thresholds[i])}" if i else "the start"
        layers: list[Layer] = [
            whole.layers[0],
            Lines(x, y, width=2.0, colour=curve.colour, name=curve.name),
            *([Points(x, y, size=7.0, colour=curve.colour)] if len(drawn) <= POINTS_MARKED else []),
            Points(x[-1:], y[-1:], "ring", 16.0, colour="ink", name=here),
        ]
        return replace(whole, layers=tuple(layers))

    def _hull(self) -> Step:
        x, y = self.curve.fpr[self.hull], self.curve.tpr[self.hull]
        corners = listed((f"({number(a)}, {number(b)})" for a, b in zip(x, y, strict=True)), 10)
        blocks: list[Block] = [
            f"Join the outermost points, so that the line never bends upwards: {corners}.",
            Equation(written("area"), strips(x, y), self.hull_area),
            Decision(
                "Whatever the two errors cost, a best threshold is at one of these corners. They "
                "were picked on these very tuples, so report the AUC, not this area."
            ),
        ]
        return Step("The convex hull", blocks, VIEW, self.plot)

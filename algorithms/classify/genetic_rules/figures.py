"""Fitness by generation, and the rules as a table."""

from __future__ import annotations

import numpy as np

from algorithms.classify.common.rules import RULE
from algorithms.classify.genetic_rules.algorithm import Evolution
from algorithms.classify.genetic_rules.model import BredRules
from algorithms.core.data.arrays import Ints
from algorithms.core.show.figures import Axis, Lines, Picker, Plot, Points, Switchable
from algorithms.core.show.result_table import ColumnTable
from algorithms.core.storage.stored import stored


def improvements(run: Evolution) -> Ints:
    """The generations that have a new fittest string."""
    return np.flatnonzero(np.diff(run.best, prepend=-1) > 0)


@stored("fitness-curves")
class FitnessCurves(Switchable):
    model: BredRules

    title = "Fitness"

    def pickers(self) -> tuple[Picker, ...]:
        rules = range(len(self.model.runs))
        return (Picker("Rule", tuple(f"R{r + 1} → {self.model.consequent(r)}" for r in rules)),)

    def draw(self, picked: tuple[int, ...]) -> Plot:
        run = self.model.runs[picked[0]]
        x, new = np.arange(len(run.best), dtype=float), improvements(run)
        tips = tuple(self.model.encoding.text(run.champions[g]) for g in new)
        layers = (
            Lines(x, run.mean, dashed=True, colour="muted", name="mean of the population"),
            Points(x[:1], run.mean[:1], size=5.0, colour="muted"),
            Lines(x, run.best, name="fittest"),
            Points(x[new], run.best[new], tips=tips),
        )
        across = Axis("generation", span=(-0.2, max(5.0, x[-1]) + 0.2))
        return Plot(self.title, across, Axis("fitness", span=(0.0, 1.05)), layers)


def rule_table(model: BredRules) -> ColumnTable:
    rules, counts = range(len(model.runs) + 1), model.counts
    return ColumnTable(
        "Rules",
        {
            "rule": tuple(f"R{r + 1}" for r in rules),
            "if": tuple(map(model.condition, rules)),
            "then": tuple(map(model.consequent, rules)),
            "decides": tuple(n if n % 1 else int(n) for n in counts.sum(axis=1).tolist()),
            "confidence": counts.max(axis=1) / counts.sum(axis=1),
            "fitness": (*(float(run.best[-1]) for run in model.runs), None),
            "string": (*map(model.encoding.bits, model.strings), None),
        },
        RULE,
        shares=("confidence",),
    )

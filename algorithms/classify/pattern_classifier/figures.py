"""The patterns as a figure and a table, and the inner learner's figure of a case."""

from typing import Any

import numpy as np

from algorithms.classify.pattern_classifier.algorithm import Selection
from algorithms.classify.pattern_classifier.model import PatternClassifier
from algorithms.core.data.table import Table
from algorithms.core.show.figures import Axis, Drawing, Figure, Picker, Plot, Points, Switchable
from algorithms.core.show.result_table import ColumnTable
from algorithms.core.storage.stored import stored
from algorithms.validation.case import ShowsCase

PATTERN, VIEW, TABLE = "selected-pattern", "relevance", "patterns"


def relevance_plot(chosen: Selection, names: tuple[str, ...], suffix: str) -> Plot:
    patterns, (support, relevance) = chosen.patterns, np.unique(chosen.pool, axis=1)
    layers = (
        Points(100 * support, relevance, size=4.0, colour="muted", name="mined"),
        Points(
            100 * patterns.matched / patterns.total,
            chosen.relevance,
            size=10.0,
            colour=patterns.consequents,
            subject=PATTERN + suffix,
            tips=tuple(f"{name}: {patterns.condition(i)}" for i, name in enumerate(names)),
        ),
    )
    legend = tuple(f"kept for {name}" for name in patterns.classes)
    return Plot("Relevance" + suffix, Axis("support (%)"), Axis("information gain"), layers, legend)


def pattern_table(chosen: Selection, names: tuple[str, ...], suffix: str) -> ColumnTable:
    patterns, each = chosen.patterns, range(len(names))
    columns: dict[str, Any] = {
        "pattern": names,
        "items": tuple(map(patterns.condition, each)),
        "class": tuple(map(patterns.consequent, each)),
        "support": patterns.matched / patterns.total,
        "relevance": chosen.relevance,
        "redundancy": chosen.redundancy,
        "gain": chosen.relevance - chosen.redundancy,
    }
    return ColumnTable("Patterns" + suffix, columns, PATTERN + suffix, shares=("support",))


@stored("figure-on-patterns")
class OnPatterns(Switchable):
    """One of the learner's figures, which must be shown a case as the learner sees it."""

    title: str
    figure: Switchable
    model: PatternClassifier

    def pickers(self) -> tuple[Picker, ...]:
        return self.figure.pickers()

    def draw(self, picked: tuple[int, ...]) -> Drawing:
        return self.figure.draw(picked)

    def with_case(self, row: Table) -> Figure:
        assert isinstance(self.figure, ShowsCase)
        return self.figure.with_case(self.model.features(row))

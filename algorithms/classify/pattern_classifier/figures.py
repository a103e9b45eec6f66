"""The inner learner's figure of a case."""

from __future__ import annotations

from algorithms.classify.pattern_classifier.model import PatternClassifier
from algorithms.core.data.table import Table
from algorithms.core.show.figures import Drawing, Figure, Picker, Switchable
from algorithms.core.storage.stored import stored
from algorithms.validation.case import ShowsCase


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

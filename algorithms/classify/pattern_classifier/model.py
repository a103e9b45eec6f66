"""A learner behind the patterns that it was trained on."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from algorithms.classify.common.rules import Rules
from algorithms.classify.pattern_classifier.algorithm import Selection
from algorithms.core.contract.context import UNWATCHED, Context
from algorithms.core.contract.model import Classifier, Fitted, made_from
from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.table import Attribute, Kind, Table
from algorithms.core.show.working import Grid, Step
from algorithms.core.storage.stored import stored


@dataclass(frozen=True)
class PatternColumns(Fitted):
    """Makes the table that the learner sees: intervals for the numbers that were cut, and a column
    for each pattern. They are marked as chosen by the class, so that no learner hides it later."""

    patterns: Rules
    names: tuple[str, ...]

    def apply(self, data: Table, ctx: Context = UNWATCHED) -> Table:
        items = self.patterns.items
        made = [(a, items.values(data, a.name)) for a in items.attributes if a.name in items.cuts]
        for name, rows in zip(self.names, self.patterns.matches(data), strict=True):
            made.append((Attribute(name, Kind.BINARY, values=("0", "1")), rows.astype(np.int32)))
        return data.with_columns((replace(a, saw_class=True), column) for a, column in made)

    def reads(self, needed: set[str]) -> set[str]:
        return made_from(needed, self.names, (a.name for a in self.patterns.items.attributes))


@stored("pattern-classifier")
class PatternClassifier(Classifier):
    selection: Selection
    names: tuple[str, ...]
    learned: Classifier

    @property
    def work_per_row(self) -> int:
        return self.selection.patterns.work_per_row + self.learned.work_per_row

    def features(self, data: Table) -> Table:
        return PatternColumns(self.selection.patterns, self.names).apply(data)

    def probabilities(self, data: Table) -> Floats:
        return self.learned.probabilities(self.features(data))

    def predict(self, data: Table) -> Ints:
        return self.learned.predict(self.features(data))

    def explain(self, data: Table, position: int) -> Iterator[Step]:
        patterns, row = self.selection.patterns, data.row(position)
        yield from patterns.intervals_of(row)
        rows = [(self.names[i], patterns.condition(i)) for i in patterns.matching(row)]
        opening = f"X holds {len(rows)} of the {len(patterns)}. Those are 1, and the others 0."
        grid = Grid.first(("Column", "Pattern"), rows)
        yield Step("Find the patterns in the tuple", [opening, grid] if rows else [opening])
        yield from self.learned.explain(self.features(row), 0)

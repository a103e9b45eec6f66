"""A learner behind the patterns that it was trained on."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.classify.common.rules import Rules
from algorithms.classify.pattern_classifier.algorithm import Selection
from algorithms.core.contract.model import Classifier
from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.table import Attribute, Kind, Table
from algorithms.core.show.working import Grid, Step
from algorithms.core.storage.stored import stored


def with_patterns(data: Table, patterns: Rules, names: tuple[str, ...]) -> Table:
    """The table that the learner sees: intervals for the numbers that were cut, and a column for
    each pattern. They are marked as fitted to the class, so that no learner hides labels later."""
    items = patterns.items
    columns = [(a, items.values(data, a.name)) for a in items.attributes if a.name in items.cuts]
    for name, rows in zip(names, patterns.matches(data), strict=True):
        columns.append((Attribute(name, Kind.BINARY, values=("0", "1")), rows.astype(np.int32)))
    return data.with_columns((replace(a, saw_class=True), column) for a, column in columns)


@stored("pattern-classifier")
class PatternClassifier(Classifier):
    selection: Selection
    names: tuple[str, ...]
    learned: Classifier

    @property
    def work_per_row(self) -> int:
        return self.selection.patterns.work_per_row + self.learned.work_per_row

    def features(self, data: Table) -> Table:
        return with_patterns(data, self.selection.patterns, self.names)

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

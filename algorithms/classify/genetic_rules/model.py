"""An ordered list of bred rules, with a default class."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from algorithms.classify.genetic_rules.algorithm import Encoding, Evolution
from algorithms.core.contract.model import Classifier
from algorithms.core.data.arrays import Bools, Floats, Ints
from algorithms.core.data.table import Table
from algorithms.core.show.working import Decision, Grid, Step
from algorithms.core.storage.stored import stored


@stored("bred-rules")
class BredRules(Classifier):
    """`strings[r]` came from `runs[r]`. `default` is the class counts behind the default rule."""

    encoding: Encoding
    strings: tuple[Bools, ...]
    runs: tuple[Evolution, ...]
    default: Floats

    @property
    def counts(self) -> Floats:
        """The training tuples of each class that each rule decides, the default last."""
        return np.array([*(run.covered for run in self.runs), self.default])

    def consequent(self, r: int) -> str:
        return self.encoding.classes[self.counts[r].argmax()]

    def condition(self, r: int) -> str:
        return self.encoding.condition(self.strings[r]) if r < len(self.runs) else "otherwise"

    def text(self, r: int) -> str:
        return f"{self.condition(r)} → {self.consequent(r)}"

    def first_matches(self, data: Table) -> Ints:
        cells, first = self.encoding.items.cells(data), np.full(len(data), len(self.strings))
        for r in reversed(range(len(self.strings))):
            first[self.encoding.matches(self.strings[r], cells)] = r
        return first

    def probabilities(self, data: Table) -> Floats:
        counts = self.counts
        return (counts / counts.sum(axis=1, keepdims=True))[self.first_matches(data)]

    def explain(self, data: Table, position: int) -> Iterator[Step]:
        first = int(self.first_matches(data.row(position))[0])
        grid = Grid.of(
            ("", "Rule", "Matches X?"),
            first + 1,
            lambda r: (f"R{r + 1}", self.text(r), "yes" if r == first else "no"),
            [first],
        )
        ending = f"R{first + 1} is the first that matches: predict “{self.consequent(first)}”."
        yield Step("Try the rules in order", [grid, Decision(ending)])

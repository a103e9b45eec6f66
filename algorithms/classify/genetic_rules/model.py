"""An ordered list of bred rules, with a default class."""

from functools import cached_property

import numpy as np

from algorithms.classify.common.rules import DecisionList, Rules
from algorithms.classify.genetic_rules.algorithm import Encoding, Evolution
from algorithms.core.data.arrays import Bools, Floats, Ints
from algorithms.core.data.table import Table
from algorithms.core.storage.stored import stored


@stored("bit-string-rules")
class StringRules(Rules):
    """`antecedents[r]` is a whole string, which may allow several values of an attribute. The
    last rule is the default, and `counts` are of the tuples that each rule decides."""

    @cached_property
    def encoding(self) -> Encoding:
        return Encoding(self.items, self.classes)

    def holding(self, cells: Ints, r: int) -> Bools:
        return self.encoding.matches(self.antecedents[r] == 1, cells)

    def matching(self, row: Table) -> Ints:
        return np.flatnonzero(list(self.matches(row)))

    def condition(self, r: int) -> str:
        if r == len(self) - 1:
            return "otherwise"
        return self.encoding.condition(self.antecedents[r] == 1)


@stored("bred-rules")
class BredRules(DecisionList):
    """`strings[r]` came from `runs[r]`. `default` is the class counts behind the default rule."""

    encoding: Encoding
    strings: tuple[Bools, ...]
    runs: tuple[Evolution, ...]
    default: Floats

    @cached_property
    def rules(self) -> Rules:  # type: ignore[override]
        items, classes = self.encoding.items, self.encoding.classes
        anything = np.ones(len(items) + len(self.encoding.place_values), bool)
        counts = np.array([*(run.covered for run in self.runs), self.default])
        made = np.array([*self.strings, anything], np.int8), counts.argmax(axis=1), counts
        return StringRules(items, classes, counts.sum(axis=0), *made)

    def probabilities(self, data: Table) -> Floats:
        return (self.rules.counts / self.rules.matched[:, None])[self.first_matches(data)]

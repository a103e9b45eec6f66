"""Rules as a table, and the literals that could extend one as bars."""

from dataclasses import field
from typing import Any

import numpy as np

from algorithms.classify.common.rule_growing import LiteralChoice
from algorithms.classify.common.rules import RULE, Rules, RuleSet
from algorithms.core.data.arrays import Array, Floats, Ints
from algorithms.core.data.table import MISSING
from algorithms.core.show.figures import Axis, Bars, Plot
from algorithms.core.show.result_table import ColumnTable
from algorithms.core.storage.stored import stored


@stored("if-then-table")
class RuleTable(ColumnTable):
    """The `columns` of numbers, after those that are `worded` from the rules only when they are
    looked at. Row i is rule `key(i)`."""

    rules: RuleSet = field(kw_only=True)
    worded: tuple[str, ...] = ("rule", "if", "then")

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.worded, *self.columns)

    def cells(self, name: str, rows: Ints) -> list[Any]:
        if name in self.columns:
            return super().cells(name, rows)
        words = {
            "rule": self.rules.label,
            "if": self.rules.condition,
            "then": self.rules.consequent,
        }
        return [words[name](self.key(row)) for row in rows.tolist()]

    def sort_keys(self, name: str) -> Array:
        return super().sort_keys(name) if name in self.columns else self._text_ranks(name)


def whole_if_all_are(counts: Floats) -> Array:
    return counts if (counts % 1).any() else counts.astype(np.int64)


def rule_table(rules: Rules, measures: dict[str, Floats]) -> RuleTable:
    """`measures` are a method's own columns, with a number for each rule."""
    shares = {"support": rules.correct / rules.total, "confidence": rules.confidence}
    own = {name: whole_if_all_are(column) for name, column in measures.items()}
    columns = {"matches": whole_if_all_are(rules.matched), **shares, **own}
    return RuleTable("Rules", dict(columns), RULE, shares=tuple(shares), rules=rules)


def gain_bars(event: LiteralChoice, names: list[str], gains: Floats) -> Plot:
    y = np.arange(len(names), dtype=float)[::-1]
    colours = np.where(np.arange(len(names)) < event.taken, event.consequent, MISSING)
    bars = Bars(np.minimum(gains, 0), np.maximum(gains, 0), y - 0.35, y + 0.35, colour=colours)
    return Plot("The best literals", Axis("FOIL gain"), Axis("", tuple(names[::-1])), (bars,))

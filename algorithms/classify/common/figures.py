"""Rules as a table, and the literals that could extend one as bars."""

from collections.abc import Iterator
from dataclasses import field, replace
from itertools import islice, zip_longest
from typing import Any

import numpy as np

from algorithms.classify.common.rule_growing import LiteralChoice
from algorithms.classify.common.rules import RULE, Rules, RuleSet
from algorithms.core.contract.cancelling import stop_if_cancelled
from algorithms.core.data.arrays import Array, Bools, Floats, Ints
from algorithms.core.data.table import MISSING, Table
from algorithms.core.show.figures import Axis, Bars, Plot
from algorithms.core.show.result_table import ColumnTable
from algorithms.core.storage.stored import stored
from algorithms.validation.class_plane import ROWS_RANKED, spread_out

RULES_READ_THROUGH, LEADING_RULES = 100, 12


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


def broadest_first(table: RuleTable, rules: Rules, data: Table) -> RuleTable:
    """Among many rules, neighbours are near copies. So the classes take turns to lead with the
    rule that is right about most tuples not yet covered, less those that it is wrong about."""
    if len(rules) <= RULES_READ_THROUGH:
        return table
    some = data.take(spread_out(np.arange(len(data)), ROWS_RANKED))
    covers = []
    for c in np.unique(rules.consequents)[:LEADING_RULES].tolist():
        own = np.flatnonzero(rules.consequents == c)
        covers.append(_cover(own, np.array(list(rules.matches(some, own))), some, c))
    turns = (r for turn in zip_longest(*covers) for r in turn if r is not None)
    first = np.fromiter(islice(turns, LEADING_RULES), int)
    order = np.append(first, np.delete(np.arange(len(rules)), first))
    columns = {name: np.asarray(column)[order] for name, column in table.columns.items()}
    return replace(table, columns=dict(columns), keys=order)


def _cover(own: Ints, matches: Bools, data: Table, c: int) -> Iterator[int]:
    """`matches` is class c's `own` rules × rows."""
    worth = np.where(data.y == c, data.weights, -data.weights)
    while (gains := matches @ worth).max() > 0:
        stop_if_cancelled()
        best = gains.argmax()
        yield int(own[best])
        worth[matches[best] & (data.y == c)] = 0


def gain_bars(event: LiteralChoice, names: list[str], gains: Floats) -> Plot:
    y = np.arange(len(names), dtype=float)[::-1]
    colours = np.where(np.arange(len(names)) < event.taken, event.consequent, MISSING)
    bars = Bars(np.minimum(gains, 0), np.maximum(gains, 0), y - 0.35, y + 0.35, colour=colours)
    return Plot("The best literals", Axis("FOIL gain"), Axis("", tuple(names[::-1])), (bars,))

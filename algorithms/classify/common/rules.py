"""Rules "items → class": their counts, their table, and the working that every kind shares."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from algorithms.classify.common.items import Items, Tuples
from algorithms.core.contract.cancelling import stop_if_cancelled
from algorithms.core.data.arrays import Bools, Floats, Ints
from algorithms.core.data.table import MISSING, Table
from algorithms.core.show.formula import quantity
from algorithms.core.show.notation import written
from algorithms.core.show.result_table import ResultTable
from algorithms.core.show.text import counted, number
from algorithms.core.show.working import Block, Equation, Grid, Step, Subject, Working
from algorithms.core.storage.stored import stored

RULE = "class-rule"
TABLE = "rules"


def padded(itemsets: Sequence[Sequence[int] | Ints]) -> Ints:
    matrix = np.full((len(itemsets), max(map(len, itemsets), default=0)), MISSING, np.int32)
    for row, itemset in zip(matrix, itemsets, strict=True):
        row[: len(itemset)] = itemset
    return matrix


@stored("class-rules")
class Rules:
    """Rule r is `antecedents[r]` → `consequents[r]`, and matches `counts[r, c]` training tuples
    of class c."""

    items: Items
    classes: tuple[str, ...]
    class_counts: Floats
    antecedents: Ints
    consequents: Ints
    counts: Floats

    @classmethod
    def counted_in(cls, tuples: Tuples, antecedents: Ints, consequents: Ints) -> Rules:
        counts = np.zeros((len(antecedents), len(tuples.classes)))
        for r, antecedent in enumerate(antecedents):
            stop_if_cancelled()
            counts[r] = tuples.class_counts(tuples.holding(antecedent))
        sizes = tuples.class_counts()
        return cls(tuples.items, tuples.classes, sizes, antecedents, consequents, counts)

    def __len__(self) -> int:
        return len(self.consequents)

    @property
    def total(self) -> float:
        return float(self.class_counts.sum())

    @property
    def work_per_row(self) -> int:
        return self.antecedents.size + 10 * len(self)

    @cached_property
    def matched(self) -> Floats:
        return self.counts.sum(axis=1)

    @cached_property
    def correct(self) -> Floats:
        return self.counts[np.arange(len(self)), self.consequents]

    @cached_property
    def confidence(self) -> Floats:
        return self.correct / np.where(self.matched > 0, self.matched, np.nan)

    def matches(self, data: Table, order: Iterable[int] | None = None) -> Iterator[Bools]:
        """For each rule in turn, the rows that satisfy its antecedent."""
        cells = self.items.cells(data)
        for r in range(len(self)) if order is None else order:
            yield self.items.holding(cells, self.antecedents[r])

    def matching(self, row: Table) -> Ints:
        """The rules that one row satisfies."""
        held = np.isin(self.antecedents, [MISSING, *self.items.cells(row)[:, 0]])
        return np.flatnonzero(held.all(axis=1))

    def shares(self, scores: Floats) -> Floats:
        """Rows × classes of votes as shares; a row without a vote takes the classes' own."""
        scores = np.where(scores.any(axis=1, keepdims=True), scores, self.class_counts)
        # Rounding keeps votes that are equal on paper tied.
        scores = np.round(scores / scores.max(axis=1, keepdims=True), 12)
        return scores / scores.sum(axis=1, keepdims=True)

    def label(self, r: int) -> str:
        return f"R{r + 1}" if (self.antecedents[r] != MISSING).any() else "default"

    def condition(self, r: int) -> str:
        return self.items.text(self.antecedents[r]) or "otherwise"

    def consequent(self, r: int) -> str:
        return self.classes[self.consequents[r]]

    def text(self, r: int) -> str:
        return f"{self.condition(r)} → {self.consequent(r)}"

    def fraction(self, r: int) -> str:
        return f"{number(self.correct[r])}/{number(self.matched[r])}"

    def listing(self, which: Ints, measures: dict[str, Floats], marked: Sequence[int] = ()) -> Grid:
        def row(i: int) -> Sequence[object]:
            r = int(which[i])
            return self.label(r), self.text(r), self.fraction(r), *(m[r] for m in measures.values())

        return Grid.of(("", "Rule", "Right", *measures), len(which), row, marked)

    def intervals_of(self, row: Table) -> Iterator[Step]:
        """The step that turns one row's numbers into items, if it has any."""
        cells = zip(self.items.attributes, self.items.cells(row)[:, 0].tolist(), strict=True)
        rows = [
            (attribute.name, row.cells(attribute.name)[0], self.items.name(item))
            for attribute, item in cells
            if attribute.name in self.items.cuts and item != MISSING
        ]
        if rows:
            grid = Grid.first(("Attribute", "Value", "Item"), rows)
            yield Step("Put each number in its interval", [grid])

    def unmatched(self) -> str:
        commonest = self.classes[self.class_counts.argmax()]
        return f"No rule matches X, so predict the commonest class, “{commonest}”."


@stored("class-rule-table")
class RuleTable(ResultTable):
    """`measures` are a method's own columns, with a number for each rule."""

    rules: Rules
    measures: dict[str, Floats]

    title = "Rules"
    subject = RULE
    shares = ("support", "confidence")

    @property
    def names(self) -> tuple[str, ...]:
        return ("rule", "if", "then", "matches", *self.shares, *self.measures)

    def __len__(self) -> int:
        return len(self.rules)

    def cells(self, name: str, rows: Ints) -> list[Any]:
        rules = self.rules
        texts = {"rule": rules.label, "if": rules.condition, "then": rules.consequent}
        if name in texts:
            return [texts[name](r) for r in rows.tolist()]
        shares = {"support": rules.correct / rules.total, "confidence": rules.confidence}
        column = {"matches": rules.matched, **shares, **self.measures}[name]
        whole = name not in shares and not (column % 1).any()
        return column[rows].astype(np.int64 if whole else float).tolist()


def rule_blocks(rules: Rules, r: int) -> list[Block]:
    """A rule's counts, support and confidence."""
    correct, matched = quantity("n_correct", rules.correct[r]), rules.matched[r]
    support = correct / quantity("|D|", rules.total)
    return [
        f"{rules.text(r)}. It matches {counted(matched, 'tuple')}, "
        f"{number(rules.correct[r])} of class “{rules.consequent(r)}”.",
        Equation(written("support"), support, rules.correct[r] / rules.total),
        Equation(
            written("confidence"), correct / quantity("n_covers", matched), rules.confidence[r]
        ),
    ]


class RuleWorking(Working):
    """A clicked rule's rows and working. Subclasses are `stored`."""

    data: Table

    @property
    def rules(self) -> Rules:
        raise NotImplementedError

    def rule_steps(self, r: int) -> Iterable[Step]:
        raise NotImplementedError

    def explain(self, subject: Subject) -> Iterable[Step]:
        return self.rule_steps(subject.key) if subject.kind == RULE else ()

    def rows(self, subject: Subject) -> Ints | None:
        if subject.kind != RULE:
            return None
        return self.data.row_ids[next(self.rules.matches(self.data, [subject.key]))]

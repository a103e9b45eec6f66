"""A table's key rules: a few that are short, telling and unlike each other, for each class first.

No one support serves a table. Values that nearly every row has give millions of rules long before
it is low enough for a rare class. So each right side has a beam search of its own, which keeps only
productive rules (Webb, “Discovering significant patterns”, Machine Learning 68, 2007).
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, islice, zip_longest
from typing import NamedTuple

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.parameters import exact_share
from algorithms.core.data.arrays import Bools, Floats, Ints
from algorithms.patterns.common.findings import TELLING_LIFT, Task
from algorithms.patterns.common.rules import Rules
from algorithms.shared.contingency import ratio
from algorithms.shared.itemsets.itemsets import Itemsets
from algorithms.shared.itemsets.support_counting import MAX_BITS, Scanner

FEWEST_ROWS = 50  # a smaller table is an exercise, in which every rule is wanted
FEWEST_HOLDERS = 5
LONGEST_LEFT = 3
BEYOND_CHANCE = 15.14  # χ² with one degree of freedom, at 0.01%
SAME_ROWS = 0.8  # a rule that is no surer is a variant of one that covers this share of its rows
# How many are listed: for a class, for a class whose rules all fall short, and for other columns.
PER_CLASS, FALLING_SHORT, OTHER_COLUMNS = 8, 3, 20
# What bounds the search: left sides extended at each length, and the items that they may take.
CLASS_BEAM, OTHER_BEAM, EXTENSIONS = 20, 4, 60
ITEMS_PAIRED, MOST_CLASSES = 200, 30


class Rule(NamedTuple):
    left: tuple[int, ...]
    right: int
    both: int
    left_count: int
    phi: float

    @property
    def confidence(self) -> float:
        return self.both / self.left_count


def phi(both: Ints, left: Ints, right: Ints | int, total: Ints | int) -> Floats:
    """The correlation of A and B, from their counts among `total`. Their χ² is total × φ²."""
    a, b, n = (np.asarray(count, float) for count in (left, right, total))
    return ratio(both * n - a * b, np.sqrt(a * b * (n - a) * (n - b)))


def is_surer(confidence: Floats | float, than: Floats | float) -> Bools:
    """By enough to matter: a tenth more often right, or half as often wrong."""
    return np.greater(confidence, np.minimum(1.1 * than, (1 + than) / 2))


def key_rules(task: Task, ctx: Context) -> Rules | None:
    """None unless the transactions are the rows of a table that is larger than an exercise."""
    data = task.data
    if task.min_confidence is None or data.item_columns is None or data.total < FEWEST_ROWS:
        return None
    least = FEWEST_HOLDERS if task.support is None else task.min_count
    items = np.flatnonzero((data.item_counts >= least) & (data.item_counts < data.total))
    if len(items) * len(data) > MAX_BITS:
        return None
    search = _Search(task, items, data.item_columns, ctx)
    classes = [item for item in data.class_items if item in items]
    classes = sorted(classes, key=lambda item: data.item_counts[item])[:MOST_CLASSES]
    each_class = [search.for_class(item) for item in ctx.child(0.0, 0.5).each(classes, "class")]
    in_turn = [rule for rule in chain.from_iterable(zip_longest(*each_class)) if rule]
    found = [*in_turn, *search.for_other_columns(ctx.child(0.5, 1.0))]
    # A class that nearly every row has cannot have a high lift. Its rules go last.
    return _as_rules(task, sorted(found, key=lambda rule: search.lift(rule) <= TELLING_LIFT))


class _Search:
    def __init__(self, task: Task, items: Ints, columns: Ints, ctx: Context) -> None:
        self.task, self.data, self.columns = task, task.data, columns
        self.scanner = Scanner(task.data, items, ctx)
        self.features = np.setdiff1d(items, task.data.class_items)
        self.min_confidence = exact_share(task.min_confidence or 0)

    def for_class(self, item: int) -> list[Rule]:
        found = self._productive(item, CLASS_BEAM)
        strong = list(islice(self._unlike(filter(self._is_telling, found)), PER_CLASS))
        if strong or self.task.support is not None:
            return strong
        return list(islice(self._unlike(iter(found)), FALLING_SHORT))

    def for_other_columns(self, ctx: Context) -> list[Rule]:
        """A rule for each column, unless an earlier one relates the same columns."""
        found: list[Rule] = []
        for item in ctx.each(self._best_explained(), "column"):
            found += islice(filter(self._is_telling, self._productive(item, OTHER_BEAM)), 1)
        kept: list[Rule] = []
        related: list[set[int]] = []
        for rule in sorted(found, key=lambda rule: -rule.phi):
            columns = set(self.columns[[*rule.left, rule.right]].tolist())
            if all(len(columns & earlier) < 2 for earlier in related):
                kept.append(rule)
                related.append(columns)
        return kept

    def _best_explained(self) -> list[int]:
        """Of each column the item that goes best with some other item, the closest first."""
        counts, total = self.data.item_counts, self.data.total
        evenness = np.abs(counts[self.features] - total / 2)
        items = np.sort(self.features[np.argsort(evenness, stable=True)[:ITEMS_PAIRED]])
        pairs = items[np.column_stack(np.triu_indices(len(items), 1))]
        scores = phi(self._count(pairs), counts[pairs[:, 0]], counts[pairs[:, 1]], total)
        ranked = pairs[np.argsort(-scores, stable=True)].ravel()
        firsts = np.unique(self.columns[ranked], return_index=True)[1]
        return ranked[np.sort(firsts)[:OTHER_COLUMNS]].tolist()

    def _productive(self, right: int, beam: int) -> list[Rule]:
        """The rules in which each item raises the confidence beyond chance, by falling φ."""
        total, holders = self.data.total, int(self.data.item_counts[right])
        least = self.task.min_count
        if self.task.support is None:
            least = max(FEWEST_HOLDERS, min(total // 100, holders // 10))
        items = self.features[self.columns[self.features] != self.columns[right]]
        lefts, found = items[:, None], list[Rule]()
        for length in range(1, LONGEST_LEFT + 1):
            both, left = self._counts(lefts, right)
            scores = phi(both, left, holders, total)
            if length == 1:
                items = np.sort(items[np.argsort(-np.abs(scores), stable=True)[:EXTENSIONS]])
            kept = np.flatnonzero((both >= least) & (scores > 0))
            for j in range(length):
                without = self._counts(np.delete(lefts[kept], j, axis=1), right)
                gain = phi(both[kept], left[kept], *without)
                matters = is_surer(both[kept] / left[kept], without[0] / without[1]) | (length == 1)
                kept = kept[matters & (without[1] * gain * np.abs(gain) >= BEYOND_CHANCE)]
            kept = kept[np.argsort(-scores[kept], stable=True)]
            found += (
                Rule(tuple(lefts[i].tolist()), right, int(both[i]), int(left[i]), scores[i])
                for i in kept
            )
            if not len(kept):
                break
            lefts = self._extended(lefts[kept[:beam]], items)
        return sorted(found, key=lambda rule: -rule.phi)

    def _extended(self, lefts: Ints, items: Ints) -> Ints:
        before, added = lefts.repeat(len(items), axis=0), np.tile(items, len(lefts))[:, None]
        fresh = (self.columns[before] != self.columns[added]).all(axis=1)
        return np.unique(np.sort(np.hstack([before, added])[fresh]), axis=0)

    def _counts(self, lefts: Ints, right: int) -> tuple[Ints, Ints]:
        """The support counts of A ∪ B and of A."""
        return self._count(np.insert(lefts, 0, right, axis=1)), self._count(lefts)

    def _count(self, itemsets: Ints) -> Ints:
        if not itemsets.size:
            return np.full(len(itemsets), self.data.total)
        return self.scanner.count(itemsets)

    def lift(self, rule: Rule) -> float:
        return rule.confidence * self.data.total / int(self.data.item_counts[rule.right])

    def _is_telling(self, rule: Rule) -> bool:
        strong = Fraction(rule.both, rule.left_count) >= self.min_confidence
        return strong and self.lift(rule) > TELLING_LIFT

    def _unlike(self, rules: Iterator[Rule]) -> Iterator[Rule]:
        """Without the variants of earlier rules, such as those that a twin column gives."""
        kept: list[Rule] = []
        for rule in rules:
            as_sure = [other for other in kept if not is_surer(rule.confidence, other.confidence)]
            # A repeated item changes no count, and brings the left sides to one length.
            joined = [rule.left + (other.left * LONGEST_LEFT)[:LONGEST_LEFT] for other in as_sure]
            if not joined or self._count(np.array(joined)).max() < SAME_ROWS * rule.left_count:
                kept.append(rule)
                yield rule


def _as_rules(task: Task, rules: list[Rule]) -> Rules:
    """Rule i splits itemset i, whose last item is the right side."""
    sizes = np.array([len(rule.left) + 1 for rule in rules], np.int64)
    itemsets = Itemsets(
        np.array([item for rule in rules for item in (*rule.left, rule.right)], np.int32),
        np.append(0, sizes.cumsum()),
        np.array([rule.both for rule in rules], np.int64),
    )
    left_counts = np.array([rule.left_count for rule in rules], np.int64)
    right_counts = task.data.item_counts[[rule.right for rule in rules]]
    positions = np.arange(len(rules))
    return Rules(itemsets, task.data.total, positions, 1 << sizes - 1, left_counts, right_counts)

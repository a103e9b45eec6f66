"""The itemsets and the rules as tables, which sort and filter on the arrays and write only the
rows that are looked at."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from algorithms.core.contract.cancelling import stop_if_cancelled
from algorithms.core.data.arrays import OBJECTS_AT_ONCE, Array, Bools, Ints
from algorithms.core.show.result_table import ResultTable
from algorithms.core.show.text import counted
from algorithms.core.storage.stored import stored
from algorithms.patterns.common.rules import LONGEST, MEASURES, Rules
from algorithms.shared.itemsets.itemsets import Itemsets
from algorithms.shared.itemsets.transactions import Transactions

ITEMSET = "itemset"
RULE = "rule"
KEY_RULE = "key rule"
ITEM_HINT = "Items: milk, bread"
SIDES = ("Either side", "On the left", "On the right", "Without them")
LIFTS = {"Any lift": -1.0, "Lift above 1": 1.0, "Lift above 1.5": 1.5, "Lift above 3": 3.0}


def items_meant(text: str, items: Sequence[str]) -> list[Bools]:
    """For each term of a filter: the item of that name, or else those whose names contain it."""
    names = [item.casefold() for item in items]
    text = text.casefold().strip()
    terms = [text] if text in names else [term.strip() for term in text.split(",") if term.strip()]
    return [
        np.array([name == term if exact else term in name for name in names], bool)
        for term, exact in ((term, term in names) for term in terms)
    ]


def size_options(sizes: Ints, smallest: int) -> tuple[str, ...]:
    """Option i, after the first, keeps the size `smallest + i − 1`."""
    longest = int(sizes.max(initial=0))
    return ("Any length", *(counted(size, "item") for size in range(smallest, longest + 1)))


def _in_batches(count: int) -> list[Ints]:
    return np.array_split(np.arange(count), count // OBJECTS_AT_ONCE + 1)


def short_and_frequent_first(patterns: Itemsets) -> Ints:
    keys = (patterns.counts.max(initial=0) - patterns.counts) << 32 | np.arange(len(patterns))
    by_count, sizes = np.sort(keys).astype(np.int32), patterns.sizes
    narrow = sizes.astype(np.min_scalar_type(sizes.max(initial=0)))
    return by_count[np.argsort(narrow[by_count], stable=True)]


class PatternTable(ResultTable):
    """Row i is `itemsets[order[i]]`. Subclasses say how a pattern is written."""

    itemsets: Itemsets
    order: Ints
    text_column: str

    shares = ("support",)
    filter_hint = ITEM_HINT

    @property
    def total(self) -> int:
        raise NotImplementedError

    @property
    def items(self) -> tuple[str, ...]:
        raise NotImplementedError

    def texts(self, patterns: Itemsets) -> list[str]:
        raise NotImplementedError

    def text_keys(self, patterns: Itemsets) -> Ints:
        raise NotImplementedError

    @property
    def names(self) -> tuple[str, ...]:
        return (self.text_column, "length", "count", "support")

    def __len__(self) -> int:
        return len(self.order)

    def cells(self, name: str, rows: Ints) -> list[Any]:
        if name == self.text_column:
            return self.texts(self.itemsets.take(self.order[rows]))
        return self._numbers(name, self.order[rows]).tolist()

    def sort_keys(self, name: str) -> Array:
        if name != self.text_column:
            return self._numbers(name, self.order)
        batches = (self.itemsets.take(self.order[rows]) for rows in _in_batches(len(self)))
        return np.concatenate([self.text_keys(batch) for batch in batches])

    def _numbers(self, name: str, chosen: Ints) -> Array:
        if name == "length":
            return self.itemsets.offsets[chosen + 1] - self.itemsets.offsets[chosen]
        counts = self.itemsets.counts[chosen]
        return counts if name == "count" else counts / self.total

    def key(self, row: int) -> int:
        return int(self.order[row])

    def row_keys(self) -> Ints:
        return self.order

    def filters(self) -> dict[str, tuple[str, ...]]:
        return {"Length": size_options(self.itemsets.sizes, 1)}

    def matching(self, text: str, picked: tuple[int, ...]) -> Bools:
        (length,) = picked
        keep = self.itemsets.sizes == length if length else np.ones(len(self), bool)
        for items in items_meant(text, self.items):
            stop_if_cancelled()
            keep &= self.itemsets.holding_any(items)
        return keep[self.order]


@stored("itemset-table")
class ItemsetTable(PatternTable):
    data: Transactions
    itemsets: Itemsets
    order: Ints

    title = "Itemsets"
    subject = ITEMSET
    text_column = "itemset"

    @property
    def total(self) -> int:
        return self.data.total

    @property
    def items(self) -> tuple[str, ...]:
        return self.data.items

    def texts(self, patterns: Itemsets) -> list[str]:
        return patterns.texts(self.data.written)

    def text_keys(self, patterns: Itemsets) -> Ints:
        return patterns.sorted_within().alphabetical_keys(len(self.items))


@stored("rule-table")
class RuleTable(ResultTable):
    data: Transactions
    rules: Rules

    title = "Rules"
    subject = RULE
    shares = ("support", "confidence")
    filter_hint = ITEM_HINT

    @property
    def names(self) -> tuple[str, ...]:
        return ("antecedent", "consequent", "count", *MEASURES)

    def __len__(self) -> int:
        return len(self.rules)

    def cells(self, name: str, rows: Ints) -> list[Any]:
        if name in ("antecedent", "consequent"):
            return self.rules.side(rows, right=name == "consequent").texts(self.data.written)
        return self._numbers(name, rows).tolist()

    def sort_keys(self, name: str) -> Array:
        if name not in ("antecedent", "consequent"):
            return self._numbers(name, slice(None))
        right = name == "consequent"
        sides = (self.rules.side(rows, right=right) for rows in _in_batches(len(self)))
        items = len(self.data.items)
        return np.concatenate([side.sorted_within().alphabetical_keys(items) for side in sides])

    def _numbers(self, name: str, rows: Ints | slice) -> Array:
        return self.rules.counts(rows) if name == "count" else self.rules.measure(name, rows)

    def filters(self) -> dict[str, tuple[str, ...]]:
        return {
            "Side": SIDES,
            "Length": size_options(self.rules.itemsets.sizes.clip(max=LONGEST), 2),
            "Right side": ("Any right side", "One item on the right"),
            "Lift": tuple(LIFTS),
        }

    def matching(self, text: str, picked: tuple[int, ...]) -> Bools:
        side, length, single, lift = picked
        rules, itemsets = self.rules, self.rules.itemsets
        keep = rules.measure("lift") > list(LIFTS.values())[lift]
        if length:
            keep &= itemsets.sizes[rules.itemset] == length + 1
        if single:
            keep &= np.bitwise_count(rules.right) == 1
        for items in items_meant(text, self.data.items):
            stop_if_cancelled()
            bits = itemsets.bits_of(items)[rules.itemset]
            either = bits != 0
            keep &= (either, bits & ~rules.right != 0, bits & rules.right != 0, ~either)[side]
        return keep


@stored("key-rule-table")
class KeyRuleTable(RuleTable):
    """With few measures, to leave room for a table's long items."""

    title = "Key rules"
    subject = KEY_RULE
    filter_hint = "Items"

    @property
    def names(self) -> tuple[str, ...]:
        return ("antecedent", "consequent", "count", "confidence", "lift")

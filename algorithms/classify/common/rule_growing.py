"""Growing rules a literal at a time by FOIL gain, and covering a class with them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from algorithms.classify.common.items import Tuples
from algorithms.core.contract.cancelling import stop_if_cancelled
from algorithms.core.contract.context import Context
from algorithms.core.data.arrays import Floats, Ints, row_blocks
from algorithms.core.show.working import GRID_ROWS
from algorithms.core.storage.stored import stored
from algorithms.shared.ties import TIE, settled

MOST_COPIES = 100  # of one rule
MOST_RULES = 1_000  # grown for one class
RULES_RECORDED = 5  # of each class
PREFIXES_REMEMBERED = 64


def foil_gain(before: Floats, after: Floats) -> Floats:
    """From the positive and negative weights `before[2]`, and `after[..., 2]` adding a literal."""
    positive = after[..., 0]
    with np.errstate(divide="ignore", invalid="ignore"):
        bits = np.log2(positive / after.sum(axis=-1)) - np.log2(before[0] / before.sum())
    return positive * np.where(positive > 0, bits, 0)


@stored("literal-choice")
class LiteralChoice:
    """The best `literals` that could extend `prefix`, the best first, of which `taken` were."""

    consequent: int
    prefix: Ints
    before: Floats
    literals: Ints
    after: Floats
    taken: int
    left_out: int


@stored("rule-grown")
class RuleGrown:
    """A finished rule, and the weight of its class's tuples before and after it."""

    consequent: int
    literals: Ints
    before: float
    after: float


class Grown(NamedTuple):
    """`path[k]` is the positive and negative weights before and after literal k was added, and
    `left` the class's weight once the rule was finished."""

    literals: tuple[int, ...]
    path: tuple[Floats, ...]
    left: float


@dataclass(frozen=True)
class Strategy:
    """FOIL is the case in which a covered tuple's weight decays to 0 and no rule is copied."""

    min_gain: float
    max_length: int | None
    decay: float = 0.0
    stop_at: float = 0.0
    similarity: float | None = None


class Cover:
    """The rules for class `c`, whose tuples are the positive ones."""

    def __init__(self, tuples: Tuples, c: int, strategy: Strategy, ctx: Context) -> None:
        self.tuples, self.c, self.strategy, self.ctx = tuples, c, strategy, ctx
        self.weights = tuples.weights.astype(float)
        self.positives = np.flatnonzero(tuples.y == c)
        self.start, self.grown = self.left, 0
        # The negative tuples never change, and many rules begin alike.
        self._negatives = lru_cache(PREFIXES_REMEMBERED)(self._find_negatives)

    @property
    def left(self) -> float:
        return float(self.weights[self.positives].sum())

    def rules(self) -> Iterator[Grown]:
        """In the order they are finished. A rule may be found more than once."""
        while self.left > self.strategy.stop_at * self.start and self.grown < MOST_RULES:
            before = self.grown
            yield from self._rule_and_copies()
            if self.grown == before:
                return

    def _rule_and_copies(self) -> Iterator[Grown]:
        waiting: list[tuple[tuple[int, ...], tuple[Floats, ...], Ints]]
        waiting = [((), (), self.positives[self.weights[self.positives] > 0])]
        seen: set[frozenset[int]] = set()
        copies = 0
        finished = []
        while waiting:
            stop_if_cancelled()
            prefix, path, covered = waiting.pop()
            chosen = self._best_literals(prefix, covered, MOST_COPIES - copies)
            copies += max(len(chosen) - 1, 0)
            if prefix and not chosen:
                finished.append((prefix, path, covered))
            for literal, weights in reversed(chosen):
                if (longer := frozenset((*prefix, literal))) not in seen:
                    seen.add(longer)
                    waiting.append(
                        ((*prefix, literal), (*path, weights), self._narrow(covered, literal))
                    )
        # The copies are grown on the same weights as the rule that they were copied from.
        for rule in finished:
            yield self._finish(*rule)

    def _best_literals(
        self, prefix: tuple[int, ...], covered: Ints, copies: int
    ) -> list[tuple[int, Floats]]:
        strategy = self.strategy
        if len(prefix) == strategy.max_length:
            return []
        negatives, negative_weights = self._negatives(prefix)
        if not len(negatives):
            return []
        before = np.array([self.weights[covered].sum(), self.weights[negatives].sum()])
        after = np.column_stack([self._item_weights(covered), negative_weights])
        gains = settled(foil_gain(before, after))
        order = np.argsort(-gains, kind="stable")
        enough = gains >= max(strategy.min_gain, TIE)
        taken = int(enough.any())
        if taken and strategy.similarity is not None:
            close = enough & (gains >= strategy.similarity * gains.max())
            taken = min(int(close.sum()), 1 + copies)
        if self.ctx.recording and self.grown < RULES_RECORDED:
            used = self.tuples.items.attribute_of[list(prefix)]
            free = order[~np.isin(self.tuples.items.attribute_of[order], used)]
            top = free[:GRID_ROWS]
            story = before, top, after[top], taken, len(free) - len(top)
            self.ctx.record(LiteralChoice(self.c, np.array(prefix, int), *story))
        return [(item, np.array([before, after[item]])) for item in order[:taken].tolist()]

    def _finish(self, literals: tuple[int, ...], path: tuple[Floats, ...], covered: Ints) -> Grown:
        before = self.left
        self.weights[covered] *= self.strategy.decay
        if self.grown < RULES_RECORDED:
            self.ctx.record(RuleGrown(self.c, np.array(literals), before, self.left))
        self.grown += 1
        return Grown(literals, path, self.left)

    def _find_negatives(self, prefix: tuple[int, ...]) -> tuple[Ints, Floats]:
        if prefix:
            rows = self._narrow(self._negatives(prefix[:-1])[0], prefix[-1])
        else:
            rows = np.flatnonzero(self.tuples.y != self.c)
        return rows, self._item_weights(rows)

    def _narrow(self, rows: Ints, literal: int) -> Ints:
        return rows[self.tuples.cells[self.tuples.items.attribute_of[literal], rows] == literal]

    def _item_weights(self, rows: Ints) -> Floats:
        """The weight of these rows that holds each item."""
        cells, weights = self.tuples.cells, self.weights[rows]
        totals = np.zeros(len(self.tuples.items) + 1)
        for attributes in row_blocks(len(cells), len(cells) * len(rows)):
            held = cells[attributes].take(rows, axis=1) + 1  # so that MISSING is counted apart
            totals += np.bincount(held.ravel(), np.tile(weights, len(held)), len(totals))
        return totals[1:]

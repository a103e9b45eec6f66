"""Who was labelled in each round, which round is kept, and where the rows lie on a plane."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.model import Classifier
from algorithms.core.contract.parameters import Integer, Switch
from algorithms.core.data.arrays import Floats, Ints, by_rows
from algorithms.core.data.table import MISSING, Table
from algorithms.core.storage.stored import stored
from algorithms.semisupervised.common.few_labels import EXERCISE_POOL, unlabelled
from algorithms.shared.plane import fit_space
from algorithms.validation.applying import classify
from algorithms.validation.class_plane import ROWS_RANKED, between_classes, spread_out, telling_pair

M = TypeVar("M", bound=Classifier)

FALL_BACK = Switch(
    "fall_back",
    "Fall back",
    True,
    advanced=True,
    help="Keep the latest round that gets as many of the given labels right as the start did. "
    f"With this off, or up to {EXERCISE_POOL} unlabelled tuples, the last is kept, as in the book.",
)
ROUNDS = Integer(
    "rounds",
    "Rounds",
    30,
    minimum=0,
    maximum=10_000,
    advanced=True,
    help="Training stops after this many rounds, if nothing stops it sooner.",
)
NEARLY = 0.8


@stored("labelling-rounds")
class Rounds:
    """Row i was given `labels[i]` in round `round_of[i]`, with `confidence[i]`. A label that
    was there from the start has round 0, and a row that never got one has −1. `right` is the
    safeguard's count for each round, if there was one."""

    labels: Ints
    round_of: Ints
    confidence: Floats
    per_round: int
    balanced: bool
    right: tuple[int, ...] = ()

    @classmethod
    def starting(cls, labels: Ints, per_round: int, balanced: bool) -> Rounds:
        round_of = np.where(labels == MISSING, -1, 0)
        return cls(labels, round_of, np.full(len(labels), np.nan), per_round, balanced)

    def add(
        self, rows: Ints | int, labels: Ints | int, confidence: Floats | float, number: int
    ) -> None:
        """Label these rows in round `number`. Only while fitting."""
        self.labels[rows], self.confidence[rows], self.round_of[rows] = labels, confidence, number

    @property
    def count(self) -> int:
        return int(self.round_of.max())

    @property
    def kept(self) -> int:
        """The round whose classifier is the final one."""
        passed = (number for number, right in enumerate(self.right) if right >= self.right[0])
        return max(passed, default=self.count)

    @cached_property
    def added(self) -> Ints:
        """The rows that the rounds labelled, in the order in which they did."""
        rows = np.flatnonzero(self.round_of > 0)
        return rows[np.lexsort((-self.confidence[rows], self.round_of[rows]))]

    def checked(self, hidden: Ints) -> tuple[int, int]:
        """How many added labels agree with a hidden one, and of how many."""
        rows = self.added[hidden[self.added] != MISSING]
        return int((self.labels[rows] == hidden[rows]).sum()), len(rows)

    def added_in(self, number: int) -> Ints:
        return self.added[self.round_of[self.added] == number]

    def size_after(self, number: int) -> int:
        return int(((self.round_of >= 0) & (self.round_of <= number)).sum())


class Safeguard(Generic[M]):
    """Wrong labels teach further ones, and the given labels show when that has happened. `right`
    counts those that each round's model gets right, and `kept` is the latest to match the first."""

    def __init__(self, first: M, data: Table, labels: Ints, on: bool, ctx: Context) -> None:
        given = labels != MISSING
        applies = on and np.count_nonzero(~given) > EXERCISE_POOL
        self._rows, self._given = unlabelled(data.take(given)) if applies else None, labels[given]
        self.right: tuple[int, ...] = ()
        self.offer(first, ctx)

    def offer(self, model: M, ctx: Context) -> None:
        if self._rows is not None:
            self.right += (int((classify(model, self._rows, ctx)[0] == self._given).sum()),)
        if not self.right or self.right[-1] >= self.right[0]:
            self.kept: M = model


def each_round(limit: int, expected: int, ctx: Context) -> Iterator[tuple[int, Context]]:
    """Each round's number, from 1, with its place on the progress bar."""
    for number in range(1, limit + 1):
        done = number / max(min(expected, limit), number)
        yield number, ctx.child(done, done, f"round {number}")


def plane(data: Table, ctx: Context) -> tuple[Floats, Floats, tuple[str, ...]] | None:
    """Where to draw each row, and the axes' names: the principal plane, or two numeric
    attributes if they tell the classes apart nearly as well, since their axes can be read.
    None for rows that cannot be placed, which the learner may still have taken."""
    try:
        space, points = fit_space(data, "z-score", ctx)
    except Refusal:
        return None
    if points.shape[1] > 2:
        principal = by_rows(lambda some: (some - space.middle) @ space.plane, points)
        encoder = space.encoder
        numbers = [a for a in encoder.attributes if not a.is_categorical]
        if len(numbers) >= 2:
            names = tuple(numbers[a].name for a in telling_pair(data, numbers))
            pair = [encoder.names.index(name) for name in names]
            if _separation(points[:, pair], data.y) > NEARLY * _separation(principal, data.y):
                x, y = (points[:, pair] * encoder.spread[pair] + encoder.shift[pair]).T
                return x, y, names
        return principal[:, 0], principal[:, 1], ("PC 1", "PC 2")
    x, y = (*space.encoder.original_units(points).T, data.row_ids + 1.0)[:2]
    return x, y, (*space.encoder.names, "row")[:2]


def _separation(places: Floats, y: Ints) -> float:
    rows = spread_out(np.flatnonzero(y != MISSING), ROWS_RANKED)
    return sum(between_classes(axis[:, None], y[rows]) for axis in places[rows].T)

"""The tuples in both views, marked by who taught them."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from algorithms.core.data.arrays import Bools, Ints
from algorithms.core.data.table import MISSING
from algorithms.core.show.figures import Panels, Picker, Switchable
from algorithms.core.show.text import counted
from algorithms.core.storage.stored import stored
from algorithms.semisupervised.co_training.model import NAMES
from algorithms.semisupervised.common.rounds import Rounds, RoundsScatter, round_picker


@stored("co-training-lessons")
class Lessons:
    """`taught[v, i]` says that classifier v passed on the label that `rounds` has for row i."""

    rounds: Rounds
    taught: Bools
    shared: bool

    def seen_by(self, view: int) -> Rounds:
        """The labels in one classifier's training set."""
        rounds = self.rounds
        has = (rounds.round_of == 0) | self.taught[1 - view] | (self.shared & self.taught[view])
        labels, round_of = np.where(has, rounds.labels, MISSING), np.where(has, rounds.round_of, -1)
        return replace(rounds, labels=labels, round_of=round_of)

    def teachers(self, rows: Ints) -> Ints:
        """Positions in TEACHERS."""
        return self.taught[0, rows] + 2 * self.taught[1, rows] - 1


@stored("taught-scatter")
class TaughtScatter(RoundsScatter):
    how = "taught"


@stored("both-views")
class BothViews(Switchable):
    """Each classifier's training set as it grows, in the plane of its own features."""

    sides: tuple[TaughtScatter, ...]
    rounds: int

    title = "Both views"

    def pickers(self) -> tuple[Picker, ...]:
        return (round_picker(self.rounds, "round"),)

    def draw(self, picked: tuple[int, ...]) -> Panels:
        plots = []
        for name, side in zip(NAMES, self.sides, strict=True):
            size = counted(side.rounds.size_after(picked[0]), "tuple")
            plots.append(replace(side.draw(picked), title=f"{name} trains on {size}"))
        return Panels(self.title, tuple(plots), self.sides[0].data.classes, 2)

"""Who was labelled in each round of self-training: the record, its figure and its working."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.parameters import Params
from algorithms.core.contract.result import Result, Scalar
from algorithms.core.data.arrays import Bools, Floats, Ints, by_rows
from algorithms.core.data.table import MISSING, Table
from algorithms.core.show.coded_table import CodedTable
from algorithms.core.show.figures import Axis, Picker, Plot, Points, Switchable, Symbol
from algorithms.core.show.formula import quantity
from algorithms.core.show.marks import point_size
from algorithms.core.show.notation import written
from algorithms.core.show.text import counted, listed, percent
from algorithms.core.show.working import ROW, Block, Decision, Equation, Grid, Step, Working
from algorithms.core.storage.stored import stored
from algorithms.semisupervised.common.few_labels import hidden_note
from algorithms.shared.plane import fit_space

VIEW = "rounds"
ROUNDS_NARRATED = 40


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

    @property
    def count(self) -> int:
        return int(self.round_of.max())

    @property
    def kept(self) -> int:
        """The round whose classifier is the final one."""
        passed = (number for number, right in enumerate(self.right) if right >= self.right[0])
        return max(passed, default=self.count)

    @property
    def fallen_back(self) -> str:
        """Why the last round is not the one kept, if it is not."""
        if self.kept == self.count:
            return ""
        kept = f"That of round {self.kept} is the latest to do as well, so it is kept."
        return (
            f"The first classifier gets {self.right[0]:,} of the {self.size_after(0):,} given "
            f"labels right, and the last only {self.right[-1]:,}. "
            + (kept if self.kept else "No round does as well, so the first is kept.")
        )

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

    def table(self, data: Table) -> CodedTable:
        rows = self.added
        hidden = {"hidden label": data.y[rows]} if (data.y[rows] != MISSING).any() else {}
        return CodedTable(
            "Rounds",
            {
                "round": self.round_of[rows],
                "row": data.row_ids[rows] + 1,
                "label": self.labels[rows],
                "confidence": self.confidence[rows],
                **hidden,
            },
            labels=dict.fromkeys(("label", *hidden), data.classes),
        )

    def opening(self, classes: tuple[str, ...]) -> str:
        given = np.bincount(self.labels[self.round_of == 0], minlength=len(classes))
        each = listed(f"{given[c]:,} of “{classes[c]}”" for c in np.flatnonzero(given))
        return (
            f"Xₗ is the {counted(given.sum(), 'labelled tuple')} ({each}), and Xᵤ the "
            f"{len(self.labels) - given.sum():,} without a label."
        )

    def grid(self, rows: Ints, data: Table) -> Grid:
        hidden = bool((data.y[rows] != MISSING).any())

        def line(i: int) -> tuple[object, ...]:
            row = int(rows[i])
            truth = ["" if data.y[row] == MISSING else data.classes[data.y[row]]] * hidden
            return data.row_name(row), data.classes[self.labels[row]], self.confidence[row], *truth

        columns = ("Tuple", "Predicted", "Probability", *["Hidden label"] * hidden)
        return Grid.of(columns, len(rows), line)

    def closing(self, hidden: Ints) -> Iterable[Block]:
        right, checked = self.checked(hidden)
        if self.count > ROUNDS_NARRATED:
            yield f"{counted(self.count - ROUNDS_NARRATED, 'more round')} went the same way."
        if checked:
            share = quantity("right", right) / quantity("added", checked)
            yield Equation(written("label accuracy"), share, right / checked)
        if self.fallen_back:
            columns = ("After round", "Given labels right")
            yield Grid.of(columns, len(self.right), lambda i: (i, self.right[i]), [self.kept])


def round_picker(count: int, noun: str) -> Picker:
    later = (f"after {noun} {number + 1}" for number in range(count))
    return Picker("Labels", ("at the start", *later), count)


@stored("rounds-scatter")
class RoundsScatter(Switchable):
    """The tuples on a plane, coloured as they get their labels."""

    rounds: Rounds
    data: Table
    x: Floats
    y: Floats
    axes: tuple[str, ...]

    title = "Rounds"
    noun = "round"
    how = "self-labelled"
    # The size of the tuples without a label and with an added one, against the usual.
    sizes = (1.0, 1.0)

    def pickers(self) -> tuple[Picker, ...]:
        return (round_picker(self.rounds.count, self.noun),)

    def draw(self, picked: tuple[int, ...]) -> Plot:
        data, labels, round_of = self.data, self.rounds.labels, self.rounds.round_of
        added, size = (round_of > 0) & (round_of <= picked[0]), point_size(len(data))
        wrong = added & (data.y != MISSING) & (data.y != labels)
        colours = np.where(added | (round_of == 0), labels, MISSING)
        kinds: dict[str, tuple[Bools, Symbol, float]] = {
            "unlabelled": (colours == MISSING, "ring", self.sizes[0] * size),
            self.how: (added & ~wrong, "circle", self.sizes[1] * size),
            f"{self.how} wrongly": (wrong, "cross", 1.4 * size),
            "label given": (round_of == 0, "diamond", 1.8 * size),
        }
        layers = tuple(
            Points(
                *(self.x[rows], self.y[rows], symbol, across),
                colour="muted" if name == "unlabelled" else colours[rows],
                name=name,
                subject=ROW,
                keys=data.row_ids[rows],
            )
            for name, (rows, symbol, across) in kinds.items()
            if rows.any()
        )
        return Plot(self.title, Axis(self.axes[0]), Axis(self.axes[1]), layers, data.classes)


def plane(data: Table, ctx: Context) -> tuple[Floats, Floats, tuple[str, ...]] | None:
    """Where to draw each row, and the axes' names.
    None for rows that cannot be placed, which the learner may still have taken."""
    try:
        space, points = fit_space(data, "z-score", ctx)
    except Refusal:
        return None
    axes = (*space.encoder.names, "row")[:2]
    if points.shape[1] > 2:
        x, y, axes = (
            *by_rows(lambda some: (some - space.middle) @ space.plane, points).T,
            ("PC 1", "PC 2"),
        )
    else:
        x, y = (*space.encoder.original_units(points).T, data.row_ids + 1.0)[:2]
    return x, y, axes


@stored("rounds-working")
class RoundsWorking(Working):
    """`data` still has the labels that were hidden."""

    rounds: Rounds
    data: Table
    learner: str
    min_confidence: float
    limit: int
    scatter: RoundsScatter | None

    def _after(self, number: int) -> Callable[[], Plot] | None:
        return partial(self.scatter.draw, (number,)) if self.scatter else None

    def steps(self) -> Iterable[Step]:
        rounds = self.rounds
        start = [
            rounds.opening(self.data.classes),
            f"Each round, {self.learner} is trained on Xₗ and classifies Xᵤ. The surest "
            f"{counted(rounds.per_round, 'tuple')}, if at least {percent(self.min_confidence)} "
            "sure, then move to Xₗ with the predicted labels."
            + " The classes take turns, in the proportions above."
            * rounds.balanced,
        ]
        yield Step("The labelled and the unlabelled", start, VIEW, self._after(0))
        yield from map(self._round, range(1, min(rounds.count, ROUNDS_NARRATED) + 1))
        yield Step("Stop", [*self._stopping()], VIEW)

    def _round(self, number: int) -> Step:
        rounds, rows = self.rounds, self.rounds.added_in(number)
        size = quantity("before", rounds.size_after(number - 1)) + quantity("added", len(rows))
        blocks: list[Block] = [
            Equation(written("|X_l|"), size, rounds.size_after(number)),
            rounds.grid(rows, self.data),
        ]
        title = f"Round {number}: label {counted(len(rows), 'tuple')}"
        return Step(title, blocks, VIEW, self._after(number))

    def _stopping(self) -> Iterable[Block]:
        rounds = self.rounds
        yield from rounds.closing(self.data.y)
        left = counted((rounds.round_of < 0).sum(), "tuple")
        why = f"Of the {left} left, none is {percent(self.min_confidence)} sure"
        if (rounds.round_of >= 0).all():
            why = "Xᵤ is empty"
        elif rounds.count == self.limit:
            why = f"The limit of {counted(self.limit, 'round')} is reached, with {left} left"
        final = rounds.fallen_back or "The classifier trained on Xₗ is the final one."
        yield Decision(f"{why}. {final}")


def present_rounds(rounds: Rounds, data: Table, params: Params, ctx: Context) -> Result:
    title, placed = params["learner"].method.title, plane(data, ctx.child(1, 1))
    scatter = RoundsScatter(rounds, data, *placed) if placed else None
    working = RoundsWorking(
        rounds, data, title, params["min_confidence"], params["rounds"], scatter
    )
    return replace(
        summary(rounds, data, "self-training"),
        figures={VIEW: scatter} if scatter else {},
        tables={VIEW: rounds.table(data)},
        working=(working,),
    )


def summary(rounds: Rounds, data: Table, method: str) -> Result:
    given = int((rounds.round_of == 0).sum())
    hidden, (right, checked) = int((data.y != MISSING).sum()) - given, rounds.checked(data.y)
    values: dict[str, Scalar] = {
        "labelled": given,
        "hidden": hidden,
        "self_labelled": len(rounds.added),
        "rounds": rounds.count,
        "round_kept": rounds.kept,
        "label_accuracy": right / checked if checked else None,
    }
    notes = [f"“Labelled only” is the same learner without {method}, tested on the same rows."]
    if rounds.fallen_back:
        notes.insert(0, rounds.fallen_back)
    if hidden:
        notes.insert(0, hidden_note(data, hidden, given))
    elif given == len(data):
        notes.insert(0, "Every row has a label, so there is nothing to add. Hide some labels.")
    return Result(
        headline={"Labels": f"{given:,} given + {rounds.size_after(rounds.kept) - given:,}"},
        values=values,
        notes=tuple(notes),
    )

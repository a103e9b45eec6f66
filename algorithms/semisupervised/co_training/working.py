"""Who taught whom in each round of co-training: the record, its figure and its working."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from algorithms.core.contract.context import Context
from algorithms.core.contract.parameters import Params
from algorithms.core.contract.result import Result
from algorithms.core.data.table import Table
from algorithms.core.show.coded_table import CodedTable
from algorithms.core.show.figures import Panels
from algorithms.core.show.formula import quantity
from algorithms.core.show.notation import written
from algorithms.core.show.text import counted, listed
from algorithms.core.show.working import Block, Decision, Equation, Grid, Step, Working
from algorithms.core.storage.stored import stored
from algorithms.semisupervised.co_training.figures import BothViews, Lessons, TaughtScatter
from algorithms.semisupervised.co_training.model import NAMES, seen_through
from algorithms.semisupervised.common.rounds import ROUNDS_NARRATED, plane, summary

VIEW = "views"
TEACHERS = (*NAMES, "both")


@stored("co-training-working")
class LessonsWorking(Working):
    """`data` still has the labels that were hidden. `pool` is 0 where every tuple is on offer."""

    lessons: Lessons
    data: Table
    views: tuple[tuple[str, ...], ...]
    learner: str
    pool: int
    figure: BothViews | None

    @property
    def _view(self) -> str:
        return VIEW if self.figure else ""

    def _after(self, number: int) -> Callable[[], Panels] | None:
        return partial(self.figure.draw, (number,)) if self.figure else None

    def table(self) -> CodedTable:
        table = self.lessons.rounds.table(self.data)
        teachers = self.lessons.teachers(self.lessons.rounds.added)
        return replace(
            table,
            columns={**table.columns, "from": teachers},
            labels={**table.labels, "from": TEACHERS},
            filtered=("from",),
        )

    def steps(self) -> Iterable[Step]:
        rounds = self.lessons.rounds
        offer = f"{self.pool:,} tuples drawn from Xᵤ" if self.pool else "Xᵤ"
        goes = (
            "the training set that they share"
            if self.lessons.shared
            else "the other's training set"
        )
        start = [
            f"f₁ sees {listed(self.views[0], 6)}; f₂ sees {listed(self.views[1], 6)}. Both are "
            f"{self.learner}.",
            rounds.opening(self.data.classes),
            f"Each round, both classify {offer}. Each adds its surest "
            f"{counted(rounds.per_round, 'tuple')}, with the predicted labels, to {goes}."
            + " The classes take turns, in the proportions above."
            * rounds.balanced,
        ]
        yield Step("Split the features into two views", start, self._view, self._after(0))
        yield from map(self._round, range(1, min(rounds.count, ROUNDS_NARRATED) + 1))
        left = (rounds.round_of < 0).sum()
        why = f"The rounds have run out, with {counted(left, 'tuple')} left."
        final = "To classify, multiply the two classifiers' probabilities, and normalise."
        said = (why if left else "Xᵤ is empty.", rounds.fallen_back, final)
        end = Decision(" ".join(filter(None, said)))
        yield Step("Stop", [*rounds.closing(self.data.y), end], self._view)

    def _round(self, number: int) -> Step:
        lessons, rounds = self.lessons, self.lessons.rounds
        rows = rounds.added_in(number)
        one, other = (counted(lessons.taught[v, rows].sum(), "tuple") for v in (0, 1))
        said = f"f₁ labels {one} for f₂, and f₂ labels {other} for f₁."
        if lessons.shared:
            said = f"f₁ labels {one} and f₂ labels {other}, for both to train on."
        blocks: list[Block] = [Decision(said)]
        for view in range(1 if lessons.shared else 2):
            own = lessons.seen_by(view)
            added = quantity("added", len(own.added_in(number)))
            size = quantity("before", own.size_after(number - 1)) + added
            name = "|X_l|" if lessons.shared else f"|X_{{l{view + 1}}}|"
            blocks.append(Equation(written(name), size, own.size_after(number)))
        grid, teachers = rounds.grid(rows, self.data), lessons.teachers(rows)
        lines = [(TEACHERS[teachers[i]], *line) for i, line in enumerate(grid.rows)]
        blocks.append(Grid(("From", *grid.columns), lines, left_out=grid.left_out))
        title = f"Round {number}: pass on {counted(len(rows), 'tuple')}"
        return Step(title, blocks, self._view, self._after(number))


def present_lessons(
    lessons: Lessons, views: tuple[tuple[str, ...], ...], data: Table, params: Params, ctx: Context
) -> Result:
    sides = tuple(
        TaughtScatter(lessons.seen_by(v), data, *placed)
        for v, view in enumerate(views)
        if (placed := plane(seen_through(data, view), ctx.child(1, 1)))
    )
    figure = BothViews(sides, lessons.rounds.count) if len(sides) == 2 else None
    pool = params["pool"] if lessons.shared else 0
    working = LessonsWorking(lessons, data, views, params["learner"].method.title, pool, figure)
    result = summary(lessons.rounds, data, "co-training")
    split = f"View 1 is {listed(views[0])}. View 2 is {listed(views[1])}."
    return replace(
        result,
        figures={VIEW: figure} if figure else {},
        tables={"rounds": working.table()},
        notes=(*result.notes, split),
        working=(working,),
    )

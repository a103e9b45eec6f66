"""Who taught whom in each round of co-training."""

from collections.abc import Iterable, Sequence
from functools import partial

from algorithms.core.data.table import Table
from algorithms.core.show.text import counted, listed
from algorithms.core.show.working import Block, Decision, Grid, Step, Working
from algorithms.core.storage.stored import stored
from algorithms.semisupervised.co_training.figures import BothViews
from algorithms.semisupervised.co_training.model import TEACHERS, Lessons
from algorithms.semisupervised.common.working import (
    ROUNDS_NARRATED,
    added_grid,
    closing,
    fallen_back,
    opening,
    size_equation,
    with_turns,
)

VIEW = "views"


@stored("co-training-working")
class LessonsWorking(Working):
    """`data` still has the labels that were hidden. `pool` is 0 where every tuple is on offer."""

    lessons: Lessons
    data: Table
    views: tuple[tuple[str, ...], ...]
    learner: str
    pool: int
    figure: BothViews | None

    def _step(self, title: str, blocks: Sequence[Block], number: int) -> Step:
        """A step that shows both views as they stood after this round."""
        if not self.figure:
            return Step(title, blocks)
        return Step(title, blocks, VIEW, partial(self.figure.draw, (number,)))

    def steps(self) -> Iterable[Step]:
        rounds = self.lessons.rounds
        offer = f"{self.pool:,} tuples drawn from Xᵤ" if self.pool else "Xᵤ"
        goes = "the other's training set"
        if self.lessons.shared:
            goes = "the training set that they share"
        rule = (
            f"Each round, both classify {offer}. Each adds its surest "
            f"{counted(rounds.per_round, 'tuple')}, with the predicted labels, to {goes}."
        )
        first, second = (listed(view, 6) for view in self.views)
        split = f"f₁ sees {first}; f₂ sees {second}. Both are {self.learner}."
        start = [split, opening(rounds, self.data.classes), with_turns(rule, rounds)]
        yield self._step("Split the features into two views", start, 0)
        yield from map(self._round, range(1, min(rounds.count, ROUNDS_NARRATED) + 1))
        left = (rounds.round_of < 0).sum()
        why = f"The rounds have run out, with {counted(left, 'tuple')} left."
        final = "To classify, multiply the two classifiers' probabilities, and normalise."
        said = (why if left else "Xᵤ is empty.", fallen_back(rounds), final)
        end = Decision(" ".join(filter(None, said)))
        yield Step("Stop", [*closing(rounds, self.data.y), end], VIEW if self.figure else "")

    def _round(self, number: int) -> Step:
        lessons, rounds = self.lessons, self.lessons.rounds
        rows = rounds.added_in(number)
        one, other = (counted(lessons.taught[v, rows].sum(), "tuple") for v in (0, 1))
        said = f"f₁ labels {one} for f₂, and f₂ labels {other} for f₁."
        if lessons.shared:
            said = f"f₁ labels {one} and f₂ labels {other}, for both to train on."
        blocks: list[Block] = [Decision(said)]
        for view in range(1 if lessons.shared else 2):
            name = "|X_l|" if lessons.shared else f"|X_{{l{view + 1}}}|"
            blocks.append(size_equation(name, lessons.seen_by(view), number))
        grid, teachers = added_grid(rounds, rows, self.data), lessons.teachers(rows)
        lines = [(TEACHERS[teachers[i]], *line) for i, line in enumerate(grid.rows)]
        blocks.append(Grid(("From", *grid.columns), lines, left_out=grid.left_out))
        return self._step(f"Round {number}: pass on {counted(len(rows), 'tuple')}", blocks, number)

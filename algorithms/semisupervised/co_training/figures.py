"""The tuples in both views, marked by who taught them."""

from dataclasses import replace

from algorithms.core.contract.context import Context
from algorithms.core.data.table import Table
from algorithms.core.show.coded_table import CodedTable
from algorithms.core.show.figures import Panels, Picker, Switchable
from algorithms.core.show.text import counted
from algorithms.core.storage.stored import stored
from algorithms.semisupervised.co_training.model import (
    NAMES,
    TEACHERS,
    CoTrained,
    Lessons,
    seen_through,
)
from algorithms.semisupervised.common.figures import RoundsScatter, round_picker, rounds_table
from algorithms.semisupervised.common.rounds import plane


@stored("taught-scatter")
class TaughtScatter(RoundsScatter):
    how = "taught"
    rows_drawn = 400


@stored("both-views")
class BothViews(Switchable):
    """Each classifier's training set as it grows, in the plane of its own features."""

    sides: tuple[TaughtScatter, ...]
    rounds: int

    title = "Both views"

    def pickers(self) -> tuple[Picker, ...]:
        return (round_picker(self.rounds, "round"),)

    def draw(self, picked: tuple[int, ...]) -> Panels:
        plots, first = [], self.sides[0]
        for name, side in zip(NAMES, self.sides, strict=True):
            size = counted(side.rounds.size_after(picked[0]), "tuple")
            plots.append(replace(side.draw(picked), title=f"{name} trains on {size}"))
        return Panels(first.titled(self.title), tuple(plots), first.data.classes, 2)


def both_views(model: CoTrained, data: Table, ctx: Context) -> BothViews | None:
    sides = tuple(
        TaughtScatter(model.lessons.seen_by(v), data, *placed)
        for v, view in enumerate(model.last.views)
        if (placed := plane(seen_through(data, view), ctx))
    )
    return BothViews(sides, model.lessons.rounds.count) if len(sides) == 2 else None


def lessons_table(lessons: Lessons, data: Table) -> CodedTable:
    table = rounds_table(lessons.rounds, data)
    columns = {**table.columns, "from": lessons.teachers(lessons.rounds.added)}
    labels = {**table.labels, "from": TEACHERS}
    return replace(table, columns=columns, labels=labels, filtered=("from",))

"""Two classifiers on disjoint features, whose probabilities are multiplied, and their lessons."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from algorithms.core.contract.model import Classifier
from algorithms.core.data.arrays import Bools, Floats, Ints
from algorithms.core.data.table import MISSING, Table
from algorithms.core.show.formula import quantity, series
from algorithms.core.show.notation import written
from algorithms.core.show.working import Block, Decision, Equation, Grid, Step
from algorithms.core.storage.stored import stored
from algorithms.semisupervised.common.few_labels import Taught
from algorithms.semisupervised.common.rounds import Rounds

NAMES = ("f₁", "f₂")
TEACHERS = (*NAMES, "both")


def seen_through(data: Table, view: tuple[str, ...]) -> Table:
    return data.without({attribute.name for attribute in data.features()} - set(view))


@stored("two-views")
class TwoViews(Classifier):
    views: tuple[tuple[str, ...], ...]
    models: tuple[Classifier, ...]

    def _each(self, data: Table) -> list[Floats]:
        both = zip(self.models, self.views, strict=True)
        return [model.probabilities(seen_through(data, view)) for model, view in both]

    @property
    def work_per_row(self) -> int:
        return sum(model.work_per_row for model in self.models)

    def probabilities(self, data: Table) -> Floats:
        one, other = self._each(data)
        product = one * other
        product = np.where(product.any(axis=1, keepdims=True), product, one + other)
        return product / product.sum(axis=1, keepdims=True)

    def explain(self, data: Table, position: int) -> Iterable[Step]:
        row, classes = data.row(position), data.classes
        (one,), (other,) = self._each(row)
        combined, product = self.probabilities(row)[0], one * other
        best = int(combined.argmax())
        label = classes[best]
        how: Block = "Between them they rule out every class, so their probabilities are averaged."
        if product.any():
            top = quantity("P_1(@)", one[best], label) * quantity("P_2(@)", other[best], label)
            every = series(
                lambda c: quantity("P_1(c)", one[c]) * quantity("P_2(c)", other[c]), product, "c"
            )
            how = Equation(written("P(@)", label), top / every, combined[best])
        grid = Grid.of(
            ("Class", *NAMES, "Together"),
            len(classes),
            lambda c: (classes[c], one[c], other[c], combined[c]),
            [best],
        )
        decision = Decision(f"“{label}” is the most probable, so it is predicted.")
        yield Step("Multiply the two views' probabilities", [grid, how, decision])
        for name, model, view in zip(NAMES, self.models, self.views, strict=True):
            for step in model.explain(seen_through(row, view), 0):
                yield replace(
                    step, title=f"{name}: {step.title}", view="", figure=None, highlight=()
                )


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


@stored("co-trained")
class CoTrained(Taught):
    """`first` saw only the given labels, and `last` also those passed on up to the round kept."""

    first: TwoViews
    last: TwoViews
    lessons: Lessons

    def rivals(self) -> dict[str, Classifier]:
        return {"Labelled only": self.first}

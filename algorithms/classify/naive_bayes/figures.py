"""Showing what naive Bayes estimated: a figure and a step per attribute, and one table."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property, partial

import numpy as np

from algorithms.classify.naive_bayes.algorithm import Counts
from algorithms.classify.naive_bayes.model import NaiveBayes
from algorithms.core.data.arrays import Array, Floats, Ints
from algorithms.core.data.table import Table
from algorithms.core.show.figures import Axis, Bars, Lines, Picker, Plot, Switchable
from algorithms.core.show.formula import quantity
from algorithms.core.show.notation import written
from algorithms.core.show.result_table import ColumnTable
from algorithms.core.show.text import counted, listed, number
from algorithms.core.show.working import (
    Block,
    Decision,
    Equation,
    Finding,
    Grid,
    Hinted,
    Step,
    Subject,
    Working,
)
from algorithms.core.storage.stored import stored

VIEW = "likelihoods"
ESTIMATE = "bayes-estimate"
ATTRIBUTES_NARRATED = 12
CLASSES_LISTED = 8
VALUES_DRAWN = 25


@stored("bayes-views")
class Estimates(Switchable, Working):
    """Row i of the table of counts is `Subject(ESTIMATE, i)`."""

    model: NaiveBayes
    data: Table

    title = "Likelihoods"

    @cached_property
    def _tables(self) -> dict[str, Counts]:
        return {table.attribute.name: table for table in self.model.tables}

    @cached_property
    def _numeric(self) -> dict[str, int]:
        return {name: a for a, name in enumerate(self.model.gaussians.names)}

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The attributes that the model uses, in the order of the columns."""
        return tuple(sorted([*self._tables, *self._numeric], key=self.data.position))

    @cached_property
    def _lines(self) -> list[tuple[str, int]]:
        """The table's rows: the priors, then each label, or a number's mean and deviation."""

        def count(name: str) -> int:
            return len(self._tables[name].counts) if name in self._tables else 2

        return [("", 0), *((name, i) for name in self.names for i in range(count(name)))]

    def table(self) -> ColumnTable:
        model, target = self.model, self.data.target
        assert target is not None
        blank = np.full(len(model.classes), np.nan)

        def line(name: str, i: int) -> tuple[str, str, Floats, Floats]:
            if not name:
                return target.name, "prior", model.class_counts, model.priors
            if name in self._numeric:
                numbers = (model.gaussians.means, model.gaussians.deviations)[i]
                return name, ("mean", "deviation")[i], blank, numbers[self._numeric[name]]
            table = self._tables[name]
            return name, table.attribute.values[i], table.counts[i], table.probabilities[i]

        names, values, counts, estimates = zip(*(line(*each) for each in self._lines), strict=True)
        columns: dict[str, Array | tuple[object, ...]] = {"attribute": names, "value": values}
        if model.tables:
            for c, label in enumerate(model.classes):
                columns[f"count in {label}"] = tuple(_count(row[c]) for row in counts)
        columns |= {
            f"given {c}": p for c, p in zip(model.classes, np.array(estimates).T, strict=True)
        }
        return ColumnTable("Counts", columns, subject=ESTIMATE)

    def pickers(self) -> tuple[Picker, ...]:
        return (Picker("Attribute", self.names),)

    def draw(self, picked: tuple[int, ...]) -> Plot:
        return self._plot(self.names[picked[0]])

    def _plot(self, name: str) -> Plot:
        return self._bars(self._tables[name]) if name in self._tables else self._curves(name)

    def _bars(self, table: Counts) -> Plot:
        name, classes = table.attribute.name, self.model.classes
        drawn = np.sort(np.argsort(-table.counts.sum(axis=1), kind="stable")[:VALUES_DRAWN])
        place, c = np.divmod(np.arange(len(drawn) * len(classes)), len(classes))
        width, heights = 0.8 / len(classes), table.probabilities[drawn[place], c]
        left, labels = place - 0.4 + c * width, tuple(table.attribute.values[i] for i in drawn)
        tips = tuple(
            f"P({labels[i]} | {classes[j]}) = {table.worked(drawn[i], j)}"
            for i, j in zip(place.tolist(), c.tolist(), strict=True)
        )
        bars = Bars(left, left + 0.92 * width, np.zeros(len(left)), heights, colour=c, tips=tips)
        some = f" (the commonest {VALUES_DRAWN})" if len(drawn) < len(table.counts) else ""
        up = Axis("P(value | class)")
        return Plot(self.title, Axis(name + some, labels), up, (bars,), classes)

    def _curves(self, name: str) -> Plot:
        gaussians, a, layers = self.model.gaussians, self._numeric[name], []
        for c in np.flatnonzero(self.model.class_counts).tolist():
            mean, deviation = gaussians.means[a, c], gaussians.deviations[a, c]
            x = mean + deviation * np.linspace(-3.5, 3.5, 71)
            density = np.exp(gaussians.log_density(a, x[:, None])[:, c])
            layers.append(Lines(x, density, width=2.0, colour=c))
        up = Axis("density in the class")
        return Plot(self.title, Axis(name), up, tuple(layers), self.model.classes)

    def steps(self) -> Iterable[Step]:
        yield self._priors()
        yield from map(self._attribute, self.names[:ATTRIBUTES_NARRATED])
        if len(self.names) > ATTRIBUTES_NARRATED:
            rest = counted(len(self.names) - ATTRIBUTES_NARRATED, "more attribute")
            note = Hinted(
                f"The same is done for {rest}.", "Click a row of the table for its working."
            )
            yield Step("The other attributes", [note], "counts")

    def explain(self, subject: Subject) -> Iterable[Step]:
        if subject.kind == ESTIMATE:
            name = self._lines[subject.key][0]
            step = self._attribute(name) if name else self._priors()
            yield Step(step.title, step.blocks)

    def rows(self, subject: Subject) -> Ints | None:
        if subject.kind != ESTIMATE:
            return None
        name, code = self._lines[subject.key]
        return self.data.row_ids[self.data.column(name) == code] if name in self._tables else None

    @property
    def _listed(self) -> list[int]:
        return list(range(len(self.model.classes)))[:CLASSES_LISTED]

    def _priors(self) -> Step:
        model = self.model
        blocks: list[Block] = [
            "Naive Bayes predicts the class with the largest P(X | C) P(C), taking the attributes "
            "to be independent within each class. P(C) is the class's share of the tuples."
        ]
        for c in self._listed:
            left = written("P(@)", model.classes[c])
            blocks.append(Equation(left, model.prior_formula(c), model.priors[c]))
        return Step("The prior of each class", blocks)

    def _attribute(self, name: str) -> Step:
        table = self._tables.get(name)
        blocks = self._counted(table) if table else self._measured(name)
        return Step(f"{name} in each class", [*blocks], VIEW, partial(self._plot, name))

    def _counted(self, table: Counts) -> Iterator[Block]:
        classes, values = self.model.classes, table.attribute.values
        if table.added:
            yield (
                f"Laplace's correction adds 1 to each count, and so {len(values)}, the number of "
                "values, to each class's total."
            )

        def cell(code: int, c: int) -> Finding:
            return Finding.worth(table.worked(code, c), table.probabilities[code, c])

        yield Grid.of(
            (table.attribute.name, *(f"P(value | {classes[c]})" for c in self._listed)),
            len(values),
            lambda code: (values[code], *(cell(code, c) for c in self._listed)),
        )
        zeros = np.argwhere((table.probabilities == 0) & (self.model.class_counts > 0))
        if len(zeros):
            ruled_out = listed((f"{values[code]} rules out {classes[c]}" for code, c in zeros), 4)
            yield Decision(f"A count of 0 makes a whole product 0: {ruled_out}.")

    def _measured(self, name: str) -> Iterator[Block]:
        gaussians, a, classes = self.model.gaussians, self._numeric[name], self.model.classes
        means, deviations, floor = gaussians.means[a], gaussians.deviations[a], gaussians.floors[a]
        yield "In each class the attribute is taken to be Gaussian, with mean μ and deviation σ."
        yield Grid.of(
            ("Class", "μ", "σ"), len(classes), lambda c: (classes[c], means[c], deviations[c])
        ).asking(1, 2)
        raised = np.flatnonzero(deviations == floor)
        if len(raised):
            yield Equation(written("σ_min"), quantity("precision", 6 * floor) / 6, floor)
            yield Decision(
                f"The values are about {number(6 * floor)} apart, so σ is raised to "
                f"{number(floor)} for {listed(classes[c] for c in raised)}."
            )


def _count(count: float) -> float | None:
    if np.isnan(count):
        return None
    return int(count) if float(count).is_integer() else float(count)

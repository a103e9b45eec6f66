"""Vectors, matrices and projections as the reductions' workings write them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.core.data.arrays import Floats
from algorithms.core.data.named_rows import clicked_row
from algorithms.core.data.table import Table
from algorithms.core.show.formula import Formula, quantity, series
from algorithms.core.show.notation import written
from algorithms.core.show.text import number
from algorithms.core.show.vectors import SCALED, SHOWN, dot, tidy, vector
from algorithms.core.show.working import (
    ROW,
    Block,
    Decision,
    Equation,
    Grid,
    Step,
    Subject,
    Working,
)
from algorithms.core.storage.stored import stored
from algorithms.reduce.common.figures import COMPONENT, SCORES
from algorithms.reduce.common.model import Projection, Reduction

WORKED = 3


def subscript(index: int) -> str:
    return str(index).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def grid(
    corner: str, rows: Sequence[str], columns: Sequence[str], matrix: Floats, order: int = 0
) -> Grid:
    """The top left of a matrix. Given the `order` of a square one, the rest need not be passed."""
    cells = tidy(matrix[:SHOWN, :SHOWN]).tolist()
    more = ["…"] if (order or len(columns)) > SHOWN else []
    listed = [[name, *row, *more] for name, row in zip(rows, cells, strict=False)]
    left_out = (order or len(rows)) - len(listed)
    return Grid([corner, *columns[:SHOWN], *more], listed, left_out=left_out)


def weighted(term: Formula, weights: Floats, i: int) -> Formula:
    """Row i's term of a sum, times its weight if the rows have weights."""
    return term if (weights == 1).all() else quantity("w_i", weights[i]) * term


@dataclass(frozen=True, eq=False, repr=False)
class RowWorking(Working):
    """A working in which any row, and any component, can be clicked."""

    before: Table
    after: Table

    def row_steps(self, position: int) -> Iterable[Step]:
        raise NotImplementedError

    def component_steps(self, k: int) -> Iterable[Step]:
        return ()

    def explain(self, subject: Subject) -> Iterable[Step]:
        if subject.kind == COMPONENT:
            return self.component_steps(subject.key)
        position = clicked_row(self.before, subject)
        return () if position is None else self.row_steps(position)

    def point(self, fitted: Reduction, position: int) -> Floats:
        return fitted.encoder.encode(self.before.row(position))[0]

    def scores(self, names: Sequence[str], position: int) -> Floats:
        return np.array([self.after.column(name)[position] for name in names])

    def row_step(
        self, title: str, position: int, blocks: Sequence[Block], view: str = SCORES
    ) -> Step:
        """`title` has {} where the row's name goes."""
        row = Subject(ROW, int(self.before.row_ids[position]))
        return Step(title.format(self.before.row_name(position)), blocks, view, highlight=[row])

    def becomes(self, names: Sequence[str], position: int) -> Decision:
        scores = self.scores(names, position)
        where = vector(scores) if len(names) > 1 else number(scores[0])
        return Decision(f"The place of {self.before.row_name(position)} is {where}.")


@stored("projection-working")
class ProjectionWorking(RowWorking):
    fitted: Projection

    def row_steps(self, position: int) -> Iterator[Step]:
        fitted, x = self.fitted, self.point(self.fitted, position)
        scores = self.scores(fitted.names, position)
        blocks: list[Block] = [f"x = {vector(x)}{SCALED[fitted.encoder.scale]}."]
        for k in self.worked_components():
            blocks.append(Equation(written("@", fitted.names[k]), self._score(x, k), scores[k]))
        yield self.row_step("Project {}", position, [*blocks, self.becomes(fitted.names, position)])

    def worked_components(self) -> Sequence[int]:
        return range(min(WORKED, len(self.fitted.names)))

    def _score(self, x: Floats, k: int) -> Formula:
        used = np.flatnonzero(self.fitted.directions[:, k])
        a, x, centre = self.fitted.directions[used, k], x[used], self.fitted.centre[used]
        if not centre.any():
            return dot("a_j", a, "x_j", x)

        def term(j: int) -> Formula:
            return quantity("a_j", a[j]) * (quantity("x_j", x[j]) - quantity("x̄_j", centre[j]))

        return series(term, a * (x - centre), "j")

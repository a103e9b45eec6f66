"""What the nonlinear reductions share: how faithful the picture is, and the result around it."""

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.parameters import Params
from algorithms.core.contract.result import Result, Scalar
from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.table import MISSING, NUMERIC, Table
from algorithms.core.show.formula import quantity
from algorithms.core.show.notation import written
from algorithms.core.show.text import counted, percent
from algorithms.core.show.working import Block, Decision, Equation, Step, Working
from algorithms.core.storage.stored import stored
from algorithms.reduce.common.figures import ORIGINAL, SCORES, RowScatter, original_view, reduced
from algorithms.reduce.common.model import Embedding
from algorithms.reduce.common.neighbours import nearest_others

NEIGHBOURS_COMPARED = 10
ROWS_COMPARED = 1000


@stored("neighbours-kept")
class NeighboursKept(Working):
    """Of the `each` nearest neighbours of `tested` rows, `kept` are still so in the embedding."""

    tested: int
    each: int
    kept: int

    @property
    def share(self) -> float:
        return self.kept / (self.tested * self.each)

    def steps(self) -> list[Step]:
        compared = quantity("rows", self.tested) * quantity("k", self.each)
        share = quantity("shared", self.kept) / compared
        blocks: list[Block] = [
            f"For {counted(self.tested, 'row')}, compare the {self.each} nearest before and after.",
            Equation(written("neighbours kept"), share, self.share),
            Decision(f"{percent(self.share)} of a row's neighbours are still its neighbours."),
        ]
        return [Step("How faithful is the picture?", blocks, SCORES)]


def neighbours_kept(points: Floats, coordinates: Floats, ctx: Context) -> NeighboursKept:
    count = len(points)
    rows = np.sort(np.random.default_rng(0).permutation(count)[:ROWS_COMPARED])
    each = min(NEIGHBOURS_COMPARED, max(1, (count - 1) // 3))
    old, new = (nearest_others(space, each, ctx, rows)[0] for space in (points, coordinates))
    return NeighboursKept(len(rows), each, int((old[:, :, None] == new[:, None, :]).sum()))


def nearest_in_class(after: Table, names: tuple[str, ...], ctx: Context) -> float | None:
    """The share of the labelled rows whose nearest in the embedding has the same class."""
    rows = np.flatnonzero(after.y != MISSING)
    if len(rows) < 2:
        return None
    coordinates, y = np.column_stack([after.column(name)[rows] for name in names]), after.y[rows]
    return float((y[nearest_others(coordinates, 1, ctx.child(1.0, 1.0))[0][:, 0]] == y).mean())


def graph_view(data: Table) -> str:
    """The view for a step about the neighbour graph."""
    return ORIGINAL if len(data.features(NUMERIC)) > 1 else ""


def embedded(
    own: Result,
    fitted: Embedding,
    before: Table,
    after: Table,
    params: Params,
    ctx: Context,
    links: Ints | None = None,
) -> Result:
    """A method's own result, with the rows drawn after and before."""
    kept = neighbours_kept(fitted.points, fitted.coordinates, ctx.child(0.95, 1.0))
    notes = fitted.encoder.notes
    if copies := len(before) - len(fitted.points):
        notes += (f"Identical rows count once: {counted(copies, 'copy', 'copies')} share a place.",)
    values: dict[str, Scalar] = {"scale": fitted.encoder.scale}
    if (agreeing := nearest_in_class(after, fitted.names, ctx)) is not None:
        values["nearest_in_class"] = agreeing
        notes += (f"Here, {percent(agreeing)} of the rows have the class of their nearest row.",)
    scores = np.column_stack([after.column(name) for name in fitted.names[:2]])
    original = original_view(before, scores, links)
    first = Result(
        {"Neighbours kept": percent(kept.share)},
        {"neighbours_kept": kept.share},
        {SCORES: RowScatter("Embedding", after, fitted.names), **original},
    )
    last = Result({"Scale": fitted.encoder.scale}, values, notes=notes, working=(kept,))
    return reduced(first | own | last, fitted.names, after, params)

"""The tuple that active learning asks about next, and what to show beside it."""

from dataclasses import dataclass, replace
from typing import Any

from algorithms.core.contract.context import Context
from algorithms.core.data.arrays import Floats
from algorithms.core.data.table import MISSING, Role, Table
from algorithms.core.show.figures import Plot
from algorithms.core.show.text import number, shown
from algorithms.semisupervised.active_learning import ACTIVE_LEARNING
from algorithms.semisupervised.active_learning.algorithm import Answer, Query, advance, begin
from algorithms.semisupervised.active_learning.figures import QueriesScatter
from algorithms.semisupervised.active_learning.working import SCORE_NAMES, as_rounds
from algorithms.semisupervised.common.rounds import plane
from gui.editors.starting import checked

VALUES_SHOWN = 100
Plane = tuple[Floats, Floats, tuple[str, ...]] | None


@dataclass(frozen=True)
class Turn:
    query: Query | None
    reason: str
    values: list[tuple[str, str]]
    plane: Plane
    plot: Plot | None


def next_turn(
    data: Table,
    raw: Table,
    given: dict[str, Any],
    answers: list[Answer],
    placed: Plane,
    ctx: Context,
) -> Turn:
    """`raw` is the table before any preparation, whose values a person can judge."""
    params = checked(ACTIVE_LEARNING, given, data).params
    ctx = replace(ctx, seed=params["seed"])
    start = begin(data, params, ctx, simulated=False)
    state, query = advance(start, answers, ctx)
    placed = placed or plane(data, ctx)
    # Drawn without the table's classes, which would give a hidden one away.
    scatter = placed and QueriesScatter(as_rounds(start, answers), state.data, *placed)
    if query is None:
        plot = scatter.draw((len(answers),)) if scatter else None
        return Turn(None, "Every tuple has been asked about.", [], placed, plot)
    reason = f"Chosen for its {SCORE_NAMES[params['strategy']]} of {number(query.scores[0])}."
    if len(set(state.labels[state.labels != MISSING].tolist())) < 2:
        reason = "Drawn at random, until two classes have a label."
    row, target = raw.locate(data.row_ids[[query.row]]), data.target
    assert target is not None
    names = [a.name for a in raw.attributes if a.role is not Role.TARGET and a.name != target.name]
    values = [(name, shown(raw.cells(name, row)[0]) or "missing") for name in names[:VALUES_SHOWN]]
    if len(names) > VALUES_SHOWN:
        values.append(("…", f"{len(names) - VALUES_SHOWN:,} more"))
    plot = scatter.asking(len(answers), query.row) if scatter else None
    return Turn(query, reason, values, placed, plot)

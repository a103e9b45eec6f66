"""How TrAdaBoost moved the weight from the source to the target: figures and working."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.parameters import Params
from algorithms.core.contract.result import Result
from algorithms.core.data.arrays import Bools, Floats, Ints
from algorithms.core.data.table import Table
from algorithms.core.show.figures import Axis, Lines, Panels, Plot
from algorithms.core.show.formula import function, quantity, sqrt
from algorithms.core.show.notation import written
from algorithms.core.show.result_table import ColumnTable
from algorithms.core.show.text import counted, number, percent
from algorithms.core.show.working import GRID_ROWS, Block, Decision, Equation, Grid, Step, Working
from algorithms.core.storage.stored import stored
from algorithms.semisupervised.common.rounds import ROUNDS_NARRATED, plane
from algorithms.semisupervised.tradaboost.algorithm import (
    ERROR_RANGE,
    Boosting,
    clamped,
    factors,
    first_voter,
    target_beta,
)
from algorithms.semisupervised.tradaboost.figures import WeightsScatter
from algorithms.semisupervised.tradaboost.source_rows import pooled

WEIGHTS, ROUNDS = "weights", "rounds"


@stored("boosting-working")
class BoostingWorking(Working):
    """`row_ids` are those of the source and then of the target, each in its own table."""

    boosting: Boosting
    row_ids: Ints
    learner: str
    scatter: WeightsScatter | None

    def _in_round(self, t: int) -> tuple[str, Callable[[], Panels] | None]:
        return (WEIGHTS, partial(self.scatter.draw, (t - 1,))) if self.scatter else (ROUNDS, None)

    def steps(self) -> Iterable[Step]:
        boosting, rounds = self.boosting, len(self.boosting.errors)
        log = function("ln", math.log, quantity("n", boosting.n))
        tuples = quantity("n", boosting.n) + quantity("m", boosting.m)
        start = (
            f"The source has n = {counted(boosting.n, 'tuple')} and the target m = {boosting.m:,}. "
            f"In each of N = {counted(rounds, 'round')}, {self.learner} is trained on them all. "
            "The weights of the tuples that it misclassifies are then changed.",
            Equation(written("w"), 1 / tuples, 1 / (boosting.n + boosting.m)),
            Equation(written("β"), 1 / (1 + sqrt(2 * log / quantity("N", rounds))), boosting.beta),
        )
        yield Step("Start with equal weights", start, *self._in_round(1))
        for t, (weights, wrong) in enumerate(islice(boosting.replay(), ROUNDS_NARRATED), 1):
            yield Step(f"Round {t}", [*self._round(t, weights, wrong)], *self._in_round(t))
        first, says = first_voter(rounds), boosting.says
        errors = boosting.errors[first - 1 :]
        end: list[Block] = [
            Decision(
                f"Rounds {first} to {rounds} vote, each with the weight ln(1/βₜ). A tuple gets "
                "the class with the greatest total."
            ),
            Grid.of(
                ("Round", "εₜ", "βₜ", "ln(1/βₜ)"),
                len(says),
                lambda i: (first + i, errors[i], target_beta(errors[i]), says[i]),
            ),
        ]
        if rounds > ROUNDS_NARRATED:
            end.insert(0, f"{counted(rounds - ROUNDS_NARRATED, 'more round')} went the same way.")
        yield Step("The later half vote", end, ROUNDS)

    def _round(self, t: int, weights: Floats, wrong: Bools) -> Iterable[Block]:
        n, error = self.boosting.n, self.boosting.errors[t - 1]
        missed = quantity("misclassified target weight", weights[n:][wrong[n:]].sum())
        share = missed / quantity("target weight", weights[n:].sum())
        yield Equation(written("ε_@", t), share, error)
        used = quantity("ε_@", clamped(error), t)
        remark = "" if used.value == error else f"ε is held to {number(used.value)}"
        yield Equation(written("β_@", t), used / (1 - used), target_beta(error), remark)
        changes = [
            f"of {counted(rows.sum(), f'misclassified {side} tuple')} by {factor}"
            for side, rows, factor in (
                ("source", wrong[:n], f"β = {number(self.boosting.beta)}"),
                ("target", wrong[n:], f"1/βₜ = {number(1 / target_beta(error))}"),
            )
            if rows.any()
        ]
        if not changes:
            yield Decision("No tuple is misclassified, so the weights stay as they are.")
            return
        by = factors(weights, wrong, n, self.boosting.beta)
        total = float(weights @ by)
        yield Decision(
            f"Multiply the weight {', and '.join(changes)}. Then divide every weight by their "
            f"sum, {number(total)}."
        )
        rows = np.arange(len(weights))
        if len(rows) > GRID_ROWS:
            rows = np.concatenate([rows[n:][wrong[n:]], rows[:n][wrong[:n]]])

        def line(i: int) -> tuple[object, ...]:
            row = rows[i]
            name = f"{'source' if row < n else 'target'} row {self.row_ids[row] + 1}"
            return name, weights[row], by[row], weights[row] * by[row] / total

        marked = () if wrong[rows].all() else np.flatnonzero(wrong).tolist()
        yield Grid.of(("Tuple", "Weight", "Factor", "Next weight"), len(rows), line, marked)


def present_boosting(boosting: Boosting, data: Table, params: Params, ctx: Context) -> Result:
    both, errors = pooled(data, params, ctx), boosting.errors
    placed = plane(both, ctx.child(1, 1))
    scatter = WeightsScatter(boosting, data, both.y, *placed) if placed else None
    source = np.array([w[: boosting.n].sum() / w.sum() for w, _ in boosting.replay()])
    t = np.arange(len(errors)) + 1
    layers = (
        Lines(t * 1.0, 100 * source, width=2.5, name="source's share of the weight"),
        Lines(
            t * 1.0,
            100 * errors,
            dashed=True,
            colour="warning",
            name="weighted error on the target, εₜ",
        ),
    )
    curves = Plot("Rounds", Axis("Round"), Axis("Per cent", span=(0.0, 100.0)), layers)
    betas = np.array([target_beta(error) for error in errors])
    row_ids = np.concatenate([params["source"].row_ids, data.row_ids])
    notes = [
        *params["source"].notes,
        "“Target only” is the learner without the source, and “Pooled” the learner on both tables "
        "with equal weights. All are tested on the same target rows.",
    ]
    if held := sum(clamped(error) != error for error in errors):
        low, high = ERROR_RANGE
        notes.append(
            f"In {counted(held, 'round')} the error had to be held within {low} to {high}."
        )
    return Result(
        headline={"Source weight": percent(source[-1])},
        values={
            "beta": boosting.beta,
            "source_rows": boosting.n,
            "source_weight": float(source[-1]),
        },
        figures={**({WEIGHTS: scatter} if scatter else {}), ROUNDS: curves},
        tables={
            ROUNDS: ColumnTable(
                "Rounds", {"round": t, "source share": source, "ε": errors, "β": betas}
            )
        },
        notes=tuple(notes),
        working=(BoostingWorking(boosting, row_ids, params["learner"].method.title, scatter),),
    )

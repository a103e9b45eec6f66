"""The `tsne` method: a map of the rows in which neighbours stay neighbours."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal, SettingError
from algorithms.core.contract.method import Behaviour, Example, Transformer
from algorithms.core.contract.parameters import SEED, Integer, Params, Real
from algorithms.core.contract.result import Result
from algorithms.core.data.arrays import Floats, Ints, by_rows
from algorithms.core.data.encoder import fit_encoder, scale_setting
from algorithms.core.data.table import Table
from algorithms.core.show.figures import Axis, Lines, Plot, Points
from algorithms.core.show.formula import Formula, constant, function, quantity, series
from algorithms.core.show.notation import written
from algorithms.core.show.text import counted, number
from algorithms.core.show.working import GRID_ROWS, Block, Decision, Equation, Grid, Step
from algorithms.core.storage.stored import stored
from algorithms.reduce.common.embedding import embedded
from algorithms.reduce.common.figures import SCORES, RowScatter
from algorithms.reduce.common.model import (
    Embedding,
    check_linear,
    check_pairs,
    numbered,
    with_components,
)
from algorithms.reduce.common.neighbours import nearest_others
from algorithms.reduce.common.working import RowWorking, squared_distance
from algorithms.reduce.tsne.algorithm import (
    EXACT_ROWS,
    EXAGGERATED_ROUNDS,
    EXAGGERATION,
    calibrate,
    conditional,
    descend,
    divergence_terms,
    joint,
)
from algorithms.shared.eigen import deviations, principal_axes
from algorithms.shared.entropy import info

MAX_ROWS = 50_000
USUAL_PERPLEXITY = 30.0
COST_EVERY = 25
STAGES = (0, EXAGGERATED_ROUNDS, EXAGGERATED_ROUNDS + 2 * COST_EVERY)
COST = "cost"


@stored("tsne")
class Tsne(Embedding):
    """Row i has the Gaussian of precision `precisions[i]` = 1 / 2σ² over the rows `found[i]`, at
    the squared distances `squares[i]`. `costs[k]` is KL(P ‖ Q) after `rounds[k]` rounds, `stages`
    are the layouts on the way, and `total` is the last layout's Z."""

    perplexity: float
    found: Ints
    squares: Floats
    precisions: Floats
    rounds: Ints
    costs: Floats
    stages: Floats
    total: float

    def scores(self, data: Table, ctx: Context) -> Floats:
        if not np.array_equal(self.encoder.encode(data), self.points):
            raise Refusal("t-SNE cannot place a new row. Use PCA, Isomap or LLE for that.")
        return self.coordinates


def _start(points: Floats, seed: int, ctx: Context) -> Floats:
    """The principal plane, shrunk to a speck and shaken a little."""
    _, centred = deviations(by_rows(np.copy, points), np.ones(len(points)), ctx)
    plane = centred @ principal_axes(centred, ctx, most=2)[1]
    y = np.random.default_rng(seed).normal(0, 0.1, (len(points), 2))
    y[:, : plane.shape[1]] += plane / plane[:, 0].std()
    return 1e-4 * y


def _layout(data: Table, names: tuple[str, ...], y: Floats, done: int) -> RowScatter:
    return RowScatter(f"Round {done}", with_components(data, names, y), names)


def fit_tsne(data: Table, params: Params, ctx: Context) -> Tsne:
    encoder, last = fit_encoder(data, params["scale"]), params["rounds"]
    points = encoder.encode(data, ctx, "C")
    y = _start(points, params["seed"], ctx.child(0.0, 0.02))
    perplexity = params["perplexity"] or min(USUAL_PERPLEXITY, max((len(data) - 1) / 3, 1.5))
    count = min(len(data) - 1, int(3 * perplexity) + 1)
    found, distances = nearest_others(points, count, ctx.child(0.02, 0.1))
    squares = distances**2
    precisions = calibrate(squares, perplexity, ctx)
    pairs, p = joint(found, conditional(squares, precisions))
    names, costs, stages = numbered(data, "tSNE", 2), {}, []
    for done, (layout, total) in enumerate(descend(y, pairs, p, last, ctx.child(0.1, 0.95))):
        if done % COST_EVERY == 0 or done == last:
            costs[done] = divergence_terms(layout, pairs, p, total)[1].sum()
            ctx.preview(partial(_layout, data, names, layout, done))
        if done in STAGES:
            stages.append(layout)
    placed = encoder, names, points, layout
    record = np.array(list(costs)), np.array(list(costs.values())), np.array(stages), total
    return Tsne(*placed, perplexity, found, squares, precisions, *record)


@stored("tsne-working")
class TsneWorking(RowWorking):
    before: Table
    after: Table
    fitted: Tsne

    def _affinities(self, i: int) -> tuple[Floats, Floats]:
        """Row i's squared distances to its neighbours, and p(j | i)."""
        squares = self.fitted.squares[i]
        return squares, conditional(squares, self.fitted.precisions[i])

    def steps(self) -> Iterator[Step]:
        neighbours, pair = self.row_steps(0)
        yield neighbours
        yield self._stage(
            0, "The start", "The rows start in their principal plane, shrunk to a speck."
        )
        yield self._stage(
            1,
            "Clusters form",
            "Each round moves yᵢ against the gradient 4 Σ (pᵢⱼ − qᵢⱼ)(yᵢ − yⱼ) / (1 + ‖yᵢ − yⱼ‖²). "
            f"At first every p counts {number(EXAGGERATION)} times, which pulls neighbours tight.",
        )
        yield self._stage(2, "Clusters spread", "With the true p, the rows push each other apart.")
        yield pair
        yield self._cost()

    def _cost(self) -> Step:
        fitted, costs = self.fitted, self.fitted.costs
        pairs, p = joint(fitted.found, conditional(fitted.squares, fitted.precisions))
        q, parts = divergence_terms(fitted.coordinates, pairs, p, fitted.total)

        def term(k: int) -> Formula:
            own = quantity("p_ij", p[k])
            return own * function("ln", np.log, own / quantity("q_ij", q[k]))

        blocks: list[Block] = [
            Equation(written("KL(P ‖ Q)"), 2 * series(term, parts / 2, "i < j"), costs[-1]),
            Decision(f"{fitted.rounds[-1]:,} rounds brought it down from {number(costs[0])}."),
        ]
        return Step("The cost", blocks, COST)

    def _stage(self, stage: int, title: str, said: str) -> Step:
        fitted, done = self.fitted, STAGES[stage]
        cost = number(fitted.costs[fitted.rounds.searchsorted(done)])
        figure = partial(_layout, self.before, fitted.names, fitted.stages[stage], done)
        blocks: list[Block] = [
            said,
            Decision(f"After {counted(done, 'round')}, the cost is {cost}."),
        ]
        return Step(title, blocks, SCORES, figure)

    def row_steps(self, position: int) -> Iterator[Step]:
        fitted, (squares, p) = self.fitted, self._affinities(position)
        sigma, bits = np.sqrt(0.5 / fitted.precisions[position]), float(info(p))
        names = [self.before.row_name(j) for j in fitted.found[position, :GRID_ROWS]]
        blocks: list[Block] = [
            f"p(j | i) is exp(−d² / 2σ²), scaled to add up to 1 over the {len(p)} nearest rows. "
            f"σ = {number(sigma)} is the width that comes closest to the perplexity asked for.",
            *self._first_affinity(squares, sigma, p[0], names[0]),
            Equation(written("perplexity"), constant(2) ** quantity("H(p)", bits), 2**bits),
            Grid.of(
                ("Neighbour j", "d²", "p(j | i)"), len(p), lambda j: (names[j], squares[j], p[j])
            ),
        ]
        yield self.row_step("The neighbours of {}", position, blocks)
        yield self._pair(position, p[0])

    def _first_affinity(self, squares: Floats, sigma: float, p: float, name: str) -> list[Block]:
        """Nothing for a row so far from the rest that every exponential is 0 as a number."""
        if (total := np.exp(-squares / (2 * sigma**2)).sum()) < 1e-200:
            return []
        power = -(quantity("d^2", squares[0]) / (2 * quantity("σ", sigma) ** 2))
        share = function("exp", np.exp, power) / quantity("sum", total)
        return [Equation(written("p(j|i)"), share, p, f"for {name}")]

    def _pair(self, i: int, forward: float) -> Step:
        fitted, j = self.fitted, self.fitted.found[i, 0]
        backward = self._affinities(j)[1][fitted.found[j] == i].sum()
        n, y = quantity("n", len(fitted.points)), fitted.coordinates
        p = (quantity("p(j|i)", forward) + quantity("p(i|j)", backward)) / (2 * n)
        q = 1 / (
            (1 + squared_distance("y_i", y[i], "y_j", y[j], "axes")) * quantity("Z", fitted.total)
        )
        used, _ = divergence_terms(y, np.array([[i], [j]]), np.array([p.value]), fitted.total)
        verdict = (
            "p > q, so they pull together" if p.value > used[0] else "p ≤ q, so they push apart"
        )
        blocks: list[Block] = [
            Equation(written("p_ij"), p, p.value, "in the data"),
            Equation(written("q_ij"), q, used[0], "Z makes the q add up to 1"),
            Decision(f"With {self.before.row_name(j)}, {verdict}."),
        ]
        return self.row_step("The nearest neighbour of {}", i, blocks)


def _present(fitted: Tsne, before: Table, after: Table, params: Params, ctx: Context) -> Result:
    x, costs = fitted.rounds.astype(float), fitted.costs
    curve = Plot(
        "Cost", Axis("round"), Axis("KL divergence"), (Lines(x, costs), Points(x, costs, size=5.0))
    )
    notes = ["Only nearness means anything: the clusters' sizes and the gaps between them do not."]
    if len(before) > EXACT_ROWS:
        notes.append("The sums over all pairs, and so the cost, are approximated on a grid.")
    own = Result(
        {"Cost": number(costs[-1]), "Perplexity": number(fitted.perplexity)},
        {"kl_divergence": float(costs[-1]), "perplexity": fitted.perplexity},
        {COST: curve},
        notes=tuple(notes),
        working=(TsneWorking(before, after, fitted),),
    )
    return embedded(own, fitted, before, after, params, ctx)


def _check(data: Table, params: Params) -> None:
    check_pairs(data, MAX_ROWS, "moves every row hundreds of times")
    check_linear(data, params)
    if (params["perplexity"] or 0) >= len(data) - 1:
        raise SettingError(
            "perplexity", f"A row has only {len(data) - 1} others, so the perplexity must be less."
        )


TSNE = Transformer(
    id="tsne",
    title="t-SNE",
    summary="Draws a map of the rows in which neighbours stay neighbours.",
    citation="van der Maaten and Hinton, Visualizing Data using t-SNE (2008)",
    parameters=(
        Real(
            "perplexity",
            "Perplexity",
            minimum=1.5,
            maximum=100,
            auto="30, if rows allow",
            told="perplexity",
            help="Roughly how many neighbours each row tries to stay near.",
        ),
        scale_setting("auto"),
        Integer(
            "rounds",
            "Rounds",
            750,
            minimum=STAGES[-1],
            maximum=10_000,
            advanced=True,
            help=f"Steps of gradient descent. The first {EXAGGERATED_ROUNDS} gather the clusters.",
        ),
        SEED,
    ),
    example=Example("linked_rings", {"perplexity": 10}, {"nearest_in_class": 1.0}),
    check=_check,
    fit=fit_tsne,
    present=_present,
    behaviour=lambda data, params: Behaviour.NO_NEW_ROWS,
)

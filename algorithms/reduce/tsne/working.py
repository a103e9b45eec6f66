"""The working of t-SNE."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.core.data.arrays import Floats
from algorithms.core.show.formula import Formula, constant, function, quantity, series
from algorithms.core.show.notation import written
from algorithms.core.show.text import counted, number
from algorithms.core.show.vectors import squared_distance
from algorithms.core.show.working import GRID_ROWS, Block, Decision, Equation, Grid, Step
from algorithms.core.storage.stored import stored
from algorithms.reduce.common.embedding import graph_view
from algorithms.reduce.common.figures import SCORES
from algorithms.reduce.common.working import RowWorking
from algorithms.reduce.tsne.algorithm import (
    EXAGGERATION,
    STAGES,
    Tsne,
    conditional,
    divergence_terms,
    joint,
)
from algorithms.reduce.tsne.figures import lay_out
from algorithms.shared.entropy import info

COST = "cost"


@stored("tsne-working")
class TsneWorking(RowWorking):
    fitted: Tsne

    def _affinities(self, i: int) -> tuple[Floats, Floats]:
        """Row i's squared distances to its neighbours, and p(j | i)."""
        squares = self.fitted.squares[i]
        return squares, conditional(squares, self.fitted.precisions[i])

    def steps(self) -> Iterator[Step]:
        neighbours, pair = self.row_steps(0)
        yield replace(neighbours, view=graph_view(self.before))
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
        figure = partial(lay_out, self.before, fitted.names, fitted.stages[stage], done)
        decision = Decision(f"After {counted(done, 'round')}, the cost is {cost}.")
        return Step(title, [said, decision], SCORES, figure)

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
        square = squared_distance("y_i", y[i], "y_j", y[j], "axes")
        q = 1 / ((1 + square) * quantity("Z", fitted.total))
        used, _ = divergence_terms(y, np.array([[i], [j]]), np.array([p.value]), fitted.total)
        attracted = p.value > used[0]
        verdict = "p > q, so they pull together" if attracted else "p ≤ q, so they push apart"
        blocks: list[Block] = [
            Equation(written("p_ij"), p, p.value, "in the data"),
            Equation(written("q_ij"), q, used[0], "Z makes the q add up to 1"),
            Decision(f"With {self.before.row_name(j)}, {verdict}."),
        ]
        return self.row_step("The nearest neighbour of {}", i, blocks)

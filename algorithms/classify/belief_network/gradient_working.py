"""The first gradient step in the book's three parts: gradient, step, renormalisation."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from algorithms.classify.belief_network import figures as views
from algorithms.classify.belief_network.algorithm import DIVIDED, FLOOR, PROJECTED, Ascent, stepped
from algorithms.classify.belief_network.elimination import Elimination, batches
from algorithms.classify.belief_network.elimination_working import Narration, step_on_graph
from algorithms.classify.belief_network.entries import Entries, assignment, given
from algorithms.classify.belief_network.inference import evidence_in
from algorithms.classify.belief_network.model import BeliefNetwork
from algorithms.classify.belief_network.sources import tuples_of
from algorithms.core.data.arrays import Floats
from algorithms.core.data.table import MISSING, Table
from algorithms.core.show.formula import Formula, constant, quantity, series, total
from algorithms.core.show.notation import MACRON, written
from algorithms.core.show.text import counted, listed, number
from algorithms.core.show.working import GRID_ROWS, Block, Decision, Equation, Grid, Step
from algorithms.shared.entropy import ln

STATES_WORKED, HIDDEN_SHOWN = 4, 3
MEAN = f"g{MACRON}"
# Each tuple's own share of the gradient is shown while tuples × entries stay within this.
MOST_SHARES = 100_000


class GradientNarration:
    def __init__(self, model: BeliefNetwork, ascent: Ascent, data: Table) -> None:
        self.network, self.ascent, self.first, self.data = model.network, ascent, ascent.first, data
        self.entries, self._sources = Entries(model.network), model.sources
        self.gradient = ascent.first.gradient

    @cached_property
    def _shares(self) -> Floats | None:
        """Tuples × entries: P(Y_i = y_ij, U_i = u_ik | X_d) before the step."""
        if len(self.data) > GRID_ROWS or len(self.data) * len(self.entries) > MOST_SHARES:
            return None
        tuples, logs = tuples_of(self.data, self._sources), ln(self.first.before)
        shares = np.zeros((len(tuples), len(self.entries)))
        for plan, rows in batches(self.entries, tuples):
            for row in rows:
                done = Elimination(plan, logs, tuples[[row]])
                shares[row] = done.expected_counts(np.ones(1))
        return shares

    @cached_property
    def _other_rule(self) -> Floats:
        other = DIVIDED if self.ascent.rule == PROJECTED else PROJECTED
        return stepped(self.entries, self.first.before, self.first.rates * self.gradient, other)

    def opening(self) -> Iterator[Step]:
        rates = np.unique(self.first.rates)
        rate = f"l = {number(rates[0])}" if len(rates) == 1 else "chosen for each row of a table"
        yield Step(
            "The weights",
            [
                "Each entry of a table is a weight w = P(Y = y | U = u), for a variable Y with "
                "parents U. All the gradients are found from the weights as they stand, and only "
                f"then is any weight moved. The learning rate is {rate}.",
                Decision(f"At the start, ln P(data) = {number(self.ascent.log_likelihoods[0])}."),
            ],
        )
        if self._shares is not None:
            yield from self._inferred(self._shares)

    def _inferred(self, shares: Floats) -> Iterator[Step]:
        tuples = tuples_of(self.data, self._sources)
        lacking = np.flatnonzero((tuples == MISSING).any(axis=0))[:HIDDEN_SHOWN].tolist()
        if not lacking:
            return

        def line(row: int) -> list[object]:
            known = evidence_in(tuples[row])
            shown = listed((assignment(self.network, {v: s}) for v, s in known.items()), 4)
            chances = (shares[row, self.entries.rows_of(v)[:, 0]].sum() for v in lacking)
            return [self.data.row_name(row), shown, *map(float, chances)]

        row = int((tuples[:, lacking[0]] == MISSING).argmax())
        start = self.entries.network_with(self.first.before)
        for step in Narration(start, lacking[0], evidence_in(tuples[row])).steps():
            title = f"Infer {self.network.names[lacking[0]]} in {self.data.row_name(row)}"
            yield replace(step, title=f"{title}: {step.title[0].lower()}{step.title[1:]}")
        asked = [f"P({assignment(self.network, {v: 0})} | X)" for v in lacking]
        grid = Grid.of(["Tuple X", "Shows", *asked], len(tuples), line)
        yield step_on_graph("Likewise for every tuple", [grid], lacking)

    def row_steps(self, variable: int, row: int) -> list[Step]:
        places = self.entries.rows_of(variable)[row]
        states = self.network.variables[variable].states[:STATES_WORKED]
        worked = list(zip(places.tolist(), states, strict=False))
        parents = given(self.network, variable, row)
        title = self.network.names[variable] + (f" given {parents}" if parents else "")
        gradients: list[Block] = [
            self._gradient(entry, state, places[0]) for entry, state in worked
        ]
        if len(places) > len(worked):
            gradients.append(f"{counted(len(places) - len(worked), 'more state')} in the same way.")
        moves = self._divided if self.ascent.rule == DIVIDED else self._projected
        moved = [*moves(places.tolist(), worked), self._outcome(worked)]
        return [
            step_on_graph(f"Gradient: {title}", gradients, [variable]),
            step_on_graph(f"Step and renormalise: {title}", moved, [variable]),
        ]

    def _gradient(self, entry: int, state: str, first: int) -> Equation:
        event, counts = self.entries.event(entry, ", "), self.data.weights
        if self._shares is None:
            above = quantity("∑_d P(@ | X_d)", self.first.expected[entry], event)
        else:
            shares = self._shares[:, entry]

            def term(row: int) -> Formula:
                share = quantity("P(@ | X_d)", shares[row], event)
                return share if (counts == 1).all() else quantity("n_d", counts[row]) * share

            above = series(term, shares * counts, "d")
        formula = above / quantity("w_@", self.first.before[entry], state)
        left = written("g_@", state)
        return Equation(left, formula, self.gradient[entry], show_symbols=entry == first)

    def _moved(self, entry: int, state: str, direction: Formula) -> Formula:
        weight = quantity("w_@", self.first.before[entry], state)
        return weight + quantity("l", self.first.rates[entry]) * direction

    def _divided(self, places: list[int], worked: list[tuple[int, str]]) -> Iterator[Block]:
        raised = self.first.before + self.first.rates * self.gradient
        for entry, state in worked:
            formula = self._moved(entry, state, quantity("g_@", self.gradient[entry], state))
            yield Equation(written("w′_@", state), formula, raised[entry])
        whole = total([quantity("w′_j", raised[entry]) for entry in places], "j")
        for entry, state in worked:
            formula = quantity("w′_@", raised[entry], state) / whole
            left, first = written("new w_@", state), entry == places[0]
            yield Equation(left, formula, self.first.after[entry], show_symbols=first)

    def _projected(self, places: list[int], worked: list[tuple[int, str]]) -> Iterator[Block]:
        gradient = self.gradient[places]
        mean = total([quantity("g_j", each) for each in gradient], "j") / constant(len(places))
        yield Equation(written(MEAN), mean, gradient.mean())
        raw = self.first.before[places] + self.first.rates[places] * (gradient - gradient.mean())
        fits = np.allclose(raw, self.first.after[places], rtol=0, atol=1e-10)
        for place, (entry, state) in enumerate(worked):
            direction = quantity("g_@", gradient[place], state) - quantity(MEAN, gradient.mean())
            left = written("new w_@" if fits else "w′_@", state)
            value = self.first.after[entry] if fits else raw[place]
            yield Equation(left, self._moved(entry, state, direction), value)
        if not fits:
            yield (
                f"No weight may fall below {number(FLOOR)}. Those that would are held there, and "
                "the others give up equal amounts so that the row sums to 1."
            )

    def _outcome(self, worked: list[tuple[int, str]]) -> Decision:
        def said(weights: Floats) -> str:
            return ", ".join(f"{state} {number(weights[entry])}" for entry, state in worked)

        other = "Projecting the gradient" if self.ascent.rule == DIVIDED else "Dividing by the sum"
        return Decision(
            f"The row becomes {said(self.first.after)}. {other} would give "
            f"{said(self._other_rule)}."
        )

    def closing(self) -> Step:
        history = self.ascent.log_likelihoods
        shown = sorted({*range(min(len(history), 4)), len(history) - 1})
        grid = Grid(("After step", "ln P(data)"), [(step, float(history[step])) for step in shown])
        ending = "has settled" if self.ascent.settled else "is still changing"
        verdict = f"After {counted(len(history) - 1, 'step')} the likelihood {ending}."
        return Step("The likelihood", [grid, Decision(verdict)], views.CURVE)

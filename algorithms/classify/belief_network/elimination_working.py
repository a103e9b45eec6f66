"""Variable elimination, written out factor by factor."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from algorithms.classify.belief_network.elimination import Bucket
from algorithms.classify.belief_network.entries import Entries, assignment
from algorithms.classify.belief_network.figures import GRAPH, VARIABLE
from algorithms.classify.belief_network.inference import Evidence, ask
from algorithms.core.data.belief_network import Network
from algorithms.core.data.table import MISSING
from algorithms.core.show.formula import Formula, constant, function, quantity, series, total
from algorithms.core.show.notation import written
from algorithms.core.show.text import counted, listed, percent
from algorithms.core.show.working import Block, Decision, Equation, Grid, Step, Subject

MOST_BUCKETS, CELLS_WORKED, STATES_WORKED, FACTORS_NAMED = 40, 4, 12, 12
# A product with a smaller logarithm is too small for a floating-point number.
SMALLEST_LOG = -600


def step_on_graph(title: str, blocks: Sequence[Block], lit: Iterable[int]) -> Step:
    """A step that shows the network with these variables lit."""
    return Step(title, blocks, GRAPH, highlight=[Subject(VARIABLE, each) for each in lit])


class Narration:
    def __init__(self, network: Network, query: int, evidence: Evidence) -> None:
        self.network, self.query, self.evidence = network, query, evidence
        self.done = ask(Entries(network), query, evidence)
        self.plan = self.done.plan
        self.log_evidence = float(self.done.log_evidence[0])

    def steps(self) -> Iterator[Step]:
        yield self._opening()
        summed = [bucket for bucket in self.plan.buckets if bucket.variable != self.query]
        for place, bucket in enumerate(summed[:MOST_BUCKETS]):
            yield self._sum_out(place, bucket, len(summed) - MOST_BUCKETS)
        if self.query == MISSING:
            product = self._joint("P(e)", {}, self.log_evidence)
            yield step_on_graph("Multiply the entries", [product], self.evidence)
        else:
            yield from self._answer()

    def _name(self, factor: int, states: Evidence) -> str:
        """Such as "P(Cancer | Smoker = yes)" or "f₂(Cancer)", with the states that are settled."""
        settled = self.evidence | states

        def said(variables: Sequence[int]) -> str:
            return ", ".join(
                assignment(self.network, {v: settled[v]}) if v in settled else self.network.names[v]
                for v in variables
            )

        if factor >= len(self.plan.tables):
            count = str(factor - len(self.plan.tables) + 1)
            name = "f" + count.translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
            return f"{name}({said(self.plan.scopes[factor])})".removesuffix("()")
        *parents, own = self.network.families[self.plan.tables[factor]]
        return f"P({said([own])} | {said(parents)})" if parents else f"P({said([own])})"

    def _log(self, factor: int, states: Evidence) -> float:
        return float(self.done.factors[factor][(*(states[v] for v in self.plan.scopes[factor]), 0)])

    def _product(self, factors: Sequence[int], states: Evidence, named: Evidence) -> Formula:
        values = np.exp([self._log(factor, states) for factor in factors])
        if len(factors) > FACTORS_NAMED:
            return series(lambda i: quantity("f_i", values[i]), values, product=True)
        names = (self._name(factor, named) for factor in factors)
        first, *others = (quantity("@", v, name) for v, name in zip(values, names, strict=True))
        for other in others:
            first *= other
        return first

    def _opening(self) -> Step:
        names, tables = self.network.names, range(len(self.plan.tables))
        shown = [assignment(self.network, {v: s}) for v, s in self.evidence.items()]
        product = " × ".join(self._name(factor, {}) for factor in tables[:FACTORS_NAMED])
        more = len(tables) - FACTORS_NAMED
        blocks: list[Block] = [
            f"The evidence e is {listed(shown, 12)}." if shown else "There is no evidence.",
            "The joint probability is the product of one entry from each table: "
            + (f"{product} × {counted(more, 'more factor')}." if more > 0 else f"{product}."),
        ]
        if idle := [names[v] for v in sorted(set(range(len(names))) - set(self.plan.tables))]:
            blocks.append(
                f"Left out: {listed(idle)}. The table of a variable that is no ancestor of the "
                "query or the evidence sums to 1."
            )
        order = [names[each.variable] for each in self.plan.buckets if each.variable != self.query]
        plan = f"Sum out {listed(order, 12)}." if order else "Nothing needs to be summed out."
        return step_on_graph("The factors", [*blocks, Decision(plan)], self.evidence)

    def _sum_out(self, place: int, bucket: Bucket, left_out: int) -> Step:
        made, name = len(self.plan.tables) + place, self.network.names[bucket.variable]
        scope, values = self.plan.scopes[made], np.exp(self.done.factors[made][..., 0])

        def states(cell: int) -> Evidence:
            return dict(zip(scope, map(int, np.unravel_index(cell, values.shape)), strict=True))

        def equation(cell: int) -> Equation:
            fixed = states(cell)
            terms = [
                self._product(bucket.factors, fixed | {bucket.variable: state}, fixed)
                for state in range(self.plan.entries.sizes[bucket.variable])
            ]
            left = written("@", self._name(made, fixed))
            return Equation(left, total(terms, ""), values.flat[cell], show_symbols=False)

        def line(cell: int) -> list[object]:
            labels = (self.network.variables[v].states[s] for v, s in states(cell).items())
            return [*labels, float(values.flat[cell])]

        factors = [self._name(factor, {}) for factor in bucket.factors]
        product = " × ".join(factors[:FACTORS_NAMED]) + (" × ⋯" if factors[FACTORS_NAMED:] else "")
        blocks: list[Block] = [f"{self._name(made, {})} is the sum over {name} of {product}."]
        if values.size <= CELLS_WORKED:
            blocks += map(equation, range(values.size))
        else:
            columns = [*(self.network.names[v] for v in scope), self._name(made, {}).split("(")[0]]
            blocks += [equation(0), Grid.of(columns, values.size, line)]
        if place == MOST_BUCKETS - 1 and left_out > 0:
            blocks.append(f"The other {counted(left_out, 'variable')} go in the same way.")
        return step_on_graph(f"Sum out {name}", blocks, [bucket.variable])

    def _left(self) -> list[int]:
        """The factors that remain when only the query is unknown."""
        numbers = [f for f, scope in enumerate(self.plan.scopes) if not scope]
        if self.query == MISSING:
            return numbers
        return sorted([*numbers[:-1], *self.plan.buckets[-1].factors])

    def _joint(self, left: str, states: Evidence, log: float, *, first: bool = True) -> Equation:
        factors = self._left()
        if -np.inf < self.log_evidence < SMALLEST_LOG:
            logs = [self._log(factor, states) for factor in factors]
            formula = series(lambda i: quantity("ln f_i", logs[i]), logs)
            return Equation(written("ln @", left), formula, log, show_symbols=first)
        formula = self._product(factors, states, states)
        return Equation(written("@", left), formula, math.exp(log), show_symbols=first)

    def _answer(self) -> Iterator[Step]:
        query, posterior = self.query, self.done.last_posterior[0]
        worked = sorted(np.argsort(-posterior, kind="stable")[:STATES_WORKED].tolist())
        events = {state: assignment(self.network, {query: state}) for state in worked}
        factors = self._left()
        logs = [sum(self._log(f, {query: s}) for f in factors) for s in range(len(posterior))]
        shown = ", e" if self.evidence else ""
        products: list[Block] = [
            self._joint(f"P({event}{shown})", {query: s}, logs[s], first=s == worked[0])
            for s, event in events.items()
        ]
        if len(posterior) > len(worked):
            products.append(f"The {len(posterior) - len(worked):,} less probable are left out.")
        best = int(posterior.argmax())
        verdict = Decision(f"{events[best]} is the most probable, at {percent(posterior[best])}.")
        if self.log_evidence == -np.inf:
            verdict = Decision("Every product is 0: the tables make this evidence impossible.")
        if self.log_evidence == -np.inf or not self.evidence:
            yield step_on_graph("Multiply what is left", [*products, verdict], [query])
            return
        yield step_on_graph("Multiply what is left", products, [query])
        yield step_on_graph("Normalise", [*self._shares(events, logs), verdict], [query])

    def _shares(self, events: dict[int, str], logs: list[float]) -> Iterator[Equation]:
        posterior, chance = self.done.last_posterior[0], math.exp(self.log_evidence)
        if self.log_evidence >= SMALLEST_LOG:
            joints = [quantity("P(y, e)", math.exp(log)) for log in logs]
            yield Equation(written("P(e)"), total(joints, "y"), chance)
        for state, event in events.items():
            if self.log_evidence >= SMALLEST_LOG:
                share = constant(math.exp(logs[state])) / chance
            else:
                share = function("exp", np.exp, constant(logs[state]) - self.log_evidence)
            yield Equation(written("P(@ | e)", event), share, posterior[state])

"""CMAR's classifier: each class's matching rules vote with their weighted χ²."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from algorithms.classify.common.rule_mining_working import Mined
from algorithms.classify.common.rules import RULE, TABLE, Rules, RuleWorking, rule_blocks
from algorithms.core.contract.model import Model
from algorithms.core.data.arrays import Floats
from algorithms.core.data.table import Table
from algorithms.core.show.figures import Axis, Lines, Plot, Points
from algorithms.core.show.formula import Formula, function, quantity, series, total
from algorithms.core.show.notation import written
from algorithms.core.show.text import counted, number
from algorithms.core.show.working import Block, Decision, Equation, Grid, Hinted, Step, Subject
from algorithms.core.storage.stored import stored

VIEW = "strength"
RULES_WORKED = 4
CLASSES_WORKED = 6


def chi_square(observed: Floats, p: Floats, c: Floats, n: float) -> Floats:
    """Of the 2 × 2 table of n tuples, p with the antecedent, c in the class and `observed` with
    both; 0 where a margin is empty."""
    margins = p * c * (n - p) * (n - c)
    return n * (observed * n - p * c) ** 2 / np.where(margins > 0, margins, np.inf)


@stored("chi-square-vote")
class ChiSquareVote(Model):
    rules: Rules
    mined: Mined

    @cached_property
    def measures(self) -> dict[str, Floats]:
        rules = self.rules
        p, c = rules.matched, rules.class_counts[rules.consequents]
        own = chi_square(rules.correct, p, c, rules.total)
        most = chi_square(np.minimum(p, c), p, c, rules.total)
        return {"χ²": own, "max χ²": most, "weight": own**2 / most}

    @property
    def work_per_row(self) -> int:
        return self.rules.work_per_row

    def votes(self, data: Table) -> Floats:
        votes, weights = np.zeros((len(self.rules.classes), len(data))), self.measures["weight"]
        for r, rows in enumerate(self.rules.matches(data)):
            votes[self.rules.consequents[r], rows] += weights[r]
        return votes.T

    def probabilities(self, data: Table) -> Floats:
        return self.rules.shares(self.votes(data))

    def factors(self, data: Table) -> dict[str, Floats]:
        return {"weighted_chi_square": self.votes(data)}

    def weight_formula(self, r: int) -> Formula:
        own, most = self.measures["χ²"][r], self.measures["max χ²"][r]
        return quantity("(χ^2)", own) ** 2 / quantity("maxχ^2", most)

    def explain(self, data: Table, position: int) -> Iterator[Step]:
        rules, row = self.rules, data.row(position)
        yield from rules.intervals_of(row)
        matching = rules.matching(row)
        if not len(matching):
            yield Step("Find the matching rules", [Decision(rules.unmatched())])
            return
        yield Step("Find the matching rules", [rules.listing(matching, self.measures)])
        votes, blocks = self.votes(row)[0], list[Block]()
        for c in np.argsort(-votes, kind="stable")[: min(np.count_nonzero(votes), CLASSES_WORKED)]:
            group = matching[rules.consequents[matching] == c]
            terms = total([self.weight_formula(r) for r in group], "")
            blocks.append(Equation(written("W(@)", rules.classes[c]), terms, votes[c]))
        winner = rules.classes[self.predict(row)[0]]
        blocks.append(Decision(f"The rules for “{winner}” weigh most, so predict “{winner}”."))
        yield Step("Add up each class's weighted χ²", blocks)


@stored("chi-square-vote-working")
class VoteWorking(RuleWorking):
    model: ChiSquareVote
    data: Table
    coverage: int
    min_chi_square: float

    @property
    def rules(self) -> Rules:
        return self.model.rules

    def figure(self) -> Plot:
        rules, (own, most, weights) = self.rules, self.model.measures.values()
        bound = np.array([0, most.max(initial=1)])
        points = Points(
            most,
            own,
            size=6 + 10 * np.sqrt(weights / weights.max(initial=0)),
            colour=rules.consequents,
            subject=RULE,
            tips=tuple(f"R{r + 1}: {rules.text(r)}" for r in range(len(rules))),
        )
        limit = Lines(bound, bound, dashed=True, colour="muted", name="χ² = max χ²")
        axes = Axis("max χ², the most that a rule of this size could have"), Axis("χ²")
        return Plot("Strength", *axes, (limit, points), rules.classes)

    def steps(self) -> Iterator[Step]:
        rules, mined = self.rules, self.model.mined
        yield from mined.steps()
        opening = (
            "Drop a rule if one with a subset of its conditions ranks higher; or unless it is "
            f"right more often than chance, with χ² ≥ {number(self.min_chi_square)}; or if every "
            f"tuple it is right about has been matched by {counted(self.coverage, 'kept rule')}."
        )
        ending = Decision(f"Keep {counted(len(rules), 'rule')}.")
        yield Step("Prune the rules", [opening, mined.funnel(), ending], TABLE)
        for r in range(min(len(rules), RULES_WORKED)):
            for title, blocks in self._weighing(r):
                yield Step(title, blocks, VIEW, highlight=[Subject(RULE, r)])
        listing = rules.listing(np.arange(len(rules)), self.model.measures)
        said = Hinted("These rules are kept.", "Click one in the table for its χ².")
        yield Step("The classifier", [said, listing], TABLE)

    def rule_steps(self, r: int) -> Iterator[Step]:
        yield Step(f"Rule R{r + 1}", rule_blocks(self.rules, r))
        yield from (Step(title, blocks) for title, blocks in self._weighing(r))

    def _weighing(self, r: int) -> Iterator[tuple[str, list[Block]]]:
        rules, (own, most, weights) = self.rules, self.model.measures.values()
        both, name = rules.correct[r], rules.consequent(r)
        p, n = quantity("p", rules.matched[r]), quantity("n", rules.total)
        c = quantity("c", rules.class_counts[rules.consequents[r]])
        observed = np.array([both, p.value - both, c.value - both, (n - p - c).value + both])
        expected = np.outer([p.value, (n - p).value], [c.value, (n - c).value]).ravel() / n.value

        def term(i: int) -> Formula:
            chance = quantity("e_i", expected[i])
            return (quantity("o_i", observed[i]) - chance) ** 2 / chance

        cells = [f"{number(o)} ({number(e)})" for o, e in zip(observed, expected, strict=True)]
        rows = [("matches", *cells[:2]), ("does not match", *cells[2:])]
        grid = Grid(("Observed (expected)", name, f"not {name}"), rows)
        terms = series(term, (observed - expected) ** 2 / expected)
        yield f"χ² of R{r + 1}: {rules.text(r)}", [grid, Equation(written("χ^2"), terms, own[r])]

        e = 1 / (p * c) + 1 / (p * (n - c)) + 1 / ((n - p) * c) + 1 / ((n - p) * (n - c))
        bound = (function("min", min, p, c) - p * c / n) ** 2 * n * quantity("e", e.value)
        blocks: list[Block] = [
            f"Of n = {number(n.value)} tuples, p = {number(p.value)} match the rule and "
            f"c = {number(c.value)} are of class “{name}”.",
            Equation(written("e"), e, e.value),
            Equation(written("maxχ^2"), bound, most[r]),
            Equation(written("weight"), self.model.weight_formula(r), weights[r]),
        ]
        yield f"Weight of R{r + 1}", blocks

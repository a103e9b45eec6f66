"""The working of one tuple's way through the fuzzy rules."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.classify.common.rules import Rules
from algorithms.classify.common.voting import winning
from algorithms.classify.fuzzy_rules.terms import Terms
from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.table import Table
from algorithms.core.show.formula import function, quantity
from algorithms.core.show.notation import written
from algorithms.core.show.text import counted, listed, number, shown
from algorithms.core.show.vectors import dot
from algorithms.core.show.working import Block, Decision, Equation, Grid, Step

RULES_WORKED, NUMBERS_WORKED, TERMS_WRITTEN = 3, 4, 12


@dataclass(frozen=True)
class Inference:
    """`strengths` has a number for each rule and `sums` for each class."""

    terms: Terms
    rules: Rules
    row: Table
    strengths: Floats
    excused: int
    sums: Floats

    @cached_property
    def degrees(self) -> Floats:
        return self.terms.memberships(self.row)[:, 0]

    @cached_property
    def fired(self) -> Ints:
        """Strongest first."""
        return np.argsort(-self.strengths, kind="stable")[: np.count_nonzero(self.strengths)]

    def steps(self) -> Iterator[Step]:
        yield Step("Find the memberships", self._memberships())
        if not len(self.fired):
            yield Step("Fire the rules", [Decision(self.rules.unmatched())])
            return
        yield Step("Fire the rules", self._firing())
        blocks: list[Block] = [self._sum(c) for c in np.flatnonzero(self.sums).tolist()]
        winner = int(self.rules.shares(self.sums[None]).argmax())
        ending = winning("sum", self.sums, self.rules.classes, winner)
        yield Step("Sum the strengths for each class", [*blocks, ending])

    def _memberships(self) -> list[Block]:
        terms = self.terms

        def line(a: int) -> tuple[str, ...]:
            attribute, own = terms.attributes[a], self.degrees[slice(*terms.starts[a : a + 2])]
            within = (f"{attribute.values[s]} {number(own[s])}" for s in np.flatnonzero(own))
            value = shown(self.row.cells(attribute.name)[0]) or "missing"
            return attribute.name, value, listed(within) or "none"

        grid = Grid.of(("Attribute", "Value", "Memberships"), len(terms.attributes), line)
        slopes = [each for name in list(terms.sets)[:NUMBERS_WORKED] for each in self._slopes(name)]
        return [grid.withholding(2), *slopes]

    def _slopes(self, name: str) -> Iterator[Equation]:
        sets, column = self.terms.sets[name], self.row.column(name)
        x = quantity("x", column[0])
        degrees = sets.memberships(column)[:, 0]
        for title, corners, degree in zip(sets.names, sets.corners, degrees, strict=True):
            if 0 < degree < 1:
                a, b, c, d = map(quantity, "abcd", corners)
                slope = (x - a) / (b - a) if x.value < corners[1] else (d - x) / (d - c)
                yield Equation(written("m_@(@)", title, name), slope, degree)

    def _firing(self) -> list[Block]:
        rules, fired = self.rules, self.fired
        opening = "AND is min: a rule is as strong as its weakest condition."
        if self.excused:
            opening = (
                f"No rule fires. The nearest fail {counted(self.excused, 'condition')}, and each "
                "is as strong as the weakest of its others."
            )
        blocks: list[Block] = [opening]
        for r in fired[:RULES_WORKED]:
            degrees = self.degrees[rules.antecedents[r]]
            degrees = degrees[degrees > 0]
            if 1 < len(degrees) <= TERMS_WRITTEN:
                least = function("min", min, *degrees)
                blocks.append(Equation(written("s(@)", f"R{r + 1}"), least, self.strengths[r]))

        def line(i: int) -> tuple[object, ...]:
            r = int(fired[i])
            return f"R{r + 1}", self.strengths[r], rules.confidence[r], rules.text(r)

        grid = Grid.of(("", "Strength s", "Weight w", "Rule"), len(fired), line)
        return [*blocks, grid.withholding(1)]

    def _sum(self, c: int) -> Equation:
        own = self.fired[self.rules.consequents[self.fired] == c]
        strengths, weights = self.strengths[own], self.rules.confidence[own]
        summed = dot("s_R", strengths, "w_R", weights, "R")
        return Equation(written("sum(@)", self.rules.classes[c]), summed, self.sums[c])

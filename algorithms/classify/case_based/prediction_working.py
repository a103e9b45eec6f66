"""The cases that answer one problem, and its working attribute by attribute."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.classify.common.relevance import leading
from algorithms.classify.common.voting import winning
from algorithms.core.data.arrays import Floats
from algorithms.core.data.table import Table
from algorithms.core.show.formula import Formula, function, quantity, series, total
from algorithms.core.show.notation import written
from algorithms.core.show.text import number, shown
from algorithms.core.show.vectors import dot
from algorithms.core.show.working import Block, Decision, Equation, Grid, Step

CASES_WORKED, NUMBERS_WORKED = 5, 2


def value_text(data: Table, name: str, position: int) -> str:
    return shown(data.cells(name, slice(position, position + 1))[0]) or "?"


@dataclass(frozen=True)
class Retrieval:
    """`cases` is most similar first, and `local` is attributes × cases. With `direct`, they are
    identical to the query."""

    query: Table
    cases: Table
    importance: dict[str, float]
    ranges: dict[str, float]
    local: Floats
    similarities: Floats
    votes: Floats
    direct: bool
    solution: int

    def solution_of(self, case: int) -> str:
        return self.cases.classes[self.cases.y[case]]

    @property
    def unlikeness(self) -> Floats:
        """Attributes × cases: what each takes off the weighted sum of similarities."""
        return np.array(list(self.importance.values()))[:, None] * np.nan_to_num(1 - self.local)

    @property
    def _outcome(self) -> Decision:
        return winning("vote", self.votes, self.cases.classes, self.solution)

    @property
    def verdict(self) -> str:
        answer = self.cases.classes[self.solution]
        if not len(self.cases):
            return f"No case is like X in any way, so propose the commonest solution, “{answer}”."
        outcome = self._outcome.text
        if not self.direct:
            return outcome
        if np.count_nonzero(self.votes) > 1:
            return f"The identical cases disagree. {outcome}"
        twin = self.cases.row_name(0)
        return f"X is identical to {twin} (similarity 1), so the solution is “{answer}”."

    def steps(self) -> Iterator[Step]:
        cases = self.cases
        if not len(cases):
            yield Step("Retrieve", [Decision(self.verdict)])
            return
        opening = "No case is identical to X, so take the most similar, with any that tie."
        grid = Grid.of(
            ("Case", "Similarity", "Solution"),
            len(cases),
            lambda i: (cases.row_name(i), self.similarities[i], self.solution_of(i)),
        )
        yield Step("Retrieve", ["X is in the case base." if self.direct else opening, grid])
        for i in range(0 if self.direct else min(len(cases), CASES_WORKED)):
            yield Step(f"Compare X with {cases.row_name(i)}", self._comparison(i))
        votes = [self._vote(c) for c in np.flatnonzero(self.votes).tolist()]
        yield Step("Reuse", [*votes, Decision(self.verdict, self._outcome.asks)])

    def _comparison(self, i: int) -> list[Block]:
        names, local = list(self.importance), self.local[:, i]
        weights, both = np.array(list(self.importance.values())), np.flatnonzero(local == local)

        def line(f: int) -> tuple[object, ...]:
            values = (value_text(self.query, names[f], 0), value_text(self.cases, names[f], i))
            return names[f], *values, number(local[f]) if f in both else "left out", weights[f]

        above = dot("w_f", weights[both], "sim_f", local[both], "f")
        below = total([quantity("w_f", weight) for weight in weights[both]], "f")
        columns = ("Attribute f", "X", self.cases.row_name(i), "sim", "w")
        order = leading(self.unlikeness[:, i])
        numbers = [f for f in order if f in both and self.ranges.get(names[f])][:NUMBERS_WORKED]
        return [
            Grid.of(columns, len(names), lambda place: line(order[place])),
            *(
                Equation(written("sim_@", names[f]), self._closeness(names[f], i), local[f])
                for f in numbers
            ),
            Equation(written("sim"), above / below, self.similarities[i]),
        ]

    def _closeness(self, name: str, i: int) -> Formula:
        x, y = quantity("x", self.query.column(name)[0]), quantity("y", self.cases.column(name)[i])
        closeness = 1 - abs(x - y) / quantity("range", self.ranges[name])
        return closeness if closeness.value >= 0 else function("max", max, 0, closeness)

    def _vote(self, c: int) -> Equation:
        own = self.cases.y == c
        similarities, copies = self.similarities[own], self.cases.weights[own]

        def term(i: int) -> Formula:
            similarity = quantity("sim_i", similarities[i])
            return similarity if (copies == 1).all() else quantity("n_i", copies[i]) * similarity

        summed = series(term, similarities * copies)
        return Equation(written("vote(@)", self.cases.classes[c]), summed, self.votes[c])

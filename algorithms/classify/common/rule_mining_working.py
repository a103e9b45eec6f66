"""What CBA and CMAR keep of their mining, and how they tell it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from algorithms.classify.common.rule_mining import Candidates
from algorithms.classify.common.rules import Rules
from algorithms.core.contract.parameters import Params
from algorithms.core.data.arrays import Bools, Floats, Ints
from algorithms.core.show.text import counted, number, percent
from algorithms.core.show.working import GRID_ROWS, Decision, Grid, Step
from algorithms.core.storage.stored import stored


@stored("mined-rules")
class Mined:
    """`frequent` and `confident` count the antecedents of each length. `leading` is the top of
    the ranking. Each of `dropped` is a reason to drop rules and how many it dropped; `fates` has
    the reason for each leading rule, or "" if it was kept."""

    min_count: float
    min_confidence: float
    complete: bool
    frequent: Ints
    confident: Ints
    leading: Rules
    fates: tuple[str, ...]
    dropped: dict[str, int]

    @classmethod
    def of(cls, found: Candidates, params: Params, ranking: Ints, tests: dict[str, Bools]) -> Mined:
        """Each of `tests` is a reason, and the candidates that it drops if none before it has."""
        fates = np.select([drops[ranking] for drops in tests.values()], range(len(tests)), -1)
        frequent = np.bincount(found.sizes)
        return cls(
            found.database.min_count(params["min_support"]) / found.database.scale,
            params["min_confidence"],
            found.complete,
            frequent[1:],
            np.bincount(found.sizes[ranking], minlength=len(frequent))[1:],
            found.rules(ranking[:GRID_ROWS]),
            tuple([*tests, ""][fate] for fate in fates[:GRID_ROWS]),
            {reason: int(np.count_nonzero(fates == i)) for i, reason in enumerate(tests)},
        )

    def __len__(self) -> int:
        return int(self.confident.sum())

    def notes(self) -> Iterator[str]:
        if not len(self):
            yield (
                "No rule has enough support and confidence, so the commonest class is always "
                "predicted. Lower Support or Confidence."
            )
        if not self.complete:
            yield (
                f"Mining stopped at {counted(self.frequent.sum(), 'antecedent')}, the shortest "
                f"first: none has more than {counted(len(self.frequent), 'condition')}. Raise "
                "Support, or Stop at, to mine them all."
            )

    def steps(self) -> Iterator[Step]:
        yield from self.leading.items.steps()
        rows = list(zip(count(1), self.frequent.tolist(), self.confident.tolist()))
        opening = (
            f"A rule needs a support count of {number(self.min_count)} of the "
            f"{counted(self.leading.total, 'tuple')} and a confidence of "
            f"{percent(self.min_confidence)}. Each antecedent takes its most confident class."
        )
        grid = Grid.first(("Conditions", "Frequent", "Confident"), rows)
        ending = Decision(" ".join([f"Mined: {counted(len(self), 'rule')}.", *self.notes()]))
        yield Step("Mine the class association rules", [opening, grid, ending])
        if len(self):
            yield self._ranking()

    def _ranking(self) -> Step:
        rules = self.leading
        rows: list[Sequence[object]] = [
            (r + 1, rules.text(r), rules.fraction(r), fate or "kept")
            for r, fate in enumerate(self.fates)
        ]
        kept = [r for r, fate in enumerate(self.fates) if not fate]
        grid = Grid(("Rank", "Rule", "Confidence", "Fate"), rows, kept, len(self) - len(rows))
        opening = "By confidence, then support, then fewer conditions, then the columns' order."
        return Step("Rank the rules", [opening, grid])

    def funnel(self) -> Grid:
        left: Floats = len(self) - np.cumsum(list(self.dropped.values()))
        rows = [(why, n, int(left[i])) for i, (why, n) in enumerate(self.dropped.items())]
        return Grid(("Reason", "Rules dropped", "Rules left"), rows)

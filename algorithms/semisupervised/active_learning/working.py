"""Why each question of active learning was asked."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.table import MISSING, Table
from algorithms.core.show.formula import log2, quantity, series
from algorithms.core.show.notation import written
from algorithms.core.show.text import counted
from algorithms.core.show.working import Block, Decision, Equation, Grid, Step, Working
from algorithms.core.storage.stored import stored
from algorithms.semisupervised.active_learning.algorithm import Answer, Query, State
from algorithms.semisupervised.active_learning.figures import QueriesScatter
from algorithms.semisupervised.common.rounds import Rounds
from algorithms.semisupervised.common.working import opening
from algorithms.shared.ties import TIE

VIEW = "queries"
CLASSES_LISTED = 5
SCORE_NAMES = {
    "least-confidence": "uncertainty",
    "margin": "margin",
    "entropy": "entropy",
    "committee": "vote entropy",
}
SYMBOLS = {
    **dict.fromkeys(SCORE_NAMES, "p₁ and p₂ are a tuple's two highest class probabilities"),
    "entropy": "pᵢ is the probability of class i",
    "committee": "vᵢ is the share of the committee that votes for class i",
}


def as_rounds(start: State, answers: Sequence[Answer]) -> Rounds:
    """Each answer as a round that labels one tuple."""
    rounds = Rounds.starting(start.labels.copy(), per_round=1, balanced=False)
    for number, (row_id, label) in enumerate(answers, 1):
        if label != MISSING:
            rounds.add(np.flatnonzero(start.data.row_ids == row_id), label, 1.0, number)
    return rounds


def score_equation(shares: Floats, value: float, strategy: str) -> Equation:
    ranked = np.append(np.sort(shares)[::-1], 0.0)
    first, second = quantity("p_1", ranked[0]), quantity("p_2", ranked[1])
    present = ranked[ranked > 0]
    formula = 1 - first if strategy == "least-confidence" else first - second
    if strategy in ("entropy", "committee"):
        share = partial(quantity, "v_i" if strategy == "committee" else "p_i")
        formula = -series(
            lambda i: share(present[i]) * log2(share(present[i])), present * np.log2(present)
        )
    return Equation(written(SCORE_NAMES[strategy]), formula, value)


@stored("queries-working")
class QueriesWorking(Working):
    """Answer i was `labels[i]` for the row at `asked[i]`. `queries` has the first few questions,
    and `waiting` the one that a person has yet to answer."""

    data: Table
    rounds: Rounds
    asked: Ints
    labels: Ints
    queries: tuple[Query, ...]
    waiting: Query | None
    strategy: str
    learner: str
    scatter: QueriesScatter | None

    def steps(self) -> Iterable[Step]:
        start = [
            opening(self.rounds, self.data.classes),
            f"{self.learner} is trained on Xₗ and scores Xᵤ. The oracle labels the tuple with the "
            f"{self._best}, which moves to Xₗ, and so on. Below, {SYMBOLS[self.strategy]}.",
        ]
        figure = partial(self.scatter.draw, (0,)) if self.scatter else None
        yield Step("The labelled and the pool", start, VIEW, figure)
        for done, query in enumerate(self.queries):
            row, label = int(self.asked[done]), self.labels[done]
            said = "cannot tell" if label == MISSING else f"answers “{self.data.classes[label]}”"
            if row != query.row:
                said = f"was asked about {self.data.row_name(row)} instead, and {said}"
            yield self._step(f"Query {done + 1}", query, done, f" The oracle {said}.")
        end: list[Block] = []
        if more := len(self.asked) - len(self.queries):
            end.append(f"{counted(more, 'more query', 'more queries')} went the same way.")
        size = counted((self.rounds.round_of >= 0).sum(), "labelled tuple")
        yield Step("The classifier", [*end, Decision(f"It is trained on the {size}.")], VIEW)
        if self.waiting:
            yield self._step("The next query", self.waiting, len(self.asked), "")

    @property
    def _best(self) -> str:
        extreme = "smallest" if self.strategy == "margin" else "highest"
        return f"{extreme} {SCORE_NAMES[self.strategy]}"

    def _step(self, title: str, query: Query, done: int, answer: str) -> Step:
        data, name = self.data, self.data.row_name(query.row)
        classes = np.sort(np.argsort(-query.shares[0], kind="stable")[:CLASSES_LISTED])
        letter = "v" if self.strategy == "committee" else "P"
        shares = (f"{letter}({data.classes[c]})" for c in classes)
        grid = Grid.of(
            ("Tuple", *shares, SCORE_NAMES[self.strategy].capitalize()),
            len(query.rows),
            lambda i: (data.row_name(query.rows[i]), *query.shares[i, classes], query.scores[i]),
            [0],
        )
        tied = np.isclose(query.scores[1:], query.scores[0], rtol=0, atol=TIE).any()
        said = f"Ask about {name}, which {'ties for' if tied else 'has'} the {self._best}.{answer}"
        score = score_equation(query.shares[0], query.scores[0], self.strategy)
        figure = partial(self.scatter.asking, done, query.row) if self.scatter else None
        return Step(f"{title}: {name}", (score, Decision(said), grid), VIEW, figure)

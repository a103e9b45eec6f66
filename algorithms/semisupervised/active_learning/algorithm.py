"""Pool-based active learning, one question at a time (Lewis and Gale 1994; Settles 2010).

Nothing here waits for the oracle: `advance` takes the answers so far and gives the next question.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.method import Configured
from algorithms.core.contract.model import Classifier
from algorithms.core.contract.parameters import Params
from algorithms.core.data.arrays import Bools, Floats, Ints
from algorithms.core.data.table import MISSING, Table
from algorithms.core.storage.stored import stored
from algorithms.semisupervised.common.few_labels import doubt, train, unlabelled
from algorithms.shared.entropy import info
from algorithms.shared.ties import settled
from algorithms.validation.applying import classify

STRATEGIES = {
    "least-confidence": "least confidence",
    "margin": "smallest margin",
    "entropy": "highest entropy",
    "committee": "committee",
}
CANDIDATES_KEPT = 4
# Of a larger pool, each query scores a fresh sample, so that the question comes at once.
MOST_SCORED = 5000
# A row's id and its class, which is MISSING where the oracle cannot tell.
Answer = tuple[int, int]


@stored("active-query")
class Query:
    """The best few candidates, the one to ask about first. `shares` holds their class
    probabilities, or the shares of a committee's votes."""

    rows: Ints
    shares: Floats
    scores: Floats

    @property
    def row(self) -> int:
        return int(self.rows[0])


@dataclass(frozen=True)
class State:
    """`data` has no classes, so the learner knows only `labels`. Of the rows in `pool` that tie,
    that with the lowest of `lots` is asked about."""

    data: Table
    params: Params
    labels: Ints
    pool: Bools
    lots: Floats
    model: Classifier | None = None


def begin(data: Table, params: Params, ctx: Context, *, simulated: bool) -> State:
    """A simulated oracle can answer only for rows that have a class."""
    # Drawn by row id, so that every training part starts from much the same tuples.
    lots = ctx.rng().random(data.row_ids.max() + 1)[data.row_ids]
    known = data.y != MISSING
    kept = known
    if simulated or known.all():
        kept = np.zeros(len(data), bool)
        for c in np.unique(data.y[known]):
            drawn = np.unique(lots[data.y == c])[-params["start"] :]
            kept |= (data.y == c) & (lots >= drawn[0])
    pool = ~kept & known if simulated else ~kept
    params = {**params, "learner": _without_ties(params["learner"])}
    return State(unlabelled(data), params, np.where(kept, data.y, MISSING), pool, lots)


def _without_ties(learner: Configured) -> Configured:
    """With a label or two of each class, equal votes would tie on every tuple."""
    if learner.method.id != "knn" or learner.params["votes"]:
        return learner
    return replace(learner, params=learner.params | {"votes": "distance"})


def learn(state: State, answers: Sequence[Answer], ctx: Context) -> State:
    """Train with these answers too. One about a row that is not here, being held out, is unused."""
    labels, pool = state.labels.copy(), state.pool.copy()
    for row_id, label in answers:
        copies = state.data.row_ids == row_id
        pool[copies] = False
        if label != MISSING:
            labels[copies] = label
    known = (labels != MISSING).any()
    model = train(state.params["learner"], state.data, labels, ctx) if known else None
    return replace(state, labels=labels, pool=pool, model=model)


def advance(state: State, answers: Sequence[Answer], ctx: Context) -> tuple[State, Query | None]:
    """The question is None once the pool is empty."""
    state = learn(state, answers, ctx)
    return state, ask(state, ctx) if state.pool.any() else None


def ask(state: State, ctx: Context) -> Query:
    pool, strategy = np.flatnonzero(state.pool), state.params["strategy"]
    if len(pool) > MOST_SCORED:
        pool = np.random.default_rng([ctx.seed, len(pool)]).choice(pool, MOST_SCORED, replace=False)
    rows, classes = state.data.take(pool), max(len(state.data.classes), 1)
    shares = probabilities = np.full((len(pool), classes), 1 / classes)
    if state.model:
        shares = probabilities = classify(state.model, rows, ctx)[1]
        if strategy == "committee":
            shares = _votes(state, rows, ctx)
    scores = score(shares, strategy)
    worth = settled(-scores if strategy == "margin" else scores)
    unsure = doubt(probabilities, probabilities.argmax(axis=1))
    best = np.lexsort((state.lots[pool], -unsure, -worth))[:CANDIDATES_KEPT]
    return Query(pool[best], shares[best], scores[best])


def score(shares: Floats, strategy: str) -> Floats:
    if strategy == "least-confidence":
        return doubt(shares, shares.argmax(axis=1))
    if strategy == "margin":
        ranked = np.sort(np.pad(shares, ((0, 0), (1, 0))), axis=1)
        return ranked[:, -1] - ranked[:, -2]
    return info(shares)


def _votes(state: State, rows: Table, ctx: Context) -> Floats:
    """Each member is trained on a bootstrap sample of every class's labelled tuples."""
    labels, members = state.labels, state.params["members"]
    rng = np.random.default_rng([ctx.seed, int((labels != MISSING).sum())])
    groups = [np.flatnonzero(labels == c) for c in np.unique(labels[labels != MISSING])]
    votes = np.zeros((len(rows), len(rows.classes)))
    for _ in range(members):
        drawn = np.concatenate([rng.choice(group, len(group)) for group in groups])
        member = train(state.params["learner"], state.data.take(drawn), labels[drawn], ctx)
        votes[np.arange(len(rows)), classify(member, rows, ctx)[0]] += 1
    return votes / members


def simulate(start: State, truth: Ints, budget: int, ctx: Context) -> list[Answer]:
    """The answers of an oracle that looks up the hidden class."""
    state = start
    answers: list[Answer] = []
    for number in range(budget):
        within = ctx.child(number / budget, number / budget, f"query {number + 1}")
        state, query = advance(state, answers[-1:], within)
        if query is None:
            break
        answers.append((int(start.data.row_ids[query.row]), int(truth[query.row])))
    return answers


def asked_again(start: State, answers: Sequence[Answer], ctx: Context) -> tuple[State, list[Query]]:
    """The question that came before each answer, for its scores."""
    queries, (state, query) = [], advance(start, (), ctx)
    for answer in answers:
        if query:
            queries.append(query)
        state, query = advance(state, [answer], ctx)
    return state, queries


def at_random(start: State, truth: Ints, budget: int) -> list[Answer]:
    pool = np.flatnonzero(start.pool)
    rows = pool[np.unique(start.lots[pool], return_index=True)[1][:budget]]
    return list(zip(start.data.row_ids[rows].tolist(), truth[rows].tolist(), strict=True))

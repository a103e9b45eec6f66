"""Choosing attributes: by rank, or by searching for the subset of highest merit."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.model import Fitted
from algorithms.core.contract.parameters import Params
from algorithms.core.data.arrays import Array, Floats, Ints
from algorithms.core.data.table import Attribute, Table
from algorithms.core.storage.stored import stored
from algorithms.reduce.select_features.chance import chance_gain, fair_correlations, is_many_valued
from algorithms.reduce.select_features.scores import gains, partitions
from algorithms.shared.columns import counting
from algorithms.shared.contingency import chi_square, degrees_of_freedom, p_value, ratio
from algorithms.shared.ties import DIGITS, TIE, settled

SEARCHES = ("forward", "backward", "exhaustive")
MAX_BACKWARD = 300
MAX_EXHAUSTIVE = 20
MOST_BY_DEFAULT = 10
RIVALS = 5


@stored("subset-round")
class Round:
    """A subset that the search reached, by its attributes' places, and its two sums of
    correlations. `rivals` are the best attributes to add or remove, the one moved first."""

    members: Ints
    relevance: float
    redundancy: float
    rivals: Ints
    rival_merits: Floats

    @property
    def merit(self) -> float:
        return float(merit(self.relevance, self.redundancy, len(self.members)))


@stored("feature-selection")
class Selection(Fitted):
    """`names[j]` has `scores[j]`; `order` lists the places from best to worst. `chance[j]`
    was taken off the gain, or off the numerator of the squared correlation."""

    names: tuple[str, ...]
    scores: Floats
    order: Ints
    kept: Ints
    freedom: Ints | None = None
    path: tuple[Round, ...] = ()
    chance: Floats | None = None

    def apply(self, data: Table, ctx: Context) -> Table:
        return data.without(set(self.names) - {self.names[j] for j in self.kept})


def merit(relevance: Array | float, redundancy: Array | float, size: Array | int) -> Floats:
    """Hall's merit, from the sum of the members' correlations with the class and the sum of
    those between pairs of members."""
    return ratio(np.asarray(relevance), np.sqrt(size + 2 * np.maximum(redundancy, 0)))


def _best_first(scores: Floats) -> Ints:
    """Scores that differ only by rounding tie, and the earlier column wins."""
    return np.argsort(-settled(scores), kind="stable")


def stepwise(
    relevance: Floats, between: Callable[[int], Floats], k: int | None, forward: bool
) -> list[Round]:
    """Add (or remove) the attribute that leaves the highest merit, until there are k; without
    k, until a round does not help. That last round ends the path."""
    inside, sign = np.full(len(relevance), not forward), 1 if forward else -1
    overlap = sum((between(int(j)) for j in np.flatnonzero(inside)), np.zeros(len(relevance)))

    def reached(rivals: Ints, merits: Floats) -> Round:
        sums = relevance[inside].sum(), overlap[inside].sum() / 2
        return Round(np.flatnonzero(inside), float(sums[0]), float(sums[1]), rivals, merits)

    path = [] if forward else [reached(np.zeros(0, int), np.zeros(0))]
    while inside.sum() != (k or (len(relevance) if forward else 1)):
        movable = np.flatnonzero(inside != forward)
        merits = merit(
            relevance[inside].sum() + sign * relevance[movable],
            overlap[inside].sum() / 2 + sign * overlap[movable],
            int(inside.sum()) + sign,
        )
        best = _best_first(merits)[:RIVALS]
        inside[movable[best[0]]] = forward
        overlap = overlap + sign * between(movable[best[0]])
        path.append(reached(movable[best], merits[best]))
        if k is None and len(path) > 1 and path[-1].merit < path[-2].merit + sign * TIE:
            break
    return path


def exhaustive(relevance: Floats, between: Callable[[int], Floats], k: int | None) -> list[Round]:
    """The best subset of each size up to k. Subset s holds attribute j if its bit j is set."""

    def over_subsets(values: Floats) -> Floats:
        sums = np.zeros(1)
        for value in values:
            sums = np.append(sums, sums + value)
        return sums

    count = len(relevance)
    relevances, sizes = over_subsets(relevance), over_subsets(np.ones(count))
    redundancies = np.zeros(1)
    for j in range(count):
        redundancies = np.append(redundancies, redundancies + over_subsets(between(j)[:j]))
    merits = settled(merit(relevances, redundancies, sizes))
    path = []
    for size in range(1, (k or count) + 1):
        s = int(np.where(sizes == size, merits, -1).argmax())
        members = np.flatnonzero(s >> np.arange(count) & 1)
        sums = float(relevances[s]), float(redundancies[s])
        path.append(Round(members, *sums, np.zeros(0, int), np.zeros(0)))
    return path


def _surprise(statistics: Floats, freedom: Ints) -> Floats:
    """−ln p, by the leading term of the tail where p itself is too small to hold."""
    from scipy.special import gammaln

    p, half, a = p_value(statistics, freedom), statistics / 2, freedom.clip(min=1) / 2
    tail = half - (a - 1) * np.log(half.clip(min=1)) + gammaln(a)
    return np.where(p > 1e-300, -np.log(p.clip(min=1e-300)), tail)


def labelled_rows(data: Table) -> Table:
    assert data.target is not None
    rows = counting(data, data.target.name)
    if not rows.any():
        raise Refusal(f"No row has a value of “{data.target.name}” to judge the attributes by.")
    return data.only(rows)


def _search(
    data: Table, features: Sequence[Attribute], method: str, k: int | None, ctx: Context
) -> Selection:
    assert data.target is not None
    relevance, chance = fair_correlations(data, data.target, features, ctx.child(0, 0.1))
    seen: dict[int, Floats] = {}

    def between(j: int) -> Floats:
        if j not in seen:
            share = 0.1 + 0.9 * len(seen) / len(features)
            part = ctx.child(share, share, f"comparing with {features[j].name}")
            seen[j] = fair_correlations(data, features[j], features, part)[0]
            seen[j][j] = 0
        return seen[j]

    if method == "exhaustive":
        path = exhaustive(relevance, between, k)
    else:
        path = stepwise(relevance, between, k, forward=method == "forward")
    best = path[-1] if k else max(path, key=lambda r: (round(r.merit, DIGITS), -len(r.members)))
    names = tuple(attribute.name for attribute in features)
    order = _best_first(relevance)
    return Selection(names, relevance, order, best.members, path=tuple(path), chance=chance)


def fit_selection(data: Table, params: Params, ctx: Context) -> Selection:
    features, method = data.features(), params["method"]
    data, k = labelled_rows(data), params["k"] and min(params["k"], len(features))
    assert data.target is not None
    if method in SEARCHES and features:
        return _search(data, features, method, k, ctx)
    scores: Floats = np.zeros(len(features))
    chance: Floats = np.zeros(len(features))
    freedom = np.zeros(len(features), int)
    if method == "correlation":
        scores, chance = fair_correlations(data, data.target, features, ctx)
    elif method == "gain":
        for part in partitions(data, features, method, ctx):
            if is_many_valued(data, features[part.places[0]]):
                chance[part.places] = chance_gain(part.counts[0])
            scores[part.places] = gains(part.counts, data.weights.sum(), chance[part.places])
    elif method == "chi-square":
        for part in partitions(data, features, method, ctx):
            scores[part.places] = chi_square(part.counts)
            freedom[part.places] = degrees_of_freedom(part.counts)
    ctx.progress(1.0)
    tested = method == "chi-square"
    order = _best_first(_surprise(scores, freedom) if tested else scores)
    kept = order[: k or min(MOST_BY_DEFAULT, math.ceil(len(features) / 2))]
    names = tuple(attribute.name for attribute in features)
    return Selection(names, scores, order, kept, freedom if tested else None, chance=chance)

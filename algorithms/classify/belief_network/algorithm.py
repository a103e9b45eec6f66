"""Filling a network's tables: by counting, or by gradient ascent on the likelihood
(Russell, Binder, Koller and Kanazawa, 1995)."""

import numpy as np

from algorithms.classify.belief_network.elimination import Elimination, Plan, batches
from algorithms.classify.belief_network.entries import Entries
from algorithms.core.contract.cancelling import stop_if_cancelled
from algorithms.core.contract.context import Context
from algorithms.core.contract.parameters import Params
from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.belief_network import Network
from algorithms.core.data.table import MISSING
from algorithms.core.storage.stored import stored
from algorithms.shared.entropy import ln
from algorithms.shared.ties import TIE

PROJECTED, DIVIDED = "projected", "divide-by-sum"
FLOOR, USUAL_RATE, MOST_HALVINGS, RANDOM_STARTS = 1e-6, 0.01, 50, 3
# The most steps, and the gain per tuple that ends them. Without gaps a step needs no inference.
WITH_GAPS, WITHOUT_GAPS = (300, 1e-6), (3000, 1e-12)


def count(entries: Entries, tuples: Ints, counts: Floats) -> Floats:
    """For each entry, the tuples that show its state and its parents' states."""
    plan, found = Plan(entries, range(len(entries.network)), ()), np.zeros(len(entries))
    for variable, family in enumerate(entries.network.families):
        stop_if_cancelled()
        whole = (tuples[:, family] != MISSING).all(axis=1)
        start, stop = entries.starts[variable : variable + 2]
        cells = plan.used_entries(variable, tuples)[whole] - start
        found[start:stop] = np.bincount(cells, counts[whole], stop - start)
    return found


def estimate(entries: Entries, counts: Floats, added: int) -> Floats:
    """A row of a table with nothing to count stays as it was."""
    totals = entries.row_sums(counts + added)
    return np.divide(counts + added, totals, out=entries.weights.copy(), where=totals > 0)


class Sample:
    """Training tuples. The complete ones are counted once; the others need inference."""

    def __init__(self, entries: Entries, tuples: Ints, counts: Floats) -> None:
        complete = (tuples != MISSING).all(axis=1)
        self.entries, self.size, self.has_gaps = entries, float(counts.sum()), not complete.all()
        self._counted = count(entries, tuples[complete], counts[complete])
        self._tuples, kind = np.unique(tuples[~complete], axis=0, return_inverse=True)
        self._counts = np.bincount(kind.ravel(), counts[~complete]).astype(float)
        self._batches = list(batches(entries, self._tuples))

    def expect(self, weights: Floats) -> tuple[float, Floats]:
        """ln P(data), and Σ_d P(Y_i = y_ij, U_i = u_ik | X_d) for each entry."""
        logs, expected = ln(weights), self._counted.copy()
        likelihood = float(self._counted @ logs)
        for plan, rows in self._batches:
            done = Elimination(plan, logs, self._tuples[rows])
            likelihood += float(done.log_evidence @ self._counts[rows])
            expected += done.expected_counts(self._counts[rows])
        return likelihood, expected


@stored("belief-step")
class GradientStep:
    """Each array has a number for every entry. `expected` is the gradient's numerator."""

    before: Floats
    expected: Floats
    rates: Floats
    after: Floats

    @property
    def gradient(self) -> Floats:
        return self.expected / self.before


@stored("belief-ascent")
class Ascent:
    """`log_likelihoods` begins before the first step. `settled` is whether it stopped rising."""

    rule: str
    first: GradientStep
    log_likelihoods: Floats
    settled: bool


def ascend(
    sample: Sample, weights: Floats, rule: str, rate: float | None, steps: int | None, ctx: Context
) -> tuple[Floats, Ascent]:
    """Without a `rate`, each row of each table gets its own. Without `steps`, until settled."""
    entries = sample.entries
    most, tolerance = WITH_GAPS if sample.has_gaps else WITHOUT_GAPS
    most = steps or most
    if weights.min() < FLOOR:
        weights = stepped(entries, weights, 0 * weights, PROJECTED)
    likelihood, expected = sample.expect(weights)
    history, first, settled = [likelihood], None, False
    while len(history) <= most and (steps or not settled):
        ctx.progress((len(history) - 1) / most, f"gradient step {len(history)}")
        if rate is None:
            rates = _own_rates(entries, weights, expected)
        else:
            rates = np.full(len(weights), rate)
        for halvings in range(MOST_HALVINGS + 1):
            moved = stepped(entries, weights, rates * expected / weights, rule)
            likelihood, next_expected = sample.expect(moved)
            if likelihood >= history[-1] or rule == DIVIDED:
                break
            if halvings == MOST_HALVINGS or history[-1] - likelihood < 1e-13 * sample.size:
                rates, moved, likelihood, next_expected = 0 * rates, weights, history[-1], expected
                break
            rates, rate = rates / 2, rate and rate / 2
        first = first or GradientStep(weights, expected, rates, moved)
        settled = abs(likelihood - history[-1]) < tolerance * sample.size
        weights, expected = moved, next_expected
        history.append(likelihood)
    assert first is not None
    return weights, Ascent(rule, first, np.array(history), settled)


def stepped(entries: Entries, weights: Floats, moves: Floats, rule: str) -> Floats:
    """w + rate × gradient, brought back to rows that sum to 1."""
    raised = weights + moves
    if rule == DIVIDED:
        return np.maximum(raised / entries.row_sums(raised), np.finfo(float).tiny)
    for rows in entries.rows:
        raised[rows] = _projected(raised[rows])
    return raised


def _projected(rows: Floats) -> Floats:
    """Take the same amount from each entry of a row, so that it sums to 1, but none below the
    floor. While the floor is not met, that amount is the rate times the mean gradient."""
    length = rows.shape[1]
    floor = min(FLOOR, 0.5 / length)
    largest = np.sort(rows, axis=1)[:, ::-1].cumsum(axis=1)
    free = np.arange(1, length + 1)
    amount = ((largest + (length - free) * floor - 1) / free).max(axis=1, keepdims=True)
    projected = np.maximum(rows - amount, floor)
    return projected / projected.sum(axis=1, keepdims=True)


def _own_rates(entries: Entries, weights: Floats, expected: Floats) -> Floats:
    """A row's gradient grows with the tuples behind it, so no one rate suits all. Each row starts
    from Newton's rate and halves it until Σ_j expected_j ln w_j does not fall; if that holds in
    every row, the likelihood cannot fall either."""
    rates = np.zeros(len(weights))
    for rows in entries.rows:
        w, n = weights[rows], expected[rows]
        gradient = n / w
        free = (w > 1.001 * FLOOR) | (gradient >= n.sum(axis=1, keepdims=True))
        mean = (gradient * free).sum(axis=1) / np.maximum(free.sum(axis=1), 1)
        squares = ((gradient - mean[:, None]) * free) ** 2
        curvature = (squares * gradient / w).sum(axis=1)
        rate = np.divide(squares.sum(axis=1), curvature, out=0 * mean, where=curvature > 0)
        trying = np.flatnonzero(rate)
        for _ in range(MOST_HALVINGS):
            moved = _projected(w[trying] + rate[trying, None] * gradient[trying])
            change = (n[trying] * np.log(moved / w[trying])).sum(axis=1)
            trying = trying[change < -1e-14 * n[trying].sum(axis=1)]
            if not len(trying):
                break
            rate[trying] /= 2
        rate[trying] = 0
        rates[rows] = rate[:, None]
    return rates


def random_start(entries: Entries, rng: np.random.Generator) -> Floats:
    drawn = rng.uniform(0.2, 1, len(entries))
    return drawn / entries.row_sums(drawn)


def hidden_variables(tuples: Ints) -> list[int]:
    return np.flatnonzero((tuples == MISSING).all(axis=0)).tolist()


def alike_states(network: Network, hidden: list[int]) -> list[int]:
    """The hidden variables whose children's tables treat all their states alike. The gradient
    then does so too, for ever."""

    def differs(parent: int, child: int) -> bool:
        axis = network.families[child].index(parent)
        return bool(np.ptp(network.variables[child].table, axis=axis).max() > TIE)

    arcs = [arc for arc in network.arcs if arc[0] in hidden]
    return sorted({arc[0] for arc in arcs} - {arc[0] for arc in arcs if differs(*arc)})


def random_starts(network: Network, hidden: list[int], params: Params) -> int:
    if params["starts"] is not None:
        return int(params["starts"])
    return RANDOM_STARTS if not params["steps"] and alike_states(network, hidden) else 0


def best_ascent(
    sample: Sample, hidden: list[int], params: Params, ctx: Context
) -> tuple[Floats, Ascent]:
    entries, rule, steps = sample.entries, params["step"], params["steps"]
    by_hand = steps or rule == DIVIDED
    rate = params["rate"] or (USUAL_RATE if by_hand else None)
    drawn = random_starts(entries.network, hidden, params)
    tries, rng = max(drawn, 1), ctx.rng()

    def attempt(place: int) -> tuple[Floats, Ascent]:
        start = random_start(entries, rng) if drawn else entries.weights
        part = ctx.child(place / tries, (place + 1) / tries)
        return ascend(sample, start, rule, rate, steps, part)

    return max(map(attempt, range(tries)), key=lambda tried: tried[1].log_likelihoods[-1])

"""Exact inference by variable elimination, for many tuples at once.

A tuple holds a state for each variable, or MISSING. A factor has an axis for each unknown variable
of its scope, in the network's order, and a last one for the tuples. It holds logarithms, so that
a product of thousands of probabilities does not vanish.
"""

import heapq
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.classify.belief_network.entries import Entries
from algorithms.core.contract.cancelling import stop_if_cancelled
from algorithms.core.contract.errors import Refusal
from algorithms.core.data.arrays import Bools, Floats, Ints, row_blocks
from algorithms.core.data.table import MISSING
from algorithms.shared.entropy import ln

MAX_CELLS = 20_000_000

Scope = tuple[int, ...]


@dataclass(frozen=True)
class Bucket:
    """Multiply these factors, which together span `scope`, and sum `variable` out."""

    variable: int
    factors: tuple[int, ...]
    scope: Scope


class Plan:
    """The order of elimination. The first factors are the `tables` of these variables; each
    bucket then makes one more. The variable that makes the smallest product goes next."""

    def __init__(
        self, entries: Entries, tables: Iterable[int], unknown: Iterable[int], last: int = MISSING
    ) -> None:
        self.entries, self.tables, self.buckets = entries, sorted(tables), list[Bucket]()
        families, sizes = entries.network.families, entries.sizes
        self.unknown = {v for v in unknown if sizes[v] > 1 or v == last} & set(self.tables)
        self.scopes: list[Scope] = []
        self.cells = len(self.tables)
        self._holding: dict[int, set[int]] = {variable: set() for variable in self.unknown}
        self._joined = {variable: {variable} for variable in self.unknown}
        self._cost = {variable: sizes[variable] for variable in self.unknown}
        for table in self.tables:
            self._add_factor(self.unknown.intersection(families[table]))
        waiting = [(v == last, cost, v) for v, cost in self._cost.items()]
        heapq.heapify(waiting)
        while waiting:
            _, cost, variable = heapq.heappop(waiting)
            if self._cost.get(variable) == cost:
                for other in self._sum_out(variable):
                    heapq.heappush(waiting, (other == last, self._cost[other], other))

    def _add_factor(self, scope: set[int]) -> None:
        for variable in scope:
            self._holding[variable].add(len(self.scopes))
            added = scope - self._joined[variable]
            self._cost[variable] *= math.prod(self.entries.sizes[each] for each in added)
            self._joined[variable] |= added
        self.scopes.append(tuple(sorted(scope)))

    def _sum_out(self, variable: int) -> set[int]:
        scope, factors = self._joined.pop(variable), self._holding.pop(variable)
        self.cells += self._cost.pop(variable)
        if self.cells > MAX_CELLS:
            raise Refusal(
                "The network is too dense for exact inference: summing out "
                f"{self.entries.network.names[variable]} joins {len(scope):,} variables, which "
                f"takes the tables past the limit of {MAX_CELLS:,} numbers. Remove some arcs, "
                "or observe more of the variables."
            )
        self.buckets.append(Bucket(variable, tuple(sorted(factors)), tuple(sorted(scope))))
        rest = scope - {variable}
        for other in rest:
            self._holding[other] -= factors
            self._joined[other].remove(variable)
            self._cost[other] //= self.entries.sizes[variable]
        self._add_factor(rest)
        return rest

    def spread(self, values: Floats, scope: Scope, over: Scope) -> Floats:
        """With an axis of length 1 for each variable of `over` that `scope` lacks."""
        return values.reshape(*(self.entries.sizes[v] if v in scope else 1 for v in over), -1)

    def used_entries(self, factor: int, tuples: Ints) -> Ints:
        """For each cell of a table's factor, which entry of the network stands there."""
        table, scope = self.tables[factor], self.scopes[factor]
        places, stride = self.entries.starts[table : table + 1], 1
        for variable in reversed(self.entries.network.families[table]):
            size = self.entries.sizes[variable]
            if variable in scope:
                states = np.arange(size).reshape(-1, *[1] * (len(scope) - scope.index(variable)))
            else:
                states = np.maximum(tuples[:, variable], 0).astype(np.int64)
            places, stride = places + stride * states, stride * size
        return np.broadcast_to(places, (*places.shape[:-1], len(tuples)))


class Elimination:
    """One pass through a plan. `log_evidence` is each tuple's ln P(what it shows)."""

    def __init__(self, plan: Plan, log_weights: Floats, tuples: Ints) -> None:
        self.plan, self.tuples = plan, tuples
        self.used = [plan.used_entries(factor, tuples) for factor in range(len(plan.tables))]
        self.factors: list[Floats] = [log_weights[used] for used in self.used]
        self._conditionals: list[Floats] = []
        for bucket in plan.buckets:
            stop_if_cancelled()
            axis = bucket.scope.index(bucket.variable)
            conditional, summed = normalised(self._product(bucket), axis)
            self._conditionals.append(conditional)
            self.factors.append(summed)
        numbers = (f for f, scope in zip(self.factors, plan.scopes, strict=True) if not scope)
        self.log_evidence: Floats = sum(numbers, np.zeros(len(tuples)))

    def _product(self, bucket: Bucket) -> Floats:
        plan, shown = self.plan, self.tuples[:, bucket.variable]
        states = np.arange(plan.entries.sizes[bucket.variable])[:, None]
        allowed = np.where((shown == MISSING) | (shown == states), 0.0, -np.inf)
        product = plan.spread(allowed, (bucket.variable,), bucket.scope)
        for factor in bucket.factors:
            product = product + plan.spread(self.factors[factor], plan.scopes[factor], bucket.scope)
        return product

    @property
    def last_posterior(self) -> Floats:
        """Of the variable that went last: tuples × states, zeros for an impossible tuple."""
        return (self._conditionals[-1] * np.isfinite(self.log_evidence)).T

    def family_posteriors(self) -> list[Floats]:
        """For each table's factor, P(its scope | the tuple), by a pass back through the buckets."""
        plan, possible = self.plan, np.isfinite(self.log_evidence).astype(float)
        beliefs: list[Floats] = [possible] * len(plan.scopes)
        for place, bucket in reversed(list(enumerate(plan.buckets))):
            stop_if_cancelled()
            made = len(plan.tables) + place
            rest = plan.spread(beliefs[made], plan.scopes[made], bucket.scope)
            joint = self._conditionals[place] * rest
            for factor in bucket.factors:
                others = (i for i, v in enumerate(bucket.scope) if v not in plan.scopes[factor])
                beliefs[factor] = joint.sum(axis=tuple(others))
        return beliefs[: len(plan.tables)]

    def expected_counts(self, counts: Floats) -> Floats:
        """For each entry, Σ_d P(Y_i = y_ij, U_i = u_ik | X_d), with X_d taken `counts[d]` times."""
        starts, found = self.plan.entries.starts, np.zeros(len(self.plan.entries))
        posteriors = self.family_posteriors()
        for table, used, posterior in zip(self.plan.tables, self.used, posteriors, strict=True):
            start, stop = starts[table : table + 2]
            shares = (posterior * counts).ravel()
            found[start:stop] = np.bincount(used.ravel() - start, shares, stop - start)
        return found


def normalised(logs: Floats, axis: int) -> tuple[Floats, Floats]:
    """The shares along an axis, and the logarithm of their sum."""
    largest = logs.max(axis=axis, keepdims=True)
    largest[largest == -np.inf] = 0
    shares = np.exp(logs - largest)
    sums = shares.sum(axis=axis, keepdims=True)
    shares /= np.maximum(sums, 1)
    return shares, (ln(sums) + largest).squeeze(axis)


def batches(entries: Entries, tuples: Ints, last: int = MISSING) -> Iterator[tuple[Plan, Ints]]:
    """The tuples' positions, in groups that share a plan and fit in memory. Those that lack
    only what all of them lack are kept apart, since their plan is much the cheaper."""
    unknown = tuples == MISSING
    fullest = (unknown == unknown.all(axis=0)).all(axis=1)
    for group in (np.flatnonzero(fullest), np.flatnonzero(~fullest)):
        if len(group):
            yield from _planned(entries, unknown, group, last)


def _planned(
    entries: Entries, unknown: Bools, group: Ints, last: int
) -> Iterator[tuple[Plan, Ints]]:
    lacking = np.flatnonzero(unknown[group].any(axis=0)).tolist()
    try:
        plan = Plan(entries, range(unknown.shape[1]), lacking, last)
    except Refusal:
        # The gaps of many tuples can together be too much where each tuple's own are not.
        if len(group) == 1:
            raise
        for half in np.array_split(group, 2):
            yield from _planned(entries, unknown, half, last)
        return
    for some in row_blocks(len(group), len(group) * plan.cells):
        yield plan, group[some]

"""Learning a graph: tree-augmented naive Bayes (Friedman, Geiger and Goldszmidt, 1997).

The class is variable 0 and a parent of every attribute. Each attribute may have one more parent.
"""

import math

import numpy as np

from algorithms.classify.belief_network.entries import MAX_ENTRIES
from algorithms.classify.belief_network.sources import Source, tuples_of
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.data.arrays import CELLS_AT_ONCE, Floats, Ints, chunks
from algorithms.core.data.belief_network import Network, Variable
from algorithms.core.data.table import MISSING, Attribute, Table
from algorithms.core.storage.stored import stored
from algorithms.shared.contingency import cross_table
from algorithms.shared.cuts import entropy_cuts, interval_labels
from algorithms.shared.entropy import gain, x_log_x
from algorithms.shared.ties import settled

# Arcs are sought among the most telling attributes, up to so many states each and in all.
MOST_STATES, MOST_STATES_IN_ALL = 60, 600


@stored("belief-arc")
class Arc:
    """`information` is I(parent; child | class) in nats, over the `tuples` that show all three.
    `cost` is how many free probabilities the arc adds."""

    parent: int
    child: int
    information: float
    tuples: float
    cost: int


def learn(
    data: Table, shape: str, ctx: Context
) -> tuple[Network, tuple[Source, ...], tuple[Arc, ...]]:
    """A network with uniform tables. An attribute that shows a single state is left out."""
    data = data.only(data.y != MISSING)
    assert data.target is not None
    sources, states = [_source(data, data.target)], [data.classes]
    for attribute in ctx.child(0, 0.5).each(data.features(), "attribute"):
        source = _source(data, attribute)
        seen = source.states(data)
        if np.count_nonzero(np.bincount(seen[seen != MISSING])) > 1:
            sources.append(source)
            states.append(attribute.values if source.cuts is None else interval_labels(source.cuts))
    sizes = np.array([len(each) for each in states])
    arcs: tuple[Arc, ...] = ()
    if shape != "naive":
        arcs = _arcs(tuples_of(data, tuple(sources)), data.weights, sizes, shape == "forest", ctx)
    other = {arc.child: (arc.parent,) for arc in arcs}
    families = [(0,), *((0, *other.get(child, ()), child) for child in range(1, len(sources)))]
    shapes = [tuple(sizes[list(family)].tolist()) for family in families]
    if sum(map(math.prod, shapes)) > MAX_ENTRIES:
        raise Refusal(
            f"The tables would hold more than {MAX_ENTRIES:,} probabilities. Leave out "
            f"attributes with many values, such as “{sources[1 + sizes[1:].argmax()].column}”."
        )
    variables = (
        Variable(
            source.column,
            own,
            tuple(sources[parent].column for parent in family[:-1]),
            np.full(table, 1 / len(own)),
        )
        for source, own, family, table in zip(sources, states, families, shapes, strict=True)
    )
    return Network(tuple(variables)), tuple(sources), arcs


def _source(data: Table, attribute: Attribute) -> Source:
    if attribute.is_categorical:
        return Source(attribute.name, np.arange(len(attribute.values)))
    return Source(attribute.name, cuts=entropy_cuts(data, attribute.name, None))


def _arcs(
    tuples: Ints, weights: Floats, sizes: Ints, must_pay: bool, ctx: Context
) -> tuple[Arc, ...]:
    """The maximum spanning tree, grown by Prim's method from the most telling attribute. If arcs
    must pay for their probabilities (by Akaike's criterion), the tree may fall into a forest."""
    chosen = _candidates(tuples, weights, sizes)
    if len(chosen) < 2:
        return ()
    evidence, known = _dependence(tuples, weights, sizes, chosen, ctx)
    information = evidence / np.where(known > 0, known, 1)
    cost = np.outer(sizes[chosen] - 1, sizes[chosen] - 1) * sizes[0]
    worth = np.round(np.maximum(evidence - cost, 0) if must_pay else information, 9)
    arcs, inside = [], np.arange(len(chosen)) == 0
    best, nearest = worth[0], np.zeros(len(chosen), int)
    while not inside.all():
        child = int(np.where(inside, -np.inf, best).argmax())
        pair = nearest[child], child
        if worth[pair] > 0 or not must_pay:
            parent, own = chosen[list(pair)].tolist()
            arcs.append(
                Arc(parent, own, float(information[pair]), float(known[pair]), int(cost[pair]))
            )
        inside[child] = True
        nearest = np.where(worth[child] > best, child, nearest)
        best = np.maximum(best, worth[child])
    return tuple(arcs)


def most_telling(tuples: Ints, weights: Floats, sizes: Ints) -> Ints:
    """The attributes that have few enough states, by falling information gain."""

    def telling(attribute: int) -> float:
        shape = sizes[attribute], sizes[0]
        counts = cross_table(tuples[:, attribute], tuples[:, 0], shape, weights)
        return float(settled(gain(counts)))

    small = (1 + np.flatnonzero(sizes[1:] <= MOST_STATES)).tolist()
    return np.array(sorted(small, key=telling, reverse=True), np.int64)


def _candidates(tuples: Ints, weights: Floats, sizes: Ints) -> Ints:
    order = most_telling(tuples, weights, sizes)
    return order[sizes[order].cumsum() <= MOST_STATES_IN_ALL]


def _dependence(
    tuples: Ints, weights: Floats, sizes: Ints, chosen: Ints, ctx: Context
) -> tuple[Floats, Floats]:
    """For each pair of attributes, n × I(A; B | class), and the n tuples that show both."""
    starts = sizes[chosen].cumsum() - sizes[chosen]
    owner = np.repeat(chosen, sizes[chosen])
    state = np.arange(len(owner)) - np.repeat(starts, sizes[chosen])

    def by_attribute(values: Floats, axis: int) -> Floats:
        return np.add.reduceat(values, starts, axis)

    evidence, known = np.zeros((2, len(chosen), len(chosen)))
    for label in range(sizes[0]):
        rows, both = np.flatnonzero(tuples[:, 0] == label), np.zeros((len(owner), len(owner)))
        for span in chunks(len(rows), CELLS_AT_ONCE // len(owner)):
            ctx.progress(0.5 + 0.5 * label / sizes[0], "weighing pairs of attributes")
            some = rows[span]
            has = (tuples[np.ix_(some, owner)] == state).astype(float)
            both += (has.T * weights[some]) @ has
        single = by_attribute(both, 1)
        singles, pairs = by_attribute(x_log_x(single), 0), by_attribute(single, 0)
        evidence += by_attribute(by_attribute(x_log_x(both), 0), 1) + x_log_x(pairs)
        evidence -= singles + singles.T
        known += pairs
    return np.maximum(evidence, 0) * math.log(2), known

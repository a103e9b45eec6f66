"""Changes to a network. Each gives a new one, and keeps as much of the tables as it can."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from algorithms.classify.belief_network.entries import MAX_ENTRIES, given
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.data.arrays import Bools, Floats
from algorithms.core.data.belief_network import Network, Variable
from algorithms.core.data.table import Kind, Table
from algorithms.core.show.text import exact, number
from algorithms.shared.columns import tally
from algorithms.shared.cuts import equal_frequency_cuts, interval_labels

MAX_PARENTS = 30
MOST_COLUMNS, INTERVALS, FEW_NUMBERS = 200, 3, 6
# A row such as 0.333, 0.333, 0.333 is taken to mean thirds.
ROUNDING = 0.0015


def _uniform(name: str, states: Sequence[str]) -> Variable:
    return Variable(name, tuple(states), (), np.full(len(states), 1 / len(states)))


def from_columns(data: Table, ctx: Context) -> Network:
    """A variable for each feature and for the class, with no arcs yet."""
    attributes = (*([data.target] if data.target else []), *data.features())
    variables = []
    for attribute in ctx.each(attributes[:MOST_COLUMNS], "column"):
        states = attribute.values
        if attribute.kind is Kind.NUMERIC and not data.missing(attribute.name).all():
            values = tally(data, attribute.name)
            states = tuple(map(exact, values.values[: FEW_NUMBERS + 1]))
            if len(states) > FEW_NUMBERS:
                states = interval_labels(equal_frequency_cuts(values, INTERVALS))
        variables.append(_uniform(attribute.name, states or ("yes", "no")))
    return Network(tuple(variables), f"{data.name} network")


def _with(network: Network, changed: dict[int, Variable]) -> Network:
    variables = tuple(changed.get(i, each) for i, each in enumerate(network.variables))
    return replace(network, variables=variables)


def _check_growth(network: Network, added: float) -> None:
    if added + sum(variable.table.size for variable in network.variables) > MAX_ENTRIES:
        raise Refusal(f"The tables would pass {MAX_ENTRIES:,} probabilities. Remove some arcs.")


def add_variable(network: Network) -> Network:
    name = next(name for n in count(len(network) + 1) if (name := f"X{n}") not in network.names)
    return replace(network, variables=(*network.variables, _uniform(name, ("yes", "no"))))


def remove_variable(network: Network, variable: int) -> Network:
    for parent, child in network.arcs:
        if parent == variable:
            network = remove_arc(network, parent, child)
    kept = (*network.variables[:variable], *network.variables[variable + 1 :])
    return replace(network, variables=kept)


def rename(network: Network, variable: int, name: str) -> Network:
    old, name = network.names[variable], name.strip()
    if not name or (name != old and name in network.names):
        raise Refusal("Give each variable a name of its own.")

    def new(each: str) -> str:
        return name if each == old else each

    renamed = (
        replace(each, name=new(each.name), parents=tuple(map(new, each.parents)))
        for each in network.variables
    )
    return replace(network, variables=tuple(renamed))


def add_arc(network: Network, parent: int, child: int) -> Network:
    """Every new row starts as a copy of the row that it comes from."""
    own, names = network.variables[child], network.names
    if (parent, child) in network.arcs:
        return network
    if child in network.with_ancestors([parent]):
        path = [parent]
        while path[0] != child:
            above = network.families[path[0]][:-1]
            path.insert(0, next(v for v in above if child in network.with_ancestors([v])))
        cycle = " → ".join(names[variable] for variable in (*path, child))
        raise Refusal(f"That arc would close the cycle {cycle}, and a belief network has none.")
    if len(own.parents) == MAX_PARENTS:
        raise Refusal(f"A variable can have {MAX_PARENTS} parents at most. Remove an arc first.")
    size = len(network.variables[parent].states)
    _check_growth(network, own.table.size * (size - 1))
    table = np.repeat(own.table[..., None, :], size, axis=-2)
    return _with(network, {child: replace(own, parents=(*own.parents, names[parent]), table=table)})


def remove_arc(network: Network, parent: int, child: int) -> Network:
    """The rows that differed only by that parent are averaged."""
    own, axis = network.variables[child], network.families[child].index(parent)
    parents = (*own.parents[:axis], *own.parents[axis + 1 :])
    return _with(network, {child: replace(own, parents=parents, table=own.table.mean(axis=axis))})


def set_states(network: Network, variable: int, states: Sequence[str]) -> Network:
    """A state keeps its numbers if it keeps its name, or takes the place of one that is gone."""
    old = network.variables[variable].states
    if not states or len(set(states)) < len(states):
        raise Refusal("List the variable's states, each once, with commas between.")
    touched = [family[-1] for family in network.families if variable in family]
    cells = sum(network.variables[each].table.size for each in touched)
    _check_growth(network, cells * (len(states) / len(old) - 1))
    gone = iter(place for place, state in enumerate(old) if state not in states)
    places = [old.index(state) if state in old else next(gone, len(old)) for state in states]
    changed = {}
    for each in touched:
        own, axis = network.variables[each], network.families[each].index(variable)
        fresh = np.full_like(own.table.take([0], axis), 1 / len(own.states))
        changed[each] = replace(own, table=np.append(own.table, fresh, axis).take(places, axis))
    table = changed[variable].table
    table = table if len(states) == len(old) else _scaled(table)
    changed[variable] = replace(changed[variable], states=tuple(states), table=table)
    return _with(network, changed)


def _scaled(table: Floats) -> Floats:
    sums = table.sum(axis=-1, keepdims=True)
    scaled = np.divide(table, sums, out=np.full(table.shape, 1 / table.shape[-1]), where=sums > 0)
    return np.where(abs(sums - 1) < 1e-12, table, scaled)


def set_entry(network: Network, variable: int, row: int, state: int, value: float) -> Network:
    """The last state takes what the others leave. Of two states, either takes the other's rest."""
    own = network.variables[variable]
    rows = own.table.reshape(-1, len(own.states)).copy()
    rows[row, state], last = value, len(own.states) - 1
    if state < last or last == 1:
        rest = last if state < last else 0
        rows[row, rest] = max(0.0, round(1 - np.delete(rows[row], rest).sum(), 14))
    return _with(network, {variable: replace(own, table=rows.reshape(own.table.shape))})


def is_wrong(sums: Floats) -> Bools:
    return abs(sums - 1) > ROUNDING


def unfinished(network: Network) -> tuple[int, str] | None:
    """The first variable that has a row whose sum is not 1, and that fault in words."""
    for variable, own in enumerate(network.variables):
        sums = own.table.reshape(-1, len(own.states)).sum(axis=1)
        for row in np.flatnonzero(is_wrong(sums))[:1].tolist():
            where = f" given {given(network, variable, row)}" if own.parents else ""
            return variable, (
                f"The probabilities of {own.name}{where} add up to {number(sums[row])}. "
                "Make them add up to 1."
            )
    return None


def finished(network: Network) -> Network:
    """With rounded rows scaled to sum to 1 exactly."""
    scaled = {i: replace(own, table=_scaled(own.table)) for i, own in enumerate(network.variables)}
    return _with(network, scaled)

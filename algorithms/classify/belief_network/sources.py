"""How the columns of a table give the states of a network's variables."""

import re
from contextlib import suppress

import numpy as np

from algorithms.core.contract.errors import SettingError
from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.belief_network import Network, Variable
from algorithms.core.data.table import MISSING, Table
from algorithms.core.show.text import listed, shown
from algorithms.core.storage.stored import stored
from algorithms.shared.cuts import interval_labels, interval_of
from algorithms.validation.labels import positions


@stored("belief-source")
class Source:
    """A label's state is `state_of[its code]`. A number's is its interval among `cuts`, or its
    place in `numbers`. A variable without a `column` is hidden."""

    column: str = ""
    state_of: Ints | None = None
    cuts: Floats | None = None
    numbers: Floats | None = None

    def states(self, data: Table) -> Ints:
        if not self.column:
            return np.full(len(data), MISSING)
        values = data.column(self.column)
        if self.state_of is not None:
            return np.append(self.state_of, MISSING)[values]
        if self.cuts is not None:
            return np.where(np.isnan(values), MISSING, interval_of(self.cuts, values))
        assert self.numbers is not None
        order = np.argsort(self.numbers)
        nearest = order[np.minimum(self.numbers[order].searchsorted(values), len(order) - 1)]
        return np.where(self.numbers[nearest] == values, nearest, MISSING)


def tuples_of(data: Table, sources: tuple[Source, ...]) -> Ints:
    """Rows × variables."""
    tuples = np.empty((len(data), len(sources)), np.int32, order="F")
    for variable, source in enumerate(sources):
        tuples[:, variable] = source.states(data)
    return tuples


def columns_for(network: Network, data: Table) -> list[str]:
    """Each variable's column among the features and the class; "" if it has none."""
    assert data.target is not None
    names = [attribute.name for attribute in (*data.features(), data.target)]
    columns = [names[i] if i != MISSING else "" for i in positions(network.names, names)]
    if data.target.name not in columns:
        raise SettingError(
            "network",
            f"The class “{data.target.name}” is not a variable of {network.name or 'the network'}, "
            f"which has {listed(network.names)}. Choose one of those as the class, or another "
            "network.",
        )
    return columns


def sources_for(network: Network, data: Table) -> tuple[Source, ...]:
    """Refuses a value that is no state of its variable."""
    columns = columns_for(network, data)
    return tuple(
        _source(variable, data, column) if column else Source()
        for variable, column in zip(network.variables, columns, strict=True)
    )


def _source(variable: Variable, data: Table, column: str) -> Source:
    attribute = data.attribute(column)
    if attribute.is_categorical:
        source = Source(column, np.array(positions(attribute.values, variable.states), np.int64))
    elif (cuts := _cuts_in(variable.states)) is not None:
        source = Source(column, cuts=cuts)
    else:
        source = Source(column, numbers=np.array([_number(state) for state in variable.states]))
    strays = np.flatnonzero((source.states(data) == MISSING) & ~data.missing(column))
    if len(strays):
        advice = "" if attribute.is_categorical else ", or discretise the column to match"
        raise SettingError(
            "network",
            f"“{column}” is “{shown(data.cells(column, strays[:1])[0])}” in "
            f"{data.row_name(int(strays[0]))}, but the network's states for it are "
            f"{listed(variable.states)}. Give the variable the column's values as states{advice}.",
        )
    return source


def _number(state: str) -> float:
    with suppress(ValueError):
        return float(state)
    return np.nan


def _cuts_in(states: tuple[str, ...]) -> Floats | None:
    """The cuts behind states such as "< 14", "[14, 24)" and "≥ 24"."""
    cuts = np.array([_number(re.split(r"[<,]", each)[-1].strip(" )")) for each in states[:-1]])
    if not np.isfinite(cuts).all() or (np.diff(cuts) <= 0).any():
        return None
    typed = [state.replace(" ", "").replace(">=", "≥") for state in states]
    return cuts if typed == [label.replace(" ", "") for label in interval_labels(cuts)] else None

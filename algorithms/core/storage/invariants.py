"""What must hold of the core types beyond their annotations, checked when one is read."""

from collections.abc import Sized
from types import NoneType

import numpy as np

from algorithms.core.contract.cancelling import cancellable
from algorithms.core.contract.method import Transformer
from algorithms.core.data.arrays import Array, Ints, types_in
from algorithms.core.data.baskets import Baskets
from algorithms.core.data.belief_network import Network
from algorithms.core.data.recipe import Derivation
from algorithms.core.data.sequences import Sequences
from algorithms.core.data.table import MISSING, Attribute, Kind, Role, Table
from algorithms.core.show.figures import (
    Bars,
    Boxes,
    Graph,
    Image,
    Labels,
    Lines,
    Matrix,
    Points,
    Tree,
)
from algorithms.core.show.result_table import ColumnTable


def check_invariants(thing: object) -> None:
    """Raises ValueError. Other stored types check themselves in `__post_init__`."""
    if not _holds(thing):
        raise ValueError(f"The parts of a {type(thing).__name__} do not fit together.")


def _holds(thing: object) -> bool:
    match thing:
        case Attribute():
            distinct = len(set(cancellable(thing.values))) == len(thing.values)
            return distinct and (thing.role is not Role.WEIGHT or thing.kind is Kind.NUMERIC)
        case Table():
            return thing.row_ids.ndim == 1 and all(map(_fits, thing.attributes, thing.columns))
        case Baskets():
            return _within(thing.codes, len(thing.items)) and _divides(thing, thing.codes)
        case Sequences():
            return _alike(thing.elements, thing.times) and _divides(thing, thing.times)
        case Network():
            return _tables_match_states(thing)
        case Derivation():
            return isinstance(thing.step.method, Transformer)
        case ColumnTable():
            return not thing.columns or _alike(*thing.columns.values(), thing.keys)
        case Points() | Lines():
            return _alike(thing.x, thing.y)
        case Labels():
            return _alike(thing.x, thing.y, thing.texts)
        case Bars():
            return _alike(thing.left, thing.right, thing.bottom, thing.top)
        case Boxes():
            return _alike(thing.x, thing.low, thing.q1, thing.median, thing.q3, thing.high)
        case Image():
            return thing.values.ndim == 2
        case Matrix():
            return thing.values.shape == (len(thing.row_labels), len(thing.column_labels))
        case Tree():
            return _is_tree(thing)
        case Graph():
            nodes = thing.labels
            return _within(thing.edges, len(nodes)) and _alike(nodes, thing.levels, thing.keys)
    return True


def _alike(*parts: Sized | None) -> bool:
    return len({len(part) for part in parts if part is not None}) <= 1


def _within(codes: Ints, count: int, lowest: int = 0) -> bool:
    return codes.size == 0 or bool(codes.min() >= lowest and codes.max() < count)


def _fits(attribute: Attribute, column: Array) -> bool:
    if column.ndim != 1:
        return False
    if attribute.is_categorical:
        return column.dtype.kind == "i" and _within(column, len(attribute.values), MISSING)
    if attribute.kind is Kind.TEXT:
        return column.dtype == object and types_in(column) <= {str, NoneType}
    return column.dtype.kind in ("M" if attribute.kind is Kind.DATE else "iuf")


def _divides(lists: Baskets | Sequences, members: Array) -> bool:
    offsets = lists.offsets
    return (
        members.ndim == lists.row_ids.ndim == 1
        and offsets.shape == (len(lists) + 1,)
        and (offsets[0], offsets[-1]) == (0, len(members))
        and bool((offsets[:-1] <= offsets[1:]).all())
        and _alike(lists, lists.labels or None)
    )


def _tables_match_states(network: Network) -> bool:
    states = {variable.name: len(variable.states) for variable in network.variables}
    return all(
        variable.table.shape == tuple(map(states.get, (*variable.parents, variable.name)))
        for variable in network.variables
    )


def _is_tree(tree: Tree) -> bool:
    below_root = tree.parents[1:]
    per_node = (tree.text_of, tree.sizes, tree.branches or None, tree.distribution, tree.keys)
    return (
        _alike(tree.parents, *per_node)
        and bool(((below_root >= 0) & (below_root <= np.arange(len(below_root)))).all())
        and _within(tree.text_of, len(tree.texts))
        and (tree.header is None or _within(tree.header.texts, len(tree.texts)))
    )

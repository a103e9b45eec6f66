"""Schema integration: which columns and labels of two tables mean the same."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from algorithms.core.contract.errors import SettingError
from algorithms.core.contract.parameters import Params
from algorithms.core.data.arrays import Array, Ints
from algorithms.core.data.schema_edits import labelled, with_kind
from algorithms.core.data.table import BINARY, MISSING, Attribute, Kind, Role, Table
from algorithms.core.show.text import listed


class United(NamedTuple):
    """One column with the first table's values and then the second's."""

    attribute: Attribute
    column: Array
    remarks: tuple[str, ...] = ()


def check_other(data: Table, params: Params) -> None:
    if params["other"] is None:
        raise SettingError("other", "Choose the second table.")
    if not len(params["other"]):
        raise SettingError("other", "The second table has no rows.")


def table_names(first: Table, second: Table) -> tuple[str, str]:
    names = first.name or "first", second.name or "second"
    return names if names[0] != names[1] else (f"{names[0]} 1", f"{names[1]} 2")


def same_spelling(first: Sequence[str], second: Sequence[str]) -> dict[str, str]:
    """Each of `second` that is one of `first`: exactly, or else but for case, spacing and a
    closing full stop, where that leaves no doubt."""

    def loose(text: str) -> str:
        return " ".join(text.replace("_", " ").casefold().removesuffix(".").split())

    exact = set(first) & set(second)
    mine, theirs = Counter(map(loose, first)), Counter(map(loose, second))
    spelt = {loose(text): text for text in first if mine[loose(text)] == theirs[loose(text)] == 1}
    return {
        t: t if t in exact else spelt[loose(t)] for t in second if t in exact or loose(t) in spelt
    }


def shared_columns(first: Table, second: Table) -> dict[str, str]:
    """The first table's name → the second's."""
    names = [[attribute.name for attribute in each.attributes] for each in (first, second)]
    pairs = {mine: theirs for theirs, mine in same_spelling(*names).items()}
    return {name: pairs[name] for name in names[0] if name in pairs}


def picked(attribute: Attribute, column: Array, positions: Ints) -> Array:
    """The values at these positions, and a gap where the position is MISSING."""
    # A row that has no weight of its own stands for one tuple.
    gap = MISSING if attribute.is_categorical else 1 if attribute.role is Role.WEIGHT else None
    return np.append(column, np.array([gap], column.dtype))[positions]


def guest(attribute: Attribute, host: Table, name: str) -> Attribute:
    """A column of the second table, which cannot be a second class or weight."""
    if attribute.role in (Role.TARGET, Role.WEIGHT) and host.with_role(attribute.role):
        return replace(attribute, name=name, role=Role.FEATURE, guessed=False)
    return replace(attribute, name=name)


def _numerals(labels: Sequence[str]) -> bool:
    """Numbers that a float holds: an 18-digit id is not one."""
    return all(re.fullmatch(r"[-+]?([0-9]{1,15}(\.[0-9]*)?|\.[0-9]+)", label) for label in labels)


def unite(first: Table, name: str, second: Table, other: str, loosely: bool = False) -> United:
    """In the first table's kind if that can hold the second's values, and else as labels."""
    mine, theirs = first.attribute(name), second.attribute(other)
    if mine.kind is theirs.kind and not mine.is_categorical:
        return United(mine, np.concatenate([first.column(name), second.column(other)]))
    if second.missing(other).all():
        at = np.append(np.arange(len(first)), np.full(len(second), MISSING))
        return United(mine, picked(mine, first.column(name), at))
    if first.missing(name).all() and not mine.is_categorical:
        at = np.append(np.full(len(first), MISSING), np.arange(len(second)))
        attribute = replace(theirs, name=name, role=mine.role)
        return United(attribute, picked(attribute, second.column(other), at))
    if mine.kind is Kind.NUMERIC and _numerals(labelled(second, other)[0]):
        numbers = with_kind(second, other, Kind.NUMERIC).column(other)
        united = United(mine, np.concatenate([first.column(name), numbers]))
    elif mine.role is Role.WEIGHT:
        raise SettingError("other", f"“{name}” weights the rows, but is not numeric in both.")
    else:
        united = _as_labels(first, name, second, other, loosely)
    if mine.kind is theirs.kind is united.attribute.kind:
        return united
    remark = f"{mine.kind} and {theirs.kind}, now {united.attribute.kind}"
    return united._replace(remarks=(remark, *united.remarks))


def _as_labels(first: Table, name: str, second: Table, other: str, loosely: bool) -> United:
    mine, theirs = first.attribute(name), second.attribute(other)
    (own, own_codes), (others, other_codes) = labelled(first, name), labelled(second, other)
    respelt = same_spelling(own, others) if loosely and mine.is_categorical else {}
    numerals = _numerals((*own, *others))
    if numerals and theirs.kind is Kind.NUMERIC:
        by_value = {float(label): label for label in own}
        respelt = {label: by_value.get(float(label), label) for label in others}
    renamed = [f"“{label}” as “{to}”" for label, to in respelt.items() if label != to]
    others = tuple(respelt.get(label, label) for label in others)
    labels = tuple(dict.fromkeys((*own, *others)))
    new, kind = labels[len(own) :], mine.kind if mine.is_categorical else Kind.NOMINAL
    if kind in BINARY and len(labels) > 2:
        kind = Kind.NOMINAL
    if new and numerals and (kind is Kind.NOMINAL or list(own) == sorted(own, key=float)):
        labels = tuple(sorted(labels, key=float))
    elif new and kind is Kind.ORDINAL:
        extends = theirs.kind is kind and tuple(filter(set(own).__contains__, others)) == own
        labels, kind = (others, kind) if extends else (labels, Kind.NOMINAL)
    place = {label: i for i, label in enumerate(labels)}
    codes = np.concatenate(
        [
            np.array([*(place[label] for label in each), MISSING], np.int32)[at]
            for each, at in ((own, own_codes), (others, other_codes))
        ]
    )
    if not mine.is_categorical and Kind.TEXT in (mine.kind, theirs.kind):
        return United(replace(mine, kind=Kind.TEXT), np.array([*labels, None], object)[codes])
    remarks = [f"read {listed(renamed, 3)}"] if renamed else []
    if new and mine.role is not Role.ID:
        remarks.append(f"gains {listed(new, 4)}")
    return United(replace(mine, kind=kind, values=labels), codes, tuple(remarks))

"""Columns of typed values, as JSON, databases and other programs' files hold them.

Numbers stay numbers. Everything else becomes text, which is read as a CSV file's would be.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import chain
from types import NoneType
from typing import Any

import numpy as np

from algorithms.core.contract.errors import Refusal
from algorithms.core.data.arrays import Array, Floats, chunks
from algorithms.core.data.dataset import Dataset
from algorithms.core.data.table import Attribute, Kind, Role, Table
from algorithms.core.show.text import exact
from orebench.files import limits
from orebench.files.grid import GAP, TEXTS_AT_ONCE, Cells, cell_text
from orebench.files.kinds import Column, typed_columns
from orebench.files.options import Reading
from orebench.files.sheet import distinct_names
from orebench.files.tabular import finished

Named = tuple[str, Cells | Column]
CELLS_AT_ONCE = 50_000
_LONG = 10**15
_MOST_SHOWN_BYTES = 32


class Values:
    """One column, gathered some rows at a time: arrays of numbers, and runs of joined texts."""

    def __init__(self) -> None:
        self.parts: list[Floats | str] = []
        self.length = 0
        self.is_empty = True

    def extend(self, values: Sequence[Any]) -> None:
        types = set(map(type, values)) - {NoneType}
        self.length += len(values)
        self.is_empty = self.is_empty and not types
        if types <= {float} or (types <= {int, float} and not _has_long_integer(values)):
            self.parts.append(np.array(values, float))
        else:
            self.parts.append(GAP.join(map(value_text, values)))

    def pad(self, length: int) -> None:
        if length > self.length:
            self.parts.append(np.broadcast_to(np.nan, length - self.length))
            self.length = length

    def column(self, name: str) -> Named:
        parts, self.parts = self.parts, []
        if not any(isinstance(part, str) for part in parts):
            return number_column(name, np.concatenate([np.empty(0), *parts]))
        runs = ([part] if isinstance(part, str) else _cells(part).runs for part in parts)
        return name, Cells([run for some in runs for run in some], self.length)


class Records:
    """Rows that name their own fields. A nested record's fields get dotted names."""

    def __init__(self) -> None:
        self.fields: dict[tuple[str, ...], Values] = {}
        self.length = 0

    def extend(self, records: Sequence[dict[str, Any]]) -> None:
        self._add_records((), records)
        self.length += len(records)

    def extend_field(self, name: str, values: Sequence[Any]) -> None:
        """For records that have this one field."""
        self._add((name,), values)
        self.length += len(values)

    def _add_records(self, path: tuple[str, ...], records: Sequence[dict[str, Any]]) -> None:
        for key in dict.fromkeys(chain.from_iterable(records)):
            self._add((*path, key), [record.get(key) for record in records])

    def _add(self, path: tuple[str, ...], values: Sequence[Any]) -> None:
        if dict in set(map(type, values)):
            self._add_records(path, [v if type(v) is dict else {} for v in values])
            values = [None if type(v) is dict else v for v in values]
        column = self.fields.setdefault(path, Values())
        limits.check_shape(self.length + len(values), len(self.fields))
        column.pad(self.length)
        column.extend(values)

    def columns(self) -> list[Named]:
        parents = {path[:-1] for path in self.fields}
        found = []
        for path, values in self.fields.items():
            if not (values.is_empty and path in parents):
                values.pad(self.length)
                found.append(values.column(".".join(path)))
        return found


def _has_long_integer(values: Sequence[Any]) -> bool:
    return any(type(value) is int and not -_LONG < value < _LONG for value in values)


def value_text(value: Any) -> str:
    if type(value) is str:
        return value.replace(GAP, "")
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float) and not abs(value) < np.inf:
        return ""
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=value_text)
    if isinstance(value, Decimal):
        return cell_text(int(value) if value == int(value) else float(value))
    if isinstance(value, bytes):
        return _bytes_text(value)
    return cell_text(value)


def _bytes_text(value: bytes) -> str:
    """Some programs store text as bytes. Other short ones are ids, and long ones pictures."""
    text = value.decode(errors="replace")
    if "\ufffd" not in text and "".join(text.split()).isprintable():
        return text
    if len(value) <= _MOST_SHOWN_BYTES:
        return f"0x{value.hex()}"
    return f"binary data of size {len(value)}"


def _cells(numbers: Floats) -> Cells:
    cells = Cells()
    for some in chunks(len(numbers), TEXTS_AT_ONCE):
        cells.extend(list(map(value_text, numbers[some].tolist())))
    return cells


def finite(numbers: Floats) -> Floats:
    """Infinities count as missing."""
    return np.where(np.isinf(numbers), np.nan, numbers)


def number_column(name: str, numbers: Floats) -> Named:
    return name, (Attribute(name, Kind.NUMERIC), finite(numbers))


def date_column(name: str, dates: Array, notes: list[str]) -> Named:
    beyond = (dates < np.datetime64("0001-01-01")) | (dates >= np.datetime64("10000-01-01"))
    if beyond.any():
        notes.append(f"In “{name}”, dates outside the years 1 to 9999 count as missing.")
    return name, (Attribute(name, Kind.DATE), np.where(beyond, np.datetime64("NaT"), dates))


def dataset_of_columns(columns: list[Named], reading: Reading, key: str | None = None) -> Dataset:
    """`key` is the column that the source declares to name its rows. The list is used up."""
    first = columns[0][1] if columns else Cells()
    if not (first.length if isinstance(first, Cells) else len(first[1])):
        raise Refusal("There is no data: the table has no rows.")
    del first
    written = [name for name, _ in columns]
    names = distinct_names([cell_text(name).strip() for name in written], reading)
    typed = typed_columns(_released(names, columns, reading), reading)
    if key in written and len(typed) > 1:
        attribute, values = typed[place := written.index(key)]
        if attribute.kind is not Kind.DATE:
            typed[place] = replace(attribute, role=Role.ID), values
    return finished(Table.of(typed), reading)


def _released(names: list[str], columns: list[Named], reading: Reading) -> Iterator[Named]:
    columns.reverse()
    for name in reading.ctx.child(0.6, 1).each(names, "column"):
        content, known = columns.pop()[1], reading.options.like.get(name)
        if isinstance(content, Cells):
            yield name, content
        elif content[0].kind is Kind.NUMERIC and known and known.is_categorical:
            yield name, Cells.of(["" if x != x else exact(x) for x in content[1].tolist()])
        else:
            yield name, (replace(content[0], name=name), content[1])

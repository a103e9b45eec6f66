"""Parquet, by arro3."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from algorithms.core.data.arrays import Array
from algorithms.core.data.dataset import Dataset
from algorithms.core.data.table import MISSING, Attribute, Kind
from orebench.files import limits
from orebench.files.native import Reply, clear_failures, read_in_child, reply
from orebench.files.options import Reading
from orebench.files.records import Named, Records, dataset_of_columns, date_column

_UNNAMED_INDEX = "__index_level_0__"
_MOST_ROWS_AT_ONCE, _MOST_CELLS_AT_ONCE = 8192, 2_000_000


def is_parquet(raw: bytes) -> bool:
    """A table of text may well start with a column called PAR1."""
    framed = raw.startswith((b"PAR1", b"PARE")) and raw.endswith(b"\0" + raw[:4])
    return framed or raw.startswith(b"PAR1\x15")


def read_parquet(raw: bytes, reading: Reading) -> Dataset:
    columns = read_in_child("Parquet", parquet_columns, raw, reading)
    names = [name for name, _ in columns]
    if _UNNAMED_INDEX not in names:
        return dataset_of_columns(columns, reading)
    key = _UNNAMED_INDEX if "index" in names else "index"
    columns.insert(0, (key, columns.pop(names.index(_UNNAMED_INDEX))[1]))
    return dataset_of_columns(columns, reading, key)


def parquet_columns(content: Array) -> Reply:
    from arro3.io import read_parquet

    raw = content.tobytes()
    with clear_failures("Parquet"):
        opening = read_parquet(raw, batch_size=1)
        schema = opening.schema
        limits.check_shape(1, len(schema))
        rows = min(_MOST_ROWS_AT_ONCE, _MOST_CELLS_AT_ONCE // max(len(schema), 1))
        _check_limits(read_parquet(raw, batch_size=rows))
        orders = _orders(next(opening, None), schema)
        fields = [_Field(schema.field(i), orders.get(i)) for i in range(len(schema))]
        for batch in read_parquet(raw, batch_size=rows):
            for field, array in zip(fields, batch.columns, strict=True):
                field.extend(array)
        notes: list[str] = []
        return reply([column for field in fields for column in field.columns(notes)], notes)


def _check_limits(batches: Any) -> None:
    """The library does not tell a file's size, so it is unpacked once with nothing kept."""
    from arro3.core import DataType, dictionary_indices

    rows = size = 0
    for batch in batches:
        rows += batch.num_rows
        for array in batch.columns:
            stored = dictionary_indices(array) if DataType.is_dictionary(array.type) else array
            size += stored.nbytes
        limits.check_shape(rows, batch.num_columns)
        limits.check_size(size)


def _orders(first_row: Any, schema: Any) -> dict[int, list[str]]:
    """By position, the labels of pandas' ordered categories and polars' enums."""
    from arro3.core import DataType, dictionary_dictionary

    described = json.loads(schema.metadata.get(b"pandas", "{}")).get("columns", ())
    ordered = {c.get("field_name") for c in described if (c.get("metadata") or {}).get("ordered")}
    orders = {}
    for i, array in enumerate(first_row.columns if first_row else ()):
        field = schema.field(i)
        is_enum = any(key.startswith(b"_PL_ENUM") for key in field.metadata)
        if DataType.is_dictionary(array.type) and (is_enum or field.name in ordered):
            labels = dictionary_dictionary(array).to_pylist()
            if labels and all(isinstance(label, str) and label for label in labels):
                orders[i] = labels
    return orders


class _Field:
    """One of the file's columns, which is several of ours if it is a struct."""

    def __init__(self, field: Any, order: list[str] | None) -> None:
        self.name = field.name
        self.order = {label: i for i, label in enumerate(order or ())}
        self.arrays: list[Array] = []
        self.records = Records()

    def extend(self, array: Any) -> None:
        from arro3.core import DataType

        if DataType.is_dictionary(array.type):
            array = array.cast(array.type.value_type)
        if self.order:
            codes = [
                MISSING if label is None else self.order.setdefault(label, len(self.order))
                for label in array.to_pylist()
            ]
            self.arrays.append(np.array(codes, np.int32))
        elif DataType.is_timestamp(array.type) or DataType.is_date(array.type):
            self.arrays.append(_dates(array))
        else:
            self.records.extend_field(self.name, _values(array))

    def columns(self, notes: list[str]) -> Iterator[Named]:
        if self.order:
            attribute = Attribute(self.name, Kind.ORDINAL, values=tuple(self.order))
            yield self.name, (attribute, np.concatenate(self.arrays))
        elif self.arrays:
            yield date_column(self.name, np.concatenate(self.arrays), notes)
        else:
            yield from self.records.columns()


def _dates(array: Any) -> Array:
    """A time with a zone is stored as UTC."""
    from arro3.core import DataType

    unit = "D" if DataType.is_date32(array.type) else array.type.time_unit or "ms"
    counts = array.cast(DataType.int64()).to_pylist()
    return np.array(counts, f"datetime64[{unit}]").astype("datetime64[us]")


def _values(array: Any) -> list[Any]:
    from arro3.core import DataType

    kind = array.type
    if DataType.is_interval(kind):
        return list(array.cast(DataType.string()).to_pylist())
    if DataType.is_floating(kind) and not DataType.is_float64(kind):
        # By way of its shortest digits, 0.1 does not become 0.10000000149.
        array = array.cast(DataType.string()).cast(DataType.float64())
    return list(array.to_pylist())

"""Tables in results. A table is asked only for the cells that are looked at."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from algorithms.core.data.arrays import OBJECTS_AT_ONCE, Array, Bools, Ints, chunks
from algorithms.core.show.text import shown
from algorithms.core.storage.stored import stored

if TYPE_CHECKING:
    import pandas as pd

DIGITS = re.compile(r"(?<![.0-9])[0-9]+")


class ResultTable:
    """Subclasses are `stored` and have a `title`. Row i, when clicked, is
    `Subject(subject, key(i))`. Columns named in `shares` hold 0 to 1 and show as percentages."""

    title: str
    subject: str = ""
    shares: tuple[str, ...] = ()
    filter_hint = "Filter"

    @property
    def names(self) -> tuple[str, ...]:
        raise NotImplementedError

    def __len__(self) -> int:
        raise NotImplementedError

    def cells(self, name: str, rows: Ints) -> list[Any]:
        """Python numbers, strings and booleans; None where empty, NaN where undefined."""
        raise NotImplementedError

    def sort_keys(self, name: str) -> Array:
        """One number per row, in the order of the column's values."""
        rows, numbers = np.arange(len(self)), np.empty(len(self))
        for part in _parts(len(self)):
            cells = self.cells(name, rows[part])
            if not all(cell is None or isinstance(cell, int | float) for cell in cells):
                return self._text_ranks(name)
            numbers[part] = cells
        return numbers

    def _text_ranks(self, name: str) -> Array:
        """Equal texts have one rank, and empty ones NaN."""
        rows, texts = np.arange(len(self)), np.empty(len(self), np.dtypes.StringDType())
        for part in _parts(len(self)):
            texts[part] = [_sortable(cell) for cell in self.cells(name, rows[part])]
        order = np.argsort(texts, kind="stable")  # which lets other threads run
        before, differs, ranks = np.roll(order, 1), np.zeros(len(self), bool), np.zeros(len(self))
        for part in _parts(len(self)):
            differs[part] = texts[order[part]] != texts[before[part]]
        ranks[order] = np.cumsum(differs)
        return np.where(texts == "", np.nan, ranks)

    def key(self, row: int) -> int:
        return row

    def row_keys(self) -> Ints:
        """`key` of every row."""
        if type(self).key is ResultTable.key:
            return np.arange(len(self))
        return np.fromiter(map(self.key, range(len(self))), np.int64, len(self))

    def filters(self) -> dict[str, tuple[str, ...]]:
        """Drop-down lists beside the filter box: name → options. The first option keeps every
        row, and each reads well alone ("Any length", "2 items")."""
        return {}

    def matching(self, text: str, picked: tuple[int, ...]) -> Bools:
        """The rows that pass the filter box and the option `picked` from each of `filters`."""
        found = np.zeros(len(self), bool)
        for name in self.names:
            found |= self.containing(name, text.casefold())
        return found

    def containing(self, name: str, text: str) -> Bools:
        """The rows whose cell in this column holds this lower-case text."""
        found = np.zeros(len(self), bool)
        for part in _parts(len(self)):
            rows = np.arange(part.start, part.stop)
            found[rows] = [text in shown(cell).casefold() for cell in self.cells(name, rows)]
        return found

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        rows = np.arange(len(self))
        return pd.DataFrame({name: self.cells(name, rows) for name in self.names})


def _parts(count: int) -> Iterator[slice]:
    """One call on a million texts would hold up every other thread, the window's too."""
    return chunks(count, OBJECTS_AT_ONCE)


def _sortable(cell: Any) -> str:
    """Padded digits put I2 before I10."""
    return DIGITS.sub(lambda run: run[0].zfill(16), shown(cell).casefold())


@stored("column-table")
class ColumnTable(ResultTable):
    """A table that is simply its columns: arrays, or tuples of plain values."""

    title: str
    columns: dict[str, Array | tuple[Any, ...]]
    subject: str = ""
    keys: Ints | None = None
    shares: tuple[str, ...] = ()

    @classmethod
    def of_rows(
        cls, title: str, names: Sequence[str], rows: Iterable[Sequence[Any]], **details: Any
    ) -> ColumnTable:
        listed = list(rows)
        columns = {name: tuple(row[i] for row in listed) for i, name in enumerate(names)}
        return cls(title, dict(columns), **details)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.columns)

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def cells(self, name: str, rows: Ints) -> list[Any]:
        column = self.columns[name]
        if isinstance(column, np.ndarray):
            return column[rows].tolist()
        return [c.item() if isinstance(c := column[row], np.generic) else c for row in rows]

    def sort_keys(self, name: str) -> Array:
        column = self.columns[name]
        if isinstance(column, np.ndarray) and column.dtype.kind in "biuf":
            return column
        return super().sort_keys(name)

    def key(self, row: int) -> int:
        return row if self.keys is None else int(self.keys[row])

    def row_keys(self) -> Ints:
        return np.arange(len(self)) if self.keys is None else self.keys

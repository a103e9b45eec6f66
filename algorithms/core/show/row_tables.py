"""A dataset's own rows as a table in a result."""

from functools import cached_property
from typing import Any

from algorithms.core.data.arrays import Array, Ints
from algorithms.core.data.table import Table
from algorithms.core.show.result_table import ResultTable
from algorithms.core.show.working import ROW
from algorithms.core.storage.stored import stored


@stored("before-and-after")
class BeforeAndAfter(ResultTable):
    """The columns `old` of `before`, each followed by the column of the same name in `after`,
    then those that are `new`; for the rows at `positions`, or all."""

    title: str
    before: Table
    after: Table
    old: tuple[str, ...]
    new: tuple[str, ...] = ()
    positions: Ints | None = None
    subject: str = ROW

    @cached_property
    def _sources(self) -> dict[str, tuple[Table, str] | None]:
        numbering = self.after.unused_name(self.before.unused_name("row"))
        sources: dict[str, tuple[Table, str] | None] = {numbering: None}
        for name in self.old:
            changed = self.after is not self.before and name in self.after
            sources[f"{name} before" if changed else name] = self.before, name
            if changed:
                sources[f"{name} after"] = self.after, name
        return sources | {name: (self.after, name) for name in self.new}

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._sources)

    def __len__(self) -> int:
        return len(self.before if self.positions is None else self.positions)

    def _at(self, rows: Any) -> Any:
        return rows if self.positions is None else self.positions[rows]

    def cells(self, name: str, rows: Ints) -> list[Any]:
        if source := self._sources[name]:
            return source[0].cells(source[1], self._at(rows))
        return (self.before.row_ids[self._at(rows)] + 1).tolist()

    def sort_keys(self, name: str) -> Array:
        source = self._sources[name]
        column = source[0].column(source[1]) if source else self.before.row_ids
        numeric = column.dtype.kind in "if"
        return column[self._at(slice(None))] if numeric else super().sort_keys(name)

    def key(self, row: int) -> int:
        return int(self.before.row_ids[self._at(row)])

    def row_keys(self) -> Ints:
        return self.before.row_ids[self._at(slice(None))]


def rows_table(title: str, data: Table, positions: Ints | None = None) -> BeforeAndAfter:
    """Some of a table's rows as they are."""
    names = tuple(attribute.name for attribute in data.attributes)
    return BeforeAndAfter(title, data, data, names, positions=positions)

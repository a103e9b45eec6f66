"""A result table some of whose columns are labels kept as codes, so that it can be long."""

from dataclasses import field
from typing import Any

import numpy as np

from algorithms.core.data.arrays import Bools, Ints
from algorithms.core.show.result_table import ColumnTable
from algorithms.core.storage.stored import stored


@stored("coded-table")
class CodedTable(ColumnTable):
    """A column named in `labels` holds positions among them, and −1 for an empty cell.
    Those in `filtered` get a drop-down list."""

    labels: dict[str, tuple[str, ...]] = field(default_factory=dict)
    filtered: tuple[str, ...] = ()

    def cells(self, name: str, rows: Ints) -> list[Any]:
        cells = super().cells(name, rows)
        if name not in self.labels:
            return cells
        labels = (*self.labels[name], None)
        return [labels[code] for code in cells]

    def filters(self) -> dict[str, tuple[str, ...]]:
        return {
            name: (f"{name}: any", *(f"{name}: {label}" for label in self.labels[name]))
            for name in self.filtered
        }

    def matching(self, text: str, picked: tuple[int, ...]) -> Bools:
        found = super().matching(text, picked) if text else np.ones(len(self), bool)
        for name, option in zip(self.filtered, picked, strict=False):
            if option:
                found &= np.asarray(self.columns[name]) == option - 1
        return found

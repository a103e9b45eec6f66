"""A result table for Qt. Only the cells that are looked at are fetched."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt

from algorithms.core.data.arrays import Bools, Ints
from algorithms.core.show.result_table import ColumnTable, ResultTable
from algorithms.core.show.text import exact
from gui.views.table.cells import ColumnStyle
from gui.widgets import TOP, Index, tooltip
from orebench.dataset_rows import DatasetRows

BLOCK, MOST_BLOCKS, SAMPLE = 32, 2000, 60
SHARES_SAMPLED = 12
DISPLAY, TIP = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole


class TableModel(QAbstractTableModel):
    """Line i on the screen is row `order[i]` of the table. `marked` rows are selected, and
    `lit` ones are what the working points at."""

    def __init__(self) -> None:
        super().__init__()
        self.order: Ints
        self.more_digits = 0
        self._blocks: dict[tuple[int, int], list[Any]] = {}
        self._styles: dict[int, ColumnStyle] = {}
        self._hold(ColumnTable("", {}))

    def show_table(self, table: ResultTable) -> None:
        self.beginResetModel()
        self._hold(table)
        self.endResetModel()

    def show_rows(self, order: Ints) -> None:
        self.beginResetModel()
        self.order, self._blocks = order, {}
        self.endResetModel()

    def set_digits(self, more: int) -> None:
        self.more_digits, self._styles = more, {}

    def _hold(self, table: ResultTable) -> None:
        self.table, self.names = table, table.names
        self.order = np.arange(len(table))
        self.marked: Bools = np.zeros(len(table), bool)
        self.lit: Bools = np.zeros(len(table), bool)
        self._styles.clear()
        self._blocks.clear()

    def sample(self, column: int) -> list[Any]:
        """The first cells of the column, and others from all the way down."""
        count = len(self.table)
        spread = np.linspace(0, count - 1, min(count, SAMPLE)).astype(int)
        return self.table.cells(self.names[column], np.union1d(np.arange(min(count, 20)), spread))

    def style(self, column: int) -> ColumnStyle:
        if column not in self._styles:
            table, sample = self.table, self.sample(column)
            if self.names[column] in table.shares:
                # Shares that stand side by side are read together, so they have the same decimals.
                others = [i for i, name in enumerate(self.names) if name in table.shares]
                sample += [cell for i in others[:SHARES_SAMPLED] for cell in self.sample(i)]
            self._styles[column] = ColumnStyle.of(
                table, self.names[column], sample, self.more_digits
            )
        return self._styles[column]

    def cell(self, line: int, column: int) -> Any:
        block, place = divmod(line, BLOCK)
        if (column, block) not in self._blocks:
            if len(self._blocks) > MOST_BLOCKS:
                self._blocks.clear()
            rows = self.order[block * BLOCK : (block + 1) * BLOCK]
            self._blocks[column, block] = self.table.cells(self.names[column], rows)
        return self._blocks[column, block][place]

    def role(self, column: int) -> str:
        return self.table.role(self.names[column]) if isinstance(self.table, DatasetRows) else ""

    def class_of(self, line: int, column: int) -> int | None:
        if isinstance(self.table, DatasetRows):
            return self.table.class_of(self.names[column], int(self.order[line]))
        return None

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.names)

    def data(self, index: Index, role: int = DISPLAY) -> str | None:
        if role not in (DISPLAY, TIP):
            return None
        cell = self.cell(index.row(), index.column())
        text = self.style(index.column()).text(cell)
        if role == DISPLAY:
            return text
        if isinstance(cell, float) and cell == cell:
            return exact(cell)
        return tooltip(text[:2000]) if len(text) > 12 else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = DISPLAY
    ) -> str | None:
        if orientation == Qt.Orientation.Horizontal:
            if section >= len(self.names) or role not in (DISPLAY, TIP):
                return None
            return self.names[section] if role == DISPLAY else tooltip(self.names[section])
        if role == DISPLAY and section < len(self.order) and isinstance(self.table, DatasetRows):
            return str(self.table.key(int(self.order[section])) + 1)
        return None

"""One variable's name, states, parents and probability table."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableView, QWidget

from algorithms.classify.belief_network import editing
from algorithms.classify.belief_network.entries import parent_labels
from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.parameters import Share
from algorithms.core.data.belief_network import Network
from gui.forms.check_list import CheckList
from gui.forms.form import field_label, form_layout
from gui.theme import Theme
from gui.widgets import TOP, ElidedLabel, Index, across, clear, down, label

Change = Callable[[Network], Network]
Role = Qt.ItemDataRole


class _Probabilities(QAbstractTableModel):
    """A column for each parent, and then one for each state."""

    typed = Signal(int, int, str)

    def __init__(self, parent: QWidget, theme: Theme) -> None:
        super().__init__(parent)
        self._theme, self._network, self._variable = theme, Network(()), 0
        self._headers: tuple[str, ...] = ()
        self.parents = self._rows = 0

    def show(self, network: Network, variable: int) -> bool:
        """Whether the grid has a new shape. If not, its cursor stays where it is."""
        own = network.variables[variable]
        shape = variable, (*own.parents, *own.states), own.table.size // len(own.states)
        reshaped = shape != (self._variable, self._headers, self._rows)
        if reshaped:
            self.beginResetModel()
        self._network, self.parents = network, len(own.parents)
        self._variable, self._headers, self._rows = shape
        if reshaped:
            self.endResetModel()
        self.dataChanged.emit(self.index(0, 0), self.index(self._rows - 1, len(self._headers) - 1))
        return reshaped

    def rowCount(self, parent: Index = TOP) -> int:
        return self._rows

    def columnCount(self, parent: Index = TOP) -> int:
        return len(self._headers)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation is Qt.Orientation.Vertical:
            return None
        return self._headers[section] if role == Role.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        if index.column() < self.parents:
            return Qt.ItemFlag.NoItemFlags
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = 0) -> Any:
        own, state = self._network.variables[self._variable], index.column() - self.parents
        row, colours = own.table.reshape(self._rows, -1)[index.row()], self._theme.colours
        if role in (Role.DisplayRole, Role.EditRole):
            if state < 0:
                return parent_labels(self._network, self._variable, index.row())[index.column()]
            return f"{row[state]:.4g}" if role == Role.DisplayRole else f"{row[state]:.15g}"
        if role == Role.BackgroundRole and state < 0:
            return QColor(colours.window)
        if role == Role.ForegroundRole and state >= 0 and editing.is_wrong(row.sum()):
            return QColor(colours.warning)
        return Qt.AlignmentFlag.AlignCenter if role == Role.TextAlignmentRole else None

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        if value != self.data(index, Role.EditRole):
            self.typed.emit(index.row(), index.column() - self.parents, value)
        return True


class VariableForm(QWidget):
    """`edited` carries a Change, which may raise a Refusal."""

    edited = Signal(object)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._variable = 0
        self._listed: tuple[object, ...] = ()
        self.name, self.states = QLineEdit(), QLineEdit()
        self.name.editingFinished.connect(self._rename)
        self.states.editingFinished.connect(self._restate)
        self._parents_holder, self._caption = across(), ElidedLabel(look="strong")
        self._model = _Probabilities(self, theme)
        self._model.typed.connect(self._enter)
        self.grid = QTableView()
        self.grid.setAccessibleName("Probabilities")
        self.grid.setModel(self._model)
        self.grid.verticalHeader().hide()
        self.grid.verticalHeader().setDefaultSectionSize(24)
        self.grid.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.grid.horizontalHeader().setResizeContentsPrecision(20)
        self.grid.horizontalHeader().setMinimumSectionSize(58)
        form = form_layout()
        form.addRow(field_label("Name", self.name), self.name)
        form.addRow(field_label("States", self.states), self.states)
        form.addRow(label("Parents"), self._parents_holder)
        advice = label("Type 0.8, 80% or 4/5. The last state takes what is left.", "muted")
        self.setLayout(down(form, self._caption, self.grid, advice, margins=(10, 0, 0, 0), gap=8))

    def show_variable(self, network: Network, variable: int) -> None:
        own, self._variable = network.variables[variable], variable
        self.name.setText(own.name)
        between = "; " if any("," in state for state in own.states) else ", "
        self.states.setText(between.join(own.states))
        self.states.setCursorPosition(0)
        parents = f" | {', '.join(own.parents)}" if own.parents else ""
        self._caption.setText(f"P({own.name}{parents})")
        if self._model.show(network, variable):
            self.grid.setCurrentIndex(self._model.index(0, len(own.parents)))
        if self._listed != (network.names, variable, own.parents):
            self._listed = network.names, variable, own.parents
            clear(self._parents_holder)
            others = [name for name in network.names if name != own.name]
            self.parents = CheckList(others, own.parents, "none")
            self.parents.setAccessibleName("Parents")
            self.parents.changed.connect(partial(self._adopt, network.names))
            self._parents_holder.addWidget(self.parents)

    def finish_typing(self) -> None:
        self._rename()
        self._restate()
        if cell := self.grid.indexWidget(self.grid.currentIndex()):
            self.grid.commitData(cell)

    def _rename(self) -> None:
        if self.name.isModified():
            self.name.setModified(False)
            self.edited.emit(
                partial(editing.rename, variable=self._variable, name=self.name.text())
            )

    def _restate(self) -> None:
        if self.states.isModified():
            self.states.setModified(False)
            text = self.states.text()
            states = [each.strip() for each in text.split(";" if ";" in text else ",")]
            states = [state for state in states if state]
            self.edited.emit(partial(editing.set_states, variable=self._variable, states=states))

    def _adopt(self, names: tuple[str, ...], ticked: tuple[str, ...]) -> None:
        child, wanted = self._variable, [names.index(name) for name in ticked]

        def change(network: Network) -> Network:
            for parent in set(network.families[child][:-1]) - set(wanted):
                network = editing.remove_arc(network, parent, child)
            for parent in wanted:
                network = editing.add_arc(network, parent, child)
            return network

        # The list stays open while the network agrees with its ticks.
        self._listed = names, child, ticked
        self.edited.emit(change)

    def _enter(self, row: int, state: int, text: str) -> None:
        def change(network: Network) -> Network:
            try:
                value = Share("", "").parse(text, None)
            except ValueError:
                raise Refusal(f"“{text}” is no probability. Type a number from 0 to 1.") from None
            return editing.set_entry(network, self._variable, row, state, value)

        self.edited.emit(change)

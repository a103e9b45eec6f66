"""The open datasets, each under the one it was derived from, and the chosen one's attributes."""

import numpy as np
from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QSplitter,
    QStackedWidget,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from algorithms.core.data.baskets import Baskets
from algorithms.core.data.belief_network import Network
from algorithms.core.data.sequences import Sequences
from algorithms.core.data.table import Table
from algorithms.core.show.text import counted
from gui.controller import Controller
from gui.panels.attributes import AttributesPanel
from gui.theme import Theme
from gui.widgets import down, tooltip
from orebench.workspace import Entry, State

LIST_SHARE = 0.6
ITEMS_SHOWN = 200
ICONS = {Table: "table", Baskets: "basket-outline", Sequences: "dots-horizontal", Network: "graph"}


class DatasetsPanel(QWidget):
    menu_requested = Signal(QPoint)

    def __init__(self, controller: Controller, theme: Theme) -> None:
        super().__init__()
        self._controller, self._theme = controller, theme
        self._listed: tuple[Entry, ...] = ()
        self._shown: Entry | None = None
        self.items: dict[int, QTreeWidgetItem] = {}
        self.tree = QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.tree.setIndentation(12)
        self.tree.setRootIsDecorated(False)
        self.tree.setAccessibleName("Datasets")
        self.tree.setItemsExpandable(False)
        self.tree.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.columns = AttributesPanel(controller, theme)
        self.attributes = self.columns.list
        self._members = _members_list()
        self._below = QStackedWidget()
        self._below.addWidget(self.columns)
        self._below.addWidget(self._members)
        self._parts = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        for part in (self.tree, self._below):
            part.setMinimumHeight(20)
            self._parts.addWidget(part)
        self._dragged = False
        self.setLayout(down(self._parts))

        self._parts.splitterMoved.connect(self._leave_as_dragged)
        self.tree.currentItemChanged.connect(self._choose)
        self.tree.itemClicked.connect(self._choose)
        self.tree.customContextMenuRequested.connect(self._offer_menu)
        controller.changed.connect(self._refresh)
        theme.changed.connect(self._set_icons)

    def _refresh(self) -> None:
        state, entry = self._controller.workspace.state, self._controller.entry
        self.tree.blockSignals(True)
        if state.entries != self._listed:
            self._list(state)
        if entry:
            self.tree.setCurrentItem(self.items[entry.id])
        self.tree.blockSignals(False)
        if entry and entry is not self._shown:
            if isinstance(entry.data, Table):
                self.columns.show_entry(entry, entry.data)
                self._below.setCurrentWidget(self.columns)
            else:
                self._list_members(entry.data)
                self._below.setCurrentWidget(self._members)
        self._shown = entry

    def _list(self, state: State) -> None:
        self._listed, self.items = state.entries, {}
        self.tree.clear()
        for entry in state.lineage():
            parent, name = state.entry(entry.parent), entry.data.name
            if parent is None:
                item = QTreeWidgetItem(self.tree, [name])
            else:
                short = name.removeprefix(f"{parent.data.name} · ")
                item = QTreeWidgetItem(self.items[parent.id], [short])
            item.setToolTip(0, tooltip(f"{name}\n{entry.data.size}"))
            item.setData(0, Qt.ItemDataRole.UserRole, entry.id)
            self.items[entry.id] = item
        self._set_icons()
        self.tree.expandAll()
        self._share_room()

    def _share_room(self) -> None:
        """The list grows by whole rows with the datasets, until the user drags its edge."""
        row = self.tree.sizeHintForRow(0)
        if row > 0 and not self._dragged:
            room = self.height() - self._parts.handleWidth()
            height = row * max(1, min(len(self.items), int(LIST_SHARE * room // row))) + 2
            self._parts.setSizes([height, room - height])

    def _leave_as_dragged(self) -> None:
        self._dragged = True

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_room()

    def _set_icons(self) -> None:
        for entry in self._listed:
            icon = "subdirectory-arrow-right" if entry.parent else ICONS[type(entry.data)]
            self.items[entry.id].setIcon(0, self._theme.icon(icon))

    def _list_members(self, data: Baskets | Sequences | Network) -> None:
        if isinstance(data, Network):
            titles = ["Variable", ""]
            rows = [(each.name, counted(len(each.states), "state")) for each in data.variables]
        else:
            baskets = data if isinstance(data, Baskets) else data.elements
            counts = np.bincount(baskets.codes, minlength=len(baskets.items))
            commonest = np.argsort(-counts, kind="stable")[:ITEMS_SHOWN]
            titles = ["Commonest items", "Count" if baskets is data else "Occurrences"]
            rows = [(baskets.items[i], f"{counts[i]:,}") for i in commonest]
        self._members.clear()
        self._members.setHeaderLabels(titles)
        for row in rows:
            item = QTreeWidgetItem(self._members, list(row))
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)

    def _choose(self, item: QTreeWidgetItem | None) -> None:
        state = self._controller.workspace.state
        if item and (entry := state.entry(item.data(0, Qt.ItemDataRole.UserRole))):
            self._controller.show_dataset(entry)

    def _offer_menu(self, at: QPoint) -> None:
        self.menu_requested.emit(self.tree.viewport().mapToGlobal(at))


def _members_list() -> QTreeWidget:
    members = QTreeWidget(columnCount=2)
    members.setRootIsDecorated(False)
    members.setAccessibleName("Items")
    members.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
    members.header().setStretchLastSection(False)
    members.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    members.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
    return members

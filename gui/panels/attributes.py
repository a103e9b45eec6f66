"""A table's attributes: kind, role, missing count and a mini chart. A click changes them."""

from functools import partial
from typing import Any

from PySide6.QtCore import QRect, QRectF, QSize, QStringListModel, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QListView, QMenu, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from algorithms.core.contract.errors import Refusal
from algorithms.core.data.table import BINARY, Attribute, Kind, Role, Table
from algorithms.hand_edits import edit_attribute
from gui.controller import Controller
from gui.panels.order_dialog import OrderDialog
from gui.theme import Theme
from gui.widgets import MOST_LISTED, Index, literal, tooltip
from orebench.profiles import Profile, profiles
from orebench.role_names import ROLES, role_tag
from orebench.workspace import Entry

KINDS = {
    Kind.NUMERIC: ("num", "Numeric"),
    Kind.NOMINAL: ("nom", "Nominal"),
    Kind.ORDINAL: ("ord", "Ordinal"),
    Kind.BINARY: ("bin", "Binary"),
    Kind.ASYMMETRIC_BINARY: ("asy", "Asymmetric binary"),
    Kind.TEXT: ("text", "Text"),
    Kind.DATE: ("date", "Date"),
}


class AttributeModel(QStringListModel):
    """Qt counts the rows again for each one that it lays out, so it holds their names itself."""

    attributes: tuple[Attribute, ...] = ()
    profiles: tuple[Profile, ...] = ()

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.attributes[index.row()].name
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return self._described(index.row())
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(f"{self._described(index.row())}\nClick to change its kind or role.")
        return None

    def _described(self, row: int) -> str:
        attribute = self.attributes[row]
        lines = [f"{attribute.name}: {KINDS[attribute.kind][1].lower()}, {ROLES[attribute.role]}"]
        for profile in self.profiles[row : row + 1]:
            lines += [profile.values, f"{profile.missing:,} missing" if profile.missing else ""]
        return "\n".join(filter(None, lines))


class AttributeList(QListView):
    def __init__(self, controller: Controller, theme: Theme) -> None:
        super().__init__(uniformItemSizes=True)
        self._controller = controller
        self._entry: Entry | None = None
        self._model = AttributeModel(self)
        self.setModel(self._model)
        self.setItemDelegate(AttributeRow(self._model, theme))
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setAccessibleName("Attributes")
        self.setProperty("look", "panel")
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.clicked.connect(self._offer_changes)
        self.customContextMenuRequested.connect(self._offer_changes_to_current)

    def show_entry(self, entry: Entry, data: Table) -> None:
        same_dataset = self._entry is not None and self._entry.id == entry.id
        scrolled = self.verticalScrollBar().value() if same_dataset else 0
        self._entry = entry
        self._model.attributes, self._model.profiles = data.attributes, ()
        self._model.setStringList([attribute.name for attribute in data.attributes])
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)
        self._controller.jobs.start(partial(profiles, data), self._show_profiles, owner=self)

    def _show_profiles(self, found: list[Profile]) -> None:
        self._model.profiles = tuple(found)
        self.viewport().update()

    def _offer_changes_to_current(self) -> None:
        if self.currentIndex().isValid():
            self._offer_changes(self.currentIndex())

    def _offer_changes(self, index: Index) -> None:
        attribute = self._model.attributes[index.row()]
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        def offer(text: str, current: bool, **change: Any) -> None:
            action = menu.addAction(literal(text))
            action.setCheckable(True)
            action.setChecked(current)
            if not current:
                action.triggered.connect(lambda: self._edit(attribute, **change))

        menu.addAction("Role").setEnabled(False)
        for role, word in ROLES.items():
            offer(word.capitalize(), role is attribute.role and not attribute.guessed, role=role)
        menu.addSeparator()
        menu.addAction("Kind").setEnabled(False)
        for kind, (_, word) in KINDS.items():
            offer(word, kind is attribute.kind, kind=kind)
        if attribute.kind in BINARY and len(attribute.values) == 2:
            menu.addSeparator()
            menu.addAction("Positive value").setEnabled(False)
            for value, other in (attribute.values, attribute.values[::-1]):
                offer(value, value == attribute.values[1], order=(other, value))
        elif attribute.is_categorical:
            menu.addSeparator()
            menu.addAction("Order the values…", lambda: self._ask_order(attribute))
        menu.popup(self.viewport().mapToGlobal(self.visualRect(index).topRight()))

    def _edit(self, attribute: Attribute, **change: Any) -> None:
        if change == {"kind": Kind.ORDINAL} and attribute.is_categorical:
            self._ask_order(attribute)
        elif self._entry is not None:
            edit = partial(edit_attribute, name=attribute.name, **change)
            self._controller.change_dataset(self._entry, edit, f"change {attribute.name}")

    def _ask_order(self, attribute: Attribute) -> None:
        if (count := len(attribute.values)) > MOST_LISTED:
            message = f"“{attribute.name}” has {count:,} values. Up to {MOST_LISTED:,} can be"
            self._controller.refuse(Refusal(f"{message} put in order by hand."))
            return
        dialog = OrderDialog(self, attribute)
        dialog.ordered.connect(lambda order: self._edit(attribute, kind=Kind.ORDINAL, order=order))
        dialog.open()


class AttributeRow(QStyledItemDelegate):
    def __init__(self, model: AttributeModel, theme: Theme) -> None:
        super().__init__(model)
        self._model, self._theme = model, theme

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(120, option.fontMetrics.height() + 5)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        attribute, colours = self._model.attributes[index.row()], self._theme.colours
        profile = self._model.profiles[index.row()] if self._model.profiles else None
        used = attribute.role in (Role.FEATURE, Role.TARGET, Role.WEIGHT)
        painter.save()
        if option.state & (QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus):
            painter.fillRect(option.rect, colours.raised)
        area = option.rect.adjusted(10, 0, -8, 0)
        small = QFont(option.font)
        small.setPixelSize(10)
        painter.setFont(small)
        painter.setPen(colours.muted)
        painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, KINDS[attribute.kind][0])
        if profile and used:
            chart = QRect(area.right() - 36, area.top() + 4, 36, area.height() - 8)
            self._chart(painter, chart, profile, attribute.role is Role.TARGET)
        area.adjust(28, 0, -42 if used else 0, 0)

        tags = []
        if attribute.role is not Role.FEATURE:
            tags.append((role_tag(attribute), colours.accent if used else colours.muted))
        if profile and profile.missing:
            tags.append(
                (f"{profile.missing:,} missing", colours.warning if used else colours.muted)
            )
        for text, colour in tags:
            painter.setPen(colour)
            painter.drawText(
                area, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, text
            )
            area.setRight(area.right() - painter.fontMetrics().horizontalAdvance(text) - 6)

        painter.setFont(option.font)
        painter.setPen(colours.ink if used else colours.muted)
        name = option.fontMetrics.elidedText(
            attribute.name, Qt.TextElideMode.ElideRight, area.width()
        )
        painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, name)
        painter.restore()

    def _chart(self, painter: QPainter, area: QRect, profile: Profile, is_class: bool) -> None:
        if not profile.bars.any():
            return
        width = area.width() // len(profile.bars)
        plain = QColor(self._theme.colours.muted)
        plain.setAlpha(130)
        for i, share in enumerate(profile.bars / profile.bars.max()):
            height = max(share * area.height(), 1) if share else 0
            bar = QRectF(area.left() + i * width, area.bottom() + 1 - height, width - 1, height)
            painter.fillRect(bar, self._theme.colour(i) if is_class else plain)

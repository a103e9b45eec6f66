"""How a table's cells, headings and row numbers are drawn."""

from functools import cache

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from gui.theme import Theme
from gui.views.painting import LEFT, RIGHT, Face, faded, pen, rounded, smooth
from gui.views.table.model import TableModel
from gui.widgets import Index

ROW_HEIGHT, PAD, DOT, NARROWEST = 24, 11, 14, 44


@cache
class Lettering:
    """A table's type at one of the user's text sizes, and the height of a row of it."""

    def __init__(self, scale: float) -> None:
        size = round(12 * scale)
        self.body, self.bold = Face(size), Face(size, bold=True)
        self.digits = Face(size, tabular=True)
        self.small, self.tiny = Face(round(11 * scale)), Face(round(10 * scale))
        self.row_height = round(ROW_HEIGHT * scale)


class CellPainter(QStyledItemDelegate):
    def __init__(self, model: TableModel, theme: Theme, parent: QTableView) -> None:
        super().__init__(parent)
        self._model, self._theme = model, theme

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, colours = self._model, self._theme.colours
        line, column, area = index.row(), index.column(), QRectF(option.rect)
        row, cell, style = model.order[line], model.cell(line, column), model.style(column)
        if model.marked[row] or model.lit[row]:
            painter.fillRect(area, QColor(colours.wash))
        if model.lit[row] and column == 0:
            painter.fillRect(QRectF(area.x(), area.y(), 3, area.height()), QColor(colours.accent))
        painter.fillRect(area.adjusted(0, area.height() - 1, 0, 0), faded(colours.line, 0.45))
        painter.save()
        smooth(painter)
        if option.state & QStyle.StateFlag.State_HasFocus:
            edge = pen(faded(colours.accent, 0.6))
            rounded(painter, area.adjusted(0.5, 0.5, -0.5, -1.5), 3, "transparent", edge)
        area.adjust(PAD, 0, -PAD, -1)
        if (code := model.class_of(line, column)) is not None:
            dot = QRectF(area.left(), area.center().y() - 4, 8, 8)
            rounded(painter, dot, 4, self._theme.colour(code))
            area.adjust(DOT, 0, 0, 0)
        quiet = cell is None or cell != cell or model.role(column) == "ignored"
        lettering = Lettering(self._theme.text_scale)
        face, align = (lettering.digits, RIGHT) if style.numeric else (lettering.body, LEFT)
        lines = [style.text(cell)]
        if (room := int(area.height() // face.height)) > 1 and not style.numeric:
            lines = face.wrap(lines[0], area.width() + 0.5, room)
        top = area.center().y() - len(lines) * face.height / 2
        for i, text in enumerate(lines):
            band = QRectF(area.left(), top + i * face.height, area.width(), face.height)
            face.draw(painter, band, text, colours.muted if quiet else colours.ink, align)
        painter.restore()


class Headings(QHeaderView):
    """Aligned as their columns are, with each attribute's role and the order of sorting."""

    def __init__(self, model: TableModel, theme: Theme) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._model, self._theme = model, theme
        self.sorting: tuple[int, bool] | None = None
        self.setSectionsClickable(True)
        self.setMinimumSectionSize(NARROWEST)
        self.setAccessibleName("Columns")

    def sizeHint(self) -> QSize:
        return QSize(NARROWEST, Lettering(self._theme.text_scale).row_height + 2)

    def needed(self, column: int) -> float:
        role, lettering = self._model.role(column), Lettering(self._theme.text_scale)
        chip = lettering.tiny.width(role) + 16 if role else 0
        return lettering.bold.width(self._model.names[column]) + chip

    def paintSection(self, painter: QPainter, rect: QRect, column: int) -> None:
        colours, role = self._theme.colours, self._model.role(column)
        numeric, lettering = self._model.style(column).numeric, Lettering(self._theme.text_scale)
        painter.fillRect(rect, QColor(colours.surface))
        painter.fillRect(rect.adjusted(0, rect.height() - 1, 0, 0), QColor(colours.line))
        painter.fillRect(rect.adjusted(rect.width() - 1, 7, 0, -7), faded(colours.line, 0.7))
        smooth(painter)
        area = QRectF(rect).adjusted(PAD, 0, -PAD, -1)
        width = min(area.width(), self.needed(column))
        area = QRectF(area.right() - width if numeric else area.left(), 0, width, area.height())
        middle, ink = area.center().y(), colours.muted
        if self.sorting and self.sorting[0] == column:
            x, tip = area.left() - 6 if numeric else area.right() + 6, 3 if self.sorting[1] else -3
            corners = ((x - 3.5, middle - tip / 2), (x + 3.5, middle - tip / 2), (x, middle + tip))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(ink := colours.accent))
            painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in corners]))
        if role:
            span, main = lettering.tiny.width(role) + 10, role in ("class", "target")
            height = lettering.tiny.height + 2
            chip = QRectF(area.right() - span, middle - height / 2, span, height)
            rounded(painter, chip, 4, colours.wash if main else colours.raised)
            lettering.tiny.draw(painter, chip, role, colours.accent if main else colours.muted)
            area.setRight(chip.left() - 6)
        lettering.bold.draw(painter, area, self._model.names[column], ink, LEFT)


class RowNumbers(QHeaderView):
    def __init__(self, model: TableModel, theme: Theme) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._model, self._theme = model, theme
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setMinimumSectionSize(ROW_HEIGHT)
        self.setAccessibleName("Row numbers")

    def sizeHint(self) -> QSize:
        """Qt would measure two hundred numbers. The grid sets the width."""
        return QSize(self.minimumWidth(), ROW_HEIGHT)

    def paintSection(self, painter: QPainter, rect: QRect, line: int) -> None:
        colours, marked = self._theme.colours, self._model.marked[self._model.order[line]]
        painter.fillRect(rect, QColor(colours.wash if marked else colours.surface))
        painter.fillRect(rect.adjusted(0, rect.height() - 1, 0, 0), faded(colours.line, 0.45))
        text = self._model.headerData(line, Qt.Orientation.Vertical) or ""
        face = Lettering(self._theme.text_scale).small
        face.draw(painter, QRectF(rect).adjusted(0, 0, -6, -1), text, colours.muted, RIGHT)

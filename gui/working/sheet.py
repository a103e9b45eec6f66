"""Steps laid out as a page."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import QTimer, QUrl, Signal
from PySide6.QtGui import QResizeEvent, QTextBlockFormat, QTextCursor, QTextDocument
from PySide6.QtWidgets import QTextBrowser

from algorithms.core.show.notation import plain
from algorithms.core.show.text import counted, shown
from algorithms.core.show.working import Block, Decision, Equation, Grid, Hinted, Step
from gui.theme import Theme
from gui.working.typesetting import equation_image
from orebench.study.prompts import Gap
from orebench.study.quantities import number_in

MARGIN = 12
GAP = "\N{NO-BREAK SPACE}?\N{NO-BREAK SPACE}"
UNLIMITED = 2**24 - 1


class Sheet(QTextBrowser):
    """Writes one step per turn of the event loop, so a long working never holds the window.
    `number_clicked` carries the step, the block and, in a grid, the row and the column."""

    number_clicked = Signal(int, int, int, int)
    written = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Working")
        self.setMinimumHeight(24)
        self._theme = theme
        self._steps: Sequence[Step] = ()
        self._first = self._written = self._written_for = self._images = 0
        self._clickable = self._hints = self._is_asking = False
        self._more = QTimer(self, singleShot=True, interval=0)
        self._more.timeout.connect(self._write_next)
        self._resized = QTimer(self, singleShot=True, interval=80)
        self._resized.timeout.connect(self._rewrite)
        theme.changed.connect(self._rewrite)
        self.anchorClicked.connect(self._follow_link)

    def show_steps(
        self,
        steps: Sequence[Step],
        first: int = 0,
        *,
        clickable: bool = False,
        hints: bool = True,
        is_asking: bool = False,
    ) -> None:
        """`first` is the place of the first of them in the whole working. While it `is_asking`,
        the sheet is no taller than its text and keeps the question in sight."""
        self._steps, self._first = steps, first
        self._clickable, self._hints, self._is_asking = clickable, hints, is_asking
        if not is_asking:
            self.setMaximumHeight(UNLIMITED)
        self._rewrite()

    @property
    def needed_height(self) -> int:
        return round(self.document().size().height()) + 2

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.width() != self._written_for:
            self._resized.start()
        if self._is_asking:
            self._show_question()

    def _rewrite(self) -> None:
        self.clear()
        self.document().setDocumentMargin(MARGIN)
        self._written = self._images = 0
        self._written_for = self.width()
        self._write_next()
        if self._is_asking:
            self._write_next()  # at once, so that the question does not flicker
        else:
            self.moveCursor(QTextCursor.MoveOperation.Start)

    def _write_next(self) -> None:
        if self._written >= len(self._steps):
            self.written.emit()
            return
        step = self._steps[self._written]
        cursor = QTextCursor(self.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        if self._written:
            spaced = QTextBlockFormat()
            spaced.setTopMargin(MARGIN)
            cursor.insertBlock(spaced)
        self._written += 1
        title = ""
        if len(self._steps) > 1 or self._is_asking:
            title = (
                f"<p style='font-size:{self._pixels(14)}px; font-weight:600; margin:4px 0'>"
                f"{self._first + self._written}. {escape(step.title)}</p>"
            )
        cursor.insertHtml(title + "".join(self._html(b, i) for i, b in enumerate(step.blocks)))
        if self._is_asking:
            self._show_question()
        self._more.start()

    def _show_question(self) -> None:
        self.setMaximumHeight(self.needed_height)
        self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())
        gap = self.document().find(GAP.replace("\N{NO-BREAK SPACE}", " "))
        if not gap.isNull():
            gap.clearSelection()
            self.setTextCursor(gap)

    def _linked(self, html: str, *place: int) -> str:
        if not self._clickable:
            return html
        address = "-".join(map(str, (self._first + self._written - 1, *place)))
        style = f"color:{self._theme.colours.ink}; text-decoration:none"
        return f"<a href='number:{address}' title='Check my answer' style='{style}'>{html}</a>"

    def _follow_link(self, address: QUrl) -> None:
        cursor = self.textCursor()
        cursor.clearSelection()  # Qt selects a clicked link, and paints it twice
        self.setTextCursor(cursor)
        self.number_clicked.emit(*map(int, address.path().split("-")))

    def _html(self, block: Block, place: int) -> str:
        colours, style = (
            self._theme.colours,
            f"font-size:{self._pixels(13)}px; white-space:pre-wrap",
        )
        match block:
            case Equation():
                return self._equation(block, place)
            case Grid():
                return self._grid(block, place)
            case Decision(text):
                return (
                    f"<table width='100%' cellspacing=0 cellpadding=5 style='margin:4px 0'><tr>"
                    f"<td bgcolor='{colours.wash}' style='{style}'>"
                    f"{self._words(text)}</td></tr></table>"
                )
        words = self._words(block)
        return f"<p style='{style}; margin:3px 0'>{words}</p>"

    def _pixels(self, usual: int) -> int:
        return round(usual * self._theme.text_scale)

    def _words(self, text: str) -> str:
        if not (self._hints and isinstance(text, Hinted)):
            return escape(text)
        muted = self._theme.colours.muted
        return f"{escape(text)} <span style='color:{muted}'>{escape(text.hint)}</span>"

    def _equation(self, equation: Equation, place: int) -> str:
        scale, more = self._theme.text_scale, self._theme.more_digits
        # With a scroll bar, whether or not it shows.
        room = max(self.width() - 2 * MARGIN - 32, 240) / scale
        ratio = self.devicePixelRatioF()
        image = equation_image(equation, room, self._theme.colour("ink"), ratio * scale, more)
        image.setDevicePixelRatio(ratio)
        self._images += 1
        address = f"formula:{self._images}"
        self.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(address), image)
        size = image.deviceIndependentSize().toSize()
        spoken = " = ".join(map(plain, equation.sides(more)))
        remark = (
            f" &nbsp; <span style='color:{self._theme.colours.muted}'>"
            f"{escape(equation.remark)}</span>"
        )
        picture = (
            f"<img src='{address}' width={size.width()} height={size.height()} "
            f"alt='{escape(spoken)}' style='vertical-align:middle'>"
        )
        if number_in(equation.value) is not None:
            picture = self._linked(picture, place, 0, 0)
        return f"<p style='margin:2px 0 2px 8px'>{picture}{remark if equation.remark else ''}</p>"

    def _grid(self, grid: Grid, place: int) -> str:
        colours = self._theme.colours
        texts = grid.texts(self._theme.more_digits)
        numeric = list(map(grid.is_numeric, range(len(grid.columns))))

        def content(cell: object, i: int, j: int) -> str:
            if isinstance(cell, Gap):
                lit = f"background:{colours.accent}; color:{colours.on_accent}; font-weight:600"
                return f"<span style='{lit}'>{GAP}</span>"
            text = escape(shown(cell) if i < 0 else texts[i][j])
            return text if i < 0 or number_in(cell) is None else self._linked(text, place, i, j)

        def line(i: int, cells: Sequence[object], style: str) -> str:
            return "<tr>{}</tr>".format(
                "".join(
                    f"<td align={'right' if right else 'left'} style='padding:2px 9px; "
                    f"font-size:{self._pixels(12)}px; "
                    f"border-bottom:1px solid {colours.line}; {style}'>{content(cell, i, j)}</td>"
                    for j, (cell, right) in enumerate(zip(cells, numeric, strict=True))
                )
            )

        marked = f"background:{colours.wash}; font-weight:600"
        lines = [line(-1, grid.columns, f"color:{colours.muted}; font-weight:600")]
        lines += [
            line(i, row, marked if i in grid.marked else "") for i, row in enumerate(grid.rows)
        ]
        html = f"<table style='border-collapse:collapse; margin:4px 8px'>{''.join(lines)}</table>"
        if grid.left_out:
            more = counted(grid.left_out, "more row")
            html += f"<p style='margin:0 17px; color:{colours.muted}'>… and {more}</p>"
        return html

"""One help page, with the words that were sought marked in it."""

import re

from PySide6.QtCore import Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextLength,
    QTextTable,
)
from PySide6.QtWidgets import QTextBrowser, QTextEdit

from gui.help.lettering import mark_colour, selecting, set_scripts
from gui.theme import Theme
from orebench.text_search import Span

MARKDOWN = (
    QTextDocument.MarkdownFeature.MarkdownDialectGitHub
    | QTextDocument.MarkdownFeature.MarkdownNoHTML
)
ROOM_ABOVE_A_MARK = 90
# A line does not break beside these, so that a formula stays whole where it can.
SIGN = re.compile(" ([=+−]) ")


class PageView(QTextBrowser):
    marked = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__(openLinks=False)
        self._theme = theme
        self.marks: list[Span] = []
        self.current_mark = 0
        self.setAccessibleName("Help page")
        font = self.font()
        font.setPixelSize(14)
        font.setFeature(QFont.Tag("ss02"), 1)  # tells I from l, which formulas use side by side
        self.setFont(font)

    def write(self, markdown: str) -> None:
        document = self.document()
        document.setMarkdown(
            SIGN.sub("\N{NO-BREAK SPACE}\\1\N{NO-BREAK SPACE}", markdown), MARKDOWN
        )
        document.setDocumentMargin(20)
        document.setIndentWidth(22)
        editing = QTextCursor(document)
        editing.beginEditBlock()
        set_scripts(document)
        self._space_blocks()
        self._rule_tables()
        editing.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def mark(self, spans: list[Span]) -> None:
        self.marks, self.current_mark = spans, 0
        self._show_marks()

    def next_mark(self, by: int = 1) -> None:
        if self.marks:
            self.current_mark = (self.current_mark + by) % len(self.marks)
            self._show_marks()

    def _show_marks(self) -> None:
        selections = []
        for number, span in enumerate(self.marks):
            selection = QTextEdit.ExtraSelection()
            selection.cursor = selecting(self.document(), span)
            look = QTextCharFormat()
            look.setBackground(mark_colour(self._theme, current=number == self.current_mark))
            selection.format = look
            selections.append(selection)
        self.setExtraSelections(selections)
        if selections:
            self.document().size()  # lays the whole page out, so that it can scroll that far
            place = self.cursorRect(selections[self.current_mark].cursor)
            if not self.viewport().rect().adjusted(0, 0, 0, -ROOM_ABOVE_A_MARK).contains(place):
                bar = self.verticalScrollBar()
                bar.setValue(bar.value() + place.top() - ROOM_ABOVE_A_MARK)
        self.marked.emit()

    def _space_blocks(self) -> None:
        block = self.document().firstBlock().next()
        while block.isValid():
            cursor = QTextCursor(block)
            spacing = QTextBlockFormat()
            spacing.setTopMargin(18 if block.blockFormat().headingLevel() else 2)
            spacing.setBottomMargin(2 if cursor.currentTable() else 6)
            spacing.setLineHeight(112, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
            cursor.mergeBlockFormat(spacing)
            block = block.next()

    def _rule_tables(self) -> None:
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                look = table.format()
                look.setBorderCollapse(True)
                look.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                look.setBorderBrush(QColor(self._theme.colours.line))
                look.setCellPadding(5)
                look.setBottomMargin(8)
                look.setWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
                table.setFormat(look)

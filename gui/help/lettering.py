"""The subscripts and powers that help texts write as S_W and e^(−x), set as such."""

import re
from collections.abc import Sequence
from html import escape

from PySide6.QtGui import QColor, QTextCharFormat, QTextCursor, QTextDocument

from gui.theme import Theme
from orebench.text_search import Span

# The first choice passes over a name such as min_support.
SCRIPT = re.compile(r"\b[a-z]{2,}_\w+|_(?P<sub>[A-Za-z0-9]+)|\^\((?P<sup>[^()]*)\)")
_PLACES = {
    "sub": QTextCharFormat.VerticalAlignment.AlignSubScript,
    "sup": QTextCharFormat.VerticalAlignment.AlignSuperScript,
}


def mark_colour(theme: Theme, *, current: bool = False) -> QColor:
    """Amber, through which the ink of either theme can be read."""
    colour = theme.colour(1)
    colour.setAlpha(170 if current else 80)
    return colour


def as_html(text: str, marks: Sequence[Span] = (), colour: QColor | None = None) -> str:
    parts, done = [], 0
    shade = colour.name(QColor.NameFormat.HexArgb) if colour else ""
    for start, end in marks:
        if start >= done:
            marked = f"<span style='background:{shade}'>{escape(text[start:end])}</span>"
            parts += [escape(text[done:start]), marked]
            done = end

    def tagged(found: re.Match[str]) -> str:
        tag = found.lastgroup
        return f"<{tag}>{found[tag]}</{tag}>" if tag else found[0]

    return SCRIPT.sub(tagged, "".join([*parts, escape(text[done:])]))


def selecting(document: QTextDocument, span: Span) -> QTextCursor:
    cursor = QTextCursor(document)
    cursor.setPosition(span[0])
    cursor.setPosition(span[1], QTextCursor.MoveMode.KeepAnchor)
    return cursor


def set_scripts(document: QTextDocument) -> None:
    """Everywhere but in code."""
    for found in reversed(list(SCRIPT.finditer(document.toPlainText()))):
        cursor = selecting(document, found.span())
        look = cursor.charFormat()
        if found.lastgroup and not look.fontFixedPitch():
            look.setVerticalAlignment(_PLACES[found.lastgroup])
            cursor.insertText(found[found.lastgroup], look)

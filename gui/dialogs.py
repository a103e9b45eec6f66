"""Dialogs, file choosers and questions. They answer by callback, so event loops never nest."""

import os
import re
from collections.abc import Callable, Mapping
from itertools import count
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QDialog,
    QFileDialog,
    QHeaderView,
    QLayout,
    QMessageBox,
    QToolButton,
    QWidget,
)

from gui.icons import material_icon
from gui.widgets import down, no_default_button
from gui.workers import Jobs

TYPE_COLUMN = 2  # a guess, by which an ARFF file is MATLAB's
TOOL_ICONS = {
    "backButton": "arrow-left",
    "forwardButton": "arrow-right",
    "toParentButton": "arrow-up",
    "newFolderButton": "folder-plus-outline",
    "listModeButton": "view-grid-outline",
    "detailModeButton": "format-list-bulleted",
}


class Dialog(QDialog):
    """It is deleted when it closes, and a job of `jobs` that it owns ends with it."""

    def __init__(self, parent: QWidget | None, title: str, jobs: Jobs | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if jobs:
            self.finished.connect(lambda: jobs.cancel_owned(self))

    def fill(
        self, *parts: QWidget | QLayout, growing: QWidget | QLayout, gap: int = 10, margin: int = 14
    ) -> None:
        """One part takes the spare height. Enter belongs to whatever is being typed in."""
        self.setLayout(column := down(*parts, margins=(margin,), gap=gap))
        column.setStretch(parts.index(growing), 1)
        no_default_button(self)


def choose_files(
    parent: QWidget, title: str, folder: Path, filters: str, chosen: Callable[[Path], object]
) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(folder), filters)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.accepted.connect(lambda: [chosen(Path(file)) for file in dialog.selectedFiles()])
    _open(dialog)
    return dialog


def choose_destination(
    parent: QWidget,
    title: str,
    suggested: Path,
    filters: str,
    chosen: Callable[[Path], object],
    *,
    may_exist: bool = False,
) -> None:
    """A name typed without an ending gets that of the chosen filter. Unless `may_exist`, the name
    that is proposed is no file's, so accepting it replaces neither a source nor other work."""
    if not may_exist:
        suggested = _unused(suggested, re.findall(r"\*(\.\w+)", filters))
    dialog = QFileDialog(parent, title, str(suggested.parent), filters)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)

    def use_ending(name_filter: str) -> None:
        dialog.setDefaultSuffix(name_filter.partition("*.")[2].rstrip(")").split()[0])

    use_ending(dialog.selectedNameFilter())
    dialog.filterSelected.connect(use_ending)
    dialog.selectFile(suggested.name)
    dialog.accepted.connect(lambda: chosen(Path(dialog.selectedFiles()[0])))
    _open(dialog)


def _unused(path: Path, endings: list[str]) -> Path:
    """Free in every format, as the format is chosen after the name is proposed."""
    ending = path.suffix if path.suffix.lower() in endings else ""
    stem = path.name.removesuffix(ending)
    names = (stem if copy == 1 else f"{stem} ({copy})" for copy in count(1))
    free = (n for n in names if not any(os.path.lexists(path.parent / (n + e)) for e in endings))
    return path.parent / (next(free) + ending)


def _open(dialog: QFileDialog) -> None:
    """Where the system has no chooser of its own, Qt's is cramped, and has black arrows even in
    the dark."""
    dialog.resize(820, 480)
    dialog.open()
    for header in dialog.findChildren(QHeaderView):
        header.hideSection(TYPE_COLUMN)
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    ink, faint = dialog.palette().text().color(), dialog.palette().placeholderText().color()
    faint.setAlpha(110)
    for tool in dialog.findChildren(QToolButton):
        if icon := TOOL_ICONS.get(tool.objectName()):
            tool.setIcon(material_icon(icon, ink.name(), faint.name(faint.NameFormat.HexArgb)))


def file_name(name: str) -> str:
    """A dataset's name, without what a file's name cannot hold."""
    return "".join("-" if sign in '<>:"/\\|?*.' else sign for sign in name.replace(" · ", " "))


def ask(parent: QWidget, question: str, answers: Mapping[str, Callable[[], object]]) -> None:
    """The first answer is the default; Cancel is added."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Orebench", question, parent=parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setTextFormat(Qt.TextFormat.PlainText)
    acts: dict[QAbstractButton, Callable[[], object]] = {
        box.addButton(text, QMessageBox.ButtonRole.AcceptRole): answers[text] for text in answers
    }
    first = next(iter(acts))
    first.setProperty("look", "primary")
    first.style().polish(first)  # the box styled it when it was added
    first.setFocus()
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.finished.connect(lambda: acts.get(box.clickedButton(), lambda: None)())
    box.open()

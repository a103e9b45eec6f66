"""A file that can be read in several ways: each is shown, and one click opens it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QStackedWidget, QWidget

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Question, Refusal
from algorithms.core.data.dataset import Dataset
from algorithms.core.data.table import Table
from gui.dialogs import Dialog
from gui.importing.cells import DraftGrid
from gui.importing.options_dialog import first_rows
from gui.theme import Theme
from gui.widgets import STRETCH, across, button, down, label, tooltip
from gui.workers import Jobs
from orebench.files.draft import Draft

PREVIEWED = 3
MOST_ANSWERS = 12
Read = Callable[..., Dataset]


class Answer(QWidget):
    """What one answer gives, above the button that gives it."""

    def __init__(self, theme: Theme, meaning: str, chosen: Callable[[], object]) -> None:
        super().__init__()
        self.data: Dataset | None = None
        self.grid = DraftGrid(theme, f"Preview: {meaning}", editable=False)
        self.message = label("Reading…", "muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.message)
        self._pages.addWidget(self.grid)
        self.size_label = label(look="strong")
        self.button = button(_short(meaning), chosen, "primary")
        self.button.setToolTip(tooltip(meaning))
        self.setLayout(down(self.size_label, self._pages, self.button))

    def show_data(self, data: Dataset, draft: Draft) -> None:
        self.data = data
        self.size_label.setText(data.size)
        self.grid.show_draft(draft)
        self._pages.setCurrentWidget(self.grid)

    def show_refusal(self, refusal: Refusal) -> None:
        further = "One more question follows." if isinstance(refusal, Question) else "Not read."
        self.size_label.setText(further)
        self.message.setText(str(refusal))

    def point_at(self, row: int, column: int) -> None:
        cell = self.grid.cells.index(row + 1, column)
        self.grid.setCurrentIndex(cell)
        self.grid.scrollTo(cell, QAbstractItemView.ScrollHint.EnsureVisible)


class QuestionDialog(Dialog):
    """`read(ctx, **options)` reads the source. `answered` carries the options, and the dataset
    if its preview has been read."""

    answered = Signal(object, object)
    options_wanted = Signal()

    def __init__(
        self,
        parent: QWidget | None,
        theme: Theme,
        jobs: Jobs,
        name: str,
        read: Read,
        options: dict[str, Any],
        question: Question,
    ) -> None:
        super().__init__(parent, f"How is {name} to be read?")
        self._options, self._setting = options, question.setting
        self.question = label(str(question), "strong", wrap=True)
        self.answers: dict[str, Answer] = {}
        others = []
        for value, meaning in list(question.answers.items())[:MOST_ANSWERS]:
            choose = partial(self._choose, value)
            if len(self.answers) == PREVIEWED:
                others.append(button(_short(meaning), choose, "link"))
                continue
            answer = self.answers[value] = Answer(theme, meaning, choose)
            work = partial(_preview, read, {**options, question.setting: value})
            jobs.start(work, partial(self._show, answer), answer.show_refusal, owner=answer)
            self.finished.connect(lambda _, owner=answer: jobs.cancel_owned(owner))
        more = button("Import options…", self._ask_for_options, "link")
        foot = across(more, STRETCH, button("Cancel", self.reject))
        rest = (across(*others[i : i + 3], STRETCH, gap=14) for i in range(0, len(others), 3))
        cards = across(*self.answers.values(), gap=14)
        self.fill(self.question, cards, *rest, foot, growing=cards)
        self.resize(1040 if len(self.answers) > 1 else 720, 480)

    def _show(self, answer: Answer, shown: tuple[Dataset, Draft]) -> None:
        answer.show_data(*shown)
        tables = [each.data for each in self.answers.values() if isinstance(each.data, Table)]
        if len(tables) == len(self.answers) > 1 and (cell := _first_difference(*tables[:2])):
            for each in self.answers.values():
                each.point_at(*cell)

    def _choose(self, value: str) -> None:
        data = self.answers[value].data if value in self.answers else None
        self.accept()
        self.answered.emit({**self._options, self._setting: value}, data)

    def _ask_for_options(self) -> None:
        self.reject()
        self.options_wanted.emit()


def _short(meaning: str) -> str:
    cut = f"{meaning[:54]}…" if len(meaning) > 54 else meaning
    return (cut[:1].upper() + cut[1:]).replace("\n", " ")


def _preview(read: Read, options: dict[str, Any], ctx: Context) -> tuple[Dataset, Draft]:
    data = read(ctx, **options)
    return data, first_rows(data, ctx)


def _first_difference(one: Table, other: Table) -> tuple[int, int] | None:
    """The row and column, near the top left, at which two readings part."""
    rows = slice(min(len(one), len(other), 2000))
    for column, (a, b) in enumerate(zip(one.attributes[:200], other.attributes, strict=False)):
        pairs = zip(one.cells(a.name, rows), other.cells(b.name, rows), strict=True)
        differing = np.flatnonzero([x != y for x, y in pairs])
        if a.name != b.name or len(differing):
            return (int(differing[0]) if a.name == b.name else -1), column
    return None

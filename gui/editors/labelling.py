"""The person is active learning's oracle: one tuple at a time, with its class a click away."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from string import digits
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QMouseEvent, QPixmap, QShortcut
from PySide6.QtWidgets import QFormLayout, QLineEdit, QPushButton, QScrollArea, QVBoxLayout, QWidget

from algorithms.core.contract.errors import Refusal
from algorithms.core.data.recipe import root
from algorithms.core.data.table import MISSING, Table
from algorithms.core.show.text import counted
from algorithms.semisupervised.active_learning import ACTIVE_LEARNING
from algorithms.semisupervised.active_learning.algorithm import Answer, Query
from algorithms.semisupervised.active_learning.answers import (
    founding,
    read_answers,
    ready_for_labels,
    with_answers,
    with_class_added,
    write_answers,
)
from algorithms.validation.labels import by_value
from gui.controller import Controller
from gui.dialogs import ask
from gui.editors.dialog import EditorDialog
from gui.editors.next_query import Plane, Turn, next_turn
from gui.editors.starting import checked
from gui.theme import Theme
from gui.views.result_view import ResultView
from gui.widgets import across, button, clear, down, label, literal

SIDE_WIDTH = 330


def _with_keys(classes: tuple[str, ...]) -> list[tuple[str, str]]:
    """The key 3 must never give the class 2, so classes that are numbers are their own keys."""
    if any(name.isdigit() for name in classes):
        return [(name, name if name in set(digits) else "") for name in classes]
    return [(name, str(place) if place < 10 else "") for place, name in enumerate(classes, 1)]


class AnswerButton(QPushButton):
    """A double click or a held key answers once, or the next tuple would be labelled unseen."""

    def __init__(self, name: str, key: str, answer: Callable[[], None]) -> None:
        super().__init__(literal(f" {name}" if key in ("", name) else f" {name}   (key {key})"))
        self.setAutoDefault(False)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(lambda: answer())
        if key:
            self.setToolTip(f"Key {key}")
            shortcut = QShortcut(QKeySequence(key), self, self.click)
            shortcut.setAutoRepeat(False)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        event.accept()


class Labelling(EditorDialog):
    def __init__(self, parent: QWidget, controller: Controller, theme: Theme) -> None:
        entry = controller.input
        assert entry is not None
        super().__init__(parent, controller, f"Label the rows of {entry.data.name}")
        self._entry, self._theme = entry, theme
        self._given = {**controller.settings, "oracle": "person", "answers": None, "queries": None}
        self._plane: Plane = None
        self.query: Query | None = None
        self.answers: list[Answer] = []
        self._kept: list[Answer] = []
        self.choices: list[QPushButton] = []
        self._build()
        data = entry.data
        if isinstance(data, Table) and data.origin is None:
            data = ready_for_labels(data)
        try:
            configured = checked(ACTIVE_LEARNING, {**self._given, "answers": self._earlier()}, data)
        except Refusal as refusal:
            self._refused(refusal)
            self.new_class.hide()
            return
        assert isinstance(data, Table)
        self._data, self._raw = data, root(data)
        self.answers = read_answers(configured.params["answers"], self._data.classes)
        self._kept = list(self.answers)
        # A prepared table's classes belong to its recipe.
        self.new_class.setVisible(self._data.origin is None)
        self._offer_classes()
        self._advance()

    def _earlier(self) -> Any:
        """The answers in the form or, if it has not been touched, those of the latest run."""
        if "answers" in self._controller.settings:
            return self._controller.settings["answers"]
        for run in reversed(self._controller.workspace.state.runs):
            ours = run.entry is self._entry and run.configured.method is ACTIVE_LEARNING
            if ours and run.configured.params["answers"]:
                return run.configured.params["answers"]
        return None

    def _build(self) -> None:
        self.question, self.reason = label(look="title", wrap=True), label(look="muted", wrap=True)
        self._values, self._classes = QFormLayout(verticalSpacing=3), QVBoxLayout()
        self._classes.setContentsMargins(0, 0, 0, 0)
        self._choosing = _scrolling(self._classes)
        self.new_class = QLineEdit(placeholderText="Another class: type it and press Enter")
        self.new_class.setAccessibleName("Another class")
        self.new_class.returnPressed.connect(self._answer_typed)
        self.skip = AnswerButton("Cannot tell", "", partial(self._answer, MISSING))
        self.undo = button("Undo", self._undo)
        self.undo.setShortcut(QKeySequence(QKeySequence.StandardKey.Undo))
        self.finish = button("Keep and run", self._keep, "primary")
        self.view = ResultView(self._theme, self._controller.jobs)
        side = QWidget()
        side.setFixedWidth(SIDE_WIDTH)
        asking = (self.question, self.reason, _scrolling(self._values))
        answering = (self._choosing, self.new_class, across(self.skip, self.undo))
        side.setLayout(down(*asking, *answering))
        self.lay_out(across(side, self.view, gap=12), "Close", self.finish)
        self.setFocus()

    def _offer_classes(self) -> None:
        clear(self._classes)
        self.choices = []
        for code, (name, key) in enumerate(_with_keys(self._data.classes)):
            choice = AnswerButton(name, key, partial(self._answer, code))
            swatch = QPixmap(10, 10)
            swatch.fill(self._theme.colour(code))
            choice.setIcon(swatch)
            self._classes.addWidget(choice)
            self.choices.append(choice)
        each = self.skip.sizeHint().height() + self._classes.spacing()
        self._choosing.setFixedHeight(each * min(len(self.choices), 6))

    def _answer(self, code: int) -> None:
        if self.query:
            self.answers.append((int(self._data.row_ids[self.query.row]), code))
            self._advance()

    def _answer_typed(self) -> None:
        name = self.new_class.text().strip()
        if not name or not self.query:
            return
        known = [by_value(each) for each in self._data.classes]
        if by_value(name) not in known:
            self._data = with_class_added(self._data, name)
            self._offer_classes()
        self.new_class.clear()
        self._answer([*known, by_value(name)].index(by_value(name)))

    def _undo(self) -> None:
        self.answers.pop()
        self._advance()

    def _advance(self) -> None:
        self.query = None
        # A button that is disabled would hand the focus, and so the number keys, to the text box.
        self.setFocus()
        self._enable()
        work = partial(
            next_turn, self._data, self._raw, self._given, list(self.answers), self._plane
        )
        self._controller.jobs.start(work, self._show, self._refused, owner=self)

    def _show(self, turn: Turn) -> None:
        self.query, self._plane = turn.query, turn.plane
        asking = turn.query and f"Which class is {self._data.row_name(turn.query.row)}?"
        self.question.setText(asking or "Nothing is left to ask")
        self.reason.setText(turn.reason)
        while self._values.rowCount():
            self._values.removeRow(0)
        for name, value in turn.values:
            self._values.addRow(label(name, "muted", wrap=True), label(value, wrap=True))
        self.view.setVisible(turn.plot is not None)
        if turn.plot:
            unclickable = tuple(replace(layer, subject="") for layer in turn.plot.layers)
            plot = replace(turn.plot, layers=unclickable)
            self.view.show_content(plot, stepping=self.view.content is not None)
        self._enable()

    def _refused(self, refusal: Refusal) -> None:
        self.question.setText("No tuple can be chosen")
        self.reason.setText(str(refusal))
        self._enable()

    def _enable(self) -> None:
        for each in (*self.choices, self.skip):
            each.setEnabled(self.query is not None)
        self.undo.setEnabled(bool(self.answers))
        self.finish.setEnabled(bool(self.answers or self._kept))
        tally = counted(len(self.answers), "answer")
        if self.answers:
            row_id, code = self.answers[-1]
            said = "cannot tell" if code == MISSING else f"“{self._data.classes[code]}”"
            tally += f". The last was row {row_id + 1}: {said}."
        self.summary.setText(tally)

    def _keep(self) -> None:
        """A class that only the answers have must be in a table, for the result to be tested."""
        controller, entry, data, answers = self._controller, self._entry, self._data, self.answers
        labelled = len(np.unique(data.y[data.y != MISSING]))
        firsts = founding(data, answers)
        runs = labelled + len(firsts) >= 2
        if data is not entry.data or labelled < 2:
            written = firsts if runs else answers
            entry = controller.add_dataset(with_answers(data, written), entry)
            answers = [answer for answer in answers if answer not in written]
        given = {**self._given, "answers": write_answers(answers, data.classes) or None}
        controller.fill_form(given)
        if runs:
            controller.start_run(ACTIVE_LEARNING, given, entry)
        self.accept()

    def reject(self) -> None:
        if self.answers == self._kept:
            super().reject()
        else:
            choices = {"Keep and run": self._keep, "Discard": super().reject}
            ask(self, "Keep the answers that you have given?", choices)


def _scrolling(layout: QFormLayout | QVBoxLayout) -> QScrollArea:
    inside, area = QWidget(), QScrollArea(widgetResizable=True)
    inside.setLayout(layout)
    area.setWidget(inside)
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return area

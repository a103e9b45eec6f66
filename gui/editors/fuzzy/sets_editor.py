"""The dialog in which fuzzy sets are dragged, while the rules and their answer follow."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from algorithms.classify.case_based.posing import case_setting, first_case
from algorithms.classify.fuzzy_rules import FUZZY_RULES
from algorithms.classify.fuzzy_rules.algorithm import learn
from algorithms.classify.fuzzy_rules.figures import strength_bars, weighed_rules
from algorithms.classify.fuzzy_rules.sets import FuzzySets, as_setting, fit_sets, given_sets
from algorithms.classify.fuzzy_rules.terms import Terms
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.data.table import Table
from algorithms.core.show.figures import Plot
from algorithms.core.show.result_table import ResultTable
from algorithms.core.show.text import counted, percent
from algorithms.validation.applying import classify
from gui.controller import Controller
from gui.dialogs import ask
from gui.editors.dialog import EditorDialog, split
from gui.editors.fuzzy.sets_board import SetsBoard
from gui.editors.starting import learner_input
from gui.theme import Theme
from gui.views.result_view import ResultView
from gui.widgets import STRETCH, ElidedLabel, across, button, combo_box, down, label

HOW = "Drag a corner or a whole set. Shift-drag a peak to make it flat."
ABOUT_X = (
    "X is one case to try the rules on: {}. Drag its dashed line to change it. "
    "The bars are the rules that it fires."
)
ROWS_SCORED = 1000
Sets = dict[str, FuzzySets]


@dataclass(frozen=True)
class Draft:
    """`own` holds only the sets that differ from the even ones."""

    own: Sets
    case: Table


@dataclass(frozen=True)
class Outcome:
    rules: ResultTable
    strengths: Plot
    summary: str


def outcome(data: Table, sets: Sets, case: Table, ctx: Context) -> Outcome:
    model = learn(data, Terms.of(data, sets), ctx)
    scored = data.take(np.sort(ctx.rng().permutation(len(data))[:ROWS_SCORED]))
    accuracy = np.average(classify(model, scored, ctx)[0] == scored.y, weights=scored.weights)
    sampled = f" on {len(scored):,} of the rows" if len(scored) < len(data) else ""
    (shares,) = model.probabilities(case)
    summary = (
        f"{counted(len(model.rules), 'rule')} · training accuracy {percent(accuracy)}{sampled} · "
        f"the case X gets the class “{data.classes[shares.argmax()]}” "
        f"(score {shares.max():.3f})"
    )
    return Outcome(weighed_rules(model.rules), strength_bars(model.inference(case)), summary)


class SetsEditor(EditorDialog):
    def __init__(self, parent: QWidget, controller: Controller, theme: Theme) -> None:
        assert controller.input is not None
        self._entry = controller.input
        super().__init__(parent, controller, f"Fuzzy sets of {self._entry.data.name}")
        self._given = dict(controller.settings)
        self._history: list[tuple[str, Draft]] = []
        self._build(theme)
        self._body.setEnabled(False)
        self.use.setEnabled(False)
        controller.jobs.start(self._begin, self._begun, self.complain, owner=self)

    def _build(self, theme: Theme) -> None:
        self.attribute = combo_box("Attribute")
        self.attribute.setMinimumWidth(200)
        self.attribute.activated.connect(self._show_sets)
        self.board = SetsBoard(theme)
        self.board.begun.connect(self._remember)
        self.board.moved.connect(self._take_move)
        self.strengths, self.rules = (ResultView(theme, self._controller.jobs) for _ in range(2))
        self.undo, self.even = button("Undo", self._undo), button("Space evenly", self._even_out)
        QShortcut(QKeySequence.StandardKey.Undo, self).activated.connect(self._undo)
        self.use = button("Use these sets", self._use, "primary")
        above = split(Qt.Orientation.Horizontal, {self.board: 3000, self.strengths: 2000})
        how = ElidedLabel(HOW, "muted")
        tools = across(label("Attribute"), self.attribute, self.even, self.undo, how, STRETCH)
        self._body = QWidget()
        origin = "the one in the settings" if self._given.get("case") else "at first a typical row"
        panes = split(Qt.Orientation.Vertical, {above: 3000, self.rules: 2000})
        self._body.setLayout(body := down(tools, ElidedLabel(ABOUT_X.format(origin)), panes))
        body.setStretchFactor(panes, 1)
        self.lay_out(self._body, "Cancel", self.use)

    def _begin(self, ctx: Context) -> tuple[Table, Sets, Draft]:
        params, data, training = learner_input(FUZZY_RULES, self._given, self._entry.data)
        even = fit_sets(training, {**params, "sets": None})
        draft = Draft(given_sets(training, params["sets"]), first_case(data, params["case"]))
        if not even and not draft.own:
            raise Refusal("No feature is a number that varies, so there are no sets to drag.")
        return training, even, draft

    def _begun(self, start: tuple[Table, Sets, Draft]) -> None:
        self._training, self._even, self._draft = start
        self._first = self._draft
        self.attribute.addItems(list(self._sets))
        self._body.setEnabled(True)
        self.use.setEnabled(True)
        self.board.setFocus()
        self._show_sets()

    @property
    def _sets(self) -> Sets:
        return self._even | self._draft.own

    def _show_sets(self) -> None:
        name = self.attribute.currentText()
        x = float(self._draft.case.column(name)[0])
        self.board.show_sets(self._training, name, self._sets[name], x)
        self._relearn()

    def _take_move(self) -> None:
        name, board, draft = self.attribute.currentText(), self.board, self._draft
        if board.sets is not self._sets[name]:
            self._draft = replace(draft, own=draft.own | {name: board.sets})
        else:
            moved = draft.case.attribute(name), np.array([board.x_value])
            self._draft = replace(draft, case=draft.case.with_columns([moved]))
        self._relearn()

    def _remember(self) -> None:
        self._history.append((self.attribute.currentText(), self._draft))

    def _even_out(self) -> None:
        self._remember()
        own = {n: sets for n, sets in self._draft.own.items() if n != self.attribute.currentText()}
        self._draft = replace(self._draft, own=own)
        self._show_sets()

    def _undo(self) -> None:
        if self._history:
            name, self._draft = self._history.pop()
            self.attribute.setCurrentText(name)
            self._show_sets()

    def _relearn(self) -> None:
        name = self.attribute.currentText()
        self.undo.setEnabled(bool(self._history))
        self.even.setEnabled(name in self._draft.own and name in self._even)
        if len(self._training) > ROWS_SCORED:  # on fewer, this would only flicker
            self.summary.setText("Learning the rules…")
        work = partial(outcome, self._training, self._sets, self._draft.case)
        self._controller.jobs.start(work, self._show, self.complain, owner=self)

    def _show(self, made: Outcome) -> None:
        self.complain()
        self.summary.setText(made.summary)
        self.strengths.show_content(made.strengths)
        self.rules.show_content(made.rules, stepping=self.rules.content is not None)

    def _use(self) -> None:
        given, data = {**self._given, "sets": as_setting(self._draft.own) or None}, self._entry.data
        assert isinstance(data, Table)
        if self._draft.case is not self._first.case:
            given["case"] = case_setting(data, self._draft.case)
        self.accept()
        self._controller.fill_form(given)
        self._controller.start_run(FUZZY_RULES, given, self._entry)

    def reject(self) -> None:
        if self._history and as_setting(self._draft.own) != as_setting(self._first.own):
            answers = {"Use them": self._use, "Discard them": super().reject}
            ask(self, "Use the sets that you have changed?", answers)
        else:
            super().reject()

"""The dialog in which a problem goes round the cycle: retrieve, reuse, revise, retain."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QCompleter, QWidget

from algorithms.classify.case_based import CASE_BASED
from algorithms.classify.case_based.figures import cases_table, likeness
from algorithms.classify.case_based.model import CaseBase
from algorithms.classify.case_based.posing import (
    answers_of,
    case_setting,
    check_retainable,
    first_case,
    posed,
    retained,
)
from algorithms.classify.case_based.prediction_working import Retrieval
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.parameters import Params
from algorithms.core.data.table import MISSING, Table
from algorithms.core.show.text import counted, number
from algorithms.validation.fitting import training_rows
from algorithms.validation.labels import positions
from gui.controller import Controller
from gui.dialogs import ask
from gui.editors.dialog import EditorDialog, split
from gui.editors.starting import learner_input
from gui.forms.case_form import MOST_FIELDS, CaseForm
from gui.theme import Theme
from gui.views.result_view import ResultView
from gui.widgets import STRETCH, across, button, combo_box, down, label

PROBLEM_WIDTH, SOLUTION_WIDTH, VOTES_SHOWN = 290, 230, 5


def retrieve(data: Table, params: Params, case: Table, ctx: Context) -> Retrieval:
    model = CASE_BASED.fit(training_rows(CASE_BASED, data), params, ctx)
    assert isinstance(model, CaseBase)
    return model.retrieval(case)


class CaseCycle(EditorDialog):
    """`_bases` is the case base as it was opened, and after each case that was retained."""

    def __init__(self, parent: QWidget, controller: Controller, theme: Theme) -> None:
        assert controller.input is not None
        self._entry = controller.input
        super().__init__(parent, controller, f"Pose a case to {self._entry.data.name}")
        self._given = dict(controller.settings)
        self._bases: list[Table] = []
        self._unretainable = ""
        self.found: Retrieval | None = None
        self._build(theme)
        self._enable()
        controller.jobs.start(self._begin, self._begun, self._refused, owner=self)

    def _build(self, theme: Theme) -> None:
        self.problem = CaseForm(name_width=125)
        self.problem.setFixedWidth(PROBLEM_WIDTH)
        self.problem.edited.connect(self._retrieve)

        self.cases, self.likeness = (ResultView(theme, self._controller.jobs) for _ in range(2))
        views = split(Qt.Orientation.Vertical, {self.cases: 2000, self.likeness: 3400})
        retrieved = down(label("1  Retrieve", "title"), views)
        retrieved.setStretch(1, 1)

        self.votes, self.verdict = label(look="muted", wrap=True), label(look="strong", wrap=True)
        self.solution = combo_box("The right solution")
        self.solution.setEditable(True)
        self.solution.setCompleter(QCompleter(self))  # empty, so that a new name stays as typed
        self.solution.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.solution.currentTextChanged.connect(self._enable)
        self.retain, self.undo = button("Retain", self._retain), button("Undo", self._undo)
        self.effect = label(look="muted", wrap=True)
        advice = label("If that is wrong, choose the right solution or type a new one.", wrap=True)
        stages = (
            down(label("2  Reuse", "title"), self.verdict, self.votes),
            down(label("3  Revise", "title"), advice, self.solution),
            down(label("4  Retain", "title"), across(self.retain, self.undo), self.effect),
        )
        side = QWidget()
        side.setFixedWidth(SOLUTION_WIDTH)
        side.setLayout(down(*stages, STRETCH, gap=24))

        body = across(down(label("The problem X", "title"), self.problem), retrieved, side, gap=14)
        body.setStretch(1, 1)
        self.finish = button("Show the working", self._finish, "primary")
        self.lay_out(body, "Close", self.finish)

    def _begin(self, ctx: Context) -> tuple[Params, Table, Table]:
        params, data, _ = learner_input(CASE_BASED, self._given, self._entry.data)
        if len(data.features()) > MOST_FIELDS:
            raise Refusal(
                f"{len(data.features()):,} attributes are too many to type. Select some first."
            )
        return params, data, first_case(data, params["case"])

    def _begun(self, start: tuple[Params, Table, Table]) -> None:
        self._params, data, case = start
        self._bases = [data]
        try:
            check_retainable(data)
        except Refusal as refusal:
            self._unretainable = str(refusal)
        self.problem.ask_for(data.features(), answers_of(case))
        self._retrieve()

    def _retrieve(self) -> None:
        answers = self.problem.answers()
        data, params, self.found = self._bases[-1], self._params, None
        self._enable()
        self._controller.jobs.start(
            lambda ctx: retrieve(data, params, posed(data, answers), ctx),
            self._show,
            self._refused,
            owner=self,
        )

    def _show(self, found: Retrieval) -> None:
        self.found, classes = found, found.cases.classes
        self.complain()
        self.cases.show_content(cases_table(found))
        self.likeness.show_content(likeness(found))
        self.verdict.setText(found.verdict)
        voted = np.argsort(-found.votes, kind="stable")[: np.count_nonzero(found.votes)]
        lines = (f"vote({classes[c]}) = {number(found.votes[c])}" for c in voted[:VOTES_SHOWN])
        self.votes.setText("\n".join(lines))
        self.solution.clear()
        self.solution.addItems(classes)
        self.solution.setCurrentIndex(found.solution)
        self._enable()

    def _refused(self, refusal: Refusal) -> None:
        self.verdict.clear()
        self.votes.clear()
        self.complain(refusal)

    def _chosen(self) -> str:
        """A typed solution that differs from a known one only in case or spacing is that one."""
        typed, classes = self.solution.currentText(), self._bases[-1].classes
        (known,) = positions([typed], classes)
        return typed.strip() if known == MISSING else classes[known]

    def _enable(self) -> None:
        found, changes = self.found, max(0, len(self._bases) - 1)
        effect, possible = self._effect(found) if found else ("", False)
        self.effect.setText(effect)
        self.retain.setEnabled(possible)
        self.solution.setEnabled(found is not None)
        self.undo.setEnabled(changes > 0)
        self.finish.setEnabled(found is not None or changes > 0)
        self.finish.setText("Keep and run" if changes else "Show the working")
        if self._bases:
            size = counted(int((self._bases[-1].y != MISSING).sum()), "case")
            self.summary.setText(f"{size} in the base, {changes} retained here.")

    def _effect(self, found: Retrieval) -> tuple[str, bool]:
        """What Retain would do, and whether it can."""
        if self._unretainable:
            return self._unretainable, False
        if not (chosen := self._chosen()):
            return "Give a solution first.", False
        if not found.direct:
            return f"Adds X to the case base, with the solution “{chosen}”.", True
        if {found.solution_of(i) for i in range(len(found.cases))} == {chosen}:
            return f"X is in the case base, with the solution “{chosen}”.", False
        identical = counted(len(found.cases), "identical case")
        return f"Sets the solution of {identical} to “{chosen}”.", True

    def _retain(self) -> None:
        assert self.found is not None
        self._bases.append(retained(self._bases[-1], self.found.query, self._chosen()))
        self._retrieve()

    def _undo(self) -> None:
        self._bases.pop()
        self._retrieve()

    def _finish(self) -> None:
        controller, entry, data, given = self._controller, self._entry, self._bases[-1], self._given
        if len(self._bases) > 1:
            if self._bases[0].origin:  # the new table has no recipe for a test table to go through
                given = {name: self._params[name] for name in ("k", "importance")}
            name = f"{data.name.removesuffix(' (revised)')} (revised)"
            entry = controller.add_dataset(data := replace(data, name=name))
        given = {**given, "case": case_setting(data, self.found.query) if self.found else None}
        self.accept()
        controller.fill_form(given)
        controller.start_run(CASE_BASED, given, entry)

    def reject(self) -> None:
        if len(self._bases) > 1:
            answers = {"Keep them": self._finish, "Discard them": super().reject}
            ask(self, "Keep the cases that you have retained?", answers)
        else:
            super().reject()

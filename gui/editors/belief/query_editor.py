"""The dialog in which a click sets evidence. What was clicked becomes the form's settings."""

import math
from functools import partial

from PySide6.QtWidgets import QDialog, QWidget

from algorithms.classify.belief_network.entries import assignment
from algorithms.classify.belief_network.inference import Evidence, posteriors, read_evidence
from algorithms.classify.belief_query import BELIEF_QUERY, read_query
from algorithms.core.contract.errors import Refusal
from algorithms.core.data.arrays import Floats
from algorithms.core.data.belief_network import Network
from algorithms.core.show.text import number
from gui.controller import Controller
from gui.editors.belief.canvas import NONE, Mark
from gui.editors.belief.evidence_board import EvidenceBoard
from gui.editors.belief.network_editor import edit_network, new_network
from gui.editors.dialog import EditorDialog
from gui.theme import Theme
from gui.widgets import STRETCH, ElidedLabel, across, button, down
from orebench.workspace import Entry

HOW = "Click a state to observe it, and again to withdraw it. Click a name to make it the query."


class QueryEditor(EditorDialog):
    def __init__(self, parent: QWidget, controller: Controller, theme: Theme, entry: Entry) -> None:
        super().__init__(parent, controller, f"Query {entry.data.name}")
        assert isinstance(entry.data, Network)
        self._entry, self._network = entry, entry.data
        self._settings = dict(controller.settings)
        self._wanted: Evidence = {}
        self._touched = False
        self._editor = partial(edit_network, parent, controller, theme, entry)
        self.board = EvidenceBoard(theme, controller.jobs, entry.data)
        self.board.clicked.connect(self._click)
        withdraw = button("Clear the evidence", self._clear)
        edit = button("Edit the network…", self._edit)
        tools = across(withdraw, edit, ElidedLabel(HOW, "muted"), STRETCH)
        run = button("Show the working", self._run, "primary")
        self.lay_out(down(tools, self.board), "Close", run)
        self._start()

    def _start(self) -> None:
        """From the form, as far as what is typed there can be used."""
        try:
            evidence = read_evidence(self._network, self._settings.get("evidence"))
            self.board.query = read_query(self._network, self._settings.get("query"), evidence)[0]
        except Refusal as refusal:
            self._observe({}, str(refusal))
        else:
            self._observe(evidence)

    def _clear(self) -> None:
        self._touched = True
        self._observe({})

    def _click(self, mark: Mark) -> None:
        self._touched = True
        evidence = {v: state for v, state in self._wanted.items() if v != mark.variable}
        if mark.state == NONE:
            self.board.query = mark.variable
            self._settings["query"] = self._network.names[mark.variable]
        elif self._wanted.get(mark.variable) != mark.state:
            evidence[mark.variable] = mark.state
        self._observe(evidence)

    def _observe(self, evidence: Evidence, problem: str = "") -> None:
        """Impossible evidence is explained, and not taken."""

        def done(answer: tuple[list[Floats], float]) -> None:
            self.board.show_beliefs(evidence, answer[0])
            observed = f"P({assignment(self._network, evidence)}) = {number(math.exp(answer[1]))}"
            self.summary.setText(observed if evidence else "Nothing is observed.")
            self.complain(problem)

        def failed(refusal: Refusal) -> None:
            self._wanted = self.board.evidence
            self.complain(refusal)
            if evidence and not self.board.beliefs:
                self._observe({}, str(refusal))

        self._wanted = evidence
        self._controller.jobs.start(
            lambda _: posteriors(self._network, evidence), done, failed, owner=self
        )

    def done(self, result: int) -> None:
        if self._touched:
            self._settings["evidence"] = assignment(self._network, self._wanted) or None
            if self.board.query in (NONE, *self._wanted):
                self._settings["query"] = None
            self._controller.fill_form(self._settings)
        super().done(result)

    def _run(self) -> None:
        self.accept()
        self._controller.start_run(BELIEF_QUERY, self._controller.settings, self._entry)

    def _edit(self) -> None:
        self.reject()
        self._editor().open()


def query_by_clicks(parent: QWidget, controller: Controller, theme: Theme) -> QDialog:
    """Without a network there is nothing to click on, so one is drawn first."""
    entry = controller.input
    if entry and isinstance(entry.data, Network):
        return QueryEditor(parent, controller, theme, entry)
    return new_network(parent, controller, theme)

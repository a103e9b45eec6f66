"""The dialog in which a network is drawn and its tables are filled."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget, QWidget

from algorithms.classify.belief_network import BELIEF_NETWORK, editing
from algorithms.core.contract.errors import Refusal
from algorithms.core.data.arrays import Floats
from algorithms.core.data.belief_network import Network
from algorithms.core.data.table import Table
from gui.controller import Controller
from gui.dialogs import ask
from gui.editors.belief.canvas import NONE, Mark
from gui.editors.belief.drawing_board import DrawingBoard
from gui.editors.belief.variable_form import Change, VariableForm
from gui.editors.dialog import EditorDialog, split
from gui.theme import Theme
from gui.widgets import STRETCH, ElidedLabel, across, button, down, label
from orebench.workspace import Entry

HOW = "Double-click for a variable. Drag its dot onto another for an arc, or its name to move it."


class NetworkEditor(EditorDialog):
    """`use` is given the finished network; `words` go on the button that does so."""

    def __init__(
        self,
        parent: QWidget,
        controller: Controller,
        theme: Theme,
        use: Callable[[Network], object],
        words: str = "Use this network",
    ) -> None:
        super().__init__(parent, controller, "Belief network")
        self._use = use
        self._history: list[tuple[Network, Floats, Mark | None]] = []
        self.board = DrawingBoard(theme, controller.jobs, Network((), "network"))
        self.board.chosen.connect(self._show_choice)
        self.board.variable_wanted.connect(self._add_variable)
        self.board.arc_wanted.connect(self._add_arc)
        self.board.removal_wanted.connect(self._remove)
        self.form = VariableForm(theme)
        self.form.edited.connect(self._edit)
        advice = "Click a variable to name it and fill in its table."
        self._advice = label(advice, "muted", wrap=True)
        self._advice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._side = QStackedWidget()
        self._side.addWidget(self._advice)
        self._side.addWidget(self.form)
        panes = split(Qt.Orientation.Horizontal, {self.board: 2000, self._side: 1060}, handle=3)
        self._removal, self._undoing = button("Remove", self._remove), button("Undo", self._undo)
        QShortcut(QKeySequence.StandardKey.Undo, self).activated.connect(self._undo)
        add = button("Add a variable", lambda: self._add_variable(self.board.free_place()))
        tidy, how = button("Tidy", self.board.tidy), ElidedLabel(HOW, "muted")
        tools = across(add, self._removal, self._undoing, tidy, how, STRETCH)
        body = down(tools, panes, gap=8)
        body.setStretchFactor(panes, 1)
        self.lay_out(body, "Cancel", button(words, self._finish, "primary"))
        self._show_choice()

    def _show_choice(self) -> None:
        network, mark = self.board.network, self.board.current
        self._removal.setEnabled(mark is not None)
        self._undoing.setEnabled(bool(self._history))
        if mark is not None:
            self.form.show_variable(network, mark.variable)
        self._side.setCurrentWidget(self._advice if mark is None else self.form)

    def _change(self, change: Change, centres: Floats, current: Mark | None) -> None:
        board = self.board
        try:
            network = change(board.network)
        except Refusal as refusal:
            self.complain(refusal)
            self._show_choice()
            return
        self.complain()
        self._history.append((board.network, board.centres, board.current))
        board.show_network(network, centres, current)

    def _edit(self, change: Change) -> None:
        current = self.board.current
        self._change(change, self.board.centres, current and Mark(current.variable))

    def _add_variable(self, at: QPointF) -> None:
        self.form.finish_typing()
        centres = np.vstack([self.board.centres, [at.x(), at.y()]])
        self._change(editing.add_variable, centres, Mark(len(centres) - 1))
        self.form.name.setFocus()
        self.form.name.selectAll()

    def _add_arc(self, parent: int, child: int) -> None:
        change = partial(editing.add_arc, parent=parent, child=child)
        self._change(change, self.board.centres, Mark(child))

    def _remove(self) -> None:
        mark, centres = self.board.current, self.board.centres
        if mark and mark.parent == NONE:
            change = partial(editing.remove_variable, variable=mark.variable)
            self._change(change, np.delete(centres, mark.variable, axis=0), None)
        elif mark:
            change = partial(editing.remove_arc, parent=mark.parent, child=mark.variable)
            self._change(change, centres, None)

    def _undo(self) -> None:
        if self._history:
            self.complain()
            self.board.show_network(*self._history.pop())

    def _finish(self) -> None:
        self.complain()
        self.form.finish_typing()
        network = self.board.placed_network()
        if not len(network):
            self.complain("The network has no variables yet. Add one.")
        elif fault := editing.unfinished(network):
            self.board.activate(Mark(fault[0]))
            self.complain(fault[1])
        elif not self.error.text():
            self.accept()
            self._use(editing.finished(network))

    def reject(self) -> None:
        self.form.finish_typing()
        if self._history:
            question = "Keep what you have drawn or changed?"
            ask(self, question, {"Keep it": self._finish, "Discard it": super().reject})
        else:
            super().reject()


def new_network(parent: QWidget, controller: Controller, theme: Theme) -> NetworkEditor:
    return NetworkEditor(parent, controller, theme, controller.add_dataset)


def _replaced(controller: Controller, entry: Entry, network: Network) -> Entry:
    label = f"edit {entry.data.name}"
    return controller.workspace.replace_dataset(entry, network, label, same_rows=False)


def edit_network(
    parent: QWidget, controller: Controller, theme: Theme, entry: Entry
) -> NetworkEditor:
    def use(network: Network) -> None:
        controller.show_dataset(_replaced(controller, entry, network))

    assert isinstance(entry.data, Network)
    editor = NetworkEditor(parent, controller, theme, use)
    editor.board.start_from(entry.data)
    return editor


def network_for_training(parent: QWidget, controller: Controller, theme: Theme) -> NetworkEditor:
    """It starts from the form's network, else the one just trained, else the table's columns."""
    entry, settings, run = controller.input, dict(controller.settings), controller.run
    if entry and isinstance(entry.data, Network):
        return edit_network(parent, controller, theme, entry)
    if entry is None or not isinstance(entry.data, Table):
        return new_network(parent, controller, theme)

    def use(network: Network) -> None:
        datasets = controller.workspace.state.entries
        if old := next((each for each in datasets if each.data is settings.get("network")), None):
            new = _replaced(controller, old, network)
        else:
            new = controller.workspace.add_dataset(network)
        settings.pop("structure", None)
        controller.fill_form({**settings, "network": new.data})
        controller.start_run(BELIEF_NETWORK, controller.settings, entry)

    editor = NetworkEditor(parent, controller, theme, use, "Train this network")
    if isinstance(start := settings.get("network") or (run and run.result.dataset), Network):
        editor.board.start_from(start)
    else:
        editor.setEnabled(False)

        def ready(network: Network) -> None:
            editor.setEnabled(True)
            editor.board.start_from(network)

        def failed(refusal: Refusal) -> None:
            editor.setEnabled(True)
            editor.complain(refusal)

        controller.jobs.start(
            partial(editing.from_columns, entry.data), ready, failed, owner=editor
        )
    return editor

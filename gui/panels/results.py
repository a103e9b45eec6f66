"""The middle of the window: one result pane, or a few side by side."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QMainWindow

from algorithms.core.show.working import Step
from gui.controller import Controller
from gui.panels.result_pane import ResultPane
from gui.theme import Theme
from orebench.workspace import Entry, Run


class ResultsArea(QMainWindow):
    picked = Signal(object, object)
    working_requested = Signal()

    def __init__(
        self, controller: Controller, theme: Theme, predict: Callable[[Run], None]
    ) -> None:
        super().__init__()
        self.setWindowFlags(Qt.WindowType.Widget)
        self.setDockOptions(QMainWindow.DockOption.AllowNestedDocks)
        self._controller, self._theme, self._predict = controller, theme, predict
        self._entries: tuple[Entry, ...] = ()
        self.panes: list[ResultPane] = []
        self._working_closed = True
        controller.changed.connect(self._follow)

    def follow_step(self, run: Run, step: Step) -> None:
        showing = [pane for pane in self.panes if pane.run is run]
        already_open = [pane for pane in showing if pane.view_name == step.view]
        if step.view and showing:
            (already_open or showing)[0].follow_step(step)
        else:
            for pane in showing:
                pane.leave_steps()

    def follow_explanation(self, run: Run, step: Step) -> None:
        """As a step, but without taking the user away from the view that was clicked."""
        for pane in self.panes:
            if pane.run is run and pane.view_name == step.view:
                pane.follow_step(step)

    def leave_steps(self) -> None:
        for pane in self.panes:
            pane.leave_steps()

    def follow_working(self, is_open: bool) -> None:
        self._working_closed = not is_open
        for pane in self.panes:
            pane.offer_working(self._working_closed)

    def hide_floating(self, hidden: bool) -> None:
        """A floating pane would stay on screen when this area is covered."""
        for pane in self.panes:
            if pane.isFloating():
                pane.setHidden(hidden)

    def arrangement(self) -> list[dict[str, Any]]:
        return [
            {
                "pinned": pane.run.id if pane.run and pane.pin.isChecked() else None,
                "view": pane.view_name,
            }
            for pane in self.panes
        ]

    def arrange(self, arrangement: list[dict[str, Any]]) -> None:
        controller = self._controller
        for pane in list(self.panes):
            self._remove(pane)
        for saved in arrangement:
            pinned = controller.workspace.state.run(saved.get("pinned"))
            if source := pinned or controller.run or controller.entry:
                pane = self._add()
                pane.pin.setChecked(pinned is not None)
                pane.show_source(source, saved.get("view", ""))
        self._follow()

    def _follow(self) -> None:
        state = self._controller.workspace.state
        source = self._controller.run or self._controller.entry
        for pane in list(self.panes):
            if source is None or (pane.pin.isChecked() and pane.run not in state.runs):
                self._remove(pane)
        if source is None:
            return
        following = [pane for pane in self.panes if not pane.pin.isChecked()]
        if not following and all(pane.source is not source for pane in self.panes):
            following = [self._add()]
        for pane in following:
            if pane.source is not source:
                # Running again with other settings keeps the view that was being looked at.
                again = _method(pane.source) is _method(source) and pane.entry is _entry(source)
                pane.show_source(source, self._view_for(pane, source, again))
        if state.entries != self._entries:
            self._entries = state.entries
            for pane in self.panes:
                pane.refresh_header()

    def _view_for(self, pane: ResultPane, source: Run | Entry, again: bool) -> str:
        if again:
            return pane.view_name
        if not isinstance(source, Run) or pane is self.panes[0]:
            return ""
        first = self.panes[0]
        if first.source is source:
            return next((name for name in first.contents if name != first.view_name), "")
        return first.view_name if _method(first.source) is _method(source) else ""

    def _add(self) -> ResultPane:
        pane = ResultPane(self._controller, self._theme, self._predict)
        pane.offer_working(self._working_closed)
        pane.picked.connect(self.picked)
        pane.working_requested.connect(self.working_requested)
        pane.split_requested.connect(self._split)
        pane.close_requested.connect(self._close)
        pane.pin.clicked.connect(self._follow)
        self.addDockWidget(Qt.DockWidgetArea.TopDockWidgetArea, pane, Qt.Orientation.Horizontal)
        self.panes.append(pane)
        pane.show()
        QTimer.singleShot(0, self, self._share_room)  # once its views have said what they need
        return pane

    def _split(self, pane: ResultPane) -> None:
        if pane.source is not None:
            names = list(pane.contents)
            new = self._add()
            new.pin.setChecked(pane.pin.isChecked())
            new.show_source(pane.source, names[(names.index(pane.view_name) + 1) % len(names)])

    def _close(self, pane: ResultPane) -> None:
        self._remove(pane)
        left = self.panes[0]
        if len(self.panes) == 1 and left.run and left.pin.isChecked():
            self._controller.show_run(left.run)

    def _remove(self, pane: ResultPane) -> None:
        self.panes.remove(pane)
        self.removeDockWidget(pane)
        self._controller.selection_changed.disconnect(pane.show_selection)
        pane.deleteLater()
        self._share_room()

    def _share_room(self) -> None:
        for pane in self.panes:
            pane.dismiss.setVisible(len(self.panes) > 1)
        if self.panes:
            widths = [self.width() // len(self.panes)] * len(self.panes)
            self.resizeDocks(self.panes, widths, Qt.Orientation.Horizontal)


def _method(source: Run | Entry | None) -> object:
    return source.configured.method if isinstance(source, Run) else None


def _entry(source: Run | Entry) -> Entry:
    return source.entry if isinstance(source, Run) else source

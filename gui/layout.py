"""Where the docks stand, and remembering that between launches and in a project."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabWidget

from gui.controller import Controller
from gui.panels.results import ResultsArea
from gui.preferences import Preferences
from gui.projects import Arranged
from orebench.workspace import Entry, Run

Area, Option = Qt.DockWidgetArea, QMainWindow.DockOption
TITLE_BAR = 32
SIDE = 280
TABBED = (("Algorithms", "History"), ("Datasets", "Settings"))


class Layout:
    """The docks are put away while there is no data, so the first page has the window."""

    def __init__(
        self,
        window: QMainWindow,
        docks: Mapping[str, QDockWidget],
        results: ResultsArea,
        controller: Controller,
        preferences: Preferences,
    ) -> None:
        self._window, self.docks, self._results = window, docks, results
        self._controller, self._preferences = controller, preferences
        self._put_away: QByteArray | None = preferences.state("panels")
        # Others whose state a project keeps, each under its name.
        self.parts: dict[str, Arranged] = {}
        window.setCorner(Qt.Corner.BottomLeftCorner, Area.LeftDockWidgetArea)
        window.setCorner(Qt.Corner.BottomRightCorner, Area.RightDockWidgetArea)
        window.setDockOptions(Option.AllowTabbedDocks | Option.GroupedDragging)
        self._place()
        for dock in docks.values():
            dock.hide()
        window.setTabPosition(Area.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self._looked_at: Run | Entry | None = None
        controller.method_chosen.connect(lambda: self.reveal("Settings"))
        controller.changed.connect(self._follow)
        if not window.restoreGeometry(preferences.state("geometry")):
            room = window.screen().availableGeometry()
            window.resize(min(room.width(), 1500), min(room.height() - TITLE_BAR, 920))

    def show_docks(self, wanted: bool) -> None:
        if wanted and self._put_away is not None:
            state, self._put_away = self._put_away, None
            if state.isEmpty() or not self._window.restoreState(state):
                self.reset()
        elif not wanted and self._put_away is None:
            self._put_away = self._window.saveState()
            for dock in self.docks.values():
                dock.hide()

    def reveal(self, name: str) -> None:
        """Bring back a dock that was closed, or that lies behind another."""
        if self._put_away is None:
            self.docks[name].show()
            self.docks[name].raise_()

    def _follow(self) -> None:
        """Of the tabs, a dataset brings its attributes forward, and a run its settings."""
        before, source = self._looked_at, self._controller.run or self._controller.entry
        self._looked_at = source
        edited = isinstance(source, Entry) and isinstance(before, Entry) and source.id == before.id
        dock = self.docks["Settings" if isinstance(source, Run) else "Datasets"]
        if source is not before and not edited and not dock.isFloating():
            dock.raise_()

    def reset(self) -> None:
        if self._put_away is not None:
            self._put_away = QByteArray()
            return
        self._place()
        for dock in self.docks.values():
            dock.show()
        self._resize(Qt.Orientation.Horizontal, Algorithms=SIDE)
        self._resize(Qt.Orientation.Vertical, Algorithms=400, Datasets=600, Settings=600)
        self.docks["Algorithms"].raise_()
        self.docks["Settings" if self._controller.run else "Datasets"].raise_()
        self._results.restore_view({})

    def _place(self) -> None:
        """One column of tabs at the side, which leaves a figure the width of the screen."""
        for name, dock in self.docks.items():
            dock.setFloating(False)
            self._window.removeDockWidget(dock)
            if name == "Working":
                self._window.addDockWidget(Area.BottomDockWidgetArea, dock)
        for front, _ in TABBED:
            self._window.addDockWidget(Area.LeftDockWidgetArea, self.docks[front])
        for front, behind in TABBED:
            self._window.tabifyDockWidget(self.docks[front], self.docks[behind])

    def _resize(self, orientation: Qt.Orientation, **sizes: float) -> None:
        docks = [self.docks[name] for name in sizes]
        self._window.resizeDocks(docks, [round(size) for size in sizes.values()], orientation)

    def _dock_state(self) -> QByteArray:
        return self._window.saveState() if self._put_away is None else self._put_away

    def remember(self) -> None:
        self._preferences.keep("geometry", self._window.saveGeometry())
        self._preferences.keep("panels", self._dock_state())

    def view(self) -> dict[str, Any]:
        """What a project keeps of the window."""
        entry, run = self._controller.entry, self._controller.run
        return {
            "dataset": entry.id if entry else None,
            "run": run.id if run else None,
            "docks": self._dock_state().toBase64().toStdString(),
            **self._results.view(),
            **{name: part.view() for name, part in self.parts.items()},
        }

    def restore_view(self, view: dict[str, Any]) -> None:
        """A project that a script saved has no view, and opens at its latest run."""
        state = self._controller.workspace.state
        latest = state.runs[-1].id if state.runs else None
        if run := state.run(view.get("run", latest)):
            self._controller.show_run(run)
        elif entry := state.entry(view.get("dataset")):
            self._controller.show_dataset(entry)
        if state.entries and isinstance(view.get("docks"), str):
            self._window.restoreState(
                QByteArray.fromBase64(view["docks"].encode("ascii", "ignore"))
            )
        self._results.restore_view(view)
        for name, part in self.parts.items():
            part.restore_view(kept if isinstance(kept := view.get(name), dict) else {})

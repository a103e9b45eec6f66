"""One result: its header, and a tab for each of its views."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDockWidget, QStackedWidget, QTabBar, QWidget

from algorithms.core.contract.result import Result, as_picked
from algorithms.core.data.arrays import Ints
from algorithms.core.data.belief_network import Network
from algorithms.core.show.figures import Figure, Switchable
from algorithms.core.show.result_table import ResultTable
from algorithms.core.show.working import ROW, Step, Subject
from algorithms.settings import as_given
from gui.controller import Controller
from gui.panels.result_header import ResultHeader
from gui.theme import Theme
from gui.views.figure_pane import FigurePane
from gui.views.result_view import ResultView
from gui.widgets import IconButton, across, button, down, literal
from orebench.dataset_figures import figures_of
from orebench.dataset_rows import DatasetRows
from orebench.workspace import Entry, Run

DATA = "(data)"
NARROWEST = 260


class ResultPane(QDockWidget):
    """Follows the current run unless it is pinned. `picked` carries (run, subject)."""

    picked = Signal(object, object)
    working_requested = Signal()
    split_requested = Signal(object)
    close_requested = Signal(object)

    def __init__(
        self, controller: Controller, theme: Theme, predict: Callable[[Run], None]
    ) -> None:
        super().__init__("Result")
        self._controller, self._theme = controller, theme
        self.source: Run | Entry | None = None
        self.contents: dict[str, Figure | ResultTable] = {}
        self._views: dict[str, ResultView] = {}
        self._mid_step: set[str] = set()
        self._lit: set[str] = set()
        self._followed: list[tuple[str, tuple[int, ...]]] = []
        self._retold: Result | None = None
        self.setFeatures(self.features() & ~QDockWidget.DockWidgetFeature.DockWidgetClosable)

        self.pin = IconButton(theme, "pin-outline", "Pin: keep this result when you run again")
        self.split = IconButton(
            theme, "view-split-vertical", "Show two views side by side", self._ask_to_split
        )
        self.float = IconButton(theme, "dock-window", "Float or dock", self._toggle_floating)
        self.dismiss = IconButton(theme, "close", "Close this pane", self._ask_to_close)
        self.header = ResultHeader(across(self.pin, self.split, self.float, self.dismiss, gap=0))
        self.setTitleBarWidget(self.header)

        self.tabs = QTabBar(expanding=False, usesScrollButtons=True)
        self.tabs.setAccessibleName("Views")
        self.tabs.setElideMode(Qt.TextElideMode.ElideNone)
        self.tabs.currentChanged.connect(self._open_tab)
        self.finished = button("‹ Back to the result", self.leave_steps, "link")
        self.keep = button("Open as a dataset", self._keep_dataset, "link")
        self.predict = button("Predict…", lambda: predict(self.run) if self.run else None, "link")
        self.working = button("Show the working", self.working_requested.emit, "link")
        self._working_closed = False
        links = (self.finished, self.working, self.keep, self.predict)
        strip = across(self.tabs, *links, margins=(2, 0, 10, 0), gap=14)
        strip.setStretch(0, 1)
        self._stack = QStackedWidget()
        self._stack.setProperty("look", "surface")
        body = QWidget()
        body.setMinimumWidth(NARROWEST)
        body.setLayout(down(self.header.warning_box, strip, self._stack, gap=0))
        self.setWidget(body)
        controller.selection_changed.connect(self.show_selection)

    @property
    def run(self) -> Run | None:
        return self.source if isinstance(self.source, Run) else None

    @property
    def entry(self) -> Entry | None:
        return self.source.entry if isinstance(self.source, Run) else self.source

    @property
    def view_name(self) -> str:
        return list(self.contents)[self.tabs.currentIndex()] if self.contents else ""

    @property
    def view(self) -> ResultView:
        return self._views[self.view_name]

    def show_source(self, source: Run | Entry, preferred: str = "") -> None:
        """`preferred` names the view to open, if the result has it."""
        self.source, self._followed, self._retold = source, [], None
        self._controller.jobs.cancel_owned(self.header)
        front = ""
        if isinstance(source, Run):
            result = source.result
            made = None if isinstance(result.dataset, Network) else result.dataset
            rows = DatasetRows(source.entry.data if made is None else made)
            self.contents, front = {**result.views(), DATA: rows}, result.front
        else:
            self.contents = {**figures_of(source.data), DATA: DatasetRows(source.data)}
        self.refresh_header()
        self._controller.jobs.cancel_owned(self)
        self._mid_step.clear()
        self._lit.clear()
        for view in self._views.values():
            self._stack.removeWidget(view)
            view.deleteLater()
        self._views = {}
        names = list(self.contents)
        self.tabs.blockSignals(True)
        while self.tabs.count():
            self.tabs.removeTab(0)
        for content in self.contents.values():
            self.tabs.addTab(literal(content.title))
        self.tabs.setCurrentIndex(
            next(names.index(n) for n in (preferred, front, *names) if n in names)
        )
        self.tabs.blockSignals(False)
        self._open_tab()

    def refresh_header(self) -> None:
        run = self.run
        if run:
            now = self._controller.workspace.state.entry(run.entry.id)
            edited = now is None or now.data is not run.entry.data
            self.header.show_run(run, self._retold or run.result, edited)
        elif self.entry:
            self.header.show_dataset(self.entry)
        self.pin.setVisible(run is not None)
        self.offer_working(self._working_closed)
        self.predict.setVisible(run is not None and run.result.model is not None)
        self.keep.setVisible(run is not None and run.result.dataset is not None and not run.made)

    def offer_working(self, closed: bool) -> None:
        self._working_closed = closed
        self.working.setVisible(closed and self.run is not None)

    def choices(self) -> dict[str, tuple[int, ...]]:
        """By view, the drop-down lists that the user has changed. Those of the view in front
        come last, changed or not, so that the headline follows them where views disagree."""
        changed: dict[str, tuple[int, ...]] = {}
        for name in sorted(self._views, key=lambda name: name == self.view_name):
            figure, pane = self.contents[name], self._views[name].pane
            if isinstance(figure, Switchable) and isinstance(pane, FigurePane) and pane.drawing:
                lists, picked = figure.pickers(), pane.pickers.picked
                # A step may have put up lists of its own.
                own = [len(p.options) for p in lists] == [b.count() for b in pane.pickers.boxes]
                overruling = bool(changed) and name == self.view_name
                if own and (overruling or picked != tuple(each.default for each in lists)):
                    changed[name] = picked
        return changed

    def _follow_lists(self) -> None:
        """Retelling can read whole columns, so it is a job."""
        run, picked = self.run, self.choices()
        if run is None or list(picked.items()) == self._followed:
            return
        self._followed = list(picked.items())

        def show(result: Result) -> None:
            if result is not (self._retold or run.result):
                self._retold = result
                self.refresh_header()

        self._controller.jobs.start(
            lambda ctx: as_picked(run.result, picked), show, owner=self.header
        )

    def open_view(self, name: str) -> None:
        self.tabs.setCurrentIndex(list(self.contents).index(name))

    def follow_step(self, step: Step) -> None:
        """Raise the step's view, draw the figure as it stands at that step, and light its marks."""
        self.open_view(step.view)

        def show(figure: Figure | None) -> None:
            view = self._views[step.view]
            if figure is not None:
                self._mid_step.add(step.view)
                view.show_content(figure, stepping=True)
            elif step.view in self._mid_step:
                self._mid_step.remove(step.view)
                view.show_content(self.contents[step.view], stepping=True)
            view.highlight(step.highlight)
            self._lit.add(step.view)
            self.finished.setVisible(self.view_name in self._mid_step)

        if (draw := step.figure) is None:
            self._controller.jobs.cancel_owned(self)
            show(None)
        else:
            self._controller.jobs.start(lambda ctx: draw(), show, owner=self)

    def leave_steps(self) -> None:
        self._controller.jobs.cancel_owned(self)
        for name in self._mid_step:
            self._views[name].show_content(self.contents[name], stepping=True)
        for name in self._lit:
            self._views[name].highlight(())
        self._mid_step.clear()
        self._lit.clear()
        self.finished.hide()

    def _open_tab(self) -> None:
        name = self.view_name
        if name not in self._views:
            view = self._views[name] = ResultView(self._theme, self._controller.jobs)
            self._stack.addWidget(view)
            self._stack.setCurrentWidget(view)
            view.show_content(self.contents[name])
            view.picked.connect(partial(self._pick, name))
            view.setting_moved.connect(self._run_with)
            view.redrawn.connect(self._follow_lists)
            view.step_left.connect(self.leave_steps)
            view.rows_selected.connect(partial(self._select, name))
        self._stack.setCurrentWidget(self.view)
        self.finished.setVisible(name in self._mid_step)
        self._follow_lists()
        self.show_selection()

    def _rows_of(self, name: str) -> Entry | None:
        """The dataset whose row ids the view uses. One that the run made may number its own."""
        run = self.run
        if name == DATA and run and run.made:
            return self._controller.workspace.state.entry(run.made)
        return self.entry

    def show_selection(self) -> None:
        if self._views:
            self.view.set_selection(self._controller.selected(self._rows_of(self.view_name)))

    def _select(self, name: str, row_ids: Ints | None) -> None:
        if entry := self._rows_of(name):
            self._controller.select(entry, row_ids)

    def _pick(self, name: str, subject: Subject) -> None:
        rows, run = self._rows_of(name), self.run
        if run and rows and rows.numbering == run.entry.numbering:
            self.picked.emit(run, subject)
        elif subject.kind == ROW:
            self._select(name, np.array([subject.key]))

    def _run_with(self, setting: str, value: float) -> None:
        if run := self.run:
            given = {**as_given(run.configured), setting: value}
            self._controller.start_run(run.configured.method, given, run.entry)

    def _keep_dataset(self) -> None:
        if self.run and self.run.result.dataset is not None:
            self._controller.add_dataset(self.run.result.dataset)

    def _toggle_floating(self) -> None:
        self.setFloating(not self.isFloating())

    def _ask_to_split(self) -> None:
        self.split_requested.emit(self)

    def _ask_to_close(self) -> None:
        self.close_requested.emit(self)

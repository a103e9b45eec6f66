"""Choosing the runs of a report, and what goes in."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from algorithms.core.contract.context import Context
from algorithms.core.contract.result import Result
from algorithms.core.data.dataset import Dataset
from algorithms.core.show.text import counted
from algorithms.settings import in_words
from gui.controller import Controller
from gui.dialogs import Dialog, file_name
from gui.preferences import Preferences
from gui.report.saving import save_document
from gui.widgets import STRETCH, across, button, combo_box, down, label, tooltip
from orebench.api import Outcome
from orebench.export.origins import Source
from orebench.report.document import FORMATS, MOST_ROWS, ROWS
from orebench.report.runs import Contents, OnScreen, default_title, report_of
from orebench.workspace import Run

CHECKED, UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked
STEPS_A_PAGE = 3


class ReportDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        controller: Controller,
        preferences: Preferences,
        sources: Mapping[Dataset, Source],
        chosen: Sequence[Run],
        on_screen: Mapping[Result, OnScreen],
    ) -> None:
        super().__init__(parent, "Report")
        self._controller, self._preferences = controller, preferences
        self._files = {d: s.origin.name for d, s in sources.items() if isinstance(s.origin, Path)}
        self._on_screen = on_screen
        history = controller.workspace.state.runs
        self._outcomes = [Outcome(run.configured, run.entry.data, run.result) for run in history]

        self.runs = QListWidget()
        self.runs.setAccessibleName("Runs")
        self.runs.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for run in history:
            first = (f"{name} {text}" for name, text in list(run.result.headline.items())[:1])
            words = (run.configured.method.title, run.entry.data.name, *first)
            item = QListWidgetItem(" · ".join(words), self.runs)
            item.setSizeHint(QSize(0, 24))
            item.setToolTip(tooltip(in_words(run.configured)))
            item.setCheckState(CHECKED if run in (chosen or history[-1:]) else UNCHECKED)
            if item.checkState() == CHECKED:
                self.runs.setCurrentItem(item)
        self.title, self.author = QLineEdit(), QLineEdit(preferences.text("author"))
        self.working, self.tables, self.figures = boxes = [
            QCheckBox(name) for name in ("Working", "Tables", "Figures")
        ]
        for box in boxes:
            box.setChecked(True)
        self.length = label("", "muted")
        self._step_counts: dict[Result, int] = {}
        self.working.toggled.connect(self._refresh)
        self.rows = combo_box("Rows of each table")
        for count in (10, 20, ROWS, 200, 1000, MOST_ROWS):
            self.rows.addItem(f"up to {count:,}", count)
        self.rows.setCurrentIndex(self.rows.findData(ROWS))
        self.tables.toggled.connect(self.rows.setEnabled)
        self.format = combo_box("Format")
        for suffix, name in FORMATS.items():
            self.format.addItem(f"{name} ({suffix})", suffix)
        self.format.setCurrentIndex(max(0, self.format.findData(preferences.text("report-format"))))
        self.save = button("Save…", self._save, "primary")
        self.save.setDefault(True)
        self._lay_out(boxes)
        self.runs.itemChanged.connect(self._refresh)
        self._refresh()
        self.title.setFocus()

    def _lay_out(self, boxes: Sequence[QCheckBox]) -> None:
        form = QFormLayout()
        form.addRow("&Title", self.title)
        form.addRow("Your &name", self.author)
        form.addRow("Include", across(*boxes, STRETCH, gap=14))
        form.addRow("", self.length)
        form.addRow("&Rows of each table", self.rows)
        form.addRow("&Format", self.format)
        every = button("All", lambda: self._tick_all(CHECKED), "link")
        none = button("Clear", lambda: self._tick_all(UNCHECKED), "link")
        head = across(label("Runs, oldest first", "strong"), STRETCH, every, none, gap=12)
        buttons = across(STRETCH, button("Cancel", self.reject), self.save)
        self.setLayout(down(head, self.runs, form, buttons, margins=(12,), gap=8))
        self.resize(520, 464)

    def _tick_all(self, state: Qt.CheckState) -> None:
        for row in range(self.runs.count()):
            self.runs.item(row).setCheckState(state)

    def _ticked(self) -> list[Outcome]:
        rows = enumerate(self._outcomes)
        return [outcome for row, outcome in rows if self.runs.item(row).checkState() == CHECKED]

    def _refresh(self) -> None:
        ticked = self._ticked()
        self.save.setEnabled(bool(ticked))
        self.title.setPlaceholderText(default_title(ticked) if ticked else "Tick a run above")
        self._count_steps([run.result for run in ticked] if self.working.isChecked() else [])

    def _count_steps(self, results: Sequence[Result]) -> None:
        """In a job, as the steps are written only when they are asked for."""
        counts = self._step_counts

        def count(ctx: Context) -> int:
            for result in ctx.each(results, "run"):
                if result not in counts:
                    counts[result] = len(result.steps())
            return sum(counts[result] for result in results)

        def tell(steps: int) -> None:
            pages = counted(-(-steps // STEPS_A_PAGE), "page")
            said = f"The working has {counted(steps, 'step')}: roughly {pages}."
            self.length.setText(said if steps else "")

        self._controller.jobs.start(count, tell, owner=self.length)

    def _save(self) -> None:
        runs, files, suffix = self._ticked(), self._files, self.format.currentData()
        on_screen = self._on_screen
        title, author = self.title.text().strip(), self.author.text().strip()
        boxes = (self.working, self.tables, self.figures)
        working, tables, figures = (box.isChecked() for box in boxes)
        contents = Contents(working, tables, figures, self.rows.currentData())
        self._preferences.keep("author", author)
        self._preferences.keep("report-format", suffix)
        name = file_name((title or default_title(runs)).replace(": ", " "))[:60]
        save_document(
            self,
            self._controller,
            self._preferences.folder / (name + suffix),
            lambda ctx: report_of(runs, title, author, contents, files, ctx, on_screen),
            self.accept,
        )

"""The status bar: the dataset's size, the selection, and progress with Cancel."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar, QWidget

from algorithms.core.data.belief_network import Network
from gui.controller import Controller
from gui.views.subjects import RowSet
from gui.widgets import STRETCH, ElidedLabel, across, button, label
from gui.workers import Job


class StatusBar(QStatusBar):
    def __init__(self, controller: Controller) -> None:
        super().__init__(sizeGripEnabled=False)
        self._controller = controller
        self.summary = label(look="muted")
        self.keep = button("Make a dataset of them", controller.keep_selection, "link")
        self.clear_selection = button("Clear", controller.clear_selection, "link")
        self.remark = ElidedLabel()
        self.doing = ElidedLabel(look="muted")
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Progress")
        self.progress.setFixedWidth(150)
        self.cancel = button("Cancel", self._cancel, "link")
        left = (self.summary, self.keep, self.clear_selection, self.remark)
        row = QWidget()
        row.setLayout(
            across(*left, STRETCH, self.doing, self.progress, self.cancel, margins=(8, 0), gap=14)
        )
        row.setMinimumHeight(20)
        self.addWidget(row, 1)
        self._fade = QTimer(self, singleShot=True, interval=6000)
        self._fade.timeout.connect(self.remark.clear)
        controller.changed.connect(self._show_dataset)
        controller.selection_changed.connect(self._show_dataset)
        controller.said.connect(self._say)
        controller.jobs.changed.connect(self._show_progress)
        self._show_dataset()
        self._show_progress()

    def _say(self, text: str) -> None:
        self.remark.setText(text)
        self._fade.start()

    def _show_dataset(self) -> None:
        entry = self._controller.entry
        row_ids = self._controller.selected(entry)
        selected = 0
        if entry and row_ids is not None and not isinstance(entry.data, Network):
            selected = int(RowSet(row_ids).holds(entry.data.row_ids).sum())
        size = entry.data.size if entry else ""
        self.summary.setText(f"{size} · {selected:,} selected" if selected else size)
        self.keep.setVisible(bool(selected))
        self.clear_selection.setVisible(bool(selected))

    def _watched(self) -> list[Job]:
        return [job for job in self._controller.jobs.active if job.label]

    def _show_progress(self) -> None:
        jobs = self._watched()
        for widget in (self.doing, self.progress, self.cancel):
            widget.setVisible(bool(jobs))
        if jobs:
            # The job's thread writes these meanwhile, its words first.
            job, percent = jobs[-1], jobs[-1].percent
            others = f"and {len(jobs) - 1} more" if len(jobs) > 1 else ""
            self.doing.setText(" · ".join(filter(None, (job.label, job.doing, others))))
            self.progress.setMaximum(100 if percent else 0)
            self.progress.setValue(percent)

    def _cancel(self) -> None:
        for job in self._watched()[-1:]:
            self._controller.jobs.cancel(job)
            self._say(f"Cancelled: {job.label}.")

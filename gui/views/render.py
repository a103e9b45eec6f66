"""A figure or table as the window would show it, without a window."""

import sys

from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from algorithms.core.contract.errors import Refusal
from algorithms.core.show.figures import Figure, Switchable, first_drawing
from algorithms.core.show.result_table import ResultTable
from gui.theme import Theme
from gui.views.result_view import ResultView
from gui.workers import Jobs


def start_without_screen() -> None:
    """On Windows the off-screen platform sees no fonts, and the usual one needs no screen."""
    if QApplication.instance() is None:
        QApplication(["orebench", *([] if sys.platform == "win32" else ["-platform", "offscreen"])])


def render(
    figure: Figure | ResultTable, width: int = 900, height: int = 520, theme: Theme | None = None
) -> QImage:
    start_without_screen()
    if isinstance(figure, Switchable):
        # A view would show a failure in its place; the caller should hear of it.
        first_drawing(figure)
    jobs = Jobs()
    refusals: list[Refusal] = []
    jobs.refused.connect(refusals.append)
    view = ResultView(theme or Theme("light"), jobs)
    view.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    view.resize(width, height)
    try:
        view.show_content(figure)
        view.show()
        image = settled_image(view, jobs)
    finally:
        jobs.shut_down()
        view.close()
        view.deleteLater()
    if refusals:
        raise refusals[0]
    return image


def settled_image(view: ResultView, jobs: Jobs) -> QImage:
    """Painting can itself start a job, so paint until it starts none."""
    while True:
        while not jobs.idle:
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        # A legend resizes the view, which then gains or loses scroll bars: one round for each.
        for _ in range(3):
            QApplication.processEvents()
        image = view.grab().toImage()
        if jobs.idle:
            return image

"""What stands in for the result during practice: the problem, its data, and the figure so far."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QSplitter, QWidget

from algorithms.core.show.figures import Figure, first_drawing
from algorithms.settings import in_words
from gui.theme import Theme
from gui.views.result_view import ResultView
from gui.widgets import ElidedLabel, down, label
from gui.workers import Jobs
from orebench.dataset_rows import DatasetRows
from orebench.study.exercises import Exercise
from orebench.workspace import Run

# The height of a row of the data, and of what stands above the rows.
ROW, HEAD = 24, 58
LEAST_FIGURE = 210


class PracticePage(QWidget):
    """Nothing here answers a click, since explaining a mark would tell its working."""

    def __init__(self, theme: Theme, jobs: Jobs, links: QLayout) -> None:
        super().__init__()
        self._theme, self._jobs = theme, jobs
        self._rows = 0
        self._drawn: Callable[[], Figure] | None = None
        self.title = ElidedLabel(look="title")
        self.statement = label(wrap=True)
        self.data: ResultView | None = None
        self.figure: ResultView | None = None
        self._views = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        top = down(self.title, self.statement, links, margins=(12, 8, 12, 6), gap=4)
        self.setLayout(page := down(top, self._views, gap=0))
        page.setStretch(1, 1)

    def begin(self, run: Run, exercise: Exercise | None) -> None:
        self.end()
        data = run.entry.data
        own = f"{run.configured.method.title} on {data.name}"
        self.title.setText(exercise.title if exercise else own)
        self.statement.setText(exercise.statement if exercise else in_words(run.configured))
        self._rows = len(data)
        self.data = ResultView(self._theme, self._jobs)
        self._views.addWidget(self.data)
        self.data.show_content(DatasetRows(data))

    def end(self) -> None:
        self._jobs.cancel_owned(self)
        for view in filter(None, (self.data, self.figure)):
            view.hide()
            view.deleteLater()
        self.data = self.figure = self._drawn = None

    def draw(self, figure: Callable[[], Figure] | None) -> None:
        if figure is self._drawn:
            return
        self._drawn = figure
        if figure is not None:
            # A figure's other drawings may be of the finished result.
            self._jobs.start(lambda ctx: first_drawing(figure()), self._show, owner=self)
        elif self.figure:
            self._jobs.cancel_owned(self)
            self.figure.hide()

    def _show(self, figure: Figure) -> None:
        if self.figure is None:
            self.figure = ResultView(self._theme, self._jobs)
            self._views.addWidget(self.figure)
            room = self._views.height()
            rows = min(HEAD + ROW * self._rows, room - LEAST_FIGURE)
            self._views.setSizes([rows, room - rows])
        self.figure.show()
        self.figure.show_content(figure)

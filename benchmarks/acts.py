"""What a user does in many scenes, as acts for `Watched.watch`."""

import time
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QWidget

from benchmarks.watching import Act, Watched
from gui.views.figure_pane import FigurePane
from gui.views.table.pane import TablePane

JOB_SECONDS = 4
LEFT = Qt.MouseButton.LeftButton

Parts = Iterator[tuple[str, Iterable[Act]]]


def nothing() -> None:
    pass


def dialog(user: Watched) -> Any:
    return next(each for each in user.window.findChildren(QDialog) if each.isVisible())


def table_pane(user: Watched) -> TablePane:
    pane = user.pane.view.pane
    assert isinstance(pane, TablePane)
    return pane


def figure_pane(user: Watched) -> FigurePane:
    pane = user.pane.view.pane
    assert isinstance(pane, FigurePane)
    return pane


def each_view(user: Watched) -> list[Act]:
    shown = [partial(user.pane.open_view, name) for name in user.pane.contents]
    return [act for show in shown for act in (show, *[nothing] * 5)]


def browsing(user: Watched, what: str, text_column: int, query: str) -> Parts:
    table = table_pane(user)
    grid, bar = table.grid, table.grid.verticalScrollBar()
    places = np.linspace(0, bar.maximum(), 20).astype(int).tolist()
    yield f"The {what}: scroll", [partial(bar.setValue, place) for place in places]
    click = partial(QTest.mouseClick, grid.viewport(), LEFT, pos=QPoint(60, 60))
    every = partial(QTest.keyClick, grid, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    yield f"The {what}: select one, then all", [click, nothing, every, nothing, click]
    for kind, column in (("number", len(table.model.names) - 2), ("text", text_column)):
        yield f"The {what}: sort by a {kind}", [partial(grid.headings.sectionClicked.emit, column)]
    yield (
        f"The {what}: filter",
        [partial(table.filter.setText, query), table.filter.returnPressed.emit],
    )


def handling(user: Watched) -> list[Act]:
    """Through the window, as a mouse would."""
    view, handle = figure_pane(user).view, user.window.windowHandle()
    assert isinstance(view, QWidget)

    def at(across: float, down: float) -> QPoint:
        point = QPoint(round(across * view.width()), round(down * view.height()))
        return view.mapTo(user.window, point)

    path = [at(0.3 + 0.03 * step, 0.3 + 0.03 * step) for step in range(10)]
    turn = partial(QTest.wheelEvent, handle, at(0.4, 0.5), QPoint(0, 120), QPoint())
    moves = [partial(QTest.mouseMove, handle, point) for point in path]
    return [
        *[partial(turn, Qt.KeyboardModifier.ControlModifier)] * 5,
        *moves,
        partial(QTest.mousePress, handle, LEFT, pos=path[0]),
        *moves,
        partial(QTest.mouseRelease, handle, LEFT, pos=path[-1]),
        partial(QTest.mouseClick, handle, LEFT, pos=at(0.4, 0.5)),
        partial(QTest.keyClick, view, Qt.Key.Key_Right),
        partial(QTest.keyClick, view, Qt.Key.Key_Return),
    ]


def within_time(user: Watched, start: Act) -> Iterator[Act]:
    yield start
    yield nothing
    jobs, until = user.window.jobs, time.monotonic() + JOB_SECONDS
    while jobs.active:
        yield nothing if time.monotonic() < until else partial(jobs.cancel, jobs.active[0])

"""What the editors' dialogs have in common."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QPushButton, QSplitter, QWidget

from gui.controller import Controller
from gui.dialogs import Dialog
from gui.widgets import ElidedLabel, across, button, down, label

SHARE_OF_WINDOW = 0.94


class EditorDialog(Dialog):
    """A body above a foot, in which a `summary`, or an `error` in its place, stands beside the
    buttons."""

    def __init__(self, parent: QWidget, controller: Controller, title: str) -> None:
        super().__init__(parent, title, controller.jobs)
        self._controller = controller
        self.resize(parent.window().size() * SHARE_OF_WINDOW)
        self.summary, self.error = ElidedLabel(look="strong"), label(look="error", wrap=True)

    def lay_out(self, body: QWidget | QLayout, leave: str, finish: QPushButton) -> None:
        foot = across(down(self.summary, self.error, gap=0), button(leave, self.reject), finish)
        foot.setStretch(0, 1)
        self.fill(body, foot, growing=body, gap=8, margin=12)
        self.error.hide()

    def complain(self, problem: object = "") -> None:
        """With no problem, the summary comes back."""
        self.error.setText(str(problem))
        self.error.setVisible(bool(problem))
        self.summary.setVisible(not problem)


def split(way: Qt.Orientation, sizes: dict[QWidget, int], handle: int = 6) -> QSplitter:
    panes = QSplitter(way, childrenCollapsible=False, handleWidth=handle)
    for pane in sizes:
        panes.addWidget(pane)
    panes.setSizes(list(sizes.values()))
    return panes

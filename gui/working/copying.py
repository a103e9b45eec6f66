"""The button that copies a step, or the whole working, as text or LaTeX."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QApplication, QMenu

from algorithms.core.show.working import Step
from gui.controller import Controller
from gui.theme import Theme
from gui.widgets import IconButton
from orebench.export.latex import as_latex
from orebench.working_text import as_text

Steps = Callable[[], Sequence[Step]]


class CopyButton(IconButton):
    def __init__(self, controller: Controller, theme: Theme, shown: Steps, whole: Steps) -> None:
        super().__init__(theme, "content-copy", "Copy the working", self._offer)
        self._controller = controller
        self.choices = QMenu(self)
        for what, steps in (("this step", shown), ("the whole working", whole)):
            for form, write in (("text", as_text), ("LaTeX", as_latex)):
                words = f"{what} as {form}"
                self.choices.addAction(f"Copy {words}", partial(self._copy, steps, write, words))

    def _offer(self) -> None:
        self.choices.popup(self.mapToGlobal(self.rect().bottomLeft()))

    def _copy(self, steps: Steps, write: Callable[[Sequence[Step]], str], words: str) -> None:
        def copied(text: str) -> None:
            QApplication.clipboard().setText(text)
            self._controller.said.emit(f"Copied {words}.")

        chosen = steps()
        self._controller.jobs.start(lambda ctx: write(chosen), copied, owner=self)

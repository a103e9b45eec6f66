"""Saving a document from the window."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.show.text import counted
from gui.controller import Controller
from gui.dialogs import choose_destination
from gui.report.writing import paper, write
from orebench.report.document import FORMATS, Document, format_of

Build = Callable[[Context], Document]


def save_document(
    parent: QWidget,
    controller: Controller,
    suggested: Path,
    build: Build,
    started: Callable[[], object] = lambda: None,
) -> None:
    """Ask where, with the suggested name's format first; then build and write in a job."""

    def tell(path: Path, pages: int | None) -> None:
        length = f": {counted(pages, 'page')}" if pages else ""
        controller.said.emit(f"Saved {path.name}{length}.")

    def save(path: Path) -> None:
        try:
            format_of(path)
        except Refusal as refusal:
            controller.refuse(refusal)
            return
        paper()
        controller.jobs.start(
            lambda ctx: write(build(ctx.child(0, 0.1)), path, ctx.child(0.1, 1)),
            lambda pages: tell(path, pages),
            label=f"Saving {path.name}",
        )
        started()

    suffixes = sorted(FORMATS, key=lambda suffix: suffix != suggested.suffix)
    filters = ";;".join(f"{FORMATS[suffix]} (*{suffix})" for suffix in suffixes)
    # With no ending in the name, it is the chosen kind of file that gives one.
    bare = suggested.with_suffix("") if suggested.suffix in FORMATS else suggested
    choose_destination(parent, "Save as", bare, filters, save)

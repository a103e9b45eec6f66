"""A document to a file, in the format that the file's name asks for."""

from functools import cache
from pathlib import Path

from algorithms.core.contract.cancelling import stop_if_cancelled
from algorithms.core.contract.context import Context
from gui.report.fitting import fitted
from gui.report.pdf import as_pdf
from gui.theme import Theme
from gui.views.render import start_without_screen
from orebench.files.writing import output_file
from orebench.report.document import Document, format_of
from orebench.report.web_page import as_html
from orebench.report.word import as_docx


class Paper(Theme):
    """The light colours and our fonts, whatever the window looks like."""

    def _apply(self) -> None:
        pass


@cache
def paper() -> Theme:
    """In the window, call it before the job starts: it belongs to the thread that makes it."""
    start_without_screen()
    return Paper("light")


def write(document: Document, path: Path, ctx: Context) -> int | None:
    """Returns the number of pages of a PDF. The other formats are paged by what opens them."""
    suffix, theme, pages = format_of(path), paper(), None
    with output_file(path) as file:
        pieces = fitted(document, theme, ctx.child(0, 0.3, "laying out"))
        rest = ctx.child(0.3, 1, "writing")
        if suffix == ".pdf":
            content, pages = as_pdf(document, pieces, rest)
            file.write(content)
        else:
            as_format = as_html if suffix == ".html" else as_docx
            file.write(as_format(document, rest.each(pieces, "part")))
        stop_if_cancelled()
    return pages

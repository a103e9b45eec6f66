"""A document as numbered pages of a PDF, with real text and vector figures."""

from collections.abc import Iterable, Iterator, Sequence

from PySide6.QtCore import QBuffer, QRectF
from PySide6.QtGui import QPageSize, QPainter

from algorithms.core.contract.context import Context
from gui.report.radicals import with_ideographs
from gui.report.strips import Strip, strips, title_strips
from gui.views.export import pdf_writer
from gui.views.painting import LEFT, RIGHT, TINY, smooth
from orebench.report.document import Document
from orebench.report.pieces import MARGIN, MUTED, TEXT_HEIGHT, TEXT_WIDTH, Piece, writable

# Each strip with how far down the page's text it starts.
Page = list[tuple[float, Strip]]


def as_pdf(document: Document, pieces: Sequence[Piece], ctx: Context) -> tuple[bytes, int]:
    """The file, and how many pages it has."""
    folios: dict[str, int] = {}
    parts = ctx.child(0, 0.3).each(pieces, "part")
    body = (strip for piece in parts for strip in strips(piece, folios))
    pages = paginated([*title_strips(document), *body])
    folios |= {strip.anchor: number for number, page in enumerate(pages, 1) for _, strip in page}
    buffer = QBuffer()
    writer = pdf_writer(buffer, QPageSize(QPageSize.PageSizeId.A4))
    writer.setTitle(document.title)
    writer.setAuthor(document.author)
    with QPainter(writer) as painter:
        smooth(painter)
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for number, page in enumerate(ctx.child(0.3, 1).each(pages, "page"), 1):
            if number > 1:
                writer.newPage()
            _paint(painter, page)
            foot = QRectF(MARGIN, MARGIN + TEXT_HEIGHT + 20, TEXT_WIDTH, 16)
            title = writable(document.running_title)
            TINY.draw(painter, foot.adjusted(0, 0, -110, 0), title, MUTED, LEFT)
            TINY.draw(painter, foot, f"Page {number} of {len(pages)}", MUTED, RIGHT)
    return with_ideographs(bytes(buffer.data().data())), len(pages)


def _paint(painter: QPainter, page: Page) -> None:
    for top, strip in page:
        painter.save()
        try:
            painter.translate(MARGIN, MARGIN + top)
            strip.paint(painter)
        finally:
            painter.restore()


def paginated(strips: Iterable[Strip]) -> list[Page]:
    pages: list[Page] = [[]]
    used = 0.0
    for group in _groups(strips):
        height = sum(strip.gap + strip.height for strip in group)
        # A group that no page can hold starts where it is, and is parted as it must be.
        turn = group[0].new_page or height <= TEXT_HEIGHT < used + height
        for strip in group:
            if used and (turn or used + strip.gap + strip.height > TEXT_HEIGHT):
                pages.append([(0, strip.head)] if strip.head else [])
                used = strip.head.height if strip.head else 0
            top = used + strip.gap if used else 0
            pages[-1].append((top, strip))
            used, turn = top + strip.height, False
    return pages


def _groups(strips: Iterable[Strip]) -> Iterator[list[Strip]]:
    """The strips that belong on one page."""
    group: list[Strip] = []
    for strip in strips:
        if group and (strip.new_page or not (group[-1].holds or strip.follows)):
            yield group
            group = []
        group.append(strip)
    if group:
        yield group

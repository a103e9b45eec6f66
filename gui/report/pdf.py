"""A document as numbered pages of a PDF, with real text and vector figures."""

import re
from collections.abc import Iterable, Iterator, Sequence

from PySide6.QtCore import QBuffer, QRectF
from PySide6.QtGui import QPageSize, QPainter, QTextLayout

from algorithms.core.contract.context import Context
from gui.report.strips import Strip, strips, title_strips
from gui.views.export import pdf_writer
from gui.views.painting import BODY, LEFT, RIGHT, TINY, smooth
from orebench.report.document import Document
from orebench.report.pieces import MARGIN, MUTED, TEXT_HEIGHT, TEXT_WIDTH, Piece, writable

# Each strip with how far down the page's text it starts.
Page = list[tuple[float, Strip]]
RADICALS, IDEOGRAPHS = range(0x2E80, 0x2FE0), range(0x4E00, 0xA000)
GLYPH_LIST = re.compile(rb"^<[0-9A-F]{4}> <[0-9A-F]{4}> \[(?:<[0-9A-F]{4}> )+\]$", re.MULTILINE)
RADICAL = re.compile(rb"(?<=<)2[EF][0-9A-F]{2}(?=>)")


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
    return _with_ideographs(bytes(buffer.data().data())), len(pages)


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


def _with_ideographs(pdf: bytes) -> bytes:
    """Makes Chinese copy and search as it was typed. Qt records each glyph as the first character
    that has it: for 人, 长 and some 300 more, the look-alike among Unicode's radicals. Each code is
    replaced by one as long, so the file's offsets hold."""
    twins = _twins()

    def mended(found: re.Match[bytes]) -> bytes:
        glyphs, bracket, codes = found[0].partition(b"[")
        return glyphs + bracket + RADICAL.sub(lambda code: twins.get(code[0], code[0]), codes)

    return GLYPH_LIST.sub(mended, pdf)


def _twins() -> dict[bytes, bytes]:
    """The ideograph that shares each radical's glyph, in the font that draws Chinese here."""
    layout = QTextLayout("人", BODY.font())
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    font = layout.glyphRuns()[0].rawFont()

    def glyphs(codes: range) -> Iterator[tuple[int, int]]:
        return zip(font.glyphIndexesForString("".join(map(chr, codes))), codes, strict=False)

    ideograph = {glyph: code for glyph, code in glyphs(IDEOGRAPHS) if glyph}
    return {b"%04X" % c: b"%04X" % ideograph[g] for g, c in glyphs(RADICALS) if g in ideograph}

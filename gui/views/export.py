"""A figure with its title and legend, as a PNG, SVG or PDF file."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from algorithms.core.contract.errors import Refusal
from gui.theme import Theme
from gui.views.legend import MARGIN, Entry, LegendLayout
from gui.views.painting import LEFT, SMALL, Face, smooth
from gui.views.view import Picture
from orebench.files.writing import output_file

TITLE = Face(14, bold=True)
SHARPNESS = 2.0
ROOMY_PIXELS, MOST_PIXELS, LONGEST_SIDE = 12e6, 60e6, 32_000
LONGEST_PAGE = 19_200  # 200 inches, the most that PDF readers take
BAND = 100
LEGEND_LINES, FOOT = 30, 4


def framed(picture: Picture, title: str, entries: Sequence[Entry], theme: Theme) -> Picture:
    texts = max(TITLE.width(title), SMALL.width(picture.note)) + 2 * MARGIN
    width = max(picture.size.width(), texts, 320)
    legend = LegendLayout(entries, width, LEGEND_LINES)
    head = _head_height(title, picture.note)
    size = QSizeF(width, head + legend.height + picture.size.height() + FOOT)
    colours = theme.colours

    def paint(painter: QPainter) -> None:
        smooth(painter)
        # Band by band, as one fill of a huge image would hold up the window.
        for top in range(-1, int(size.height()) + 1, BAND):
            painter.fillRect(QRectF(-1, top, width + 2, BAND + 2), QColor(colours.surface))
        TITLE.draw(painter, QRectF(MARGIN, 8, width, 22), title, colours.ink, LEFT)
        SMALL.draw(painter, QRectF(MARGIN, head - 22, width, 18), picture.note, colours.muted, LEFT)
        painter.translate(0, head)
        legend.paint(painter, theme)
        painter.translate(round((width - picture.size.width()) / 2), legend.height)
        picture.paint(painter)

    return Picture(size, paint)


def frame_height(title: str, entries: Sequence[Entry], width: float) -> float:
    """What `framed` adds to a picture that has no note."""
    return _head_height(title, "") + LegendLayout(entries, width, LEGEND_LINES).height + FOOT


def _head_height(title: str, note: str) -> int:
    return (34 if title else 8) + (20 if note else 0)


def resized(picture: Picture, size: QSizeF, theme: Theme) -> Picture:
    """As large as fits this size, in its middle."""
    scale = min(size.width() / picture.size.width(), size.height() / picture.size.height())
    spare, background = (size - picture.size * scale) / 2, QColor(theme.colours.surface)

    def paint(painter: QPainter) -> None:
        painter.fillRect(QRectF(0, 0, size.width(), size.height()), background)
        painter.translate(spare.width(), spare.height())
        painter.scale(scale, scale)
        picture.paint(painter)

    return Picture(size, paint, exact=True)


def as_image(picture: Picture) -> QImage:
    width, height = picture.size.width(), picture.size.height()
    ratio = min(max((ROOMY_PIXELS / width / height) ** 0.5, 1), SHARPNESS)
    ratio = min(ratio, (MOST_PIXELS / width / height) ** 0.5, LONGEST_SIDE / max(width, height))
    ratio = 1 if picture.exact else ratio
    image = QImage((picture.size * ratio).toSize(), QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        painter.scale(ratio, ratio)
        picture.paint(painter)
    return image


def as_svg(picture: Picture) -> bytes:
    buffer = QBuffer()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setResolution(96)
    generator.setSize(picture.size.toSize())
    generator.setViewBox(QRectF(0, 0, picture.size.width(), picture.size.height()))
    with QPainter(generator) as painter:
        picture.paint(painter)
    drawn = bytes(buffer.data().data())
    # Whoever opens the file may not have our font.
    return drawn.replace(b'font-family="Inter"', b'font-family="Inter, Arial, sans-serif"')


def pdf_writer(buffer: QBuffer, size: QPageSize) -> QPdfWriter:
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setCreator("Orebench")
    writer.setResolution(96)
    writer.setPageSize(size)
    writer.setPageMargins(QMarginsF())
    return writer


def as_pdf(picture: Picture) -> bytes:
    """One page, of the picture's own size."""
    buffer, exact = QBuffer(), QPageSize.SizeMatchPolicy.ExactMatch
    scale = min(1, LONGEST_PAGE / max(picture.size.width(), picture.size.height()))
    size = QPageSize(picture.size * scale * 0.75, QPageSize.Unit.Point, "", exact)
    writer = pdf_writer(buffer, size)
    with QPainter(writer) as painter:
        painter.scale(scale, scale)
        picture.paint(painter)
    return bytes(buffer.data().data())


def as_png(picture: Picture) -> bytes:
    buffer = QBuffer()
    as_image(picture).save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def save_picture(draw: Callable[[bool], Picture], path: Path) -> None:
    """`draw` is told whether the format is a vector one."""
    write = {".png": as_png, ".svg": as_svg, ".pdf": as_pdf}.get(path.suffix.lower())
    if write is None:
        raise Refusal("To save a figure, end the file's name in .png, .svg or .pdf.")
    drawn = write(draw(write is not as_png))
    with output_file(path) as file:
        file.write(drawn)

"""Fits a document's blocks to the page: figures are drawn, and tables written out and parted."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

import numpy as np

from algorithms.core.contract.cancelling import stop_if_cancelled
from algorithms.core.contract.context import Context
from algorithms.core.show.figures import Drawing, Switchable, first_drawing
from algorithms.core.show.result_table import ResultTable
from algorithms.core.show.text import counted, shown
from algorithms.core.show.working import Equation, Grid
from gui.report.plates import Drawn, plates
from gui.theme import Theme
from gui.views.painting import Face
from gui.views.table.cells import ColumnStyle
from orebench.dataset_rows import DatasetRows
from orebench.report.document import (
    COLUMNS,
    Aside,
    Block,
    Chosen,
    Document,
    Facts,
    Heading,
    Listing,
    Sketch,
)
from orebench.report.pieces import (
    SMALL_SIZE,
    TEXT_WIDTH,
    Column,
    Index,
    LeadIn,
    PageBreak,
    Piece,
    Ruled,
    bands,
)

LONGEST_CELL, LABEL_WIDTH = 500, 190
SKETCH_SCALE = 0.78
CELL_FACES = Face(SMALL_SIZE), Face(SMALL_SIZE, bold=True)


def fitted(document: Document, theme: Theme, ctx: Context) -> list[Piece]:
    sections = document.sections
    headings = [Heading(each.title, 1, f"section{i}") for i, each in enumerate(sections, 1)]
    blocks: list[Block | PageBreak | Index] = []
    if document.indexed:
        blocks += [Heading("Contents"), Index([each for each in headings if each.text])]
    for section, heading in zip(sections, headings, strict=True):
        if section.new_page and blocks:
            blocks.append(PageBreak())
        if section.title:
            blocks.append(heading)
        blocks += section.blocks
    fitter = _Fitter(theme)
    pieces = [piece for block in ctx.each(blocks, "part") for piece in fitter.pieces(block)]
    for place, (piece, after) in enumerate(pairwise(pieces)):
        if piece and isinstance(piece, str) and isinstance(after, Ruled | Equation):
            pieces[place] = LeadIn(piece)
    return pieces


class _Fitter:
    def __init__(self, theme: Theme) -> None:
        self._theme = theme
        self._captions = Counter[str]()

    def pieces(self, block: Block | PageBreak | Index) -> Iterator[Piece]:
        if isinstance(block, Listing):
            yield from self._listing(block)
        elif isinstance(block, Grid):
            yield from _grid(block)
        elif isinstance(block, Facts):
            if block.pairs:
                yield block if block.large else _labelled(block)
        elif isinstance(block, Switchable):
            yield from self._chosen(Chosen(block, tuple(p.default for p in block.pickers())))
        elif isinstance(block, Chosen):
            yield from self._chosen(block)
        elif isinstance(block, Drawing):
            yield self._caption("Figure", block.title)
            yield from self._plates(block)
        elif isinstance(block, Sketch):
            for part in self._plates(first_drawing(block.figure)):
                yield _smaller(part) if isinstance(part, Drawn) else part
        else:
            yield block

    def _caption(self, kind: str, title: str) -> Heading:
        self._captions[kind] += 1
        return Heading(f"{kind} {self._captions[kind]}. {title}", 4)

    def _chosen(self, chosen: Chosen) -> Iterator[Piece]:
        figure, drawing = chosen.figure, chosen.figure.draw(chosen.picked)
        # A drawing's own title may only qualify the figure's: "Where income = medium".
        repeats = figure.title.lower() in drawing.title.lower()
        titles = [drawing.title] if repeats else [figure.title, drawing.title]
        yield self._caption("Figure", " · ".join(filter(None, titles)))
        yield from self._plates(drawing)
        lists = zip(figure.pickers(), chosen.picked, strict=True)
        picked = [(p.label, p.options[i]) for p, i in lists if p.printed and p.options[1:]]
        if said := [f"{label}: {option}" for label, option in picked if option not in titles]:
            yield Aside(" · ".join(said))

    def _plates(self, drawing: Drawing) -> Iterator[Piece]:
        for part in plates(drawing, self._theme):
            yield from self._listing(part) if isinstance(part, Listing) else [part]

    def _listing(self, listing: Listing) -> Iterator[Piece]:
        source = listing.source
        table = source if isinstance(source, ResultTable) else DatasetRows(source)
        rows, columns = np.arange(min(len(table), listing.most_rows)), []
        for name in table.names[: listing.most_columns]:
            stop_if_cancelled()
            cells = table.cells(name, rows)
            style = ColumnStyle.of(table, name, cells)
            columns.append(Column(_cut(name), [_cut(style.text(c)) for c in cells], style.numeric))
        if listing.title:
            yield self._caption("Table", listing.title)
        yield from _table(columns, len(table), len(table.names))


def _smaller(plate: Drawn) -> Drawn:
    return plate.at(min(plate.width / plate.picture.size.width(), SKETCH_SCALE))


def _grid(grid: Grid) -> Iterator[Piece]:
    columns, texts = [], grid.texts()
    for place, name in enumerate(grid.columns[:COLUMNS]):
        cells = [_cut(row[place]) for row in texts]
        columns.append(Column(_cut(shown(name)), cells, grid.is_numeric(place)))
    yield from _table(columns, len(grid.rows) + grid.left_out, len(grid.columns), set(grid.marked))


def _table(
    columns: Sequence[Column], length: int, breadth: int, marked: Collection[int] = ()
) -> Iterator[Piece]:
    """`length` and `breadth` are those of the whole table."""
    if columns:
        yield from (Ruled(band, marked) for band in bands(columns, _measure))
    rows = len(columns[0].cells) if columns else 0
    sizes = (rows, length, "row"), (len(columns), breadth, "column")
    cuts = [f"{kept:,} of {counted(whole, noun)}" for kept, whole, noun in sizes if kept < whole]
    if cuts:
        yield Aside(f"Cut to {' and '.join(cuts)}.")
    elif not length:
        yield Aside("The table has no rows.")


def _labelled(facts: Facts) -> Ruled:
    labels, values = ([_cut(text) for text in texts] for texts in zip(*facts.pairs, strict=True))
    width = LABEL_WIDTH if max(map(_measure, labels)) < LABEL_WIDTH else 1.5 * LABEL_WIDTH
    columns = Column("", labels, width=width), Column("", values, width=TEXT_WIDTH - width)
    return Ruled(columns, headed=False)


def _measure(text: str) -> float:
    return max(face.width(text) for face in CELL_FACES)


def _cut(text: str) -> str:
    """So that any row fits on a page."""
    text = " ".join(text[: LONGEST_CELL + 1].splitlines())
    return text if len(text) <= LONGEST_CELL else text[: LONGEST_CELL - 1] + "…"

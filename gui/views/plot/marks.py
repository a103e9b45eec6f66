"""What every kind of layer can do: be measured, painted, found and described."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from algorithms.core.data.arrays import Array, Bools, Ints
from algorithms.core.show.figures import Axis, Layer, Plot
from algorithms.core.show.text import number
from algorithms.core.show.working import ROW, Subject
from gui.theme import Theme
from gui.views.painting import mixed, pen, rounded
from gui.views.plot.frame import Frame, is_finite
from gui.views.subjects import RowSet, marks_of, subject_of

L = TypeVar("L", bound=Layer)


@dataclass(frozen=True)
class Look:
    """A `vector` export draws shapes where the screen would stamp pixels."""

    theme: Theme
    selection: RowSet | None = None
    vector: bool = False


class Marks(Generic[L]):
    glyph = "swatch"
    # Roughly how many microseconds one mark takes to paint.
    cost = 5.0

    def __init__(self, layer: L, count: int) -> None:
        self.layer, self.count = layer, count
        self.keys = layer.keys
        self.codes = layer.colour if isinstance(layer.colour, np.ndarray) else None
        self.tips: Sequence[str] = layer.tips

    def reach(self) -> tuple[Sequence[Array], Sequence[Array]]:
        """The x values and the y values that must be in view."""
        raise NotImplementedError

    def paint(self, painter: QPainter, frame: Frame, look: Look) -> None:
        raise NotImplementedError

    def find(self, frame: Frame, at: QPointF) -> tuple[float, int] | None:
        """The mark at this pixel, and how far off it is."""
        raise NotImplementedError

    def area(self, frame: Frame, mark: int) -> QRectF:
        raise NotImplementedError

    def values(self, plot: Plot, mark: int) -> list[str]:
        """Lines for the tooltip of a mark that has none of its own."""
        raise NotImplementedError

    def outline(self, painter: QPainter, frame: Frame, marks: Ints, theme: Theme) -> None:
        for mark in marks.tolist():
            area = self.area(frame, mark)
            if is_finite(area):
                rounded(painter, area, 1.5, "transparent", pen(theme.colours.ink, 1.8))

    def coinciding(self, mark: int) -> Ints:
        """The marks that lie exactly where this one does, itself among them."""
        return np.array([mark])

    def subject(self, mark: int) -> Subject | None:
        return subject_of(self.layer.subject, self.keys, mark)

    def lit(self, subjects: Sequence[Subject]) -> Ints:
        return marks_of(subjects, self.layer.subject, self.keys, self.count)

    def tip(self, plot: Plot, legend: Sequence[str], mark: int) -> str:
        if mark < len(self.tips) and self.tips[mark]:
            return self.tips[mark]
        subject, code = self.subject(mark), self.layer.colour
        code = code if self.codes is None else int(self.codes[mark])
        names = [f"Row {subject.key + 1}"] if subject and subject.kind == ROW else []
        names.append(self.layer.name)
        if isinstance(code, int) and 0 <= code < len(legend):
            names.append(legend[code])
        heading = " · ".join(dict.fromkeys(filter(None, names)))
        return "\n".join(filter(None, [heading, *self.values(plot, mark)]))

    def colour(self, theme: Theme, mark: int) -> QColor:
        colour = self.layer.colour
        return theme.colour(int(self.codes[mark]) if self.codes is not None else colour)  # type: ignore[arg-type]

    def chosen(self, look: Look) -> Bools | None:
        """None unless these marks are rows and there is a selection."""
        if look.selection is None or self.layer.subject != ROW:
            return None
        return look.selection.holds(np.arange(self.count) if self.keys is None else self.keys)

    def by_colour(self, marks: Ints, look: Look) -> Iterator[tuple[QColor, Ints, bool]]:
        """Each colour with its marks, and whether they are dimmed. The dimmed come first."""
        chosen = self.chosen(look)
        parts = [marks] if chosen is None else [marks[~chosen[marks]], marks[chosen[marks]]]
        for part, dimmed in zip(parts, [chosen is not None, False], strict=False):
            groups = [part]
            if self.codes is not None:
                part = part[np.argsort(self.codes[part], kind="stable")]
                groups = np.split(part, np.flatnonzero(np.diff(self.codes[part])) + 1)
            for group in filter(len, groups):
                colour = self.colour(look.theme, group[0])
                yield dim(colour, look.theme) if dimmed else colour, group, dimmed


def dim(colour: QColor, theme: Theme) -> QColor:
    return mixed(theme.colours.surface, mixed(colour, theme.colours.muted, 0.4), 0.24)


def reading(axis: Axis, fallback: str, value: float, to: float | None = None) -> str:
    """'age: 35', 'age: 30 to 40', or the category at that position."""
    middle = value if to is None else (value + to) / 2
    if axis.categories and np.isfinite(middle) and 0 <= round(middle) < len(axis.categories):
        name = axis.categories[round(middle)]
        return f"{axis.title}: {name}" if axis.title else name
    text = number(value) if to is None else f"{number(value)} to {number(to)}"
    return f"{axis.title or fallback}: {text}"

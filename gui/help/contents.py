"""The left side of the help window: what there is to read, and what a search found."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from PySide6.QtCore import QModelIndex, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QFont, QPainter, QTextDocument
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from algorithms.catalogue import FAMILIES
from gui.help.lettering import as_html, mark_colour
from gui.theme import Theme
from gui.widgets import Index, tooltip
from orebench.course import Term, terms
from orebench.help import Hit, Page, pages
from orebench.text_search import Query

HTML = Qt.ItemDataRole.UserRole


@dataclass(frozen=True)
class Place:
    """A page, with the term or the typed words that led to it."""

    page: Page
    term: Term | None = None
    sought: str = ""

    @staticmethod
    def of(term: Term) -> "Place":
        return Place(pages()[term.page], term)


class Outline(QTreeWidget):
    chosen = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.places: dict[QTreeWidgetItem, Place] = {}
        self.setAccessibleName(name)
        self.setHeaderHidden(True)
        self.setIndentation(14)
        self.setExpandsOnDoubleClick(False)
        self.currentItemChanged.connect(self._choose)
        self.itemClicked.connect(self._click)

    def branch(self, title: str, under: QTreeWidgetItem | None = None) -> QTreeWidgetItem:
        item = QTreeWidgetItem(under or self.invisibleRootItem(), [title])
        item.setFlags(Qt.ItemFlag.ItemIsEnabled)
        heading = QFont()
        heading.setWeight(QFont.Weight.DemiBold)
        item.setFont(0, heading)
        item.setExpanded(under is None)
        return item

    def add(self, under: QTreeWidgetItem, entries: Iterable[tuple[str, Place]]) -> None:
        for title, place in entries:
            item = QTreeWidgetItem(under, [title])
            item.setToolTip(0, tooltip(f"{title}\n→ {place.page.title}" if place.term else ""))
            self.places[item] = place

    def follow(self, place: Place) -> None:
        """Select the entry for the page that is shown, without choosing it again."""
        wanted = (Place(place.page, place.term), Place(place.page))
        items = [item for item, each in self.places.items() if each in wanted]
        if self.currentItem() not in items:
            with QSignalBlocker(self):
                self.setCurrentIndex(QModelIndex())
                if items:
                    self.setCurrentItem(items[0])
                    self.scrollToItem(items[0], QTreeWidget.ScrollHint.PositionAtCenter)

    def _choose(self, item: QTreeWidgetItem) -> None:
        if item in self.places:
            self.chosen.emit(self.places[item])

    def _click(self, item: QTreeWidgetItem) -> None:
        item.setExpanded(not item.isExpanded())
        self._choose(item)


def by_family() -> Outline:
    outline = Outline("Methods")
    listed = {name: [pages()[each.id] for each in methods] for name, methods in FAMILIES.items()}
    listed["Evaluate"] += [page for page in pages().values() if page.method is None]
    for family, members in listed.items():
        outline.add(outline.branch(family), ((page.title, Place(page)) for page in members))
    return outline


def by_chapter() -> Outline:
    outline = Outline("Course index, by chapter")
    for chapter, in_chapter in groupby(terms(), lambda term: term.chapter):
        branch = outline.branch(chapter)
        for topic, in_topic in groupby(in_chapter, lambda term: term.topic):
            entries = ((term.name, Place.of(term)) for term in in_topic)
            outline.add(outline.branch(topic, branch), entries)
    return outline


def a_to_z() -> Outline:
    """The terms, and the abbreviations by which they also go."""
    outline = Outline("Course index, A to Z")
    entries = [
        (name if name == term.name else f"{name} ({term.name})", Place.of(term))
        for term in terms()
        for name in (term.name, *term.synonyms)
        if name == term.name or name.isupper()
    ]
    entries.sort(key=lambda entry: entry[0].casefold())
    for letter, under in groupby(entries, lambda entry: entry[0][0].upper()):
        outline.add(outline.branch(letter), under)
    return outline


class HitList(QListWidget):
    chosen = Signal(object)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.places: list[Place] = []
        self.setAccessibleName("Search results")
        self.setProperty("look", "panel")
        self.setItemDelegate(_RichText(self))
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.currentRowChanged.connect(self._choose)
        self.itemClicked.connect(lambda: self._choose(self.currentRow()))

    def show_hits(self, hits: list[Hit], query: Query) -> None:
        def marked(text: str) -> str:
            return as_html(text, query.spans(text), mark_colour(self._theme))

        self.places = []
        self.clear()
        colours = self._theme.colours
        for hit in hits:
            title = hit.term.name if hit.term else hit.page.title
            kind = f"→ {as_html(hit.page.title)}" if hit.term else "page"
            item = QListWidgetItem(self)
            item.setData(Qt.ItemDataRole.AccessibleTextRole, f"{title}. {hit.excerpt}")
            item.setData(
                HTML,
                f"<span style='color:{colours.ink}; font-weight:600'>{marked(title)}</span> "
                f"<span style='color:{colours.muted}'>{kind}<br>{marked(hit.excerpt)}</span>",
            )
        self.places = [Place(hit.page, hit.term, query.typed) for hit in hits]

    def follow(self, place: Place) -> None:
        with QSignalBlocker(self):
            self.setCurrentRow(self.places.index(place) if place in self.places else -1)

    def _choose(self, row: int) -> None:
        if 0 <= row < len(self.places):
            self.chosen.emit(self.places[row])


class _RichText(QStyledItemDelegate):
    def __init__(self, view: QListWidget) -> None:
        super().__init__(view)
        self._view = view

    def _document(self, index: Index) -> QTextDocument:
        document = QTextDocument(documentMargin=7)
        document.setHtml(index.data(HTML))
        document.setTextWidth(self._view.viewport().width())
        return document

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._document(index).size().toSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        painter.save()
        painter.translate(option.rect.topLeft())
        self._document(index).drawContents(painter)
        painter.restore()

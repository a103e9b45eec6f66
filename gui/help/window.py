"""The help window, and moving about in it."""

from functools import partial

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QDialog,
    QFrame,
    QLabel,
    QLineEdit,
    QSplitter,
    QStackedWidget,
    QTabBar,
    QWidget,
)

from algorithms.core.contract.method import Method
from algorithms.core.show.text import counted
from gui.controller import Controller
from gui.help.contents import HitList, Outline, Place, a_to_z, by_chapter, by_family
from gui.help.lettering import as_html
from gui.help.page import PageView
from gui.panels.algorithms import fill_in
from gui.theme import Theme
from gui.widgets import ENTER, STRETCH, IconButton, across, button, down, label, tooltip
from orebench.course import Term, terms
from orebench.help import Page, pages, search_help
from orebench.text_search import Query, Span, has_chinese

Key = QKeySequence.StandardKey
TERMS_HEADING = "In the course index"
TABS = {"Methods": by_family, "By chapter": by_chapter, "A to Z": a_to_z}


class HelpWindow(QDialog):
    def __init__(self, parent: QWidget, controller: Controller, theme: Theme) -> None:
        super().__init__(parent)
        self.setWindowTitle("Orebench help")
        self._controller = controller
        self.place = Place(pages()[controller.method.id])
        # The places to go back and forward to, each with how far it was scrolled.
        self._before: list[tuple[Place, int]] = []
        self._after: list[tuple[Place, int]] = []
        sides = QSplitter(childrenCollapsible=False, handleWidth=1)
        sides.addWidget(self._finding_side(theme))
        sides.addWidget(self._reading_side(theme))
        sides.setStretchFactor(1, 1)
        sides.setSizes([310, 710])
        self.setLayout(down(sides))
        self.resize(1020, 640)
        for key, act in (
            (Key.Find, self.show_search),
            (Key.FindNext, self.page.next_mark),
            (Key.FindPrevious, partial(self.page.next_mark, -1)),
            (Key.Back, self.back.click),
            (Key.Forward, self.forward.click),
        ):
            QShortcut(key, self, act)
        theme.changed.connect(self._recolour)
        controller.changed.connect(self._offer)
        self._write()

    def _finding_side(self, theme: Theme) -> QWidget:
        self.search = QLineEdit(placeholderText="Search the help and the course index")
        self.search.setAccessibleName("Search the help")
        self.search.setClearButtonEnabled(True)
        self.search.setMaxLength(100)
        self.tabs = QTabBar(expanding=False)
        self.found = label(look="muted")
        self.found.setContentsMargins(12, 4, 8, 4)
        self.found.hide()
        self.outlines = [make() for make in TABS.values()]
        self.hits = HitList(theme)
        self._choosers: list[Outline | HitList] = [*self.outlines, self.hits]
        self._lists = QStackedWidget()
        for title in TABS:
            self.tabs.addTab(title)
        for each in self._choosers:
            self._lists.addWidget(each)
            each.chosen.connect(self.go)
        self.tabs.currentChanged.connect(self._lists.setCurrentIndex)
        self.search.textChanged.connect(self._find)
        side = QWidget()
        box = down(self.search, margins=(10, 10, 10, 2))
        side.setLayout(down(box, self.tabs, self.found, self._lists, gap=2))
        return side

    def _reading_side(self, theme: Theme) -> QWidget:
        self.page = PageView(theme)
        self.back = IconButton(
            theme, "arrow-left", "Back", partial(self._retrace, self._before, self._after)
        )
        self.forward = IconButton(
            theme, "arrow-right", "Forward", partial(self._retrace, self._after, self._before)
        )
        self._title = label(look="strong")
        self.mention = label(look="muted")
        self._mentions = QWidget()
        previous = IconButton(
            theme, "chevron-up", "Previous mention", partial(self.page.next_mark, -1)
        )
        following = IconButton(theme, "chevron-down", "Next mention", self.page.next_mark)
        self._mentions.setLayout(across(self.mention, previous, following, margins=(8, 0), gap=2))
        self.use = button("Use on my data", self._use)
        self.example = button("Run the example", self._run_example)
        for each in (self.use, self.example):
            each.setAutoDefault(False)
        self.term = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.term.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
        self._card = QFrame()
        self._card.setProperty("look", "banner")
        self._card.setLayout(down(self.term, margins=(17, 8)))
        self.page.marked.connect(self._count_mentions)
        self.page.anchorClicked.connect(self._follow)
        self.term.linkActivated.connect(lambda link: self._follow(QUrl(link)))
        whereabouts = (self.back, self.forward, self._title, self._mentions)
        tools = across(*whereabouts, STRETCH, self.use, self.example, margins=(10, 8))
        side = QWidget()
        side.setLayout(down(tools, self._card, self.page, gap=0))
        return side

    def show_method(self, method: Method) -> None:
        self.search.clear()
        self._come_up(self.page)
        self.go(Place(pages()[method.id]))

    def show_index(self) -> None:
        self.search.clear()
        self.tabs.setCurrentIndex(list(TABS).index("By chapter"))
        self._come_up(self.outlines[self.tabs.currentIndex()])

    def show_search(self) -> None:
        self._come_up(self.search)
        self.search.selectAll()

    def _come_up(self, focus: QWidget) -> None:
        self.show()
        self.raise_()
        self.activateWindow()
        focus.setFocus()

    def go(self, place: Place) -> None:
        if place != self.place:
            self._before.append((self.place, self.page.verticalScrollBar().value()))
            self._after.clear()
            self.place = place
        self._write()

    def _retrace(self, to: list[tuple[Place, int]], left: list[tuple[Place, int]]) -> None:
        bar = self.page.verticalScrollBar()
        left.append((self.place, bar.value()))
        self.place, scrolled = to.pop()
        self._write()
        bar.setValue(scrolled)

    def _follow(self, link: QUrl) -> None:
        if link.scheme() == "term":
            self.go(Place.of(terms()[int(link.path())]))
        else:
            self.go(Place(pages()[link.path().removesuffix(".md")]))

    def _find(self) -> None:
        query = Query(self.search.text())
        hits = search_help(query)
        self.hits.show_hits(hits, query)
        self.found.setText(counted(len(hits), "result") if hits else "Nothing has those words.")
        self.found.setVisible(bool(query))
        self.tabs.setVisible(not query)
        self._lists.setCurrentWidget(
            self.hits if query else self.outlines[self.tabs.currentIndex()]
        )

    def _write(self) -> None:
        place = self.place
        self._title.setText(place.page.title)
        self.term.setText(_card(place.term, has_chinese(place.sought)) if place.term else "")
        self._card.setVisible(place.term is not None)
        self.page.write(place.page.markdown + _terms_of(place.page))
        self.page.mark(_mentions(place, self.page.toPlainText().partition(TERMS_HEADING)[0]))
        self.back.setEnabled(bool(self._before))
        self.forward.setEnabled(bool(self._after))
        for each in self._choosers:
            each.follow(place)
        self._offer()

    def _recolour(self) -> None:
        self._find()
        self._write()

    def _count_mentions(self) -> None:
        self.mention.setText(f"{self.page.current_mark + 1} of {len(self.page.marks)}")
        self._mentions.setVisible(bool(self.page.marks))

    @property
    def _method(self) -> Method | None:
        return self.place.term.method if self.place.term else self.place.page.method

    def _offer(self) -> None:
        method, has_data = self._method, self._controller.entry is not None
        self.example.setVisible(method is not None)
        self.use.setVisible(method is not None)
        self.use.setEnabled(has_data)
        if method:
            self.use.setToolTip(
                tooltip(f"Choose {method.title}" if has_data else "Open data first")
            )

    def _use(self) -> None:
        controller, term = self._controller, self.place.term
        if method := self._method:
            self.close()
            controller.choose_method(method)
            fill_in(controller, term.settings if term else {})

    def _run_example(self) -> None:
        term = self.place.term
        if method := self._method:
            self.close()
            self._controller.run_example(method, term.example if term else None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """In the search field, the arrows walk the results; Enter opens the first, and then
        goes from mention to mention."""
        row, key = self.hits.currentRow(), event.key()
        enter = key in ENTER
        if not self.hits.places or not (enter or key in (Qt.Key.Key_Up, Qt.Key.Key_Down)):
            super().keyPressEvent(event)
        elif enter and row >= 0:
            self.page.next_mark()
        else:
            row += -1 if key == Qt.Key.Key_Up else 1
            self.hits.setCurrentRow(max(0, min(row, self.hits.count() - 1)))


def _card(term: Term, in_chinese: bool) -> str:
    def link(method: Method) -> str:
        return f"<a href='{method.id}.md'>{as_html(method.title)}</a>"

    where = f"In {link(term.method)}"
    if term.settings:
        where += f", with <b>{as_html(term.settings_in_words)}</b>"
    others = list(map(link, term.others))
    if term.in_every_classifier:
        others.append("every classifier")
    if others:
        where += f". Also in {', '.join(others)}"
    name = term.name
    if in_chinese:
        name += f" ({', '.join(dict.fromkeys((*term.simplified[:1], *term.traditional[:1])))})"
    return (
        f"<p style='font-size:14px; margin-bottom:4px'><b>{as_html(name)}.</b> "
        f"{as_html(term.meaning)}</p>{where}."
    )


def _mentions(place: Place, text: str) -> list[Span]:
    """Of the words that were typed, or else of the first of the term's names that is there."""
    names = place.term.names if place.term else ()
    found = (Query(name).phrases(text) for name in names)
    return Query(place.sought).spans(text) or next(filter(None, found), [])


def _terms_of(page: Page) -> str:
    links = [
        f"[{term.name}](term:{number})"
        for number, term in enumerate(terms())
        if term.page == page.id or page.method in term.others
    ]
    return f"\n\n## {TERMS_HEADING}\n\n" + " · ".join(links) if links else ""

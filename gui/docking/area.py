"""An arrangement as widgets: splitters of groups, and floating windows."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QRubberBand, QSplitter, QWidget

from gui.docking.arrangement import Arrangement, Split, Tabs
from gui.docking.group import ViewGroup
from gui.theme import Theme
from gui.widgets import down

FLOATING_SIZE = (440, 360)


class ViewArea(QWidget):
    """`make(name)` gives a view's widget, when it is first shown. `current` is the view that was
    last opened, and `chosen` says that the user opened it."""

    shown = Signal()
    chosen = Signal(str)
    whole_requested = Signal()

    def __init__(self, theme: Theme, make: Callable[[str], QWidget]) -> None:
        super().__init__()
        self._theme, self._make = theme, make
        self._arrangement = Arrangement()
        self._titles: Mapping[str, str] = {}
        self._widgets: dict[str, QWidget] = {}
        self._splitters: list[tuple[Split, QSplitter]] = []
        self._page = down()
        self.setLayout(self._page)
        self._built: list[QWidget] = []
        self._band: QRubberBand | None = None
        self._caption, self._is_whole = "", False
        self.groups: list[ViewGroup] = []
        self.current = ""

    @property
    def arrangement(self) -> Arrangement:
        """With the sizes and places that the user has dragged things to."""
        for split, splitter in self._splitters:
            if all(splitter.sizes()) and splitter.isVisible():
                split.sizes = splitter.sizes()
        for group in self.groups:
            if group.isWindow() and group.isVisible():
                group.placed.place = list(group.geometry().getRect())  # type: ignore[call-overload]
        return self._arrangement

    @property
    def in_front(self) -> list[str]:
        return [group.placed.current for group in self.groups if group.placed.views]

    @property
    def group(self) -> ViewGroup:
        return self._group_of(self.current)

    def show_views(
        self, titles: Mapping[str, str], caption: str, arrangement: Arrangement, current: str
    ) -> None:
        """`caption` ends the titles of floating windows."""
        self._widgets = {}
        self._titles, self._caption, self._arrangement = titles, caption, arrangement
        arrangement.hold(list(titles))
        arrangement.group_of(current).current = self.current = current
        self._build()

    def open(self, name: str) -> None:
        group = self._group_of(name)
        group.placed.current = self.current = name
        group.tabs.blockSignals(True)
        group.tabs.setCurrentIndex(group.placed.views.index(name))
        group.tabs.blockSignals(False)
        self._fill(group)
        self._reveal()
        self.shown.emit()

    def set_whole(self, whole: bool) -> None:
        """Only the current view's group is shown, until this is undone."""
        self._arrangement, self._is_whole = self.arrangement, whole
        self._reveal()

    def showEvent(self, event: object) -> None:
        self._reveal()

    def hideEvent(self, event: object) -> None:
        """A floating view would stay on screen, and give away an answer in practice."""
        self._arrangement = self.arrangement
        for group in self.groups:
            if group.isWindow():
                group.hide()

    def _group_of(self, name: str) -> ViewGroup:
        return next(group for group in self.groups if name in group.placed.views)

    def _reveal(self) -> None:
        alone = self.group if self._is_whole and self.groups and not self.group.isWindow() else None
        for _, splitter in self._splitters:
            splitter.setVisible(alone is None or splitter.isAncestorOf(alone))
        for group in self.groups:
            group.setVisible(alone in (None, group) and (self.isVisible() or not group.isWindow()))

    def _build(self) -> None:
        former, self.groups, self._splitters = self._built, [], []
        docked = self._part(self._arrangement.docked)
        self._built = [docked, *map(self._part, self._arrangement.floating)]
        for name, widget in self._widgets.items():
            self._group_of(name).stack.addWidget(widget)
        for widget in former:
            self._page.removeWidget(widget)
            widget.hide()
            widget.deleteLater()
        self._page.addWidget(docked)
        self._reveal()
        self._page.activate()
        for group in self.groups:
            self._fill(group)
        self.shown.emit()

    def _part(self, part: Tabs | Split) -> QWidget:
        if isinstance(part, Tabs):
            return self._new_group(part)
        way = Qt.Orientation.Horizontal if part.across else Qt.Orientation.Vertical
        splitter = QSplitter(way, self, childrenCollapsible=False, handleWidth=3)
        for inner in part.parts:
            splitter.addWidget(self._part(inner))
        splitter.setSizes(part.sizes)
        self._splitters.append((part, splitter))
        return splitter

    def _new_group(self, tabs: Tabs) -> ViewGroup:
        group = ViewGroup(self, tabs, self._titles, self._theme)
        if tabs.place:
            group.setGeometry(_on_a_screen(QRect(*tabs.place)))
        for signal in (group.tabs.currentChanged, group.tabs.tabBarClicked):
            signal.connect(lambda index: self._choose(tabs.views[index]))
        group.tabs.dragged.connect(lambda index, point: self._hover(point))
        group.tabs.dropped.connect(lambda index, point: self._drop(tabs.views[index], point))
        group.split.clicked.connect(partial(self._split, tabs))
        group.float.clicked.connect(partial(self._float_or_dock, tabs))
        group.closed.connect(partial(self._float_or_dock, tabs))
        group.whole.clicked.connect(lambda: self._choose(tabs.current))
        group.whole.clicked.connect(self.whole_requested)
        self.groups.append(group)
        return group

    def _fill(self, group: ViewGroup) -> None:
        if name := group.placed.current:
            if name not in self._widgets:
                group.stack.addWidget(self._widgets.setdefault(name, self._make(name)))
            group.stack.setCurrentWidget(self._widgets[name])
            group.setWindowTitle(f"{self._titles[name]} – {self._caption}")

    def _choose(self, name: str) -> None:
        if name != self.current:
            self.open(name)
            self.chosen.emit(name)

    def _group_at(self, point: QPoint) -> ViewGroup | None:
        """Floating groups come last, and lie on top."""
        shown = (group for group in reversed(self.groups) if group.isVisible())
        return next((g for g in shown if g.rect().contains(g.mapFromGlobal(point))), None)

    def _hover(self, point: QPoint) -> None:
        if self._band is None:
            self._band = QRubberBand(QRubberBand.Shape.Rectangle, self)
            QApplication.setOverrideCursor(Qt.CursorShape.DragMoveCursor)
        if group := self._group_at(point):
            if self._band.parent() is not group:
                self._band.setParent(group)
            self._band.setGeometry(group.room_at(group.side_at(group.mapFromGlobal(point))))
            self._band.raise_()
        self._band.setVisible(group is not None)

    def _drop(self, name: str, point: QPoint) -> None:
        if self._band:
            self._band.hide()
            self._band.deleteLater()
            QApplication.restoreOverrideCursor()
        self._band, arrangement = None, self.arrangement
        if group := self._group_at(point):
            arrangement.move(name, group.placed, group.side_at(group.mapFromGlobal(point)))
        else:
            arrangement.float(name, (point.x() - 40, point.y() - 14, *FLOATING_SIZE))
        self._rearranged(name)

    def _split(self, tabs: Tabs) -> None:
        following = tabs.views[(tabs.views.index(tabs.current) + 1) % len(tabs.views)]
        self.arrangement.move(following, tabs, "right")
        self._rearranged(tabs.current)

    def _float_or_dock(self, tabs: Tabs) -> None:
        name, corner = tabs.current, self.mapToGlobal(self.rect().bottomRight())
        if tabs.place:
            self.arrangement.dock(tabs)
        else:
            width, height = FLOATING_SIZE
            self.arrangement.float(name, (corner.x() - width, corner.y() - height, width, height))
        self._rearranged(name)

    def _rearranged(self, current: str) -> None:
        self._arrangement.hold(list(self._titles))
        self.current = current
        self._build()


def _on_a_screen(place: QRect) -> QRect:
    """A project may come from a machine with larger screens, or more."""
    screen = QGuiApplication.screenAt(place.topLeft()) or QGuiApplication.primaryScreen()
    room = screen.availableGeometry().adjusted(0, 30, 0, 0)  # the title bar stays within reach
    size = place.size().boundedTo(room.size())
    x = max(room.left(), min(place.x(), room.right() + 1 - size.width()))
    y = max(room.top(), min(place.y(), room.bottom() + 1 - size.height()))
    return QRect(QPoint(x, y), size)

"""Colours, fonts and icons, light and dark."""

from dataclasses import asdict, dataclass
from functools import cache
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from algorithms.core.show.figures import Colour
from gui.icons import material_icon
from orebench.assets import resource

# Okabe and Ito's colour-blind-safe colours, then Paul Tol's.
CLASS_COLOURS = (
    *("#2f86c5", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9"),
    *("#b8ac1a", "#7a68c9", "#44aa99", "#aa4499", "#a5714b", "#cc6677"),
)
MODES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}


@dataclass(frozen=True)
class Colours:
    window: str
    surface: str  # behind figures, tables and the working
    raised: str  # headers, cards, hover
    line: str
    ink: str
    muted: str
    accent: str
    on_accent: str
    wash: str  # a selected or marked background
    warning: str
    good: str


LIGHT = Colours(
    window="#f2f4f7",
    surface="#ffffff",
    raised="#eaeef3",
    line="#d5dbe3",
    ink="#1c2430",
    muted="#5f6b7a",
    accent="#1d66c9",
    on_accent="#ffffff",
    wash="#dfebfc",
    warning="#bf3b1b",
    good="#14795a",
)
DARK = Colours(
    window="#191c22",
    surface="#22262e",
    raised="#2e343e",
    line="#3b424e",
    ink="#e6e9ee",
    muted="#9aa5b4",
    accent="#6aa8f7",
    on_accent="#0e1621",
    wash="#29405f",
    warning="#ff8f70",
    good="#52c9a0",
)


class Theme(QObject):
    """Styles the application. Whatever paints itself repaints on `changed`."""

    changed = Signal()

    def __init__(self, mode: str = "system", parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.colours = LIGHT
        # For figures, tables and the working: the size of their text, and digits beyond the usual.
        self.text_scale, self.more_digits = 1.0, 0
        _install_fonts_and_style()
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self.set_mode(mode)

    def set_mode(self, mode: str) -> None:
        self.mode = mode
        self._apply()

    def set_text(self, scale: float, more_digits: int) -> None:
        self.text_scale, self.more_digits = scale, more_digits
        self.changed.emit()

    def colour(self, colour: Colour) -> QColor:
        if isinstance(colour, str):
            return QColor(getattr(self.colours, colour))
        if colour < 0:
            return QColor(self.colours.muted)
        lap, place = divmod(int(colour), len(CLASS_COLOURS))
        return QColor(CLASS_COLOURS[place]).darker((100, 145, 72)[lap % 3])

    def icon(self, name: str, colour: str = "muted") -> QIcon:
        """A Material Design icon, such as "magnify"."""
        return material_icon(name, getattr(self.colours, colour), self.colours.line)

    def _apply(self) -> None:
        system_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = self.mode == "dark" or (self.mode == "system" and system_dark)
        self.colours = DARK if dark else LIGHT
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        template = Template(resource("style.qss").read_text(encoding="utf-8"))
        sheet = template.substitute(asdict(self.colours), icons=resource("icons").as_posix())
        if sheet != application.styleSheet():
            application.setPalette(_palette(self.colours))
            # Replacing a sheet would restyle each widget once for each of its ancestors.
            application.setStyleSheet("")
            application.setStyleSheet(sheet)
        self.changed.emit()


@cache
def _install_fonts_and_style() -> None:
    """The fonts are our own, so that a layout that fits here fits on every system."""
    for file in sorted(resource("fonts").glob("*.otf")):
        QFontDatabase.addApplicationFont(str(file))
    font = QFont("Inter")
    font.setPixelSize(12)
    QApplication.setStyle("Fusion")
    QApplication.setFont(font)


def _palette(colours: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colours.raised), QColor(colours.window))
    for colour, roles in (
        (colours.surface, (role.Base, role.ToolTipBase)),
        (colours.window, (role.AlternateBase,)),
        (colours.ink, (role.Text, role.WindowText, role.ButtonText, role.ToolTipText)),
        (colours.ink, (role.HighlightedText,)),
        (colours.wash, (role.Highlight,)),
        (colours.muted, (role.PlaceholderText,)),
        (colours.accent, (role.Link, role.LinkVisited, role.Accent)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.muted))
    return palette

"""The About box, with the licences to read."""

import platform

from PySide6.QtCore import Qt, qVersion
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QLabel, QLayout, QListWidget, QPlainTextEdit, QWidget

from gui.dialogs import Dialog
from gui.widgets import STRETCH, across, button, down, label
from orebench.assets import resource
from orebench.notices import notices
from orebench.version import VERSION


class About(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "About Orebench")
        self._notices = notices()
        self.parts = QListWidget()
        self.parts.setAccessibleName("Parts of Orebench")
        self.parts.setFixedWidth(210)
        self.parts.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.parts.addItems(list(self._notices))
        self.text = QPlainTextEdit(readOnly=True)
        self.text.setAccessibleName("Licence")
        self.parts.currentTextChanged.connect(self._show_notice)
        self.parts.setCurrentRow(0)
        self.setLayout(
            down(
                across(self._icon(), self._heading(), STRETCH, gap=14),
                across(self.parts, self.text),
                across(STRETCH, button("Close", self.close)),
                margins=(16, 14),
                gap=12,
            )
        )
        self.resize(820, 560)

    def _icon(self) -> QLabel:
        picture = QLabel()
        picture.setPixmap(QIcon(str(resource("icons", "orebench.svg"))).pixmap(64))
        return picture

    def _heading(self) -> QLayout:
        licence = (
            f"Free software under the MIT licence. Built on Python {platform.python_version()} "
            f"and on Qt {qVersion()}, which is under the GNU LGPL version 3."
        )
        promise = label("Data mining that shows its working. It never uses the network.")
        return down(label(f"Orebench {VERSION}", "title"), promise, label(licence, "muted"), gap=2)

    def _show_notice(self, part: str) -> None:
        self.text.setPlainText(self._notices[part])

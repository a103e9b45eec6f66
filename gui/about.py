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
        licences = notices()
        self.parts = QListWidget()
        self.parts.setAccessibleName("Parts of Orebench")
        self.parts.setFixedWidth(210)
        self.parts.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.parts.addItems(list(licences))
        self.text = QPlainTextEdit(readOnly=True)
        self.text.setAccessibleName("Licence")
        self.parts.currentTextChanged.connect(lambda part: self.text.setPlainText(licences[part]))
        self.parts.setCurrentRow(0)
        icon = QLabel()
        icon.setPixmap(QIcon(str(resource("icons", "orebench.svg"))).pixmap(64))
        head = across(icon, self._heading(), STRETCH, gap=14)
        foot = across(STRETCH, button("Close", self.close))
        self.setLayout(down(head, across(self.parts, self.text), foot, margins=(16, 14), gap=12))
        self.resize(820, 560)

    def _heading(self) -> QLayout:
        licence = (
            f"Free software under the MIT licence. Built on Python {platform.python_version()} "
            f"and on Qt {qVersion()}, which is under the GNU LGPL version 3."
        )
        promise = label("Data mining that shows its working. It never uses the network.")
        return down(label(f"Orebench {VERSION}", "title"), promise, label(licence, "muted"), gap=2)

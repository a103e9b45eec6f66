import os
import subprocess
import sys

from PySide6.QtWidgets import QLabel

import orebench
from gui.about import About

OPEN_BY_EVENT = """
from PySide6.QtGui import QFileOpenEvent
from gui.desktop import Application
application = Application()
application.file_opened.connect(lambda path: print(path.suffix))
application.sendEvent(application, QFileOpenEvent("week 3.orebench"))
"""


def test_the_about_box_has_the_version_and_each_licence(user):
    user.window.menus.actions["About Orebench"].trigger()
    about = user.window.findChild(About)
    assert f"Orebench {orebench.__version__}" in [w.text() for w in about.findChildren(QLabel)]
    assert about.text.toPlainText().startswith("MIT License")
    shown = {}
    for row in range(about.parts.count()):
        about.parts.setCurrentRow(row)
        shown[about.parts.currentItem().text().split()[0]] = about.text.toPlainText()
    assert "NumPy Developers" in shown["numpy"] and "LGPL" in shown["PySide6_Essentials"]
    assert "Fisher" in shown["Sample"]
    about.close()


def test_a_file_handed_over_by_event_is_announced():
    environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
    printed = subprocess.check_output([sys.executable, "-c", OPEN_BY_EVENT], env=environment)
    assert printed.strip() == b".orebench"

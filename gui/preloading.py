"""pyqtgraph is slow to import, so that is done once the window is up and before the first plot."""

from PySide6.QtCore import QObject, QTimer

DELAY_MS = 200


def load_ahead(window: QObject) -> None:
    """Nothing depends on it: a plot that is drawn sooner imports what it needs."""
    QTimer.singleShot(DELAY_MS, window, _import_plotting)


def _import_plotting() -> None:
    from gui.views.plot import view  # noqa: F401

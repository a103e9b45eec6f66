"""How the window's thread and the jobs share one Python interpreter."""

import builtins
import gc
import sys
import time

from PySide6.QtCore import QObject, QTimer

from gui.workers import Jobs

TICK_MS = 500
LONG_LULL_TICKS = 120
# Of objects made since the last collection: worth a look, too many to walk unnoticed, and too
# many to leave until the jobs have ended.
SOME, MANY, FAR_TOO_MANY = 1_000, 50_000, 5_000_000
BLINK_SECONDS = 0.03


def import_plainly() -> None:
    """PySide reads the source of every module that is imported after it, looking for features
    that we do not use. That adds a quarter to the time of each import."""
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)


def share_interpreter(jobs: Jobs) -> None:
    """Keep the window responsive and safe while Python runs in other threads."""
    sys.setswitchinterval(0.0005)
    Collector(jobs)


class Collector(QObject):
    """Collects garbage on the window's thread, since a collection in a job would destroy widgets
    there. It stops the window for as long as it walks, so it stays out of running jobs' objects,
    and sets crowds such as SciPy's modules aside until no job has run for a minute."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self._jobs, self._lull, self._has_set_aside = jobs, 0, False
        gc.disable()
        gc.freeze()  # the modules and the window stay for good
        jobs.changed.connect(self._end_lull)
        timer = QTimer(self, interval=TICK_MS)
        timer.timeout.connect(self.tick)
        timer.start()

    def tick(self) -> None:
        new = gc.get_count()[0]
        if not self._jobs.idle:
            if new > FAR_TOO_MANY:
                gc.collect(0)
            return
        self._lull += 1
        if self._lull >= LONG_LULL_TICKS and self._has_set_aside:
            self._collect_everything()
        elif new > MANY or (new > SOME and _seconds_to_collect() > BLINK_SECONDS):
            gc.freeze()
            self._has_set_aside = True

    def _collect_everything(self) -> None:
        gc.unfreeze()
        gc.collect()
        gc.freeze()
        self._has_set_aside = False

    def _end_lull(self) -> None:
        self._lull = 0


def _seconds_to_collect() -> float:
    began = time.thread_time()
    gc.collect()
    return time.thread_time() - began

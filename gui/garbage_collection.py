"""Garbage is collected on the window's thread alone, since Python would otherwise do it in
whichever thread is allocating, and a widget that is destroyed in a job's thread crashes Qt."""

import gc
import sys

from PySide6.QtCore import QObject, QTimer

from gui.workers import Jobs

TICK_MS = 500
TICKS_PER_FULL_COLLECTION = 120
# A collection stops the window and the jobs, so it waits for them until this many objects are new.
MOST_NEW_OBJECTS = 5_000_000


def share_interpreter(jobs: Jobs) -> None:
    """Keep the window responsive and safe while Python runs in other threads."""
    sys.setswitchinterval(0.0005)
    Collector(jobs)


class Collector(QObject):
    """Collects the young generations at each tick, and all of them about once a minute."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self._jobs, self._ticks = jobs, 0
        gc.disable()
        gc.freeze()  # the modules and the window stay for good, so no collection need visit them
        timer = QTimer(self, interval=TICK_MS)
        timer.timeout.connect(self.tick)
        timer.start()

    def tick(self) -> None:
        if self._jobs.idle or gc.get_count()[0] > MOST_NEW_OBJECTS:
            self._ticks += 1
            gc.collect(generation=1 if self._ticks % TICKS_PER_FULL_COLLECTION else 2)

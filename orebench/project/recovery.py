"""Autosaves, and finding those that a crash left behind.

Each window has a private folder, and holds a lock on a file in it. The system lets go of the
lock however the process ends, so an autosave whose lock can be taken has no window.
"""

import os
import shutil
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from threading import Lock
from typing import IO

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from orebench.project.atomic import replacing
from orebench.project.contents import SUFFIX, Project
from orebench.project.saving import save

PREFIX = "window-"
AUTOSAVE = f"autosave{SUFFIX}"
ORIGINAL = "original"
FINGERPRINT = "fingerprint"
LOCK = "lock"


@dataclass(frozen=True)
class Abandoned:
    """`path` is a project file; `original` is where that project was last saved, if it was,
    and `fingerprint` is that of the file there as the window knew it."""

    path: Path
    original: Path | None
    saved_at: datetime
    fingerprint: str = ""

    def discard(self) -> None:
        shutil.rmtree(self.path.parent, ignore_errors=True)


class Recovery:
    """One window's autosave. `write` may run in a worker while the window calls `discard`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._own: Path | None = None
        self._held: IO[bytes] | None = None
        self._writing = Lock()
        self._discards = 0

    def write(
        self,
        project: Project,
        original: Path | None,
        ctx: Context | None = None,
        fingerprint: str = "",
    ) -> None:
        discards = self._discards
        with self._writing:
            try:
                own = self._own_folder()
                # First, so that a crash never leaves this work with another project's name.
                with replacing(own / ORIGINAL) as file:
                    file.write(os.fsencode(original.absolute()) if original else b"")
                with replacing(own / FINGERPRINT) as file:
                    file.write(fingerprint.encode())
                save(project, own / AUTOSAVE, ctx)
            except OSError as error:
                raise Refusal(
                    f"No autosave can be kept in “{self.folder}”: {error.strerror}. "
                    "Save your work yourself."
                ) from error
            finally:
                if discards != self._discards:
                    self._remove_autosave()

    def discard(self) -> None:
        """The work has been saved, or dropped on purpose."""
        self._discards += 1
        self._remove_autosave()

    def close(self) -> None:
        """An autosave that has not been discarded is abandoned from now on."""
        with self._writing:
            if self._held and self._own:
                self._held.close()
                if not (self._own / AUTOSAVE).exists():
                    shutil.rmtree(self._own, ignore_errors=True)
            self._held = self._own = None

    def abandoned(self) -> list[Abandoned]:
        """The newest first."""
        found = []
        for folder in self.folder.glob(f"{PREFIX}*"):
            # A folder that is locked has its window; one that vanishes was taken by another.
            with suppress(OSError):
                _take_lock(folder).close()
                if (folder / AUTOSAVE).exists():
                    found.append(_describe(folder))
                elif datetime.now() - _changed(folder) > timedelta(days=1):
                    shutil.rmtree(folder)
        return sorted(found, key=lambda each: each.saved_at, reverse=True)

    def _own_folder(self) -> Path:
        if self._own is None or not self._own.is_dir():
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            own = Path(tempfile.mkdtemp(prefix=PREFIX, dir=self.folder))
            self._held, self._own = _take_lock(own, create=True), own
        return self._own

    def _remove_autosave(self) -> None:
        if self._own:
            with suppress(OSError):
                (self._own / AUTOSAVE).unlink()


def _take_lock(folder: Path, *, create: bool = False) -> IO[bytes]:
    """Raises OSError if it is held. Closing the file lets go."""
    file = (folder / LOCK).open("wb" if create else "r+b")
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        file.close()
        raise
    return file


def _describe(folder: Path) -> Abandoned:
    notes = (folder / ORIGINAL, folder / FINGERPRINT)
    original, known = (os.fsdecode(note.read_bytes()) if note.exists() else "" for note in notes)
    autosave = folder / AUTOSAVE
    return Abandoned(autosave, Path(original) if original else None, _changed(autosave), known)


def _changed(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime)

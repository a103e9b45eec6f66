"""Whether the project that a save would replace holds work that would be lost."""

import hashlib
import zlib
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from algorithms.core.contract.errors import Refusal
from orebench.project.contents import DOCUMENT

# How every release begins the document of a project that has no view.
WITHOUT_VIEW = b'{"view":{},'
NOT_A_PROJECT = "unreadable"

_UNREADABLE = (BadZipFile, EOFError, KeyError, OSError, RuntimeError, ValueError, zlib.error)


class Changed(Refusal):
    """`found` is the fingerprint of what is there now."""

    def __init__(self, path: Path, found: str) -> None:
        super().__init__(
            f"“{path.name}” has changed since this window opened or last saved it, perhaps in "
            "another window or by a script. Replacing it loses those changes."
        )
        self.found = found


def fingerprint_of(archive: ZipFile) -> str:
    """From the zip's checksums, as times are coarse and a copy or a sync changes them."""
    digest = hashlib.sha256()
    for member in archive.infolist():
        digest.update(f"{member.CRC} {member.file_size},".encode())
    return digest.hexdigest()


def fingerprint(path: Path) -> str:
    """Empty where there is nothing to lose."""
    try:
        if not path.is_file() or not path.stat().st_size:
            return ""
        with ZipFile(path) as archive:
            return fingerprint_of(archive)
    except _UNREADABLE:
        return NOT_A_PROJECT


def check_unchanged(path: Path, known: str) -> None:
    if (found := fingerprint(path)) not in ("", known):
        raise Changed(path, found)


def check_no_window_work(path: Path, option: str = "") -> None:
    """A script may replace only what a script saved. `option` is how to insist."""
    try:
        if not path.is_file() or not path.stat().st_size:
            return
        with ZipFile(path) as archive, archive.open(DOCUMENT) as document:
            if document.read(len(WITHOUT_VIEW)) == WITHOUT_VIEW:
                return
        reason = "was saved from the window, and replacing it would lose the work in it"
    except _UNREADABLE:
        reason = "cannot be read as a project, so replacing it might lose work"
    insist = f", or add {option} to replace it" if option else ""
    raise Refusal(f"“{path.name}” {reason}. Save under another name{insist}.")

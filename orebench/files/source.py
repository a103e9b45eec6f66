"""From a path to its bytes, and from bytes to text."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from algorithms.core.contract.cancelling import stop_if_cancelled
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Question, Refusal, SettingError
from algorithms.core.data.dataset import Dataset
from orebench.files import limits, packing
from orebench.files.options import Reading, quoted
from orebench.files.text import NOT_TEXT, RUN, Text

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "gb18030": "Chinese, simplified (GBK)",
    "big5hkscs": "Chinese, traditional (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (Windows-949)",
    "cp1252": "Western (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp874": "Thai (Windows-874)",
}
_DETECTED = (*ENCODINGS, "ascii", "utf-8-sig", "utf-16-le", "utf-16-be", "utf-32")
_GUESSED = "The encoding was guessed to be"
_UNSURE = 0.05
_COLOUR_CODE = re.compile(rb"\x1b\[[0-9;]*[mK]")
_FOREIGN_WORD = re.compile(rb"[A-Za-z]{0,12}[\x80-\xff][^\x00-\x2f;]{0,200}")


def read_bytes(path: Path, ctx: Context) -> bytes:
    try:
        if path.is_dir():
            raise Refusal(f"“{path}” is a folder. Choose a data file.")
        limits.check_size(path.stat().st_size, "is larger than")
        with path.open("rb") as file:
            ctx.progress(0.0, "reading the file")
            if path.is_file() and not packing.packing_of(file):
                return path.read_bytes()  # after a peek, file.read() would copy it all twice
            return packing.unpacked(file, path.name, ctx)
    except FileNotFoundError:
        raise Refusal(f"There is no file “{path}”. Check its name and folder.") from None
    except OSError as error:
        raise Refusal(f"“{path}” cannot be read: {error.strerror}.") from None


def decode(raw: bytes, reading: Reading) -> Text:
    import chardet

    stop_if_cancelled()
    if b"\x1b" in raw and _COLOUR_CODE.search(raw):
        raw = _COLOUR_CODE.sub(b"", raw)
        reading.note("A terminal's colour codes are left out.")
    telling = 1 << 20 if raw.isascii() else len(raw)  # one letter, anywhere, can decide
    encoding = reading.options.encoding
    if not encoding:
        found = chardet.detect(
            raw, max_bytes=telling, include_encodings=_DETECTED, compat_names=False
        )
        encoding = found["encoding"]
        if encoding not in (None, "cp1252") and found["confidence"] < _UNSURE:
            _ask_for_encoding(raw, encoding)
    if encoding is None:
        raise Refusal(NOT_TEXT)
    stop_if_cancelled()
    reading.found["encoding"] = encoding
    if not reading.options.encoding and not encoding.startswith(("utf", "ascii")):
        reading.note(note_of_guess(encoding))
    try:
        return Text.of_parts(_decoded(raw, encoding))
    except (LookupError, ValueError):
        problem = f"“{encoding}” is not a text encoding. Try utf-8, gbk or cp1252."
        raise SettingError("encoding", problem) from None


def _ask_for_encoding(raw: bytes, guess: str) -> None:
    """A word or two that are not ASCII are too few for any detector, but not for their reader."""
    words = b" ".join(list(dict.fromkeys(_FOREIGN_WORD.findall(raw[:RUN])))[:3])
    readings: dict[str, str] = {}
    for encoding in ("cp1252", "gb18030", guess):
        with suppress(UnicodeDecodeError):
            readings.setdefault(words.decode(encoding), encoding)
    if len(readings) > 1:
        raise Question(
            "encoding",
            "The file has too few special letters to tell its encoding. Say which reads right.",
            {e: f"{ENCODINGS.get(e, e)}: {quoted([text])}" for text, e in readings.items()},
        )


def _decoded(raw: bytes, encoding: str) -> Iterator[str]:
    mark = "".encode(encoding)  # which also turns away codecs such as zlib
    # Part by part, UTF-16 is read only after a byte-order mark.
    marked = raw.startswith((mark, mark[::-1]))
    parts = (raw[start : start + RUN] for start in range(0, len(raw), RUN))
    lines = 0
    try:
        for part in codecs.iterdecode(chain([] if marked else [mark], parts), encoding):
            stop_if_cancelled()
            lines += part.count("\n")
            yield part
    except UnicodeDecodeError as error:
        line = lines + error.object.count(b"\n", 0, error.start) + 1
        problem = f"Line {line:,} is not valid {encoding} text. Choose another encoding."
        raise SettingError("encoding", problem) from None


def note_of_guess(encoding: str) -> str:
    name = ENCODINGS.get(encoding, encoding)
    return f"{_GUESSED} {name}. If letters look wrong, choose another in the import options."


def encoding_was_guessed(data: Dataset) -> bool:
    """No detector is always right, so such text is worth a look."""
    return any(note.startswith(_GUESSED) for note in data.notes)

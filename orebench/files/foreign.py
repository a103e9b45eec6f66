"""Files that Orebench does not read. Each is refused by its name, and never opened as nonsense."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from pathlib import PurePosixPath
from typing import NamedTuple, NoReturn

from algorithms.core.contract.errors import Refusal
from orebench.files.options import Reading
from orebench.files.text import Text

TELLING = 4096


class Where(Enum):
    BYTES = auto()  # the file's first bytes, each as the character of its number
    TEXT = auto()  # the start of its text
    ENDING = auto()  # the ending of a text file's name
    MEMBER = auto()  # the name of any file in a zip archive
    STREAM = auto()  # the name of the main stream in an old Office file


class Signature(NamedTuple):
    name: str
    where: Where
    pattern: str
    advice: str = "Save the data as CSV or xlsx."

    @property
    def refusal(self) -> Refusal:
        return Refusal(f"This is {self.name}, which Orebench does not read. {self.advice}")


BYTES, TEXT, ENDING, MEMBER, STREAM = Where
_COPY = "Copy its table and paste it, or save it as CSV or xlsx."
_UNPACK = "Unpack it first."
_NO_TABLE = "It is not a text file or a table."
_FROM_R = "In R, save the data with write.csv."
_FROM_PYTHON = "In Python, save the data as CSV."
_NO_DATA = "Open the data file that it reads."
_OPEN_DATA = "Open the .data file that goes with it."
_NAMES = "a C4.5 or UCI description of a dataset (.names)"
_MEDIA = "an image, a sound or a video"
_TWICE = "a file that was packed twice"
_IN_SQLITE = "Load it into SQLite, and open the database."
_HTML = (
    r"(?i)\s*(?:<!--.*?-->\s*)*<(?:!doctype html|html[\s>]"
    r"|(?:head|body|table|meta|div)(?:\s+[\w-]+=|>.*</))"
)
_SQL = (
    r"(?i)--\s+-*\s*\w+ (?:SQL |database )?dump\b|(?:\s*+(?:(?:--|#)[^\n]*+|/\*.*?\*/;?))*+\s*+"
    r"(?:(?:CREATE|DROP) (?:TABLE|DATABASE|SCHEMA)\s+(?:IF (?:NOT )?EXISTS\s+)?\S+\s*[(;]"
    r"|INSERT INTO\s[^;]*?\bVALUES\b|(?:BEGIN|START) TRANSACTION;|PRAGMA \w+ ?=|USE \S+;"
    r"|SET (?:NAMES \w+;|@*\w+ ?=[^\n]*;))"
)
# After comments that start with a bar come the classes, and then a line for each attribute.
_C45 = (
    r"(?:\s*+\|[^\n]*+)*+\s*+[^:|#%][^:|]*?\.[ \t]*(?:\|[^\n]*+)?(?=\n)"
    r"(?:.*?\n[^\n#%:]+:\s+continuous\.|(?:\s*+(?:\|[^\n]*+|[^:,\n]+:[^:,\n]+,[^:\n]+\.))+\s*\Z)"
)
_UCI = r"\s*1\. +Title\b[^\n]*:.*\n\s*2\. +Source"

SIGNATURES = (
    Signature("a PDF document", BYTES, r"%PDF-[12]\.", _COPY),
    Signature("a Word document", MEMBER, r"word/document\.xml", _COPY),
    Signature("a Word document", STREAM, r"WordDocument", _COPY),
    Signature("a PowerPoint presentation", MEMBER, r"ppt/presentation\.xml", _COPY),
    Signature("a PowerPoint presentation", STREAM, r"PowerPoint Document", _COPY),
    Signature("an OpenDocument text, a presentation or an e-book", MEMBER, r"mimetype", _COPY),
    Signature("an Apple Numbers, Pages or Keynote document", MEMBER, r"Index/Document\.iwa"),
    Signature("a rich text document", BYTES, r"\{\\rtf1", _COPY),
    Signature("a PNG image", BYTES, r"\x89PNG", _NO_TABLE),
    Signature("a JPEG image", BYTES, r"\xff\xd8\xff", _NO_TABLE),
    Signature("a GIF image", BYTES, r"GIF8[79]a", _NO_TABLE),
    Signature("a TIFF image", BYTES, r"II\*\0|MM\0\*", _NO_TABLE),
    Signature("a BMP image", BYTES, r"BM.{4}\0{4}", _NO_TABLE),
    Signature(_MEDIA, BYTES, r"RIFF.{4}(?:WEBP|WAVE|AVI )", _NO_TABLE),
    Signature(_MEDIA, BYTES, r"\0\0..ftyp|ID3[\x02-\x04]|OggS\0", _NO_TABLE),
    Signature("a program", BYTES, r"\x7fELF|MZ\x90\0|\xcf\xfa\xed\xfe", _NO_TABLE),
    Signature("a 7z archive", BYTES, r"7z\xbc\xaf\x27\x1c", _UNPACK),
    Signature("a RAR archive", BYTES, r"Rar!\x1a\x07", _UNPACK),
    Signature("a tar archive", BYTES, r".{257}ustar(?:\0|  \0)", _UNPACK),
    Signature("a Zstandard file", BYTES, r"\x28\xb5\x2f\xfd", _UNPACK),
    Signature("a Unix .Z file", BYTES, r"\x1f\x9d", _UNPACK),
    Signature(_TWICE, BYTES, r"\x1f\x8b|BZh.1AY&SY|\xfd7zXZ", _UNPACK),
    Signature("an RData file", BYTES, r"RD[XAB][23]\r?\n", _FROM_R),
    Signature(
        "an RDS file of R", BYTES, r"X\n\0\0\0[\x02\x03]|A\n[23]\n[0-9]{6}\n[0-9]{6}\n", _FROM_R
    ),
    Signature("a MATLAB file", BYTES, r"MATLAB [0-9.]+ MAT-file", "Save the data with writetable."),
    Signature("an HDF5 file", BYTES, r"\x89HDF\r\n"),
    Signature("a NetCDF file", BYTES, r"CDF[\x01\x02\x05]"),
    Signature("a NumPy file", BYTES, r"\x93NUMPY", _FROM_PYTHON),
    Signature("a Python pickle", BYTES, r"\x80[\x02-\x05]|\([dl]p[01]\n|ccopy_reg\n", _FROM_PYTHON),
    Signature("a Feather or Arrow file", BYTES, r"ARROW1\0|FEA1\0", "Save it as Parquet or CSV."),
    Signature("an Avro file", BYTES, r"Obj\x01"),
    Signature("an ORC file", BYTES, r"ORC[\0-\x08\x0a\x11].*\0"),
    Signature("an Access database", BYTES, r"\0\x01\0\0Standard (?:Jet|ACE) DB"),
    Signature("a DuckDB database", BYTES, r".{8}DUCK.\0"),
    Signature(
        "a dBase table", BYTES, r"[\x03\x04\x30\x31\x83\x8b\xf5].[\x01-\x0c][\x01-\x1f].{8}\0\0"
    ),
    Signature("a shapefile", BYTES, r"\0\0\x27\x0a"),
    Signature("an IDX file, as of MNIST", BYTES, r"\0\0\x08[\x01-\x03]"),
    Signature("a SAS catalogue", BYTES, r"\0{12}\xc2\xea\x81\x63", "Open the .sas7bdat file."),
    Signature("a SAS CPORT file", BYTES, r"\*\*COMPRESSED\*\* ", "Save it as .sas7bdat or XPORT."),
    Signature(
        "a Java object, such as a model of Weka", BYTES, r"\xac\xed\0\x05", "Open its ARFF file."
    ),
    Signature(
        "a Git LFS pointer",
        TEXT,
        r"version https://git-lfs\.github\.com/spec/",
        "It only stands for the data. Download the file itself, or run “git lfs pull”.",
    ),
    Signature(
        "a web page", TEXT, _HTML, f"If it came from a link, download the raw file instead. {_COPY}"
    ),
    Signature(
        "XML",
        TEXT,
        r"\s*<(?:\?xml\s|!DOCTYPE\s|!--|[A-Za-z_][\w:.-]*(?:\s[^<>]*)?>.*(?:</[\w:.-]+>|/>))",
    ),
    Signature(
        "a Jupyter notebook",
        TEXT,
        r'\s*\{\s*(?:"cells"\s*:\s*\[.*"cell_type"|"(?:metadata|nbformat\w*)"\s*:.*"(?:nbformat|kernelspec)")',
        _NO_DATA,
    ),
    Signature(
        "a dictionary as Python prints it", TEXT, r"[\s\[]*\{\s*u?'[^'\n]*'\s*:", _FROM_PYTHON
    ),
    Signature("an SQL dump", TEXT, _SQL, _IN_SQLITE),
    Signature("an SQL dump or query", ENDING, r"\.sql\Z", _IN_SQLITE),
    Signature(_NAMES, TEXT, f"{_C45}|{_UCI}", _OPEN_DATA),
    Signature(_NAMES, ENDING, r"\.(?:c45-)?names", _OPEN_DATA),
    Signature("source code", ENDING, r"\.(?:py|r|rmd|java|js|cpp|tex)\Z", _NO_DATA),
    Signature("a Matrix Market file", TEXT, r"%%MatrixMarket\s"),
    Signature("a script", TEXT, r"#!/\w+/", _NO_DATA),
)
_COMPOUND = b"\xd0\xcf\x11\xe0"
_STREAMS = ("Workbook", "Book", "WordDocument", "PowerPoint Document")
_ZIPPED_DOCUMENTS = (".doc", ".docx", ".ppt", ".pptx", ".odt", ".odp", ".npz", ".jar")


def _found(where: Where, start: str) -> Signature | None:
    matching = (s for s in SIGNATURES if s.where is where and re.match(s.pattern, start, re.DOTALL))
    return next(matching, None)


def _refuse(where: Where, start: str) -> None:
    if found := _found(where, start):
        raise found.refusal


def refuse_binary(raw: bytes) -> None:
    _refuse(BYTES, raw[:TELLING].decode("latin-1"))
    if raw.startswith(_COMPOUND):
        # A document may hold a workbook, and a workbook a document. Its own stream comes first.
        places = {name: raw.find(f"{name}\0".encode("utf-16-le")) for name in _STREAMS}
        present = (name for name in _STREAMS if places[name] >= 0)
        _refuse(STREAM, min(present, key=places.__getitem__, default=""))


def refuse_zipped(names: Iterable[str]) -> None:
    for name in names:
        _refuse(MEMBER, name)


def text_signature(text: Text, reading: Reading) -> Signature | None:
    # Many of UCI's descriptions are free prose, which only their name gives away.
    return _found(TEXT, text.opening[:TELLING]) or _found(ENDING, reading.suffix)


def refuse_text(text: Text, reading: Reading) -> NoReturn:
    found = text_signature(text, reading)
    assert found
    raise found.refusal


def is_foreign(name: str, start: bytes) -> bool:
    """For a file in an archive, of which only the start has been unpacked."""
    text, suffix = start.decode("latin-1"), PurePosixPath(name).suffix.lower()
    found = _found(BYTES, text) or _found(TEXT, text) or _found(ENDING, suffix)
    return name.lower().endswith(_ZIPPED_DOCUMENTS) or (found is not None and found.name != _TWICE)

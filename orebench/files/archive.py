"""A data file inside a zip archive.

`sheet` names the file. A sheet or table of that file follows a slash, as in `sales.xlsx/2023`;
where the archive holds one data file, the sheet's own name will do.
"""

import io
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import PurePath, PurePosixPath
from zipfile import BadZipFile, ZipFile, ZipInfo

from algorithms.core.contract.cancelling import stop_if_cancelled
from algorithms.core.contract.errors import Question, Refusal
from orebench.files import foreign, limits, packing
from orebench.files.options import Reading, quoted
from orebench.files.parts import chosen_part
from orebench.project.contents import MANIFEST

_HIDDEN = re.compile(r"(?:^|/)(?:__MACOSX/|\.(?!\.?/)|~\$|Thumbs\.db$|desktop\.ini$)")
_ABOUT_THE_DATA = re.compile(
    r"(?:.*[-_. ])?(?:read[-_ ]?me|licen[cs]e|copying|citation|changelog|description|codebook)"
    r"(?:[-_. ].*\.txt|\.txt)?|.*[-.]names\.txt|index|datapackage\.json|.*-metadata\.json"
    r"|.*\.(?:info|md|rst|bib|m|do|sas|sps|sh|css|ya?ml|toml|html?)",
    re.IGNORECASE,
)
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin"}
_SPREADSHEET = b"application/vnd.oasis.opendocument.spreadsheet"
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1


@contextmanager
def _clear_failures() -> Iterator[None]:
    from lzma import LZMAError

    try:
        yield
    except NotImplementedError:
        raise Refusal(
            "The zip archive is packed in a way that Orebench does not read. Unpack it first."
        ) from None
    except (BadZipFile, EOFError, LZMAError, OSError, OverflowError, ValueError, zlib.error):
        raise Refusal(
            "This is not a workbook or zip archive that can be opened: it is damaged or cut "
            "short. Copy or download it again."
        ) from None


def is_archive(raw: bytes) -> bool:
    """Workbooks are zip files too, and so are some documents, which are refused here."""
    if not raw.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return False
    with _clear_failures(), ZipFile(io.BytesIO(raw)) as archive:
        names = set(archive.namelist())
        if _WORKBOOK_PARTS & {name.lower().replace("\\", "/") for name in names}:
            return False
        mimetype = _start(archive, archive.getinfo("mimetype")) if "mimetype" in names else b""
        if mimetype.startswith(_SPREADSHEET):
            return False
    if MANIFEST in names:
        raise Refusal("This is an Orebench project, not a data file. Open it as a project.")
    foreign.refuse_zipped(names)
    return True


@contextmanager
def chosen_member(raw: bytes, reading: Reading) -> Iterator[tuple[PurePath, Callable[[], bytes]]]:
    """The file's name and a way to its bytes. Meanwhile `sheet` is about that file alone."""
    with _clear_failures():
        archive = ZipFile(io.BytesIO(raw))
        files = {_name(info): info for info in archive.infolist() if info.file_size}
        members = _data_files(archive, files)
    outer, inner = _parted(reading.options.sheet, files, members)
    if outer in files:
        members[outer] = files[outer]
    if not members:
        if files and len({PurePosixPath(name).suffix for name in files}) == 1:
            with _clear_failures():
                foreign.refuse_binary(_start(archive, next(iter(files.values()))))
        held = f", only {quoted(files)}" if files else ""
        raise Refusal(f"The zip archive holds no data file that Orebench reads{held}.")
    reading.options = replace(reading.options, sheet=outer)
    sizes = {name: f"{max(info.file_size / 1e3, 1):,.0f} kB" for name, info in members.items()}
    name = chosen_part(sizes, "archive", "data file", reading)
    if len(members) == 1:
        reading.note(f"Read from “{name}” in the archive.")
    if passed := [other for other in files if other not in members and not _HIDDEN.search(other)]:
        reading.note(f"Passed over, as not data that Orebench reads: {quoted(passed)}.")
    reading.options, reading.sheets = replace(reading.options, sheet=inner), ()
    del reading.found["sheet"]
    with _among(name, list(members), reading):
        yield PurePosixPath(name), lambda: _content(archive, members[name], reading)


def _name(info: ZipInfo) -> str:
    """macOS writes UTF-8, and Chinese Windows its own encoding, without saying so."""
    name = info.filename
    for encoding in () if info.flag_bits & _UTF8_NAME else ("utf-8", "gb2312"):
        with suppress(UnicodeError):
            name = name.encode("cp437").decode(encoding)
            break
    return name.replace("\\", "/")


def _start(archive: ZipFile, info: ZipInfo) -> bytes:
    if info.flag_bits & _ENCRYPTED:
        raise Refusal("The zip archive has a password. Unpack it first.")
    with archive.open(info) as file:
        return file.read(foreign.TELLING)


def _data_files(archive: ZipFile, files: dict[str, ZipInfo]) -> dict[str, ZipInfo]:
    found = {}
    for name, info in sorted(files.items()):
        stop_if_cancelled()
        if _HIDDEN.search(name) or _ABOUT_THE_DATA.fullmatch(name.rpartition("/")[2]):
            continue
        if not foreign.is_foreign(name, _start(archive, info)):
            found[name] = info
    return found


def _parted(
    wanted: str | None, files: dict[str, ZipInfo], members: dict[str, ZipInfo]
) -> tuple[str | None, str | None]:
    """What `sheet` says of the archive, and what of the file inside."""
    if wanted is None or wanted in files:
        return wanted, None
    for name in files:
        if wanted.startswith(f"{name}/"):
            return name, wanted.removeprefix(f"{name}/")
    if len(members) == 1:
        return None, wanted
    in_folders = [name for name in members if name.endswith(f"/{wanted}")]
    return in_folders[0] if len(in_folders) == 1 else wanted, None


@contextmanager
def _among(name: str, members: list[str], reading: Reading) -> Iterator[None]:
    """Puts the sheets of the file that is being read in its place among the archive's files."""
    prefix = f"{name}/" if len(members) > 1 else ""
    try:
        yield
    except Question as question:
        if question.setting == "sheet":
            question.answers = {prefix + part: about for part, about in question.answers.items()}
        raise
    finally:
        if prefix:
            place, sheet = members.index(name), reading.found.get("sheet")
            members[place : place + 1] = [prefix + part for part in reading.sheets] or [name]
            reading.sheets = tuple(members)
            reading.found["sheet"] = prefix + sheet if sheet else name


def _content(archive: ZipFile, info: ZipInfo, reading: Reading) -> bytes:
    limits.check_size(info.file_size)
    with _clear_failures():
        _start(archive, info)
        with archive.open(info) as file:
            return packing.unpacked(file, _name(info), reading.ctx)

"""One file, packed by gzip, bzip2 or xz."""

import re
import zlib
from pathlib import PurePath
from typing import IO, Any

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from orebench.files import limits

_PACKING = re.compile(rb"(?P<gzip>\x1f\x8b)|(?P<bzip2>BZh[1-9]1AY&SY)|(?P<xz>\xfd7zXZ\0)")
_PIECE = 1 << 20


def packing_of(file: Any) -> str | None:
    """Of an open file that can `peek`."""
    found = _PACKING.match(file.peek(10))
    return found.lastgroup if found else None


def inner_name(path: PurePath) -> PurePath:
    return PurePath(path.stem) if path.suffix.lower() in (".gz", ".bz2", ".xz") else path


def unpacked(file: IO[bytes], name: str, ctx: Context) -> bytes:
    """All of a file, whether it is packed or not."""
    packing = packing_of(file)
    if packing is None:
        return _whole(file, ctx)
    import bz2
    import gzip
    import lzma

    opening: Any = {"gzip": gzip.open, "bzip2": bz2.open, "xz": lzma.open}[packing]
    try:
        with opening(file) as stream:
            return _whole(stream, ctx)
    except (EOFError, OSError, zlib.error, lzma.LZMAError):
        raise Refusal(
            f"The {packing} file “{name}” is damaged or cut short. Copy or download it again."
        ) from None


def _whole(stream: IO[bytes], ctx: Context) -> bytes:
    pieces, size = [], 0
    while piece := stream.read(_PIECE):
        size += len(piece)
        limits.check_size(size)
        ctx.progress(0.0, f"reading the file: {size / 1e6:,.0f} MB")
        pieces.append(piece)
    return b"".join(pieces)

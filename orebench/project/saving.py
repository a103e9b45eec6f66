"""Writing a project file."""

import io
import json
import os
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np

from algorithms.core.contract.cancelling import stop_if_cancelled
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.data.arrays import Array
from algorithms.core.storage.codec import Damaged, Unknown, Unstorable, encode
from orebench.project.atomic import is_read_only, replacing
from orebench.project.contents import (
    CHUNK_BYTES,
    DOCUMENT,
    FORMAT,
    FORMAT_VERSION,
    MANIFEST,
    SUFFIX,
    Project,
    array_member,
    assemble,
    past_limits,
)
from orebench.project.guards import fingerprint_of
from orebench.project.opening import begins_as_project
from orebench.version import VERSION
from orebench.workspace import Entry, State

TRIAL_BYTES = 1 << 15
# More than any array's header and zip records take, so that the packed file is in bounds too.
OVERHEAD_BYTES = 1024

_UNFIT = (Damaged, Unknown, Unstorable)

Guard = Callable[[Path], None]


def save(
    project: Project,
    path: str | os.PathLike[str],
    ctx: Context | None = None,
    guard: Guard | None = None,
) -> str:
    """Whatever goes wrong, an earlier file at `path` stays whole. Returns the new fingerprint.

    `guard` may refuse to replace that file. It is asked again at the end, as writing takes time.
    """
    path, ctx = Path(path), ctx or Context()
    check_destination(path, guard)
    ctx.progress(0.0, "checking")
    try:
        document, arrays = _proven(project)
    except _UNFIT as error:
        raise Refusal(_blame(project.state)) from error
    if limit := past_limits(len(document), [array.nbytes + OVERHEAD_BYTES for array in arrays]):
        raise Refusal(f"The project is too large to save: {limit}. Remove some datasets or runs.")
    try:
        with replacing(path) as file:
            written = _write(file, document, arrays, ctx.child(0.1, 1.0, "writing"))
            stop_if_cancelled()
            check_destination(path, guard)
    except OSError as error:
        raise _not_saved(path, error.strerror or str(error)) from error
    return written


def check_destination(path: Path, guard: Guard | None = None) -> None:
    """The mistakes that can be seen before any work is done."""
    try:
        if not path.parent.is_dir():
            raise _not_saved(path, f"there is no folder “{path.parent}”")
        if not path.exists():
            return
        if not path.is_file():
            raise _not_saved(path, "that is not a file")
        if is_read_only(path):
            raise _not_saved(path, "it is read-only")
        if path.suffix.lower() != SUFFIX and path.stat().st_size:
            with path.open("rb") as file:
                if not begins_as_project(file):
                    raise _not_saved(path, "it would replace a file that is not a project")
        if guard:
            guard(path)
    except OSError as error:
        raise _not_saved(path, error.strerror or str(error)) from error


def _not_saved(path: Path, cause: str) -> Refusal:
    return Refusal(
        f"“{path.name or path}” was not saved: {cause[:1].lower()}{cause[1:]}. "
        "Nothing on the disk has changed. Save it under another name or in another place."
    )


def _proven(project: Project) -> tuple[bytes, list[Array]]:
    """Encode, and put the outcome through every check that opening will make."""
    parts, arrays = encode(project.state)
    written = json.JSONEncoder(allow_nan=False, separators=(",", ":")).encode
    # One at a time, as the window waits for each call.
    objects = ",".join(written(described) for described in parts["objects"])
    view, root = written(project.view), written(parts["root"])
    document = f'{{"view":{view},"objects":[{objects}],"root":{root}}}'.encode()
    assemble(document, arrays)
    return document, arrays


def _blame(state: State) -> str:
    """Name the part at fault, so that the rest of the work can be saved without it."""
    parts = [(f"the dataset “{e.data.name}”", State((Entry(1, e.data, 1),))) for e in state.entries]
    parts += [(f"the run “{r.configured.method.title}”", State(runs=(r,))) for r in state.runs]
    for name, alone in parts:
        try:
            _proven(Project(alone))
        except _UNFIT:
            return (
                f"The project was not saved: through a fault of Orebench, {name} cannot be "
                "stored. Remove it, and save again."
            )
    return "The project was not saved: through a fault of Orebench, its lineage is inconsistent."


def _write(file: IO[bytes], document: bytes, arrays: list[Array], ctx: Context) -> str:
    manifest = {"format": FORMAT, "version": FORMAT_VERSION, "written_by": VERSION}
    done, total = 0, max(sum(array.nbytes for array in arrays), 1)
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(ZipInfo(MANIFEST), json.dumps(manifest))
        archive.writestr(ZipInfo(DOCUMENT), document, ZIP_DEFLATED, 1)
        for place, array in enumerate(arrays):
            span = ctx.child(done / total, (done + array.nbytes) / total)
            _write_array(archive, array_member(place), array, span)
            done += array.nbytes
        return fingerprint_of(archive)


def _write_array(archive: ZipFile, name: str, array: Array, ctx: Context) -> None:
    header, about = io.BytesIO(), np.lib.format.header_data_from_array_1_0(array)
    np.lib.format.write_array_header_1_0(header, about)
    raw = array.ravel("F" if about["fortran_order"] else "C").view(np.uint8)
    # Measured numbers hardly shrink, and deflating them would take most of the time.
    trial = raw[:TRIAL_BYTES]
    shrinks = len(zlib.compress(trial.data, 1)) < len(trial) / 2
    member = name if shrinks else ZipInfo(name)
    with archive.open(member, "w", force_zip64=len(raw) > 1 << 30) as stream:
        stream.write(header.getvalue())
        for start in range(0, len(raw), CHUNK_BYTES):
            ctx.progress(start / len(raw))
            stream.write(raw.data[start : start + CHUNK_BYTES])

"""Stored values as JSON and plain arrays, and back. docs/project-format.md has the notation.

A document lists each shared thing once, after everything that it refers to. So neither
direction recurses along a chain of objects, and no document can describe a cycle.
"""

import io
import json
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from datetime import datetime
from enum import Enum
from itertools import pairwise
from types import NoneType
from typing import Any

import numpy as np

from algorithms.core.contract.cancelling import stop_if_cancelled
from algorithms.core.contract.method import Method
from algorithms.core.data.arrays import OBJECTS_AT_ONCE, Array, chunks, types_in
from algorithms.core.storage.field_types import conforms, field_types
from algorithms.core.storage.invariants import check_invariants
from algorithms.core.storage.stored import STORED_TYPES

ARRAY_KINDS = "biufMU"
LONG_TUPLE = 64
MAX_TEXTS = 100_000_000

MethodLookup = Callable[[str], Method | None]
# By tag: what the fields of an older format make today.
Upgrades = Mapping[str, Callable[..., Any]]


class Unstorable(Exception):
    """A value that the format has no notation for."""


class Damaged(Exception):
    """A document that no release would have written."""


class Unknown(Exception):
    """A type, field, choice or method that this release does not have."""


def encode(value: Any) -> tuple[dict[str, Any], list[Array]]:
    """A JSON document, and the arrays that it refers to by position. No array is copied."""
    writer = _Writer()
    root = writer.finished(value)
    return {"objects": writer.objects, "root": root}, writer.arrays


def decode(
    document: Any,
    arrays: Sequence[Array],
    find: MethodLookup,
    completed: Callable[[Any], Any] = lambda thing: thing,
    upgrades: Upgrades | None = None,
) -> Any:
    """Build nothing but `STORED_TYPES`, each checked against its annotations and invariants.
    `completed` may add to each what an older release did not store."""
    reader = _Reader(arrays, find, upgrades or {})
    try:
        for described in document["objects"]:
            stop_if_cancelled()
            reader.objects.append(completed(reader.shared(described)))
        return reader.value(document["root"])
    except (
        ArithmeticError,
        AssertionError,
        AttributeError,
        LookupError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        raise Damaged(str(error)) from error


def to_bytes(value: Any) -> bytes:
    """The document on one line, followed by its arrays as .npy."""
    document, arrays = encode(value)
    stream = io.BytesIO()
    stream.write(json.dumps([document, len(arrays)]).encode() + b"\n")
    for array in arrays:
        np.save(stream, array, allow_pickle=False)
    return stream.getvalue()


def from_bytes(written: bytes, find: MethodLookup = lambda method_id: None) -> Any:
    stream = io.BytesIO(written)
    document, count = json.loads(stream.readline())
    return decode(document, [np.load(stream, allow_pickle=False) for _ in range(count)], find)


class _Writer:
    def __init__(self) -> None:
        self.tags = {cls: tag for tag, cls in STORED_TYPES.items()}
        self.objects: list[dict[str, Any]] = []
        self.arrays: list[Array] = []
        self.object_places: dict[object, int] = {}
        self.array_places: dict[object, int] = {}
        self.waiting: list[Any] = []

    def finished(self, root: Any) -> Any:
        """Describing a thing queues its unlisted parts; it is described again once they are in."""
        self.value(root)
        while self.waiting:
            stop_if_cancelled()
            thing, depth = self.waiting[-1], len(self.waiting)
            if _identity(thing) not in self.object_places:
                described = self.shared(thing)
                if len(self.waiting) > depth:
                    continue
                self.object_places[_identity(thing)] = len(self.objects)
                self.objects.append(described)
            self.waiting.pop()
        return self.value(root)

    def value(self, value: Any) -> Any:
        kind = type(value)
        if value is None or kind in (bool, int, str):
            return value
        if kind is float:
            return value if math.isfinite(value) else {"float": repr(value)}
        if kind in self.tags:
            if isinstance(value, Enum):
                return {"enum": [self.tags[kind], value.value]}
            return self.reference(value)
        if kind in (tuple, list):
            return self.reference(value) if len(value) > LONG_TUPLE else self.values(value)
        if kind is np.ndarray:
            return self.reference(value) if value.dtype == object else self.array(value)
        if kind is dict and all(isinstance(name, str) for name in value):
            return {"dict": dict(zip(value, self.values(value.values()), strict=True))}
        if kind is np.str_:
            return str(value)
        if kind is np.datetime64:
            return {"scalar": [value.dtype.name, str(value)]}
        if isinstance(value, np.bool_ | np.integer | np.floating):
            return {"scalar": [value.dtype.name, self.value(value.item())]}
        if isinstance(value, datetime):
            return {"datetime": value.isoformat()}
        if isinstance(value, Method):
            return {"method": value.id}
        raise Unstorable(f"A {kind.__name__} cannot be stored: {value!r:.80}")

    def values(self, members: Any) -> list[Any]:
        return [self.value(member) for member in members]

    def reference(self, thing: Any) -> dict[str, int | None]:
        place = self.object_places.get(_identity(thing))
        if place is None:
            self.waiting.append(thing)
        return {"object": place}

    def array(self, array: Array) -> dict[str, int]:
        if array.dtype.kind not in ARRAY_KINDS:
            raise Unstorable(f"An array of {array.dtype} cannot be stored.")
        place = self.array_places.setdefault(_identity(array), len(self.arrays))
        if place == len(self.arrays):
            self.arrays.append(array)
        return {"array": place}

    def shared(self, thing: Any) -> dict[str, Any]:
        if isinstance(thing, tuple | list):
            return {"tuple": self.cells(thing)}
        if isinstance(thing, np.ndarray):
            return {"cells": self.cells(thing.ravel()), "shape": list(thing.shape)}
        given = {f.name: self.value(getattr(thing, f.name)) for f in fields(thing) if f.init}
        return {"type": self.tags[type(thing)], "fields": given}

    def cells(self, cells: Sequence[Any] | Array) -> Any:
        """Texts go end to end in an array, which keeps the document small."""
        if not types_in(cells) <= {str, np.str_, NoneType}:
            return self.values(cells)
        lengths, joined = np.empty(len(cells), np.int64), bytearray()
        for some in chunks(len(cells), OBJECTS_AT_ONCE):
            lengths[some] = [-1 if text is None else len(text) for text in cells[some]]
            joined += "".join(filter(None, cells[some])).encode("utf-8", "surrogatepass")
        return {"utf8": self.array(np.frombuffer(joined, np.uint8)), "lengths": self.array(lengths)}


def _identity(thing: Any) -> object:
    """Two views of the same memory, such as a column and its read-only view, are one array."""
    if isinstance(thing, np.ndarray):
        return (thing.__array_interface__["data"][0], thing.shape, thing.strides, thing.dtype)
    return id(thing)


class _Reader:
    def __init__(self, arrays: Sequence[Array], find: MethodLookup, upgrades: Upgrades) -> None:
        self.arrays, self.find, self.upgrades = arrays, find, upgrades
        self.objects: list[Any] = []
        self.texts_left, self.bytes_left = MAX_TEXTS, sum(array.nbytes for array in arrays)

    def value(self, written: Any) -> Any:
        if isinstance(written, list):
            return tuple(map(self.value, written))
        if not isinstance(written, dict):
            return written
        match written:
            case {"object": int(place)} if place >= 0:
                return self.objects[place]
            case {"array": int(place)} if place >= 0:
                return self.arrays[place]
            case {"dict": dict(members)}:
                return {name: self.value(member) for name, member in members.items()}
            case {"float": "nan" | "inf" | "-inf" as word}:
                return float(word)
            case {"scalar": [str(name), plain]} if np.dtype(name).kind in "biufM":
                return np.array(self.value(plain), name).reshape(())[()]
            case {"datetime": str(moment)}:
                return datetime.fromisoformat(moment)
            case {"enum": [str(tag), member]} if issubclass(options := _stored_type(tag), Enum):
                if member not in [option.value for option in options]:
                    raise Unknown(f"the {tag} “{member!s:.40}”")
                return options(member)
            case {"method": str(method_id)}:
                if method := self.find(method_id):
                    return method
                raise Unknown(f"the method “{method_id:.40}”")
        raise ValueError("A value is in no known notation.")

    def shared(self, described: Any) -> Any:
        match described:
            case {"type": str(tag), "fields": dict(written)}:
                given = {name: self.value(member) for name, member in written.items()}
                if tag in self.upgrades:
                    return _checked(self.upgrades[tag](**given))
                return _instance(tag, given)
            case {"tuple": members}:
                return tuple(self.cells(members).tolist())
            case {"cells": members, "shape": list(shape)}:
                return self.cells(members).reshape(shape)
        raise ValueError("An object is in no known notation.")

    def cells(self, written: Any) -> Array:
        if isinstance(written, list):
            return np.fromiter(map(self.value, written), object)
        utf8, lengths = self.value(written["utf8"]), self.value(written["lengths"])
        # Texts are copied out, so a small file could fill the memory by naming one array often.
        self.texts_left -= lengths.size
        self.bytes_left -= utf8.nbytes + lengths.nbytes
        if min(self.texts_left, self.bytes_left) < 0:
            raise ValueError("There are too many texts.")
        return _texts(utf8, lengths)


def _instance(tag: str, given: dict[str, Any]) -> Any:
    cls = _stored_type(tag)
    for name in given.keys() - field_types(cls).keys():
        raise Unknown(f"the field “{name:.40}” of a “{tag}”")
    _check_fields(cls, given)
    made = cls(**given)
    check_invariants(made)
    return made


def _checked(upgraded: Any) -> Any:
    cls: type = type(upgraded)
    _check_fields(cls, {name: getattr(upgraded, name) for name in field_types(cls)})
    check_invariants(upgraded)
    return upgraded


def _check_fields(cls: type, given: dict[str, Any]) -> None:
    wanted = field_types(cls)
    for name, value in given.items():
        if not conforms(value, wanted[name]):
            raise TypeError(f"{cls.__name__}.{name} is not {wanted[name]}.")


def _texts(utf8: Array, lengths: Array) -> Array:
    texts = np.empty(len(lengths), object)
    stream = io.TextIOWrapper(io.BytesIO(utf8.tobytes()), "utf-8", "surrogatepass", newline="")
    for some in chunks(len(lengths), OBJECTS_AT_ONCE):
        ends = [0, *np.maximum(lengths[some], 0).cumsum().tolist()]
        joined = stream.read(min(ends[-1], utf8.nbytes))
        if len(joined) != ends[-1]:
            raise ValueError("The lengths of some texts do not add up.")
        texts[some] = [joined[start:end] for start, end in pairwise(ends)]
        texts[some][lengths[some] < 0] = None
    if stream.read(1):
        raise ValueError("The lengths of some texts do not add up.")
    return texts


def _stored_type(tag: str) -> Any:
    if tag not in STORED_TYPES:
        raise Unknown(f"the type “{tag:.40}”")
    return STORED_TYPES[tag]

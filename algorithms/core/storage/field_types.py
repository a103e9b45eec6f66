"""Whether a value is what a stored type's annotation says."""

from collections.abc import Mapping
from dataclasses import fields
from functools import cache
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

from algorithms.core.data.arrays import Bools, Floats, Ints

# As in Python's own typing, a whole number will do where a real one is asked for.
_SCALARS: dict[Any, Any] = {
    bool: bool | np.bool_,
    int: int | np.integer,
    float: int | float | np.integer | np.floating,
}
_ARRAY_KINDS: dict[Any, str] = {Bools: "b", Ints: "iu", Floats: "iuf"}


@cache
def field_types(cls: type) -> dict[str, Any]:
    hints = get_type_hints(cls)
    return {field.name: hints[field.name] for field in fields(cls) if field.init}


def conforms(value: Any, hint: Any) -> bool:
    if hint is Any:
        return True
    origin, parts = get_origin(hint), get_args(hint)
    if origin is None:
        return isinstance(value, _SCALARS.get(hint, hint))
    if origin in (Union, UnionType):
        return any(conforms(value, part) for part in parts)
    if origin is Literal:
        return isinstance(value, str | int) and value in parts
    if origin in (np.ndarray, NDArray):
        return isinstance(value, np.ndarray) and (
            value.size == 0 or value.dtype.kind in _ARRAY_KINDS.get(hint, value.dtype.kind)
        )
    if origin in (dict, Mapping):
        return isinstance(value, dict) and _all_conform(value.values(), parts[1])
    if origin is not tuple or not isinstance(value, tuple):
        return False
    if parts[-1] is Ellipsis:
        return _all_conform(value, parts[0])
    return len(value) == len(parts) and all(map(conforms, value, parts))


def _all_conform(members: Any, hint: Any) -> bool:
    if hint is Any or set(map(type, members)) <= {hint}:
        return True
    return all(conforms(member, hint) for member in members)

"""The fixed table of types that a project file may hold."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from typing import TypeVar, dataclass_transform

T = TypeVar("T")

STORED_TYPES: dict[str, type] = {}


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def stored(tag: str) -> Callable[[type[T]], type[T]]:
    """Make the class a frozen dataclass (an enum stays one) that is saved under `tag`.

    Fields hold None, numbers, strings, arrays, tuples, dicts with string keys and other stored
    types. The tag and the field names are part of the project format.
    """

    def register(cls: type[T]) -> type[T]:
        if tag in STORED_TYPES:
            raise ValueError(f"The tag {tag!r} is taken by {STORED_TYPES[tag].__name__}.")
        if not issubclass(cls, Enum):
            cls.__doc__ = cls.__doc__ or tag  # else one is written from the signature, slowly
            dataclass(frozen=True, eq=False, repr=False)(cls)  # arrays have no plain equality
        STORED_TYPES[tag] = cls
        return cls

    return register

"""The fixed table of types that a project file may hold."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from threading import RLock
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")

STORED_TYPES: dict[str, type] = {}

_making = RLock()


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
            _DataclassOnFirstUse(cls)
        STORED_TYPES[tag] = cls
        return cls

    return register


class _DataclassOnFirstUse:
    """Waits for the class's first instance, or for a question about its fields. Making all the
    hundreds of dataclasses at import would take a fifth of the time to the first window."""

    def __init__(self, cls: Any) -> None:
        self._cls, self._made = cls, False
        cls.__new__, cls.__dataclass_fields__ = staticmethod(self._instance), self

    def _instance(self, cls: type[T], /, *values: object, **named: object) -> T:
        if not self._made:
            self._make()
        return object.__new__(cls)

    def __get__(self, instance: object, owner: type) -> Any:
        self._make()
        return self._cls.__dataclass_fields__

    def _make(self) -> None:
        with _making:
            if not self._made:
                # Identity, not equality: the fields are arrays.
                dataclass(frozen=True, eq=False)(self._cls)
                self._made = True

"""Orange's headers: a row of kinds and a row of roles below the names, or flags as in cD#name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from algorithms.core.data.table import Kind, Role, Table
from orebench.files.grid import Record
from orebench.files.labels import as_listed
from orebench.files.options import Reading

_KINDS = {"d": Kind.NOMINAL, "c": Kind.NUMERIC, "s": Kind.TEXT, "t": Kind.DATE}
_KINDS |= {"discrete": Kind.NOMINAL, "categorical": Kind.NOMINAL, "continuous": Kind.NUMERIC}
_KINDS |= {"numeric": Kind.NUMERIC, "string": Kind.TEXT, "text": Kind.TEXT, "time": Kind.DATE}
_ROLES = {"class": Role.TARGET, "meta": Role.IGNORED, "ignore": Role.IGNORED, "weight": Role.WEIGHT}
_ROLES |= {word[0]: role for word, role in _ROLES.items()}
_FLAGGED = re.compile(
    r"(?=.{1,2}#)(?P<role>[cmiw])?(?P<kind>[CDST])?(?P<late>[cmiw])?#(?P<name>.+)"
)
_UNESCAPED_SPACE = re.compile(r"(?<!\\) +")


@dataclass(frozen=True)
class Declared:
    name: str
    kind: Kind | None = None
    role: Role | None = None
    values: tuple[str, ...] = ()


def find(head: Sequence[Record]) -> tuple[int, list[Declared] | None]:
    """The number of titles above the three rows, and what these declare."""
    for titles, record in enumerate(head[:10]):
        if declared := _three_rows(head[titles:]):
            return titles, declared
        if record.filled >= head[-1].filled:
            break
    return 0, None


def first_line(head: Sequence[Record]) -> int:
    """Of the data."""
    return head[2].line + bool(_roles(head))


def _roles(head: Sequence[Record]) -> list[str]:
    """The row of roles may be blank, and is then not among the records."""
    present = head[2].line == head[1].line + 1 or all(map(_is_role, head[2].cells))
    return head[2].cells if present else []


def _is_role(cell: str) -> bool:
    return all(flag in _ROLES or "=" in flag for flag in _parts(cell))


def _is_kind(cell: str) -> bool:
    return cell in _KINDS or not cell or len(_parts(cell)) > 1


def _three_rows(head: Sequence[Record]) -> list[Declared] | None:
    """A column that was added later may have its own cells in the rows of kinds and roles."""
    if len(head) < 3 or _KINDS.keys().isdisjoint(head[1].cells):
        return None
    columns = list(zip_longest(head[0].cells, head[1].cells, _roles(head), fillvalue=""))
    own = {name: (kind, role) for name, kind, role in columns if _is_kind(kind) and _is_role(role)}
    added = sum(name not in own for name, _, _ in columns)
    if added and sum(kind in _KINDS for kind, _ in own.values()) <= added:
        return None
    # Rows of single letters could be data, but then they would be full, and come again.
    letters = all(len(role) == 1 for _, role in own.values())
    if letters or any(record.cells == head[1].cells for record in head[2:]):
        return None
    return [_declared(n, *own[n]) if n in own else Declared(n) for n in head[0].cells]


def _parts(cell: str) -> list[str]:
    return [part.replace("\\ ", " ") for part in _UNESCAPED_SPACE.split(cell) if part]


def _declared(name: str, kind: str, flags: str) -> Declared:
    role = next((_ROLES[flag] for flag in _parts(flags) if flag in _ROLES), Role.FEATURE)
    if len(values := tuple(dict.fromkeys(_parts(kind)))) < 2:
        return Declared(name, _KINDS.get(kind), role)
    ordered = Kind.NOMINAL if role is Role.TARGET else Kind.ORDINAL
    return Declared(name, Kind.BINARY if len(values) == 2 else ordered, role, values)


def flagged(names: Sequence[str], reading: Reading) -> list[Declared] | None:
    """A name that another table is known to have stays whole."""
    found = [name not in reading.options.like and _FLAGGED.fullmatch(name) for name in names]
    if not any(match and (match["role"] or match["late"] or all(found)) for match in found):
        return None
    return [
        Declared(
            match["name"],
            _KINDS.get((match["kind"] or "").lower()),
            _ROLES.get(match["role"] or match["late"], Role.FEATURE),
        )
        if match
        else Declared(name)
        for name, match in zip(names, found, strict=True)
    ]


def obey(declared: Sequence[Declared], reading: Reading) -> None:
    """What the header declares holds wherever the user has not said otherwise."""
    options = reading.options
    own = [each for each in declared if each.name not in options.like]
    overruled = {Role.TARGET: options.target, Role.WEIGHT: options.weights}
    roles = {d.name: d.role for d in own if d.role and overruled.get(d.role) is None}
    unkinded = [each for each in own if each.name not in {*options.kind, *options.positive}]
    reading.options = replace(
        options,
        role={**roles, **options.role},
        kind={**{d.name: d.kind for d in unkinded if d.kind}, **options.kind},
        order={**{d.name: d.values for d in unkinded if d.values}, **options.order},
    )
    reading.note("The kinds and roles are those that the header declares, as Orange writes them.")


def with_binaries(data: Table, declared: Sequence[Declared]) -> Table:
    """Orange has no binary kind, so a discrete column of two values is one."""
    for each in declared:
        attribute = data.attribute(each.name) if each.name in data else None
        if attribute and each.kind is attribute.kind is Kind.NOMINAL and len(attribute.values) == 2:
            made, codes = as_listed(each.name, list(attribute.values), data.column(each.name))
            data = data.with_columns([(replace(made, role=attribute.role), codes)])
    return data

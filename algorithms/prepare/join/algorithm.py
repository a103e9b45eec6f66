"""Matching the rows of two tables by a key, and what that shows about their other columns."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import SettingError
from algorithms.core.contract.parameters import Params
from algorithms.core.data.arrays import Bools, Ints
from algorithms.core.data.encoder import LARGEST
from algorithms.core.data.grouping import group_rows
from algorithms.core.data.id_names import is_id
from algorithms.core.data.table import MISSING, Attribute, Kind, Role, Table
from algorithms.core.show.text import listed
from algorithms.core.storage.stored import stored
from algorithms.prepare.common.new_root import check_size
from algorithms.prepare.common.reconcile import guest, picked, shared_columns, table_names, unite
from algorithms.prepare.common.working import key_text
from algorithms.shared.association import correlations
from algorithms.shared.columns import claim

MAX_GROWTH = 5
ALWAYS_ALLOWED = 10_000
REDUNDANT = 0.95
ROWS_CORRELATED = 5_000
COLUMNS_CORRELATED = 100


@stored("row-matching")
class Matching:
    """Result row i is the first table's row `left[i]` with the second's `right[i]`, either of
    which can be MISSING. `keys` has the key columns of the first table's rows and then the
    second's, and `partners` says how many rows of the other table each of those matches."""

    keys: Table
    first_rows: int
    partners: Ints
    left: Ints
    right: Ints

    @property
    def paired(self) -> Bools:
        return (self.left != MISSING) & (self.right != MISSING)

    @property
    def key_rows(self) -> Ints:
        return np.where(self.left != MISSING, self.left, self.first_rows + self.right)

    def key_text(self, position: int) -> str:
        return key_text(self.keys, (a.name for a in self.keys.attributes), position)


def key_pairs(first: Table, second: Table, params: Params) -> dict[str, str]:
    """The first table's key columns → the second's. Unless named, the key is a shared id column,
    or else the only shared column."""
    shared, mine, theirs = shared_columns(first, second), params["key"], params["other_key"]
    has = f"The second table has {listed((a.name for a in second.attributes), 12)}."
    if mine is None:
        ids = [
            name
            for name, other in shared.items()
            if Role.ID in (first.attribute(name).role, second.attribute(other).role)
        ]
        mine = ids[:1] or list(shared)
        if len(mine) != 1 or (theirs and tuple(theirs) != (shared[mine[0]],)):
            both = f"Both tables have {listed(shared)}." if shared else has
            raise SettingError("key", f"Choose the column that identifies a row. {both}")
    theirs = theirs or [shared.get(name, name) for name in mine]
    one_each = len(set(theirs)) == len(theirs) == len(mine)
    if not one_each or not all(name in second for name in theirs):
        raise SettingError("other_key", f"Name the column that matches {listed(mine)}. {has}")
    return dict(zip(mine, theirs, strict=True))


def match_rows(first: Table, second: Table, pairs: dict[str, str], keep: str) -> Matching:
    keys = Table.of(unite(first, name, second, other)[:2] for name, other in pairs.items())
    n, (_, groups) = len(first), group_rows(keys, list(pairs))
    # A missing key is unknown, so it matches nothing, not even another missing one.
    unknown = np.any([keys.missing(name) for name in pairs], axis=0)
    groups = np.where(unknown, len(keys) + np.arange(len(keys)), groups)
    mine, theirs = (np.bincount(each, minlength=2 * len(keys)) for each in (groups[:n], groups[n:]))
    partners = np.append(theirs[groups[:n]], mine[groups[n:]])

    copies = partners[:n] if keep == "matched" else partners[:n].clip(min=1)
    if copies.sum() > max(MAX_GROWTH * len(keys), ALWAYS_ALLOWED):
        worst = int((mine * theirs).argmax())
        raise SettingError(
            "key",
            f"The join would make {copies.sum():,} rows: one value of {listed(pairs)} is in "
            f"{mine[worst]:,} rows here and {theirs[worst]:,} there, and every pair matches. "
            "Choose a key that identifies a row, or aggregate the second table first.",
        )
    left = np.repeat(np.arange(n), copies)
    nth = np.arange(len(left)) - np.repeat(copies.cumsum() - copies, copies)
    order = np.argsort(groups[n:], kind="stable")
    at = (theirs.cumsum() - theirs)[groups[left]] + nth
    right = np.where(partners[left] > 0, order[at.clip(max=len(order) - 1)], MISSING)
    if keep == "all":
        lone = np.flatnonzero(partners[n:] == 0)
        left, right = np.append(left, np.full(len(lone), MISSING)), np.append(right, lone)
    return Matching(keys, n, partners, left, right)


@stored("join-conflict")
class Conflict:
    """In the result rows `rows`, the column `name` differs from `copy`, the second table's."""

    name: str
    copy: str
    rows: Ints


def joined(
    first: Table, second: Table, pairs: dict[str, str], matching: Matching, ctx: Context
) -> tuple[Table, dict[str, Conflict | None], dict[str, Ints]]:
    """The joined table; and for each column, other than a key, that both have, its conflict and
    the result rows in which the second table filled a gap of the first's."""
    check_size(len(matching.left), len(first.attributes) + len(second.attributes))
    left, right, n = matching.left, matching.right, len(first)
    names = table_names(first, second)
    shared = {
        a: b
        for a, b in shared_columns(first, second).items()
        if a not in pairs and b not in pairs.values()
    }

    def key(own: Attribute) -> Attribute:
        """What is an id in either table is one in the result."""
        united = matching.keys.attribute(own.name)
        theirs = own.role is Role.FEATURE and is_id(second.attribute(pairs[own.name]))
        return replace(united, role=Role.ID) if theirs else united

    made = Table.of(
        (key(a), matching.keys.column(a.name)[matching.key_rows])
        if a.name in pairs
        else (a, picked(a, first.column(a.name), left))
        for a in first.attributes
    )
    used, taken = {*pairs.values(), *shared.values()}, {a.name for a in first.attributes}
    columns = []
    for attribute in ctx.each([a for a in second.attributes if a.name not in used], "column"):
        added = guest(attribute, first, claim(attribute.name, taken))
        if added.role is Role.WEIGHT:  # it counted the second table's rows, not these
            added = replace(added, role=Role.FEATURE)
        columns.append((added, picked(added, second.column(attribute.name), right)))
    outcomes: dict[str, Conflict | None] = {}
    filled: dict[str, Ints] = {}
    for name in ctx.each(list(shared), "shared column"):
        attribute, column, _ = unite(first, name, second, shared[name], loosely=True)
        gaps = np.append(Table.of([(attribute, column)]).missing(name), True)
        theirs = np.where(right == MISSING, MISSING, n + right)
        rows = np.flatnonzero(~gaps[left] & ~gaps[theirs] & (column[left] != column[theirs]))
        taken_over = gaps[left] & ~gaps[theirs]
        columns.append((attribute, picked(attribute, column, np.where(taken_over, theirs, left))))
        if (mended := taken_over & (left != MISSING)).any():
            filled[name] = np.flatnonzero(mended)
        outcomes[name] = None
        if len(rows):
            # Ignored, as a near copy of the class would give it away.
            title = claim(f"{name} ({names[1]})", taken)
            copy = replace(attribute, name=title, role=Role.IGNORED)
            columns.append((copy, picked(copy, column, theirs)))
            outcomes[name] = Conflict(name, title, rows)
    return replace(made.with_columns(columns), name=" with ".join(names)), outcomes, filled


def redundant_pairs(first: Table, made: Table, ctx: Context) -> Iterator[tuple[str, str, float]]:
    """Attributes that came with the second table and nearly repeat one of the first's."""
    rows = made.take(np.arange(0, len(made), len(made) // ROWS_CORRELATED + 1))

    def telling(attribute: Attribute) -> bool:
        """Labels that mostly occur once would seem to go with anything."""
        if attribute.role not in (Role.FEATURE, Role.TARGET):
            return False
        if attribute.kind is Kind.NUMERIC:
            return not (np.abs(rows.column(attribute.name)) > LARGEST).any()
        return attribute.is_categorical and len(attribute.values) <= min(len(rows) / 2, 1_000)

    candidates = list(filter(telling, made.attributes))
    mine = [a for a in candidates if a.name in first][:COLUMNS_CORRELATED]
    theirs = [a for a in candidates if a.name not in first][:COLUMNS_CORRELATED]
    for attribute in ctx.each(theirs, "attribute"):
        strengths = correlations(rows, attribute, mine, ctx.quiet())
        if strengths.max(initial=0) >= REDUNDANT:
            yield attribute.name, mine[strengths.argmax()].name, float(strengths.max())


def repeats_the_class(made: Table, first: Table, matching: Matching) -> bool:
    is_own = made.target is not None and made.target.name in first
    own, other = np.split(matching.partners, [matching.first_rows])
    return bool(((own if is_own else other) > 1).any())

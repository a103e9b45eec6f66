"""Which rows must stay on one side of a split: copies, the rows of one id, and runs of time.

A model that is tested on a near twin of a training row is only asked to remember it.
"""

import numpy as np

from algorithms.core.contract.errors import SettingError
from algorithms.core.contract.parameters import Params
from algorithms.core.contract.result import Scalar
from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.copies import are_natural, count_repeats, row_hashes
from algorithms.core.data.grouping import group_rows, refined
from algorithms.core.data.id_names import is_id, says_who
from algorithms.core.data.table import MISSING, NUMERIC, Attribute, Kind, Role, Table
from algorithms.core.show.text import counted, words_of
from algorithms.core.storage.stored import stored
from algorithms.validation.fitting import Task

# A smaller table is an exercise, and is split as the book does it.
FEWEST_ROWS = 30
FEWEST_GROUPS = 4
# Neighbours are alike if they agree by so many standard errors, and so much, above chance.
CLEARLY, NOTABLY = 4.0, 0.1
COLUMNS_LOOKED_AT = 30


@stored("division")
class Division:
    """Rows with the same number in `blocks` are never parted. With `time`, the blocks are numbered
    in its order, and neighbours are alike for `reach` blocks. `copies` counts the repeated rows."""

    blocks: Ints | None = None
    group: str = ""
    time: str = ""
    copies: int = 0
    reach: int = 0

    @property
    def in_short(self) -> str:
        """For the headline."""
        if self.time:
            return f"runs of {self.time}" + (f", by {self.group}" if self.group else "")
        return f"by {self.group}" if self.group else "copies together" if self.copies else ""

    @property
    def values(self) -> dict[str, Scalar]:
        return {"group": self.group or None, "time": self.time or None, "copies": self.copies}

    def sentences(self) -> list[str]:
        said = []
        if self.group:
            said.append(f"The rows of one “{self.group}” stay on one side of every split.")
        if self.time:
            said.append(
                f"The parts are runs of “{self.time}”, since rows that are near in time are alike."
            )
        if self.reach:
            said.append("The rows next to a tested run do not train its model.")
        if self.copies:
            repeats = counted(self.copies, "row repeats", "rows repeat")
            said.append(f"{repeats} an earlier row, and copies stay on one side of every split.")
        return said


def divide(task: Task, params: Params) -> Division:
    """By the settings `group`, `time` and `copies`; where they are automatic, by the rows."""
    automatic = len(task.raw) >= FEWEST_ROWS
    y = task.strata
    group, time = params["group"], params["time"]
    if group is None:
        group = _repeating_id(task) if automatic else ""
    if time is None:
        time = _telling_time(task, group) if automatic else ""
        # An id that says nothing of the class would only tie distant times together.
        if time and group and params["group"] is None:
            standard_errors = _agreement(*_pairs_within(_ids(task, group)), y)[1]
            group = group if standard_errors > CLEARLY / 2 else ""
    copies = _copies(task.raw, params["copies"], automatic)
    moments = _moments(task, time) if time else None
    together = _ids(task, group) if group else moments
    parts = [each for each in (together, copies) if each is not None]
    if not parts:
        return Division()
    blocks = _connected([*parts, np.unique(task.raw.row_ids, return_inverse=True)[1]])
    repeats = 0 if copies is None else len(copies) - int(copies.max()) - 1
    if moments is None:
        return Division(blocks, group, copies=repeats)
    middles = np.bincount(blocks, moments) / np.bincount(blocks)
    blocks = np.argsort(np.argsort(middles, kind="stable"))[blocks]
    return Division(blocks, group, time, repeats, _reach(blocks, y))


def _holding(task: Task, name: str, setting: str) -> Table:
    """The raw rows, unless a step made the column."""
    for table in (task.raw, task.asked):
        if name in table:
            return table
    raise SettingError(setting, f"“{task.data.name}” has no column “{name}”.")


def _ids(task: Task, name: str) -> Ints:
    """A row without an id is a group of its own."""
    data = _holding(task, name, "group")
    ids = group_rows(data, [name])[1]
    return refined(ids, np.where(data.missing(name), np.arange(len(data)), MISSING))


def _moments(task: Task, name: str) -> Ints:
    """Each row's rank in time. Rows without a time come last, one by one."""
    data = _holding(task, name, "time")
    return _ids(task, name) if data.missing(name).any() else group_rows(data, [name])[1]


def _connected(groupings: list[Ints]) -> Ints:
    """The finest grouping that parts none of these."""
    joining = [groups for groups in groupings if groups.max() + 1 < len(groups)]
    if len(joining) < 2:
        return (joining or groupings)[0]
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    first, *others = joining
    n = len(first)
    starts = np.tile(first, len(others))
    ends = np.concatenate([groups + n * k for k, groups in enumerate(others, 1)])
    links = coo_array((np.ones(len(ends), bool), (starts, ends)), shape=(n * len(joining),) * 2)
    return np.unique(connected_components(links, directed=False)[1][first], return_inverse=True)[1]


def _copies(raw: Table, wanted: str | None, automatic: bool) -> Ints | None:
    """Each row's group of equal rows, if any are to be kept together."""
    if wanted == "apart" or (wanted is None and (not automatic or raw.with_role(Role.WEIGHT))):
        return None
    names = [attribute.name for attribute in raw.features(tuple(Kind))]
    hashes = row_hashes(raw, names)
    if not names or not count_repeats(hashes):
        return None
    if wanted is None and are_natural(raw, names, hashes):
        return None
    return np.unique(hashes, return_inverse=True)[1]


def _names_a_group(attribute: Attribute) -> bool:
    """An id, or a feature such as “speaker number”, though its labels be names."""
    numbered = says_who(attribute.name) and len(words_of(attribute.name)) > 1
    return is_id(attribute) or (numbered and attribute.role is Role.FEATURE)


def _repeating_id(task: Task) -> str:
    """Of the ids that repeat, the one whose rows agree most about the class."""
    named = (a for table in (task.raw, task.asked) for a in table.attributes if _names_a_group(a))
    agreement = {}
    for name in list(dict.fromkeys(attribute.name for attribute in named))[:COLUMNS_LOOKED_AT]:
        ids = _ids(task, name)
        sizes = np.bincount(ids)
        # Each class must be in several groups, or none could be learnt without its own.
        pairs = refined(ids, task.strata).max() + 1
        enough = len(sizes) >= FEWEST_GROUPS and pairs >= 2 * len(task.asked.classes)
        if enough and 1 < sizes.max() <= len(ids) / 2:
            agreement[name] = _agreement(*_pairs_within(ids), task.strata)[1]
    return max(agreement, key=agreement.__getitem__, default="")


def _pairs_within(groups: Ints) -> tuple[Ints, Ints]:
    order = np.argsort(groups, kind="stable")
    same = groups[order[1:]] == groups[order[:-1]]
    return order[:-1][same], order[1:][same]


def _agreement(one: Ints, other: Ints, y: Ints) -> tuple[float, float]:
    """How far these pairs of rows agree above chance: as Cohen's κ, and in standard errors."""
    known = (y[one] != MISSING) & (y[other] != MISSING)
    if not known.any():
        return 0.0, 0.0
    shares = np.bincount(y[y != MISSING]) / np.count_nonzero(y != MISSING)
    chance = float(shares @ shares)
    excess = float(np.mean(y[one][known] == y[other][known])) - chance
    variance = chance + chance**2 - 2 * float((shares**3).sum())
    if variance <= 0:
        return 0.0, 0.0
    return excess / (1 - chance), excess / np.sqrt(variance / np.count_nonzero(known))


def _telling_time(task: Task, group: str) -> str:
    """A date whose neighbours have the same class, unless it simply marks the classes off."""
    raw, y = task.raw, task.strata
    for attribute in raw.attributes:
        stamp = attribute.kind is Kind.NUMERIC and words_of(attribute.name)[-1:] == ["timestamp"]
        if attribute.kind is not Kind.DATE and not stamp:
            continue
        moments = _moments(task, attribute.name)
        if moments.max() < FEWEST_ROWS / 3 or raw.missing(attribute.name).mean() > 0.5:
            continue
        # Rows of one moment are shuffled, since a file may well be sorted by its class.
        order = np.lexsort((np.random.default_rng(0).random(len(y)), moments))
        one, other = order[:-1], order[1:]
        if group:
            ids = _ids(task, group)
            one, other = one[ids[one] != ids[other]], other[ids[one] != ids[other]]
        periods = np.count_nonzero(y[one] != y[other]) < 2 * len(task.asked.classes)
        kappa, standard_errors = _agreement(one, other, y)
        if (
            kappa > NOTABLY
            and standard_errors > CLEARLY
            and (not periods or _drifts(raw, one, other))
        ):
            return attribute.name
    return ""


def _drifts(raw: Table, one: Ints, other: Ints) -> bool:
    """Whether some measurement changes far less between neighbours than between any two rows."""
    for attribute in raw.features(NUMERIC)[:COLUMNS_LOOKED_AT]:
        column: Floats = raw.column(attribute.name)
        known = np.isfinite(column[one]) & np.isfinite(column[other])
        a, b = column[one][known], column[other][known]
        if len(a) > 2 and np.abs(a - b).mean() < 0.5 * np.abs(a - np.roll(b, len(b) // 2)).mean():
            return True
    return False


def _reach(blocks: Ints, y: Ints) -> int:
    """The distance, in blocks, at which rows are no longer alike."""
    order, lag = np.argsort(blocks, kind="stable"), 1
    while lag < len(y) / 2 and _agreement(order[:-lag], order[lag:], y)[0] > NOTABLY:
        lag = max(lag + 1, int(lag * 1.3))
    return int((lag - 1) * (blocks.max() + 1) / len(y))

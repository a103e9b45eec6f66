"""Where a result's views stand. It knows no widgets, and a project keeps it as plain JSON."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

Side = Literal["left", "right", "top", "bottom", "centre"]
MOST_NESTED = 12


@dataclass(eq=False)
class Tabs:
    """Views that lie on each other. A floating group's `place` is x, y, width and height."""

    views: list[str] = field(default_factory=list)
    current: str = ""
    place: list[int] = field(default_factory=list)


@dataclass(eq=False)
class Split:
    across: bool
    parts: list[Tabs | Split]
    sizes: list[int]


@dataclass
class Arrangement:
    docked: Tabs | Split = field(default_factory=Tabs)
    floating: list[Tabs] = field(default_factory=list)

    def groups(self) -> list[Tabs]:
        return [*_groups(self.docked), *self.floating]

    def group_of(self, view: str) -> Tabs:
        return next(group for group in self.groups() if view in group.views)

    def hold(self, views: Sequence[str]) -> None:
        """Exactly these views, once each. Those that have no place yet join the first group."""
        unplaced = list(views)
        for group in self.groups():
            group.views = [view for view in unplaced if view in group.views]
            unplaced = [view for view in unplaced if view not in group.views]
        first = self.groups()[0]
        first.views = [view for view in views if view in first.views or view in unplaced]
        self._tidy()

    def move(self, view: str, target: Tabs, side: Side) -> None:
        """Onto the target's tabs, or into a group of its own on one side of it."""
        self.group_of(view).views.remove(view)
        if side == "centre" or target in self.floating:
            target.views.append(view)
            target.current = view
        else:
            pair: list[Tabs | Split] = [Tabs([view], view), target]
            pair = pair if side in ("left", "top") else pair[::-1]
            split = Split(side in ("left", "right"), pair, [1000, 1000])
            self.docked = _replaced(self.docked, target, split)
        self._tidy()

    def float(self, view: str, place: Sequence[int]) -> None:
        self.group_of(view).views.remove(view)
        self.floating.append(Tabs([view], view, list(place)))
        self._tidy()

    def dock(self, group: Tabs) -> None:
        """A floating group's views go back among the first group's."""
        for view in sorted(group.views, key=lambda view: view == group.current):
            self.move(view, self.groups()[0], "centre")

    def _tidy(self) -> None:
        self.docked = _without_empty(self.docked) or Tabs()
        self.floating = [group for group in self.floating if group.views]
        for group in self.groups():
            if group.current not in group.views:
                group.current = next(iter(group.views), "")

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, saved: Any) -> Arrangement:
        """The plain arrangement, if what was saved makes no sense."""
        try:
            floating = [_tabs(each) for each in saved["floating"] if len(each["place"]) == 4]
            return cls(_part(saved["docked"], 0), floating)
        except (KeyError, TypeError, ValueError, OverflowError):
            return cls()


def _groups(part: Tabs | Split) -> Iterator[Tabs]:
    if isinstance(part, Tabs):
        yield part
    else:
        for inner in part.parts:
            yield from _groups(inner)


def _replaced(part: Tabs | Split, old: Tabs, new: Split) -> Tabs | Split:
    if isinstance(part, Split):
        part.parts = [_replaced(inner, old, new) for inner in part.parts]
    return new if part is old else part


def _without_empty(part: Tabs | Split) -> Tabs | Split | None:
    if isinstance(part, Tabs):
        return part if part.views else None
    kept = [(p, s) for p, s in zip(map(_without_empty, part.parts), part.sizes, strict=True) if p]
    if len(kept) < 2:
        return kept[0][0] if kept else None
    return Split(part.across, [p for p, _ in kept], [s for _, s in kept])


def _pixels(saved: Any) -> list[int]:
    return [max(-30_000, min(int(each), 30_000)) for each in saved]


def _tabs(saved: Any) -> Tabs:
    return Tabs(list(map(str, saved["views"])), str(saved["current"]), _pixels(saved["place"]))


def _part(saved: Any, depth: int) -> Tabs | Split:
    if "views" in saved:
        return _tabs(saved)
    if depth > MOST_NESTED or not 0 < len(saved["parts"]) == len(saved["sizes"]):
        raise ValueError
    parts = [_part(each, depth + 1) for each in saved["parts"]]
    return Split(bool(saved["across"]), parts, _pixels(saved["sizes"]))

"""Which nodes of a tree are shown, and a tidy layout of them. Hidden nodes cost nothing.

A piece is a node, or `~node` for the "+N more" stub among that node's children.
"""

import heapq
from bisect import insort
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from gui.views.tree.boxes import Box, node_box, stub_box
from gui.views.tree.shape import Shape

SIBLING_GAP, COUSIN_GAP, NEARLY = 8, 12, 12
# So few children open together, as a stub would save no room.
FEW = 3
# A stub can be wider than the nodes that replace it, so what does not fit yet may fit later.
PATIENCE = 25


class Outline(NamedTuple):
    """Of a piece and all that is shown below it. Each list has one entry for each level, and
    positions are measured from the piece's centre."""

    lefts: list[float]
    rights: list[float]
    heights: list[float]
    branch_lines: list[int]
    offsets: list[float]  # of its children


class Folding:
    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self.shown: dict[int, list[int]] = {}
        self._boxes: dict[int, Box] = {}
        self._outlines: dict[int, Outline] = {}

    def hidden_children(self, node: int) -> int:
        return self.shape.child_count(node) - len(self.shown.get(node, ()))

    def hidden_nodes(self) -> int:
        return self.shape.count - sum(piece >= 0 for piece in self.walk())

    def pieces_under(self, piece: int) -> list[int]:
        if piece not in self.shown:
            return []
        return self.shown[piece] + ([~piece] if self.hidden_children(piece) else [])

    def box(self, piece: int) -> Box:
        if piece < 0:
            return stub_box(self.hidden_children(~piece))
        if piece not in self._boxes:
            self._boxes[piece] = node_box(self.shape, piece)
        return self._boxes[piece]

    def next_children(self, node: int, most: int) -> list[int]:
        """The largest that are hidden; all of them, if only one would stay hidden."""
        shown = set(self.shown.get(node, ()))
        hidden = (int(child) for child in self.shape.largest_first(node) if child not in shown)
        return list(islice(hidden, most + (self.hidden_children(node) == most + 1)))

    def show(self, node: int, children: Iterable[int]) -> None:
        for child in children:
            insort(self.shown.setdefault(node, []), child, key=self.shape.rank)
        self._changed(node)

    def hide(self, node: int, children: Iterable[int]) -> None:
        gone = set(children)
        self.shown[node] = [child for child in self.shown[node] if child not in gone]
        if not self.shown[node]:
            del self.shown[node]
        self._changed(node)

    def reveal(self, node: int) -> None:
        for parent, child in pairwise(self.shape.path(node)):
            if self.hidden_children(parent) <= FEW:
                self.show(parent, self.next_children(parent, FEW))
            elif child not in self.shown.get(parent, ()):
                self.show(parent, [child])

    def unfold(self, most: int, fits: Callable[[], bool] = lambda: True) -> None:
        """Largest branches first, to at most this many more nodes, as far as fits. A branch that
        does not fit is never passed over for a smaller one that would."""
        queue = [entry for node in self.walk() if node >= 0 for entry in self._candidate(node)]
        heapq.heapify(queue)
        too_many: list[tuple[int, list[int]]] = []
        while queue and most > 0 and len(too_many) < PATIENCE:
            _, node = heapq.heappop(queue)
            together = self._is_split(node) and self.hidden_children(node) <= FEW
            children = self.next_children(node, FEW)[: FEW if together else 1]
            self.show(node, children)
            too_many = [] if fits() else [*too_many, (node, children)]
            most -= len(children)
            for each in (node, *children):
                for entry in self._candidate(each):
                    heapq.heappush(queue, entry)
        for node, children in reversed(too_many):
            self.hide(node, children)

    def _is_split(self, node: int) -> bool:
        """A split is read as a whole, so the rest of one that has begun comes next."""
        return self.shape.tree.header is None and self.shape.child_count(node) <= 6

    def _candidate(self, node: int) -> list[tuple[float, int]]:
        if not self.hidden_children(node):
            return []
        measured = node if self._is_split(node) else self.next_children(node, 1)[0]
        return [(-float(self.shape.tree.sizes[measured]), node)]

    def walk(self) -> Iterator[int]:
        """Every piece that is shown, parents first."""
        stack = [0] if self.shape.count else []
        while stack:
            yield (piece := stack.pop())
            stack += reversed(self.pieces_under(piece))

    def outline(self, top: int = 0) -> Outline:
        stack = [top]
        while top not in self._outlines:
            under = self.pieces_under(stack[-1])
            if missing := [piece for piece in under if piece not in self._outlines]:
                stack += missing
            else:
                piece = stack.pop()
                self._outlines[piece] = _joined(self.box(piece), [self._outlines[p] for p in under])
        return self._outlines[top]

    def _changed(self, node: int) -> None:
        self._outlines.pop(~node, None)
        while self._outlines.pop(node, None) and node:
            node = self.shape.parent(node)


def _joined(box: Box, children: list[Outline]) -> Outline:
    """Children stand as close as their outlines allow, with the parent above their middle.
    Packing from both sides and taking the mean spaces small subtrees evenly between large ones."""
    from_left = _packed([(child.lefts, child.rights) for child in children])
    mirrored = [([-x for x in c.rights], [-x for x in c.lefts]) for c in reversed(children)]
    places = [(a - b) / 2 for a, b in zip(from_left, reversed(_packed(mirrored)), strict=True)]
    middle = (places[0] + places[-1]) / 2 if places else 0.0
    # A child nearly under its parent stands right under it, so that its branch is straight.
    middle = next((place for place in places if abs(place - middle) < NEARLY), middle)
    offsets = [place - middle for place in places]
    made = Outline([-box.span / 2], [box.span / 2], [box.height], [len(box.branch)], offsets)
    for child, offset in zip(children, offsets, strict=True):
        for level, (left, right, height, lines) in enumerate(zip(*child[:4], strict=True), 1):
            if level == len(made.lefts):
                made.lefts.append(left + offset)
                made.rights.append(0)
                made.heights.append(0)
                made.branch_lines.append(0)
            made.rights[level] = right + offset
            made.heights[level] = max(made.heights[level], height)
            made.branch_lines[level] = max(made.branch_lines[level], lines)
    return made


def _packed(contours: list[tuple[list[float], list[float]]]) -> list[float]:
    places: list[float] = []
    edge: list[float] = []
    for lefts, rights in contours:
        pairs = enumerate(zip(edge, lefts, strict=False))
        gaps = (taken - left + (COUSIN_GAP if i else SIBLING_GAP) for i, (taken, left) in pairs)
        places.append(place := max(gaps, default=0.0))
        edge[: len(rights)] = [place + right for right in rights]
    return places

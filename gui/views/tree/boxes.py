"""What each node of a tree says, and how much room that takes."""

from typing import NamedTuple

from algorithms.core.show.text import number
from gui.views.painting import BODY, BOLD, SMALL, Face
from gui.views.tree.shape import Shape

TEXT_WIDTH, ITEM_WIDTH, BRANCH_WIDTH, PAD = 118, 74, 104, 7
COUNT_LINE, LEAST_BAR = 13, 26


class Box(NamedTuple):
    """`branch` is the label above it. `amount` has a line of its own, beside the class bar."""

    width: float
    height: float
    lines: tuple[str, ...]
    face: Face
    amount: str = ""
    branch: tuple[str, ...] = ()

    @property
    def span(self) -> float:
        return max(self.width, SMALL.widest(self.branch) + 2)


def amount(size: float) -> str:
    return f"{int(size):,}" if float(size).is_integer() else number(round(float(size), 1) or size)


def node_box(shape: Shape, node: int) -> Box:
    tree, text = shape.tree, shape.text(node)
    label = tree.branches[node] if tree.branches and node else ""
    branch = tuple(SMALL.wrap(label, BRANCH_WIDTH)) if label else ()
    face, count = BODY, ""
    if tree.header is None:
        face = BOLD if shape.child_count(node) else BODY
        lines, count = face.wrap(text, TEXT_WIDTH, most=3), amount(tree.sizes[node])
    elif node == 0:
        lines = face.wrap(text, TEXT_WIDTH)
    else:
        lines = face.wrap(text, ITEM_WIDTH if " " in text else TEXT_WIDTH, most=3)
        tail = number(tree.sizes[node])
        narrow = face.width(f"{lines[-1]}:{tail}") <= max(ITEM_WIDTH, face.widest(lines[:-1]))
        lines[-1:] = [f"{lines[-1]}:{tail}"] if narrow else [f"{lines[-1]}:", tail]
    bar = LEAST_BAR + 4 if tree.distribution is not None else 0
    width = max(face.widest(lines), SMALL.width(count) + bar, 20) + 2 * PAD
    height = len(lines) * face.height + (COUNT_LINE if count else 0) + 8
    return Box(width, height, tuple(lines), face, count, branch)


def stub_box(hidden: int) -> Box:
    lines = (f"+{hidden:,}", "more")
    return Box(SMALL.widest(lines) + 2 * PAD, 2 * SMALL.height + 8, lines, SMALL)

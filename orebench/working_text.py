"""The working as plain text and as JSON."""

from collections.abc import Iterable
from typing import Any

from algorithms.core.show.notation import plain
from algorithms.core.show.text import counted
from algorithms.core.show.working import Block, Decision, Equation, Grid, Step
from orebench.text_output import aligned, jsonable, printable, width

LINE_WIDTH = 100
INDENT = "   "


def as_text(steps: Iterable[Step]) -> str:
    return "\n\n".join(_step_text(number, step) for number, step in enumerate(steps, 1))


def as_json(steps: Iterable[Step]) -> list[dict[str, Any]]:
    return [{"title": step.title, "blocks": list(map(_block_json, step.blocks))} for step in steps]


def _step_text(number: int, step: Step) -> str:
    lines = [INDENT + printable(line) for block in step.blocks for line in _lines(block)]
    return "\n".join([f"{number}. {printable(step.title)}", *lines])


def _lines(block: Block) -> list[str]:
    match block:
        case Equation():
            return _equation_lines(block)
        case Grid():
            lines = aligned(block.columns, block.texts())
            for row in block.marked:
                if row < len(block.rows):
                    lines[row + 2] += "  ←"
            more = [f"… and {counted(block.left_out, 'more row')}"] if block.left_out else []
            return [*lines, *more]
        case Decision():
            return [f"⇒ {block.text}"]
    return [block]


def _equation_lines(equation: Equation) -> list[str]:
    """One line if it fits, else a line for each side with the equals signs under each other."""
    left, *sides = map(plain, equation.sides())
    lines = [" = ".join([left, *sides])]
    if width(lines[0]) > LINE_WIDTH and sides:
        lines = [f"{left} = {sides[0]}", *(f"{' ' * width(left)} = {side}" for side in sides[1:])]
    if equation.remark:
        lines[-1] += f"   ({equation.remark})"
    return lines


def _block_json(block: Block) -> dict[str, Any]:
    match block:
        case Equation():
            sides = list(map(plain, block.sides()))
            return {
                "type": "equation",
                "text": " = ".join(sides),
                "sides": sides,
                "value": jsonable(block.value),
                "remark": block.remark,
            }
        case Grid():
            return {
                "type": "table",
                "columns": list(map(str, block.columns)),
                "rows": [list(map(jsonable, row)) for row in block.rows],
                "marked": list(map(int, block.marked)),
                "left_out": int(block.left_out),
            }
        case Decision():
            return {"type": "decision", "text": block.text}
    return {"type": "text", "text": block}

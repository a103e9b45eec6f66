"""Remakes docs/course-map.md from the course index: python -m docs.course_map"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from orebench.course import Term, terms
from orebench.help import pages

FILE = Path(__file__).with_name("course-map.md")
INTRODUCTION = """\
# Course map

Each term of the course, with its method and the setting that selects it. A method's link leads to
its help page, and the name after it is the one for [scripts](scripting.md).

In the window, **Help ▸ Course index** has the same terms, each with its meaning and an example.
Chapters 4, 5 and 6 of the course are chapters 6, 8 and 10 of Han, Kamber and Pei, 3rd edition.
Each term is also found by its [Chinese names](../resources/help/course-chinese.toml),
simplified or traditional.

This page is made from `resources/help/course.toml` by `python -m docs.course_map`.
"""


def course_map() -> str:
    lines = [INTRODUCTION]
    for chapter, in_chapter in groupby(terms(), lambda term: term.chapter):
        lines.append(f"## {chapter}\n")
        for topic, in_topic in groupby(in_chapter, lambda term: term.topic):
            head = [f"### {topic}\n", "| Terms | Method | Setting |", "|---|---|---|"]
            lines += [*head, *_rows(in_topic), ""]
    return "\n".join(lines)


def _rows(topic: Iterable[Term]) -> Iterator[str]:
    """Terms that lead to the same place share a row."""
    names: dict[str, list[str]] = {}
    for term in topic:
        page = pages()[term.page]
        method = f"`{term.method.id}`" if page.method else "(any classifier)"
        given = ", ".join(f"`{name}={str(value).lower()}`" for name, value in term.settings.items())
        place = f"[{page.title}](../resources/help/{page.id}.md) {method} | {given}"
        names.setdefault(place, []).append(term.name)
    return (f"| {'; '.join(together)} | {place} |" for place, together in names.items())


if __name__ == "__main__":
    FILE.write_text(course_map(), encoding="utf-8", newline="\n")

"""docs/limits.md gives every limit, as the code has it."""

import re
from importlib import import_module
from pathlib import Path

import algorithms

CODE = Path(algorithms.__file__).parent
IN_A_PROJECT_FILE = {"core.storage.codec.MAX_TEXTS"}


def limits_in_the_code():
    for file in CODE.rglob("*.py"):
        module = ".".join(file.relative_to(CODE).with_suffix("").parts).removesuffix(".__init__")
        for name in re.findall(r"^(MAX_\w+) = \d", file.read_text(encoding="utf-8"), re.MULTILINE):
            if f"{module}.{name}" not in IN_A_PROJECT_FILE:
                yield f"{module}.{name}", getattr(import_module(f"algorithms.{module}"), name)


def test_the_page_of_limits_agrees_with_the_code():
    page = (CODE.parent / "docs" / "limits.md").read_text(encoding="utf-8")
    rows = re.findall(r"\| ([\d,]+) .*<!-- (\S+) -->", page)
    stated = {name: int(most.replace(",", "")) for most, name in rows}
    assert stated == dict(limits_in_the_code())

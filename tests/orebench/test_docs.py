"""The README and the manual are true: their commands and code work, and their links lead on."""

import re
import runpy
import shlex
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

import orebench
from algorithms.catalogue import METHODS, find
from algorithms.core.storage.stored import STORED_TYPES
from algorithms.settings import parameters_of
from docs.course_map import course_map
from gui import launcher
from orebench.assets import resource
from orebench.cli import COMMANDS
from orebench.samples import load_example
from tests.algorithms import shelf
from tests.algorithms.contract import checks_of

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
# A file that the manual supposes its reader to have.
SURVEY = "hours;grade;passed\n1,5;low;no\n-999;high;yes\n4,25;middle;yes\n2;low;no\n"
# What a method's module would import, which the manual leaves out.
MODULES = "show.figures show.formula show.text show.working contract.method contract.errors "
MODULES += "contract.parameters contract.result data.table"
IMPORTS = "from collections.abc import Iterator\nimport numpy as np\n" + "".join(
    f"from algorithms.core.{module} import *\n" for module in MODULES.split()
)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def text_of(page):
    return page.read_text(encoding="utf-8")


def prose(page):
    return BLOCK.sub("", text_of(page))


def commands(block):
    lines = block.replace("\\\n", " ").splitlines()
    return [words for line in lines if (words := shlex.split(line, comments=True))]


def exists(words):
    """Whether a command that builds, installs, measures or opens the window names real things."""
    program, rest = Path(words[0]).name, words[1:]
    if program in ("python", "python3", "py") and rest[:1] == ["-m"]:
        found = rest[1] == "pip" or find_spec(rest[1])
    elif program in ("python", "python3", "py", "bash"):
        found = (ROOT / rest[0]).is_file()
    elif program == "orebench":
        found = not rest or rest[0] in COMMANDS or not re.fullmatch("[a-z-]+", rest[0])
    else:
        installed = shutil.which(program, path=str(Path(sys.executable).parent))
        found = installed or not words[0].startswith(".venv/")
    files = [word for word in rest if re.fullmatch(r"[\w./]+\.(py|sh|spec|txt|toml)", word)]
    return bool(found) and all((ROOT / file).is_file() for file in files)


def is_quick(words):
    return words[0] == "orebench" and words[1:2] != ["self-test"] and set(words[1:2]) & {*COMMANDS}


@pytest.fixture
def among_the_samples(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(resource("samples"), tmp_path / "samples"))
    Path("survey.csv").write_text(SURVEY, encoding="utf-8")


@each_page
def test_the_commands(page, among_the_samples, qapp, monkeypatch, capsys):
    for language, block in BLOCK.findall(text_of(page)):
        if language == "sh" or re.match(r"(orebench|python3?) ", block):
            for words in commands(block):
                assert exists(words), words
                if is_quick(words):
                    monkeypatch.setattr(sys, "argv", words)
                    assert launcher.main() == 0, (words, capsys.readouterr().err)
                    assert any(capsys.readouterr()), words


@each_page
def test_the_commands_in_the_text_exist(page):
    named = re.findall(
        r"`((?:orebench|python3?|py|bash) [^`]+|\.venv/bin/\w[^`]* [^`]+)`", prose(page)
    )
    assert [command for command in named if not exists(command.split())] == []


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```python" in text_of(page)], ids=lambda page: page.name
)
def test_the_code(page, among_the_samples, qapp, request, monkeypatch):
    request.addfinalizer(lambda: STORED_TYPES.pop("midrange-working", None))
    code = "\n".join(block for kind, block in BLOCK.findall(text_of(page)) if kind == "python")
    declares_a_method = "= Analysis(" in code
    Path("page.py").write_text(IMPORTS * declares_a_method + code, encoding="utf-8")
    names = runpy.run_path("page.py", {"orebench": orebench})
    if declares_a_method:
        method = names["MIDRANGE"]
        refusals = {**shelf.NO_NUMBERS, "an all-missing column": "has no values"}
        monkeypatch.setitem(shelf.BY_ONE_METHOD, method.id, refusals)
        for check in checks_of(method):
            check(method)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_the_links(page):
    broken = []
    for link in re.findall(r"]\((?!https://)([^)]+)\)", re.sub(r"`[^`]*`", "", prose(page))):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in prose(PAGES[0])] == []


def test_the_course_map_is_that_of_the_index():
    assert text_of(ROOT / "docs" / "course-map.md") == course_map(), "python -m docs.course_map"


def rows_under(heading):
    section = text_of(ROOT / "docs" / "conventions.md").split(f"## {heading}\n")[1].split("## ")[0]
    return [line[2:-2].split(" | ") for line in section.splitlines() if line.startswith("| ")][1:]


def test_every_convention_is_listed_with_its_default_and_its_other_ways():
    rows = rows_under("Rules that a setting switches") + rows_under("Scaling")
    listed = {(method, row[2]): row for row in rows for method in re.findall("`(.*?)`", row[1])}
    for method in METHODS:
        for parameter in parameters_of(method):
            row = listed.pop((method.id, f"`{parameter.name}`"), None)
            assert row or not parameter.convention, (method.id, parameter.name)
            if row:
                default = parameter.default
                stated = "automatic" if default is None else f"`{parameter.text(default)}`"
                assert row[3].startswith(stated), row
                for option in getattr(parameter, "options", ()):
                    assert parameter.name == "scale" or f"`{option}`" in " ".join(row[3:]), row
    assert listed == {}


@pytest.mark.parametrize("row", rows_under("How much they matter"), ids=lambda row: row[1])
def test_a_convention_changes_the_number_as_stated(row):
    method_id, setting, value, before, after = (cell.strip("`") for cell in row)
    data, settings = load_example(find(method_id))
    for given, number in ((settings, before), (settings | dict([setting.split("=")]), after)):
        found = orebench.run(method_id, data, **given).values[value]
        assert found == pytest.approx(float(number), rel=5e-6)

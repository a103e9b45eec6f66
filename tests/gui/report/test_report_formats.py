"""What is in the files: each is read back by a parser that is not ours."""

import re
import shutil
import subprocess
import zipfile
from html.parser import HTMLParser
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import orebench
from algorithms.catalogue import METHODS, find
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Cancelled, Refusal
from algorithms.core.show.figures import Graph
from algorithms.core.show.working import Grid
from gui.report.writing import write
from orebench import write_report
from orebench.api import perform
from orebench.report.document import FORMATS, Document, Facts, Heading, Listing, Section, Sketch
from orebench.report.runs import report_of
from orebench.samples import load_example

NAME = "<b>性别 & x_1"
WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
every_format = pytest.mark.parametrize("suffix", FORMATS)
pytestmark = pytest.mark.usefixtures("qapp")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        if self.lasttag != "style":
            self.texts.append(data)


def text_of(path):
    if path.suffix == ".html":
        return "".join(Page(path).texts)
    if path.suffix == ".docx":
        return "".join(word_part(path, "word/document.xml").itertext())
    if not shutil.which("pdftotext"):
        pytest.skip("needs Poppler's pdftotext")
    command = ["pdftotext", "-layout", "-enc", "UTF-8", path, "-"]
    return subprocess.run(command, capture_output=True, check=True).stdout.decode()


def word_part(path, name):
    with zipfile.ZipFile(path) as archive:
        return ElementTree.fromstring(archive.read(name))


def squeezed(text):
    return "".join(text.split())


def example(method):
    return perform(method, *load_example(method), Context())


@pytest.fixture(scope="module")
def tree():
    """The book's tree, with age under an awkward name."""
    frame = pd.DataFrame({NAME: (data := orebench.load_sample("buys_computer")).cells("age")})
    for attribute in data.attributes[1:]:
        frame[attribute.name] = data.cells(attribute.name)
    loaded = orebench.load(frame, target="buys_computer")
    return orebench.run("decision-tree", loaded, **find("decision-tree").example.settings)


@every_format
def test_a_report_has_the_books_numbers_and_names_as_typed(tree, tmp_path, suffix):
    path = tmp_path / f"报告{suffix}"
    write_report(tree, path, title="Homework <3>", author="张三")
    text = squeezed(text_of(path))
    wanted = [
        "Homework <3>",
        "张三",
        "14 rows · 5 attributes",
        "information gain",
        "0.940",
        "0.694",
    ]
    wanted += [f"Gain({NAME})", f"{NAME} has the highest gain", "Conventions", "Seed"]
    assert [each for each in wanted if squeezed(each) not in text] == []
    assert "Click" not in text


def test_the_web_page_needs_nothing_else_and_takes_no_markup_from_the_data(tree, tmp_path):
    write_report(
        tree, tmp_path / "r.html", title="<script>alert(1)</script>", author='"><img src=x>'
    )
    page = Page(tmp_path / "r.html")
    assert not {"b", "script", "img", "link"} & {tag for tag, _ in page.tags}
    assert squeezed(f"{NAME}?") in squeezed("".join(page.texts))  # the root of the drawn tree
    source = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert set(re.findall(r'(?:url\(|href=")(data:|.)', source)) <= {"data:", "#"}
    ids = [attributes["id"] for _, attributes in page.tags if "id" in attributes]
    assert len(ids) == len(set(ids))


def test_the_word_document_is_whole_and_its_equations_are_equations(tree, tmp_path):
    write_report(tree, path := tmp_path / "r.docx")
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
    parts = {name: word_part(path, name) for name in names if not name.endswith(".png")}
    links = {link.get("Target") for link in parts["word/_rels/document.xml.rels"]}
    assert {f"word/{target}" for target in links} <= set(names)
    body = parts["word/document.xml"]
    used = {each.get(f"{WORD}val") for each in body.iter(f"{WORD}pStyle")}
    assert used <= {style.get(f"{WORD}styleId") for style in parts["word/styles.xml"]}
    fractions = {tuple("".join(half.itertext()) for half in f) for f in body.iterfind(".//{*}f")}
    assert {("9", "14"), ("5", "14")} <= fractions
    assert body.find(f".//{WORD}tblHeader") is not None


def test_chinese_is_copied_from_a_pdf_as_it_was_typed(tmp_path):
    typed = "一人大工文日月金长门马西青黄民年龄收入高学生"
    write(Document(typed, [Section("", [typed[::-1]])]), tmp_path / "r.pdf", Context())
    text = squeezed(text_of(tmp_path / "r.pdf"))
    assert typed in text and typed[::-1] in text


def test_pages_are_numbered_and_a_long_table_repeats_its_head(tmp_path):
    grid = Grid(("Customer", "Spent"), [(f"c{i}", i) for i in range(120)])
    write(Document("Sales", [Section("", [grid])]), tmp_path / "r.pdf", Context())
    pages = text_of(tmp_path / "r.pdf").split("\f")[:-1]
    assert len(pages) == 3
    assert all("Customer" in p and f"Page {n} of 3" in p for n, p in enumerate(pages, 1))
    assert re.findall(r"c(\d+)", "".join(pages)) == [str(i) for i in range(120)]


@every_format
def test_control_codes_empty_text_and_endless_words_are_written(tmp_path, suffix):
    odd = "a\x00\x1b\ud800b"
    blocks = [
        odd,
        "",
        "x" * 20_000,
        Grid((odd, ""), [("字" * 5000, None)]),
        Grid((), []),
        "the end",
    ]
    write(Document(odd, [Section(odd, blocks)], odd), tmp_path / f"r{suffix}", Context())
    assert "the end" in text_of(tmp_path / f"r{suffix}")


def test_long_and_wide_tables_say_how_they_were_cut(tmp_path):
    frame = pd.DataFrame(np.random.default_rng(1).random((100, 60))).add_prefix("v")
    write_report(orebench.run("summary", frame), tmp_path / "r.html", max_rows=7, figures=False)
    text = text_of(tmp_path / "r.html")
    assert "Cut to 5 of 100 rows and 12 of 60 columns." in text
    assert "Cut to 7 of 60 rows." in text


def test_a_tree_too_large_for_a_page_is_listed_whole(tmp_path):
    data = orebench.load_sample("digits").take(np.arange(600))
    run = orebench.run("decision-tree", data, evaluation="training", prune=False, min_leaf=1)
    figure = run.result.figures[next(iter(run.result.figures))]
    write(Document("Digits", [Section("", [figure])]), tmp_path / "r.html", Context())
    page = Page(tmp_path / "r.html")
    assert f"of {len(figure.parents)} nodes. The table below has them all." in "".join(page.texts)
    assert [tag for tag, _ in page.tags].count("tr") == len(figure.parents) + 1


def test_a_graph_keeps_its_labels_however_far_it_is_scaled_down(tmp_path):
    labels = ("top", *(f"node {i}" for i in range(20)))
    edges, levels = np.array([(0, i) for i in range(1, 21)]), np.array([0] + [1] * 20)
    graph = Graph("Fan", labels, edges, levels)
    write(Document("Fan", [Section("", [graph])]), tmp_path / "r.html", Context())
    assert set(labels) <= set(Page(tmp_path / "r.html").texts)


def test_many_points_do_not_make_a_large_file(tmp_path):
    frame = pd.DataFrame(np.random.default_rng(1).normal(size=(15_000, 2)), columns=["x", "y"])
    write_report(orebench.run("scatter", frame), tmp_path / "r.pdf", working=False)
    assert (tmp_path / "r.pdf").stat().st_size < 1e6


@every_format
def test_cancelling_at_any_stage_leaves_the_old_file(tree, tmp_path, suffix, cancel):
    path, document = tmp_path / f"r{suffix}", report_of([tree])
    path.write_text("old")
    for moment in (0.1, 0.5, 0.9):
        ctx = Context(on_progress=lambda share, _, at=moment: share > at and cancel.set())
        with pytest.raises(Cancelled):
            write(document, path, ctx)
        cancel.clear()
        assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


@pytest.mark.parametrize(
    ("name", "said"), [("r.odt", ".pdf, .html or .docx"), ("no/r.pdf", "cannot")]
)
def test_a_file_that_cannot_be_written_is_refused(tree, tmp_path, name, said):
    with pytest.raises(Refusal, match=said):
        write_report(tree, tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_every_example_goes_into_a_report(tmp_path):
    runs = [example(method) for method in METHODS if method.example]
    write_report(runs, tmp_path / "all.pdf", max_rows=3)
    write_report(runs, tmp_path / "all.docx", max_rows=3, figures=False)
    assert text_of(tmp_path / "all.docx").count("Step 1. ") == len(runs)
    assert f"{len(runs)}. {runs[-1].configured.method.title}" in text_of(tmp_path / "all.pdf")


@every_format
def test_a_report_of_several_runs_has_contents_that_lead_to_them(tmp_path, suffix):
    baskets = orebench.load_sample("allelectronics")
    runs = [orebench.run("apriori", baskets, min_support=count) for count in (2, 3, 4)]
    write_report(runs, path := tmp_path / f"three{suffix}", figures=False)
    titles = [f"{number}. Apriori: allelectronics" for number in (1, 2, 3)]
    assert [text_of(path).count(title) for title in titles] == [2, 2, 2]
    if suffix == ".pdf":
        contents, *pages = text_of(path).split("\f")
        found = [next(n for n, page in enumerate(pages, 2) if title in page) for title in titles]
        assert list(map(int, re.findall(r"Apriori: allelectronics +(\d+)", contents))) == found
    elif suffix == ".html":
        anchors = [attributes for tag, attributes in Page(path).tags if tag == "a"]
        assert [a["href"] for a in anchors[:3]] == [f"#{a['id']}" for a in anchors[3:]]
    else:
        body = word_part(path, "word/document.xml")
        links = [each.get(f"{WORD}anchor") for each in body.iter(f"{WORD}hyperlink")]
        marks = [each.get(f"{WORD}name") for each in body.iter(f"{WORD}bookmarkStart")]
        assert links == marks and len(links) == 3
    write_report(runs[:1], path, figures=False)
    assert "Contents" not in text_of(path)


def test_an_automatic_setting_is_printed_as_what_it_came_to():
    data = orebench.load_sample("buys_computer")
    (section,) = report_of([orebench.run("chi-square", data)]).sections
    said = dict(pair for b in section.blocks if isinstance(b, Facts) for pair in b.pairs)
    assert said["Rows"] == "age"


def blocks_of(run):
    return report_of([run]).sections[0].blocks


def test_settings_are_worded_as_in_the_window():
    def said(method, sample, **settings):
        blocks = blocks_of(orebench.run(method, orebench.load_sample(sample), **settings))
        return dict(pair for b in blocks if isinstance(b, Facts) for pair in b.pairs)

    assert said("impute", "customers")["Within"] == "all rows"
    assert said("neural-network", "buys_computer", epochs=2)["Scale"] == "z-score"


def test_a_second_input_and_the_dataset_made_are_printed():
    first, second = orebench.load_sample("customers"), orebench.load_sample("accounts")
    run = orebench.run("join", first, other=second)
    printed = {id(block.source) for block in blocks_of(run) if isinstance(block, Listing)}
    assert {id(first), id(second), id(run.dataset)} <= printed


def test_a_steps_figure_says_whose_it_is():
    step, named = "", []
    for before, block in pairwise(blocks_of(example(find("fp-growth")))):
        if isinstance(block, Heading) and block.level == 3:
            step = block.text.partition(".")[0].lower()
        if isinstance(block, Sketch):
            named.append(before == Heading(f"At {step}", 4))
    assert named and all(named)

"""zip, bzip2 and xz."""

import bz2
import gzip
import io
import lzma
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
import xlsxwriter

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Question, Refusal
from orebench.files import limits, load, specimens
from orebench.files.loading import read_file
from orebench.files.options import Options, Reading
from tests.contents import columns, noted

TRAIN, TEST = b"x,y\n1,5\n2,7\n", b"x,y\n3,9\n4,8\n"


def zipped(files):
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def book():
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as made:
        for name, first in (("old", 10), ("new", 20)):
            sheet = made.add_worksheet(name)
            for row, cells in enumerate([["x", "y"], [first, 5], [first + 3, 7]]):
                sheet.write_row(row, 0, cells)
    return content.getvalue()


def test_a_zipped_table_opens(inputs):
    data = load(inputs / "formats/format-zip.zip")
    assert (data.name, list(columns(data))) == ("data", ["admit", "score", "average", "tier"])
    assert len(data) == 60


def test_what_is_about_the_data_is_passed_over(read):
    others = (
        "README.txt LICENSE d/iris.names Index __MACOSX/._a.data .DS_Store fit.py bank-names.txt"
    )
    files = dict.fromkeys(others.split(), b"Some words.") | {"d/": b"", "plot": b"\x89PNG\r\n"}
    data = read(zipped(files | {"d/a.data": TRAIN}))
    assert data.cells("x") == [1, 2] and noted(data, "“d/a.data”") and noted(data, "README.txt")


def test_several_files_are_asked_about(read):
    content = zipped({"d/train.csv": TRAIN, "d/test.csv": TEST, "README": b"Hello"})
    with pytest.raises(Question) as asked:
        read(content)
    assert (asked.value.setting, list(asked.value.answers)) == (
        "sheet",
        ["d/test.csv", "d/train.csv"],
    )
    for answer in ("d/train.csv", "train.csv", 2):
        assert read(content, sheet=answer).cells("x") == [1, 2]
    with pytest.raises(Refusal, match=r"no data file “other”, only “d/test\.csv”"):
        read(content, sheet="other")


def test_sheet_goes_on_to_a_lone_workbook(read):
    assert read(zipped({"b.xlsx": book()})).cells("x") == [10, 13]
    assert read(zipped({"b.xlsx": book()}), sheet="new").cells("x") == [20, 23]


def test_a_workbooks_sheets_stand_among_the_files(tmp_path):
    (tmp_path / "a.zip").write_bytes(zipped({"b.xlsx": book(), "c.csv": TRAIN}))
    reading = Reading(Options(sheet="b.xlsx/new"), Context())
    assert read_file(tmp_path / "a.zip", reading).cells("x") == [20, 23]
    assert reading.sheets == ("b.xlsx/old", "b.xlsx/new", "c.csv")
    assert reading.found["sheet"] == "b.xlsx/new"


def test_archives_nest_once(read):
    content = zipped({"in.zip": zipped({"a.csv": TRAIN, "b.csv": TEST}), "c.csv": TRAIN})
    with pytest.raises(Question) as asked:
        read(content, sheet="in.zip")
    assert list(asked.value.answers) == ["in.zip/a.csv", "in.zip/b.csv"]
    assert read(content, sheet="in.zip/b.csv").cells("x") == [3, 4]
    with pytest.raises(Refusal, match="nested too deeply"):
        read(zipped({"1.zip": zipped({"2.zip": zipped({"a.csv": TRAIN})})}))


@pytest.mark.parametrize(("ending", "packing"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_packed_files(read, monkeypatch, ending, packing):
    packed, name = packing.compress(TRAIN), f"a.csv.{ending}"
    for data in (read(packed, name), read(zipped({name: packed}))):
        assert (data.name, data.cells("x")) == ("a", [1, 2])
    with pytest.raises(Refusal, match="cut short"):
        read(packed[:-9])
    monkeypatch.setattr(limits, "MOST_BYTES", 3000)
    large = packing.compress(TRAIN * 1000)
    for content in (large, zipped({name: large}), zipped({"a.csv": TRAIN * 1000})):
        with pytest.raises(Refusal, match="unpacks to more than"):
            read(content)


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_name_in_an_undeclared_encoding(read, encoding):
    name = "数据".encode(encoding)
    stand_in = "q" * len(name)
    content = zipped({f"{stand_in}.csv": TRAIN}).replace(stand_in.encode(), name)
    assert read(content).name == "数据"


def test_a_password_is_named(read):
    content = bytearray(zipped({"a.csv": TRAIN}))
    content[content.index(b"PK\x01\x02") + 8] |= 1
    with pytest.raises(Refusal, match="password"):
        read(bytes(content))


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "no data file"),
        ({"README.md": b"Hi", "a.pdf": b"%PDF-1.4"}, "no data file .* “a.pdf”"),
        ({"word/document.xml": b"<w/>"}, "Word"),
        ({"ppt/presentation.xml": b"<p/>"}, "PowerPoint"),
        ({"mimetype": b"application/vnd.oasis.opendocument.text"}, "OpenDocument"),
        ({"arr_0.npy": b"\x93NUMPY"}, "NumPy"),
        ({"orebench.json": b"{}"}, "project"),
    ],
)
def test_a_zip_without_data_is_named(read, files, cause):
    with pytest.raises(Refusal, match=cause):
        read(zipped(files))


def test_the_self_test_has_a_name_for_each_specimen():
    with ZipFile(specimens.ARCHIVE) as archive:
        assert sorted(archive.namelist()) == sorted(specimens.NAMES)

"""What holds for all formats: limits, Cancel, damage, and refusal by name."""

import gzip
import io
import os
import pickle
import random
import tarfile
from zipfile import ZipFile

import numpy as np
import pytest
import scipy.io

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Cancelled, Refusal
from orebench.files import limits, load, native, specimens
from orebench.files.options import Options, Reading

ROUNDS = int(os.environ.get("OREBENCH_FUZZ", "1200")) // 10
each_format = pytest.mark.parametrize("name", specimens.NAMES)


def specimen(name):
    with ZipFile(specimens.ARCHIVE) as archive:
        return archive.read(name)


@pytest.fixture
def no_child(monkeypatch):
    """A child process would not see a lowered limit, and takes a while to start."""
    monkeypatch.setattr(native, "isolated", lambda function, *args: function(*args))


@each_format
@pytest.mark.parametrize(("limit", "most"), [("ROWS", 2), ("COLUMNS", 1), ("CELLS", 5)])
def test_limits(read, monkeypatch, no_child, name, limit, most):
    assert read(specimen(name)).cells("x1") == [1.5, 0, -7]
    monkeypatch.setattr(limits, f"MOST_{limit}", most)
    with pytest.raises(Refusal, match=f"more than {most} {limit.lower()}"):
        read(specimen(name))


@each_format
def test_progress_and_cancel(read, name, cancel):
    def press(share, doing):
        if share > 0:
            cancel.set()

    ctx = Context(on_progress=press)
    with pytest.raises(Cancelled):
        read(specimen(name), ctx=ctx)


@pytest.mark.parametrize("name", [*specimens.NAMES, "zip"])
def test_damage_gives_a_refusal(read, inputs, monkeypatch, name):
    whole = (inputs / "formats/format-zip.zip").read_bytes() if name == "zip" else specimen(name)
    in_child = name.endswith(("parquet", "sav", "dta", "sas7bdat", "xpt"))
    rng = random.Random(name)
    for attempt in range(max(ROUNDS // 60, 2) if in_child else ROUNDS):
        content = bytearray(whole if attempt % 4 else whole[: rng.randrange(9, len(whole))])
        filled = np.flatnonzero(content).tolist()
        for place in rng.choices(filled, k=rng.choice([1, 2, 6])):
            content[place] = rng.choice([0, 255, rng.randrange(256), rng.choice(whole)])
        try:
            assert len(read(bytes(content)))
        except Refusal as refusal:
            assert str(refusal).endswith(".")


def crash(content):
    os._exit(134)


def test_a_readers_crash_is_a_refusal():
    with pytest.raises(Refusal, match="Parquet file is damaged"):
        native.read_in_child("Parquet", crash, b"PAR1", Reading(Options(), Context()))


def written(write):
    content = io.BytesIO()
    write(content)
    return content.getvalue()


def tar(content):
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("a.csv"))


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (b"%PDF-1.7\n1 0 obj\n", "PDF"),
        (b"\xd0\xcf\x11\xe0" + "WordDocument\0".encode("utf-16-le"), "Word"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "JPEG"),
        (b"7z\xbc\xaf\x27\x1c\0\4", "7z"),
        (b"Rar!\x1a\x07\0", "RAR"),
        (written(tar), "tar"),
        (gzip.compress(gzip.compress(b"a,b")), "packed twice"),
        (gzip.compress(b"RDX3\nX\n\0\0\0\3"), "RData"),
        (gzip.compress(b"X\n\0\0\0\3\0\4"), "RDS"),
        (written(lambda file: scipy.io.savemat(file, {"x": 1})), "MATLAB"),
        (b"\x89HDF\r\n\x1a\n", "HDF5"),
        (written(lambda file: np.save(file, [1])), "NumPy"),
        (written(lambda file: np.savez(file, [1])), "NumPy"),
        (pickle.dumps({"a": 1}), "pickle"),
        (pickle.dumps({"a": 1}, 0), "pickle"),
        (b"ARROW1\0\0", "Feather"),
        (b"\0\1\0\0Standard ACE DB\0", "Access"),
        (b"\x03\x7c\x03\x0f\2\0\0\0\x41\0\x0b\0\0\0", "dBase"),
        (b"\n<!DOCTYPE html>\n<html>", "web page"),
        ('<?xml version="1.0"?>\n<a/>'.encode("utf-16"), "XML"),
        (b"<rows>\n<row a='1'/>\n</rows>", "XML"),
        (b'{\n "cells": [\n  {\n   "cell_type": "code"', "notebook"),
        (b"{'a': 1}\n{'a': 2}\n", "dictionary"),
        (b"-- made today\nCREATE TABLE t (a int, b int);\n", "SQL dump"),
        (b"| classes\nyes, no.\n\ncolour: red, blue.\nsize: big, small.\n", "C4.5"),
        (b"1. Title: Made-up flowers\n\n2. Sources:\n   (a) Nobody\n", "UCI"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_refused_by_name(read, content, name):
    with pytest.raises(Refusal, match=f"^This is .*{name}.*, which Orebench does not read"):
        read(content)


@pytest.mark.parametrize(("file", "name"), [("c45.names", "C4.5"), ("lfs-pointer.csv", "Git LFS")])
def test_what_stands_beside_data_is_refused(inputs, read, file, name):
    with pytest.raises(Refusal, match=name):
        load(inputs / "formats" / file)
    with pytest.raises(Refusal, match=name):
        read((inputs / "formats" / file).read_bytes())


@pytest.mark.parametrize(
    "text",
    [
        "BM,ID3\n1,2\n3,4\n",
        "<table (chair, body)>\n<body (head, table)>\n",
        "<ticker>,<open>\nA,1\nB,2\n",
        "create table,drop table\n1,2\n3,4\n",
        "# Made up.\n# x: continuous.\nx,y\n1,2\n3,4\n",
        "% 1. Title: t\n% x: continuous.\n@relation r\n@attribute x real\n@data\n1\n2\n",
    ],
)
def test_data_that_starts_like_something_else_opens(read, text):
    assert len(read(text))


def test_a_delimiter_overrules_how_text_looks(read):
    data = read('{"a": 1}\t5\n{"a": 2}\t7\n', delimiter="tab", header=False, as_="table")
    assert data.cells("column 2") == [5, 7]

"""ARFF's weights, class and dates, as Weka reads them."""

from datetime import datetime, timedelta

import numpy as np
import pytest

from algorithms.core.data.table import Attribute, Kind, Role, Table
from orebench.files import load, write
from tests.contents import columns, roles, rows
from tests.support import outline


@pytest.fixture
def saved(tmp_path):
    """The lines that Weka heeds, of a table that reads back as it was."""

    def saved(data):
        write(data, tmp_path / "saved.arff")
        back = load(tmp_path / "saved.arff")
        assert (columns(back), outline(back.attributes)) == (
            columns(data),
            outline(data.attributes),
        )
        lines = (tmp_path / "saved.arff").read_text("utf-8").splitlines()
        return list(filter(None, (line.partition("%")[0].strip() for line in lines)))[1:]

    return saved


def test_an_attributes_weight_is_no_value(inputs):
    data = load(inputs / "formats/arff-attr-weight.arff")
    assert (set(data.classes), rows(data)) == ({"y", "n"}, [[1, "y"], [2, "n"]])


def test_one_declared_number_is_no_weight(read):
    assert read("@relation r\n@attribute c {1}\n@data\n1\n").attributes[0].values == ("1",)


def test_weights_are_written_in_braces(inputs, saved):
    lines = saved(load(inputs / "formats/rowweights.arff"))
    assert lines[2:] == ["@data", "u,y,{250}", "v,y,{50}", "u,n,{200}", "v,n,{1000}"]


@pytest.mark.parametrize("order", ["cwx", "wcx", "cxw", "xwc", "wxc", "xcw"])
def test_the_class_is_written_last_and_read_back_in_its_place(saved, order):
    parts = {
        "c": (Attribute("c", Kind.BINARY, Role.TARGET, ("no", "yes")), np.array([1, 0], np.int32)),
        "w": (Attribute("who's, 5%", Kind.NUMERIC, Role.WEIGHT), np.array([0.5, 1e-300])),
        "x": (Attribute("x", Kind.NUMERIC), np.array([7.0, 8])),
    }
    assert saved(Table.of(parts[letter] for letter in order)) == [
        "@attribute x numeric",
        "@attribute c {no,yes}",
        "@data",
        "7,yes,{0.5}",
        "8,no,{1e-300}",
    ]


@pytest.mark.parametrize(
    ("moment", "ending", "written"),
    [
        (datetime(2024, 1, 1, 2, 30), "", "2024-01-01T02:30:00"),
        (datetime(2024, 1, 1, 0, 0, 0, 500_005), ".SSS", "2024-01-01T00:00:00.500"),
        # New York's clocks went from 2:00 to 3:00.
        (datetime(2024, 3, 10, 2, 30), "Z", "2024-03-10T02:30:00+0000"),
    ],
)
def test_dates_are_written_as_java_reads_them(saved, moment, ending, written):
    data = Table.of([(Attribute("d", Kind.DATE), np.array([moment, None], "datetime64[us]"))])
    declared = f"@attribute d date \"yyyy-MM-dd'T'HH:mm:ss{ending}\""
    assert saved(data) == [declared, "@data", written, "?"]


def test_what_the_first_release_wrote_opens_whole(read):
    data = read(
        "@relation r\n\n@attribute c {a,b} % orebench: binary target\n"
        "@attribute n numeric % orebench: numeric weight\n"
        "@attribute d date \"yyyy-MM-dd'T'HH:mm:ss.SSSSSS\" % orebench: date feature\n\n"
        "@data\nb,3,2024-01-01T00:00:00.000005\n"
    )
    assert rows(data) == [["b", 3, datetime(2024, 1, 1, 0, 0, 0, 5)]]
    assert roles(data) == ["target", "weight", "feature"]


def dates(read, date_format, *texts):
    lines = "".join(f"'{text}'\n" for text in texts)
    return read(f"@relation r\n@attribute d date '{date_format}'\n@data\n{lines}").cells("d")


def test_two_digit_years_lie_within_80_years_back_and_20_ahead(read, inputs):
    today = datetime.now().replace(day=15, hour=0, minute=0, second=0, microsecond=0)
    days = [
        today.replace(year=today.year - 80) + timedelta(40),
        today.replace(year=today.year + 20) - timedelta(40),
    ]
    assert dates(read, "dd/MM/yy", *(f"{day:%d/%m/%y}" for day in days)) == days
    assert dates(read, "d/M/yy", "1/2/1830") == [datetime(1830, 2, 1)]
    born = load(inputs / "formats/arff-date-yy.arff").cells("d")
    assert [day.year for day in born] == [1955, 1968, 1969]


def test_java_counts_milliseconds(read):
    found = dates(read, "yyyy HH:mm:ss.S", *(f"2024 10:00:00.{n}" for n in (5, 50, 500)))
    assert [moment.microsecond for moment in found] == [5000, 50_000, 500_000]

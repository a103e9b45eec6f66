"""SPSS, Stata and SAS."""

from datetime import date, datetime

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from algorithms.core.contract.errors import Question, Refusal
from orebench.files import load
from tests.contents import columns, kinds, noted


@pytest.fixture
def survey(tmp_path):
    answers = {
        "mood": [3, 1, 9, 2],
        "sex": [2, 1, 1, 2],
        "age": [30, 89, -1, 41],
        "c": list("abzb"),
    }
    pyreadstat.write_sav(
        pd.DataFrame(answers),
        tmp_path / "survey.sav",
        variable_value_labels={
            "mood": {1: "sad", 2: "calm", 3: "glad", 9: "no answer"},
            "sex": {1: "male", 2: "female"},
            "age": {89: "89 or older"},
            "c": {"a": "apple"},
        },
        variable_measure={"mood": "ordinal", "sex": "nominal", "age": "nominal"},
        missing_ranges={"mood": [9], "age": [{"lo": -9, "hi": -1}], "c": ["z"]},
        compress=True,
    )
    return tmp_path / "survey.sav"


def test_value_labels_and_declared_missing_values(survey):
    data = load(survey)
    assert columns(data) == {
        "mood": ["glad", "sad", None, "calm"],
        "sex": ["female", "male", "male", "female"],
        "age": [30, 89, None, 41],
        "c": ["apple", "b", None, "b"],
    }
    assert kinds(data)[:3] == ["ordinal", "binary", "numeric"]
    assert data.attribute("mood").values == ("sad", "calm", "glad")
    assert noted(data, "9 = no answer") and noted(data, "89 = 89 or older")


def test_the_codes_can_be_had_and_more_marked_missing(survey):
    data = load(survey, kind={"mood": "numeric"}, missing=["male"])
    assert data.cells("mood") == [3, 1, None, 2]
    assert data.cells("sex") == ["female", None, None, "female"]


@pytest.mark.parametrize("kind", ["sav", "por", "dta", "xport", "sas7bdat"])
def test_dates_and_text(tmp_path, kind):
    moment = datetime(1959, 12, 30, 1, 2, 3)
    frame = {
        "D": [date(2024, 3, 1), None],
        "T": [moment, None],
        "S": ["007", "012"],
        "X": [1.25, None],
    }
    getattr(pyreadstat, f"write_{kind}")(pd.DataFrame(frame), tmp_path / "data")
    assert columns(load(tmp_path / "data")) == frame | {"D": [datetime(2024, 3, 1), None]}


@pytest.mark.parametrize("version", [114, 118])
def test_stata_as_pandas_writes_it(tmp_path, version):
    days = [datetime(1955, 4, 1), datetime(2024, 10, 1)]
    frame = pd.DataFrame(
        {"m": days, "q": days, "x": np.float32([3.58, 0.1]), "c": pd.Categorical(["été", "b"])}
    )
    units = {"m": "tm", "q": "tq"}
    frame.to_stata(tmp_path / "a.dta", convert_dates=units, version=version, write_index=False)
    expected = {"m": days, "q": days, "x": [3.58, 0.1], "c": ["été", "b"]}
    assert columns(load(tmp_path / "a.dta")) == expected


def test_a_transport_file_of_two_datasets(tmp_path, read):
    parts = []
    for name, number in (("ONE", 1.5), ("TWO", 2.5)):
        frame = pd.DataFrame({"X": [number]})
        pyreadstat.write_xport(frame, tmp_path / name, table_name=name, file_format_version=5)
        parts.append((tmp_path / name).read_bytes())
    both = parts[0] + parts[1][240:]
    with pytest.raises(Question) as asked:
        read(both)
    assert list(asked.value.answers) == ["ONE", "TWO"]
    assert columns(read(both, sheet="TWO")) == {"X": [2.5]}


def test_text_in_an_undeclared_encoding(tmp_path, read):
    pyreadstat.write_xport(pd.DataFrame({"S": ["cafQ"]}), tmp_path / "a")
    content = (tmp_path / "a").read_bytes().replace(b"cafQ", b"\xe9t\xe9s")
    data = read(content)
    assert data.cells("S") == ["étés"] and noted(data, "guessed")
    assert read(content, encoding="cp1251").cells("S") == ["йtйs"]
    with pytest.raises(Refusal, match="encoding"):
        read(content, encoding="utf-8")

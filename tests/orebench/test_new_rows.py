import pandas as pd
import pytest

import orebench
from algorithms.core.contract.errors import Question, Refusal
from algorithms.core.data.table import Kind, Role
from orebench.files import load_text
from orebench.new_rows import load_like

TRAINING = """code,size,country,grade,version,class
007,1.5,NA,1,1.10,yes
010,2.5,ZA,2,beta,no
007,3.5,TW,1,1.1,yes
010,4.5,ZA,3,beta,no
"""
OPTIONS = {"target": "class", "kind": {"grade": "ordinal"}, "role": {"code": "feature"}}
HEADLESS = "sunny,007,1.5,no\nrainy,010,2.5,yes\nsunny,007,3.5,no\nrainy,010,4.5,yes\n"


@pytest.fixture
def read(tmp_path):
    def read_like(text, schema=None, **options):
        path = tmp_path / "new.csv"
        path.write_text(text, encoding="utf-8")
        first = load_text(TRAINING, name="first", **OPTIONS) if schema is None else schema
        return load_like(path, first, **options)

    return read_like


def rows(data):
    return [list(row) for row in zip(*(data.cells(a.name) for a in data.attributes), strict=True)]


def test_one_row_is_read_with_the_first_files_kinds(read):
    data = read("version,code,size,country,grade\n1.10,007,2,NA,1\n")
    assert rows(data) == [["1.10", "007", 2.0, "NA", "1"]]
    assert data.attribute("grade").kind is Kind.ORDINAL
    assert data.target is None


def test_labels_are_matched_across_case_and_a_trailing_zero_and_gaps_stay_gaps(read):
    data = read("grade,country,class\n2.0,za,YES\nNA,?,NA\n9,FR,no\n")
    assert rows(data) == [["2", "ZA", "yes"], [None, None, None], ["9", "FR", "no"]]
    assert data.target.name == "class"


def test_format_options_apply_and_options_for_absent_columns_do_not_fail(read):
    options = {"target": "class", "ignore": ["note"], "kind": {"grade": "ordinal"}}
    data = read("size:code\n1,500:010\n", delimiter=":", decimal=",", **options)
    assert rows(data) == [[1.5, "010"]]


def test_no_other_column_is_guessed_to_be_the_class(read):
    data = read("size,label\n" + "1.5,a\n2.5,b\n" * 20)
    assert data.target is None and data.attribute("size").role is Role.FEATURE


def test_a_word_among_the_numbers_is_asked_about(read):
    with pytest.raises(Question, match="large") as caught:
        read("size,code\nlarge,007\n")
    assert caught.value.setting == "strays"
    assert rows(read("size,code\nlarge,007\n", strays="missing")) == [[None, "007"]]


@pytest.mark.parametrize("line", ["rainy,007,2,no", "rainy,007,2"])
def test_without_headers_columns_go_by_position(read, line):
    first = load_text(HEADLESS, name="first", header=False, target="column 4")
    data = read(line + "\n", first)
    assert not data.has_header
    assert rows(data)[0][:3] == ["rainy", "007", 2.0]


def test_without_headers_a_class_that_came_first_may_be_absent(read):
    first = load_text("a,1.5,007\nb,2.5,010\n" * 3, name="first", header=False, target="column 1")
    assert rows(read("2,007\n", first)) == [[2.0, "007"]]


def test_columns_that_are_left_out_may_hold_anything(read):
    first = load_text("id,room,x\n1,10,1.5\n2,20,2.5\n", name="first", ignore=["room"])
    assert read("id,room,x\n17b,hall,3\n", first).row_name(0) == "17b"


def test_a_derived_table_stands_for_its_root(read):
    first = load_text(TRAINING, name="first", **OPTIONS)
    binned = orebench.run("discretize", first).dataset
    assert rows(read("size,code\n2,007\n", binned)) == [[2.0, "007"]]


def test_a_dataframes_numbers_become_the_labels():
    first = load_text(TRAINING, name="first", **OPTIONS)
    data = load_like(pd.DataFrame({"grade": [3.0, None], "size": [1, 2]}), first)
    assert rows(data) == [["3", 1.0], [None, 2.0]]


def test_a_file_with_names_but_no_rows_is_refused(read):
    with pytest.raises(Refusal, match="no rows"):
        read("size,code\n")

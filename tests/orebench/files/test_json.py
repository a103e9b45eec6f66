import json

import pandas as pd
import pytest

from algorithms.core.contract.errors import Question, Refusal
from orebench.files import load, load_text, loading, records
from tests.contents import columns, roles

PEOPLE = {"age": [20, 31.5, None], "town": ["Oslo", None, "北京"]}
RECORDS = [dict(zip(PEOPLE, row, strict=True)) for row in zip(*PEOPLE.values(), strict=True)]


def test_an_array_of_records(inputs):
    data = load(inputs / "formats/format-json.json")
    assert columns(data) == {"age": [20, 21, 22, 23, 24], "town": list("AAABB")}


@pytest.mark.parametrize(
    "text",
    [
        *(pd.DataFrame(PEOPLE).to_json(orient=o) for o in ("records", "columns", "split", "index")),
        pd.DataFrame(PEOPLE).to_json(orient="records", lines=True),
        pd.DataFrame(PEOPLE).to_json(orient="table", index=False),
        json.dumps(RECORDS, indent=2),
        json.dumps(PEOPLE),
        json.dumps({"count": 3, "tags": ["a"], "data": RECORDS}),
        json.dumps({"result": {"records": RECORDS}}),
    ],
)
def test_each_layout_is_the_same_table(read, text):
    assert columns(read(text, "people.txt")) == PEOPLE
    assert columns(load_text(text, name="pasted")) == PEOPLE


@pytest.mark.parametrize("orient", ["columns", "split", "index", "table"])
@pytest.mark.parametrize("index", [[3, 9, 11], ["p", "q", "r"]])
def test_an_index_names_the_rows(read, orient, index):
    data = read(pd.DataFrame(PEOPLE, index=index).to_json(orient=orient))
    assert columns(data) == {"index": index, **PEOPLE} and roles(data)[0] == "id"


def test_values_keep_their_digits_and_nested_names(read):
    data = read(
        '{"zip": "01234", "n": 12345678901234567891, "a": {"b": {"c": 1.234}}, "l": [1, "é"]}\n'
        '{"zip": "99999", "n": 5, "a": null, "ok": true, "x": 1e999}\n'
    )
    assert columns(data) == {
        "zip": ["01234", "99999"],
        "n": ["12345678901234567891", "5"],
        "a.b.c": [1.234, None],
        "l": ['[1, "é"]', None],
        "ok": [None, "true"],
        "x": [None, None],
    }


def test_fields_that_come_and_go_stay_in_their_rows(read):
    many = records.CELLS_AT_ONCE // 2
    listed = [{"a": i} for i in range(many)] + [{"b": "x"}] * many + [{"a": "7"}]
    data = read(json.dumps(listed))
    assert data.cells("a") == [*range(many), *[None] * many, 7]
    assert data.cells("b") == [*[None] * many, *["x"] * many, None]


def test_several_arrays_are_asked_about(read):
    text = json.dumps({"nodes": RECORDS, "links": [{"from": 1, "to": 2}]})
    with pytest.raises(Question) as asked:
        read(text)
    assert (asked.value.setting, list(asked.value.answers)) == ("sheet", ["nodes", "links"])
    assert columns(read(text, sheet="nodes")) == PEOPLE


def test_one_record_is_a_row_only_where_one_is_expected(read):
    like = read(json.dumps(RECORDS)).attributes
    assert read('{"age": 5}', "a.jsonl").cells("age") == [5]
    assert read('{"age": 5}', like=like).cells("age") == [5]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"name": "x", "options": {"a": 1}}', "JSON, but not a table"),
        ('[{"page": 1}, [{"a": 1}]]', "JSON, but not a table"),
        ("[\n1,\n2\n]", "JSON, but not a table"),
        ('[{"a": 1},\n{"a": 2}', "cut short at line 2"),
        ('{"a": 1}\n{"a": 2}\n{"a": }\n', "line 3"),
        ('[{"a": 1}]\n[{"a": 2}]', "line 2"),
        ('{"a":' * 200_000, "JSON"),
        ("[]", "no rows"),
    ],
    ids=lambda text: text[:20],
)
def test_other_json_is_refused(read, text, cause):
    with pytest.raises(Refusal, match=cause):
        read(text, "a.json")


@pytest.mark.parametrize("name", ["a.txt", "a.json"])
@pytest.mark.parametrize("text", ["[[7, 8], [7]]\n[[9]]\n", "['a','b']\n['a']", '["a", "b"]'])
def test_bare_arrays_are_plain_text(read, monkeypatch, name, text):
    def plain(text, reading):
        raise Refusal("plain")

    last = loading.Format("plain", lambda *_: True, plain)
    monkeypatch.setattr(loading, "TEXT_FORMATS", (*loading.TEXT_FORMATS[:-1], last))
    with pytest.raises(Refusal, match=r"^plain$"):
        read(text, name)


@pytest.mark.parametrize("comment", ["// exported today", "# a\n# b", "/* two\nlines */"])
@pytest.mark.parametrize("text", [json.dumps(RECORDS), "\n".join(map(json.dumps, RECORDS))])
def test_a_comment_at_the_top_is_skipped(read, comment, text):
    data = read(f"{comment}\n{text}", "people.json")
    assert columns(data) == PEOPLE
    assert any("comment" in note for note in data.notes)

from dataclasses import replace

import numpy as np
import pytest

import orebench
from algorithms.core.contract.errors import Refusal
from algorithms.core.data.conditions import Condition, Conditions, operators_for
from algorithms.core.data.schema_edits import with_kind, with_order, with_role
from algorithms.core.data.table import Kind, Role
from tests.support import table

PEOPLE = table(
    {
        "Age": [22, 38, None, 30, 54],
        "Sex": ["male", "female", "male", "male", None],
        "pay and perks": ["<=50K", ">50K", "<=50K", ">50K", 'a "lot" and more'],
        "size": ["S", "L", "M", "M", "L"],
        "grade": ["9", "10", "9", "7", "10"],
        "day": ["2024-02-29", "2024-03-01T09:30", "2024-03-31", None, "2025-03-01"],
        "name": ["Ann Lee", "Bo", None, "LEEd", "O'Neil"],
    }
)
PEOPLE = with_kind(with_kind(PEOPLE, "day", Kind.DATE), "name", Kind.TEXT)
PEOPLE = with_order(with_kind(PEOPLE, "size", Kind.ORDINAL), "size", ["S", "M", "L"])
CONDITIONS = Conditions("conditions", "Keep if")


def ids(method, data, /, **settings):
    return orebench.run(method, data, **settings).dataset.row_ids.tolist()


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("Age >= 30 and Sex = male", [3]),
        ("Age≥30 AND Sex is not male", [1]),
        ("Age != 30", [0, 1, 4]),
        ("Age is missing and Sex is known", [2]),
        ("pay and perks = <=50K and Age < 30", [0]),
        ('"pay and perks" = "a ""lot"" and more"', [4]),
        ("size > S", [1, 2, 3, 4]),
        ("grade >= 9.5", [1, 4]),
        ("day = 2024-03", [1, 2]),
        ("day <= 2024-03-01", [0, 1]),
        ("name contains lee", [0, 3]),
        ("name lacks lee and name != O'Neil", [1]),
    ],
)
def test_typed_conditions_select_their_rows_and_are_written_back(text, rows):
    assert ids("filter-rows", PEOPLE, conditions=text) == rows
    written = CONDITIONS.text(CONDITIONS.parse(text, PEOPLE))
    assert ids("filter-rows", PEOPLE, conditions=written) == rows


def test_conditions_built_by_mouse_and_any_of_them():
    built = (Condition("Age", ">", "50"), Condition("Sex", "=", "female"))
    assert ids("filter-rows", PEOPLE, conditions=built, match="any") == [1, 4]
    assert "<" not in operators_for(PEOPLE.attribute("Sex"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Height > 3", "no column “Height”"),
        ("Sex = man", "takes female or male"),
        ("Sex < male", "is nominal"),
        ("Age > old", "takes a number"),
        ("day > 15/3/2024", "a date such as"),
        ("name contains a or Age > 3", "match to any"),
        ("Age >", "Give a value"),
        ("Age", "does not start with"),
        ("Age > 99", "No row meets"),
    ],
)
def test_a_mistaken_condition_is_explained(text, message):
    with pytest.raises(Refusal, match=message):
        ids("filter-rows", PEOPLE, conditions=text)


def test_duplicates_agree_with_pandas():
    rng = np.random.default_rng(0)
    data = table(
        {
            "x": rng.choice([0.0, -0.0, 1.5, np.nan], 80),
            "label": rng.choice(["a", "b", None], 80).tolist(),
            "text": rng.choice(["p", "P", None], 80).tolist(),
        }
    )
    data = with_kind(data, "text", Kind.TEXT)
    assert ids("deduplicate", data) == data.to_frame().drop_duplicates().index.tolist()


def test_rows_with_different_ids_are_not_duplicates_unless_asked():
    data = with_role(table({"id": [1, 2, 2], "x": [5, 5, 5]}), "id", Role.ID)
    assert ids("deduplicate", data) == [0, 1]
    assert ids("deduplicate", data, ignore_ids=True) == [0]


def test_outliers_agree_with_numpy():
    x = np.random.default_rng(0).standard_t(2, (200, 2))
    q1, q3 = np.quantile(x, [0.25, 0.75], axis=0, method="inverted_cdf")
    inside = ((x >= q1 - 1.5 * (q3 - q1)) & (x <= q3 + 1.5 * (q3 - q1))).all(axis=1)
    data = table({"a": x[:, 0], "b": x[:, 1]})
    assert ids("remove-outliers", data, reach=1.5) == np.flatnonzero(inside).tolist()


def test_a_mostly_zero_attribute_has_outliers_only_if_it_is_named():
    data = table({"children": [0] * 8 + [1, None]})
    assert len(ids("remove-outliers", data)) == 10
    assert 8 not in ids("remove-outliers", data, attributes="children")


BIG = table({"x": np.arange(5000), "class": ["a"] * 4000 + ["b"] * 999 + ["c"]}, "class")


def test_the_default_sample_is_small_stratified_and_loses_no_class():
    drawn = orebench.run("sample", BIG).dataset
    assert np.bincount(drawn.y).tolist() == [799, 200, 1]
    assert (np.diff(drawn.row_ids) > 0).all() and (drawn.column("x") == drawn.row_ids).all()


def test_every_row_is_equally_likely():
    data = table({"x": range(10)})
    draws = [row for seed in range(300) for row in ids("sample", data, size="30%", seed=seed)]
    assert len(draws) == 900 and np.bincount(draws) == pytest.approx(90, abs=30)


def test_copies_keep_their_row_id():
    drawn = ids("sample", BIG, method="replacement", size="100%")
    assert len(drawn) == 5000 and len(set(drawn)) == pytest.approx(0.632 * 5000, abs=80)
    with pytest.raises(Refusal, match="only 5,000"):
        ids("sample", BIG, size=5001)


@pytest.mark.parametrize("method", ["simple", "replacement", "stratified"])
def test_sampling_counts_is_sampling_repeated_rows(method):
    counts = np.array([5, 0, 40, 15])
    counted = table({"x": range(4), "class": list("abab"), "n": counts}, "class", "n")
    repeated = counted.without(["n"]).take(np.repeat(np.arange(4), counts))
    repeated = replace(repeated, row_ids=np.arange(60))
    ours, theirs = (orebench.run("sample", d, method=method).dataset for d in (counted, repeated))
    assert np.repeat(ours.column("x"), ours.weights.astype(int)).tolist() == theirs.cells("x")


def test_encoding_labels():
    coded = orebench.run("encode", PEOPLE, attributes="Sex, size").dataset
    assert [a.name for a in coded.attributes[:3]] == ["Age", "Sex=female", "Sex=male"]
    assert coded.cells("Sex=male") == [1, 0, 1, 1, None]
    assert coded.cells("size") == [0, 1, 0.5, 0.5, 1]
    ranked = orebench.run("encode", PEOPLE, ordinal="rank", drop_first=True).dataset
    assert ranked.cells("size") == [1, 3, 2, 2, 3] and "Sex=female" not in ranked


def test_an_encoded_column_never_overwrites_another():
    coded = orebench.run("encode", table({"a": ["x", "y"], "a=x": [7, 8]})).dataset
    assert (coded.cells("a=x"), coded.cells("a=x′")) == ([7, 8], [1, 0])

import numpy as np
import pandas as pd
import pytest

import orebench
from algorithms.catalogue import find
from algorithms.core.contract.errors import Refusal
from algorithms.core.data.schema_edits import with_kind, with_order
from algorithms.core.data.table import Kind, Role
from algorithms.core.storage.codec import from_bytes, to_bytes
from orebench.samples import load_sample
from tests.algorithms.shelf import shelf
from tests.support import assert_formulas_hold, outline, table


def combined(method, first, second, /, **settings):
    return orebench.run(method, first, other=second, **settings)


@pytest.mark.parametrize(
    ("keep", "how"), [("first", "left"), ("matched", "inner"), ("all", "outer")]
)
def test_a_join_agrees_with_pandas(keep, how):
    rng = np.random.default_rng(0)

    def random(column, low):
        keys = {"k": rng.integers(low, low + 9, 30), "j": rng.choice(["p", "q"], 30).tolist()}
        return table({**keys, column: rng.random(30)})

    def rows(frame):
        return sorted(frame.astype({"j": str}).fillna(-1).itertuples(index=False, name=None))

    first, second = random("a", 0), random("b", 3)
    made = combined("join", first, second, key="k, j", keep=keep).dataset
    assert made.origin is None and made.row_ids.tolist() == list(range(len(made)))
    assert rows(made.to_frame()) == rows(first.to_frame().merge(second.to_frame(), how, ["k", "j"]))


def test_a_join_reports_what_did_not_fit():
    outcome = combined("join", load_sample("customers"), load_sample("accounts"))
    assert outcome.tables["unmatched"]["key"].tolist() == ["C8", "C10", "C15"]
    assert outcome.tables["conflicts"].values.tolist() == [["C4", "region", "north", "east"]]
    assert outcome.tables["redundant"].values.tolist()[0][:2] == ["monthly_pay", "income"]
    assert outcome.dataset.cells("region")[3:6] == ["north", "south", "south"]
    assert outcome.dataset.attribute("region (accounts)").role is Role.IGNORED


@pytest.mark.parametrize("keep", ["first", "matched", "all"])
def test_a_join_tells_of_the_gaps_that_it_fills(keep):
    outcome = combined("join", load_sample("customers"), load_sample("accounts"), keep=keep)
    assert outcome.tables["filled"].values.tolist() == [["C6", "region", "south"]]
    assert "Filled from accounts: 1 missing value of region." in outcome.notes
    assert "Filled" in [step.title for step in outcome.working]


@pytest.mark.parametrize("swap", [False, True])
def test_keys_match_across_names_and_kinds_but_missing_ones_never(swap):
    sides = [("no", table({"no": [7, 8, None], "a": [1, 2, 3]}))]
    sides.insert(not swap, ("code", table({"code": [None, "007", "9"], "b": [4, 5, 6]})))
    (key, first), (other_key, second) = sides
    made = combined("join", first, second, key=key, other_key=other_key, keep="matched").dataset
    assert (made.cells("a"), made.cells("b")) == ([1], [5])


def test_an_exploding_join_is_refused():
    first, second = (table({"k": ["a", "b"] * 50_000, name: np.zeros(100_000)}) for name in "xy")
    with pytest.raises(Refusal, match="5,000,000,000 rows"):
        combined("join", first, second)


def test_a_join_that_repeats_labelled_rows_has_no_class():
    customers = table({"k": [1, 2], "class": ["a", "b"]}, "class")
    assert combined("join", customers, table({"k": [1, 2], "x": [3, 4]})).dataset.target
    assert not combined("join", customers, table({"k": [1, 1], "x": [3, 4]})).dataset.target


def test_appending_reconciles_columns_labels_and_kinds():
    first = table(
        {"pay": ["<=50K", ">50K"], "quality": ["8", "10"], "x": [1, 2], "own": [1, 2]},
        "pay",
        name="a",
    )
    second = table({"X": ["3", "n/k"], "quality": [9, 8], "pay": [">50K.", "<=50K."]}, name="b")
    made = combined("append", first, second, source=True).dataset
    assert (made.classes, made.y.tolist()) == (("<=50K", ">50K"), [0, 1, 1, 0])
    assert made.attribute("quality").values == ("8", "9", "10")
    assert made.cells("quality") == ["8", "10", "9", "8"]
    assert made.cells("x") == ["1", "2", "3", "n/k"]
    assert made.cells("own") == [1, 2, None, None]
    assert made.cells("source") == ["a", "a", "b", "b"]


def test_long_ids_keep_every_digit():
    made = combined("append", table({"id": [7]}), table({"id": ["123456789012345678"]})).dataset
    assert made.cells("id") == ["7", "123456789012345678"]


def test_labels_that_a_table_tells_apart_stay_apart():
    made = combined("append", table({"gene": ["AA", "Aa"]}), table({"gene": ["aa"]})).dataset
    assert made.cells("gene") == ["AA", "Aa", "aa"]


def test_an_order_survives_only_if_it_covers_every_label():
    def sizes(*order):
        return with_order(with_kind(table({"s": list(order)}), "s", Kind.ORDINAL), "s", order)

    wider = combined("append", sizes("S", "L"), sizes("S", "M", "L")).dataset.attribute("s")
    assert (wider.kind, wider.values) == (Kind.ORDINAL, ("S", "M", "L"))
    assert (
        combined("append", sizes("S", "L"), sizes("M")).dataset.attribute("s").kind is Kind.NOMINAL
    )


def test_appended_rows_without_a_weight_count_once():
    made = combined("append", table({"x": [1], "n": [5]}, weight="n"), table({"x": [2]})).dataset
    assert made.weights.tolist() == [5, 1]


def test_counts_appended_to_plain_rows_still_count():
    made = combined("append", table({"x": [2]}), table({"x": [1], "n": [5]}, weight="n")).dataset
    assert made.weights.tolist() == [1, 5]


@pytest.mark.parametrize(
    "step", [("select-features", {}), ("sample", {"method": "replacement", "size": "100%"})]
)
def test_a_new_root_does_not_hide_a_leak_unasked(step):
    iris = load_sample("iris")
    prepared = orebench.run(step[0], iris, **step[1]).dataset
    with pytest.raises(Refusal, match="hide that from evaluation"):
        combined("append", iris, prepared)
    assert len(combined("append", iris, prepared, freeze=True).dataset) == 300


@pytest.mark.parametrize("settings", [{}, {"key": "y", "keep": "all"}], ids=["append", "join"])
def test_any_two_awkward_tables_combine_or_are_refused(settings):
    tables = list(shelf().values())
    mixed = with_kind(with_kind(tables[0], "x", Kind.TEXT), "colour", Kind.ORDINAL)
    for first, second in [pair for t in tables for pair in ((t, mixed), (mixed, t), (t, t))]:
        try:
            result = combined("join" if settings else "append", first, second, **settings).result
        except Refusal as refusal:
            assert str(refusal).endswith(".")
            continue
        assert_formulas_hold(result.steps())
        assert outline(from_bytes(to_bytes(result), find)) == outline(result)


@pytest.mark.parametrize("function", ["mean", "sum", "median", "min", "max"])
def test_aggregating_counts_agrees_with_pandas_on_repeated_rows(function):
    rng = np.random.default_rng(0)
    counts = rng.integers(1, 4, 60)
    columns = {
        "a": rng.choice(["p", "q", None], 60).tolist(),
        "b": rng.integers(0, 3, 60),
        "x": np.where(rng.random(60) < 0.1, np.nan, rng.normal(size=60)),
    }
    groups = (
        pd.DataFrame(columns).loc[np.repeat(range(60), counts)].groupby(["a", "b"], dropna=False)
    )
    outcome = orebench.run(
        "aggregate", table({**columns, "n": counts}, weight="n"), by="a, b", function=function
    )
    assert outcome.dataset.cells(f"{function} x") == pytest.approx(groups.x.agg(function).tolist())
    assert outcome.dataset.cells("tuples") == groups.size().tolist()
    assert_formulas_hold(outcome.working)


def test_dates_roll_up():
    days = ["2023-12-31", "2024-01-01", "2024-03-31T23:00", "2024-04-01", None]
    sales = with_kind(table({"day": days, "sales": [1, 2, 4, 8, 16]}), "day", Kind.DATE)
    quarters = orebench.run("aggregate", sales, period="quarter", function="sum").dataset
    assert quarters.cells("day") == ["2023 Q4", "2024 Q1", "2024 Q2", None]
    assert quarters.cells("sum sales") == [1, 6, 8, 16]
    assert orebench.run("aggregate", sales, period="year").dataset.cells("tuples") == [1, 3, 1]


@pytest.mark.parametrize(("function", "wanted"), [("sum", 0.6), ("mean", 0.15), ("median", 0.15)])
def test_prices_aggregate_to_the_decimals_that_a_hand_gives(function, wanted):
    data = table({"shop": list("aaaab"), "price": [0.1, 0.2, 0.1, 0.2, 1e-16]})
    made = orebench.run("aggregate", data, function=function).result.dataset
    assert made.column(f"{function} price").tolist() == [wanted, 1e-16]

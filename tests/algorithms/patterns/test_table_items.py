"""Tables mined as attribute=value items."""

from dataclasses import replace

import numpy as np
import pytest

import orebench
from algorithms.core.contract.errors import Refusal
from algorithms.core.data.table import Kind, Role
from algorithms.core.show.working import Subject
from tests.support import outline, table


def single_items(data, **settings):
    itemsets = orebench.run("fp-growth", data, min_support=1, **settings).tables["itemsets"]
    singles = itemsets[itemsets["length"] == 1]
    return dict(zip(singles["itemset"], singles["count"], strict=True))


def changed(data, name, **changes):
    return data.with_columns([(replace(data.attribute(name), **changes), data.column(name))])


def test_values_and_the_class_are_items_and_missing_values_and_ids_are_not():
    data = table({"id": list("123"), "colour": ["r", None, "r"], "class": list("aab")}, "class")
    items = single_items(changed(data, "id", role=Role.ID))
    assert items == {"colour=r": 2, "class=a": 2, "class=b": 1}


def test_only_presence_is_an_item():
    columns = {
        "milk": [1, 0, 1],
        "tea": list("010"),
        "none": list("000"),
        "bread": ["t", None, "t"],
        "test": list("NNP"),
    }
    data = changed(table(columns), "test", kind=Kind.ASYMMETRIC_BINARY)
    assert single_items(data) == {"milk": 2, "tea": 1, "bread": 2, "test=P": 1}


def test_false_is_a_value_except_in_a_one_hot_table():
    columns = {"milk": ["True", "False"], "tea": ["True", "True"]}
    assert single_items(table(columns)) == {"milk": 1, "tea": 2}
    assert single_items(table({**columns, "day": list("ab")}))["milk=False"] == 1


def test_numbers_are_binned_by_equal_frequency():
    data = table({"price": [4, 8, 15, 21, 21, 24, 25, 28, 34], "doors": [2, 4, 4] * 3})
    assert single_items(data) == {
        "price=4…15": 3,
        "price=21…24": 3,
        "price=25…34": 3,
        "doors=2": 3,
        "doors=4": 6,
    }


def test_a_table_of_zeros_is_refused():
    with pytest.raises(Refusal, match="No transaction holds an item"):
        single_items(table({"milk": [0, 0]}))


@pytest.mark.usefixtures("every_way")
@pytest.mark.parametrize(
    "settings",
    [
        {"method": "fp-growth"},
        {"method": "fp-growth", "patterns": "closed"},
        {"method": "apriori"},
        {"method": "apriori", "improvement": "hashing"},
        {"method": "apriori", "improvement": "transaction-reduction"},
        {"method": "apriori", "improvement": "partitioning"},
        {"method": "apriori", "improvement": "sampling"},
    ],
)
def test_a_weight_of_two_counts_as_two_rows(settings):
    rng = np.random.default_rng(0)
    columns = {name: rng.choice(list("xyz"), 30).tolist() for name in "abc"}
    columns["size"], counts = rng.integers(0, 20, 30), rng.integers(0, 6, 30)
    repeated = table(columns).take(np.repeat(np.arange(30), counts))
    weighted = table({**columns, "n": counts}, weight="n")
    own = {"min_support": "8%", **settings}
    method = own.pop("method")
    expected, found = (orebench.run(method, data, **own).result for data in (repeated, weighted))
    assert len(expected.tables["rules"])
    for name in ("itemsets", "rules"):
        assert outline(found.tables[name]) == outline(expected.tables[name])
    assert (
        counts[found.rows(Subject("rule", 0))].sum() == found.tables["rules"].cells("count", [0])[0]
    )
    outline(found)


def test_fractional_weights_are_refused():
    with pytest.raises(Refusal, match="whole numbers"):
        single_items(table({"a": list("xy"), "n": [1.5, 2]}, weight="n"))

"""No two sequences or patterns of a dataset are written alike."""

from hypothesis import given, settings
from hypothesis import strategies as st

import orebench
from algorithms.core.data.baskets import Baskets
from algorithms.core.data.sequences import Sequences
from orebench.cli.reading import describe_text

TWO_MEANINGS = "4 -1 6 -1 -2\n" * 3 + "46 -1 -2\n" * 2
ITEMS = ["4", "6", "46", "a", "b", "ab", "a, b", "(a", "b)", '"a"', " a", "a b"]


def test_an_item_is_not_two_in_a_row(tmp_path):
    path = tmp_path / "two-meanings.seq"
    path.write_text(TWO_MEANINGS)
    data = orebench.load(path)
    found = orebench.run("gsp", data, min_support=2).tables["patterns"]
    counts = dict(zip(found["pattern"], found["count"], strict=True))
    assert counts == {"<4>": 3, "<6>": 3, "<46>": 2, "<4, 6>": 3}
    assert describe_text(data).count("<46>") == 2


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.data())
def test_different_sequences_are_written_differently(draw):
    items = draw.draw(st.lists(st.sampled_from(ITEMS), min_size=2, max_size=4, unique=True))
    elements = [(a,) for a in items] + [(a, b) for a in items for b in items if a < b]
    sequences = [(e,) for e in elements] + [(e, f) for e in elements for f in elements]
    data = Sequences.of(sequences)
    assert len({data.text(each) for each in sequences}) == len(sequences)


def test_an_item_with_a_comma_is_not_an_itemset():
    data = Baskets.of([["milk", "whole"], ["milk, whole"]])
    found = orebench.run("apriori", data, min_support=1).tables["itemsets"]["itemset"]
    assert sorted(found) == ['"milk, whole"', "milk", "milk, whole", "whole"]

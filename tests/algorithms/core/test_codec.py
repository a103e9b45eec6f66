import json
import math
from dataclasses import replace
from datetime import datetime
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from algorithms.core.contract.context import Trace
from algorithms.core.contract.method import Configured
from algorithms.core.data.baskets import Baskets
from algorithms.core.data.belief_network import Network, Variable
from algorithms.core.data.sequences import Sequences
from algorithms.core.data.table import Attribute, Kind, Role, Table
from algorithms.core.show.figures import Axis, Graph, Matrix, Points, Tree
from algorithms.core.show.result_table import ColumnTable
from algorithms.core.storage.codec import (
    Damaged,
    Unknown,
    Unstorable,
    decode,
    encode,
    from_bytes,
    to_bytes,
)
from algorithms.edits.selected_rows import SELECTED_ROWS
from tests.support import outline, table


def again(value):
    return from_bytes(to_bytes(value))


def no_methods(method_id):
    return None


plain_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner).map(tuple) | st.dictionaries(st.text(), inner),
    max_leaves=12,
)


@given(plain_values)
def test_plain_values_come_back_as_they_were(value):
    json.dumps(encode(value)[0], allow_nan=False)
    assert repr(again(value)) == repr(value)


@given(
    hnp.arrays(
        st.sampled_from(["?", "u1", "i4", "i8", "f4", "f8", "M8[us]", "U3"]),
        hnp.array_shapes(min_dims=0, max_dims=3, min_side=0),
    )
)
def test_arrays_keep_their_type_shape_and_values(array):
    np.testing.assert_array_equal(again(array.T), array.T, strict=True)


@given(st.lists(st.none() | st.text(st.characters()), max_size=100))
def test_texts_come_back_without_pickle(texts):
    column = np.array(texts, object)
    assert all(array.dtype != object for array in encode(column)[1])
    assert again(column).tolist() == texts
    assert again(tuple(texts * 3)) == tuple(texts * 3)


def test_more_texts_than_are_handled_at_once():
    pieces = ["", None, "a\r", "\nb", "é\0", "\ud800", "\udc00", "광석", "\ufeff😀"]
    texts = [pieces[i] for i in np.random.default_rng(0).integers(0, len(pieces), 25_000)]
    assert again(np.array(texts, object)).tolist() == texts


@pytest.mark.parametrize("change", [-1, 1, 2**62])
def test_lengths_that_do_not_add_up_to_the_texts(change):
    document, (utf8, lengths) = encode(np.array(["ore", "bench"], object))
    with pytest.raises(Damaged, match="do not add up"):
        decode(document, [utf8, lengths + np.array([0, change])], no_methods)


@pytest.mark.parametrize(
    "value",
    [
        np.float32(0.1),
        np.float64(-math.inf),
        np.uint64(2**64 - 1),
        np.bool_(True),
        np.datetime64("2024-03-15T01:02:03.000004"),
        np.datetime64("NaT", "us"),
        datetime(2024, 3, 15, 1, 2, 3, 4),
        Kind.ORDINAL,
        "\udc80",
        {"object": 0, "dict": {"array": 1}},
        np.array([[1.5, None], ["a", datetime(2024, 3, 1)]], object),
        tuple(range(100)),
    ],
    ids=repr,
)
def test_rarer_values_keep_their_type(value):
    assert repr(again(value)) == repr(value)


def test_what_is_shared_is_stored_once_and_comes_back_shared():
    column = np.arange(5.0)
    data = Table.of([(Attribute("x", Kind.NUMERIC), column)])
    value = (data, data, replace(data, name="other"), column)
    assert len(encode(value)[1]) == 2
    first, second, renamed, _ = again(value)
    assert first is second
    assert np.shares_memory(first.column("x"), renamed.column("x"))
    assert len(encode(again(value))[1]) == 2


def test_views_of_one_array_are_not_confused():
    square = np.arange(9).reshape(3, 3)
    views = (square, square.T, square[0], square[:, 0], square[0, :2], square.view(np.uint64))
    assert outline(again(views)) == outline(views)


def test_a_chain_deeper_than_the_recursion_limit():
    chain = Trace()
    for depth in range(1, 3001):
        chain = Trace((chain,), depth)
    link, depths = again(chain), []
    while link.events:
        depths.append(link.left_out)
        (link,) = link.events
    assert depths == list(range(3000, 0, -1))


def test_a_method_is_its_id():
    written = to_bytes(Configured(SELECTED_ROWS, {}))
    assert b"algorithms" not in written
    assert from_bytes(written, {"selected-rows": SELECTED_ROWS}.get).method is SELECTED_ROWS
    with pytest.raises(Unknown, match="selected-rows"):
        from_bytes(written)


@pytest.mark.parametrize("value", [{1}, Fraction(1, 2), {1: 2}, len, np.array([1j])], ids=repr)
def test_what_has_no_notation_is_not_stored(value):
    with pytest.raises(Unstorable):
        encode(value)


@pytest.mark.parametrize(
    "described",
    [
        {"type": "os.system", "fields": {}},
        {"type": "axis", "fields": {"logarithmic": True}},
        {"type": "attribute", "fields": {"name": "x", "kind": {"enum": ["kind", "colour"]}}},
    ],
)
def test_a_type_field_or_choice_of_a_later_release_is_unknown(described):
    with pytest.raises(Unknown):
        decode({"objects": [described], "root": None}, [], no_methods)


def test_a_field_that_a_file_predates_has_its_default():
    document = {"objects": [{"type": "axis", "fields": {"title": "x"}}], "root": {"object": 0}}
    assert outline(decode(document, [], no_methods)) == outline(Axis("x"))


@pytest.mark.parametrize(
    "objects",
    [
        [{"type": "trace", "fields": {"events": [{"object": 0}]}}],
        [{"type": "trace", "fields": {"events": [{"array": -1}]}}],
        [{"type": "attribute", "fields": {}}],
        [{"type": "kind", "fields": {}}],
        [{"tuple": [{"scalar": ["O", 1]}]}],
        [{"tuple": [{"enum": ["axis", "x"]}]}],
        [7],
    ],
)
def test_a_senseless_document_is_damaged(objects):
    with pytest.raises(Damaged):
        decode({"objects": objects, "root": None}, [np.arange(2)], no_methods)


def test_texts_cannot_be_multiplied_by_naming_their_array_again():
    document, arrays = encode(("text",) * 100)
    document["objects"] *= 2
    with pytest.raises(Damaged, match="too many texts"):
        decode(document, arrays, no_methods)


def unsound():
    two, three = np.arange(2), np.arange(3)
    data = table({"x": [1, 2], "c": ["a", "b"]})
    baskets = Baskets.of([["a", "b"], ["b"]])
    tree = Tree("t", np.array([-1, 0, 0]), ("n",), np.zeros(3, int), three)
    return {
        "a number for a string": Axis(7),
        "a string in a pair of numbers": Axis(span=(0, "1")),
        "a pair of three": Axis(span=(0, 1, 2)),
        "a word outside a literal": Points(two, two, symbol="star"),
        "real numbers as keys": Points(two, two, keys=np.ones(2)),
        "a string for an enum": Attribute("x", "numeric"),
        "a repeated label": Attribute("x", Kind.NOMINAL, values=("a", "a")),
        "labels as weights": Attribute("x", Kind.NOMINAL, Role.WEIGHT),
        "a code past the labels": replace(data, columns=(two * 1.0, two + 1)),
        "a code below missing": replace(data, columns=(two * 1.0, two - 2)),
        "texts as numbers": replace(data, columns=(np.array(["a", "b"], object), two)),
        "an item past the items": replace(baskets, codes=three),
        "offsets that go back": replace(baskets, offsets=np.array([0, 4, 3])),
        "offsets that stop short": replace(baskets, offsets=three),
        "too few times": replace(Sequences.of([["a", "b"]]), times=np.ones(1)),
        "a parent that is absent": Network((Variable("a", ("y",), ("b",), np.ones((1, 1))),)),
        "a cycle in a tree": replace(tree, parents=np.array([-1, 2, 1])),
        "a text past the texts": replace(tree, text_of=three),
        "an edge to nowhere": Graph("g", ("a",), two[None]),
        "too few labels": Matrix("m", np.eye(2), ("a",), ("a", "b")),
        "ragged columns": ColumnTable("t", {"a": two, "b": three}),
    }


@pytest.mark.parametrize("fault", unsound())
def test_a_value_that_breaks_its_annotations_or_invariants_is_damaged(fault):
    with pytest.raises(Damaged):
        again(unsound()[fault])

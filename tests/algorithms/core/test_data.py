import numpy as np
import pytest
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from algorithms.core.contract.errors import Refusal
from algorithms.core.data.baskets import Baskets
from algorithms.core.data.encoder import fit_encoder
from algorithms.core.data.schema_edits import with_kind, with_order, with_role
from algorithms.core.data.sequences import Sequences
from algorithms.core.data.table import Kind, Role
from tests.support import table

PEOPLE = table(
    {"age": [30, None, 10, 2.5], "size": ["S", "L", None, "M"], "ok": list("ynyn")}, "ok"
)


def test_a_table_cannot_be_written_to():
    with pytest.raises(ValueError, match="read-only"):
        PEOPLE.column("age")[0] = 1


def test_rows_keep_their_ids():
    some = PEOPLE.take(np.array([3, 0]))
    assert some.row_ids.tolist() == [3, 0]
    assert some.locate(np.array([0, 3])).tolist() == [1, 0]
    assert some.row_name(0) == "row 4"


def test_a_kind_changes_and_changes_back_with_nothing_lost():
    nominal = with_kind(PEOPLE, "age", Kind.NOMINAL)
    assert nominal.attribute("age").values == ("2.5", "10", "30")
    assert with_kind(nominal, "age", Kind.NUMERIC).cells("age") == [30, None, 10, 2.5]
    assert with_kind(PEOPLE, "size", Kind.TEXT).cells("size") == ["S", "L", None, "M"]


@pytest.mark.parametrize(
    ("kind", "reason"), [(Kind.NUMERIC, "“L” is not"), (Kind.BINARY, "3 values")]
)
def test_an_impossible_kind_is_refused(kind, reason):
    with pytest.raises(Refusal, match=reason):
        with_kind(PEOPLE, "size", kind)


def test_an_order_changes_the_codes_and_not_the_values():
    ordered = with_order(PEOPLE, "size", ["S", "M", "L", "XL"])
    assert ordered.column("size").tolist() == [0, 2, -1, 1]
    assert ordered.cells("size") == PEOPLE.cells("size")
    with pytest.raises(Refusal, match="leaves out L"):
        with_order(PEOPLE, "size", ["S", "M"])


def test_there_is_one_class_and_weights_are_known():
    assert with_role(PEOPLE, "size", Role.TARGET).attribute("ok").role is Role.FEATURE
    with pytest.raises(Refusal, match="row 2"):
        with_role(PEOPLE, "age", Role.WEIGHT)


@pytest.mark.parametrize(
    ("scale", "peer"), [("z-score", StandardScaler), ("min-max", MinMaxScaler)]
)
def test_scaling_agrees_with_scikit_learn(scale, peer):
    x = np.random.default_rng(0).normal(5, [1, 30, 0], (40, 3))
    data = table(dict(zip("abc", x.T, strict=True)))
    assert fit_encoder(data, scale).encode(data) == pytest.approx(peer().fit_transform(x))


@pytest.mark.parametrize(("factor", "scale"), [(9, "none"), (11, "z-score")])
def test_auto_standardises_only_past_tenfold(factor, scale):
    data = table({"a": [1, 2, 3], "b": [factor, 2 * factor, 3 * factor], "same": [1, 1, 1]})
    assert fit_encoder(data, "auto").scale == scale


def test_the_encoder_fills_gaps_codes_labels_and_leaves_the_class_out():
    encoder = fit_encoder(PEOPLE, "none")
    assert encoder.names == ("age", "size=L", "size=M", "size=S")
    expected = [[42.5 / 3, 1, 0, 0], [10, 1 / 3, 1 / 3, 1 / 3]]
    assert encoder.encode(PEOPLE)[1:3] == pytest.approx(np.array(expected))


def test_a_column_of_ticks_and_gaps_is_coded_as_present_or_not():
    bought = table({"milk": ["t", None, "t"]})
    assert fit_encoder(bought, "none").encode(bought).tolist() == [[1], [0], [1]]


def test_baskets_and_sequences_can_be_taken_from():
    baskets = Baskets.of([["b", "a", "b"], [], ["c", "a"]]).take(np.array([2, 1]))
    assert [baskets.basket(0), baskets.basket(1), baskets.items] == [["c", "a"], [], ("a", "c")]
    assert baskets.row_name(0) == "T3"
    sequences = Sequences.of([["a"], ["b", "ac", "d"]]).take(np.array([1]))
    assert sequences.text(sequences.sequence(0)) == "<b(ac)d>"
    assert sequences.times.tolist() == [1, 2, 3]

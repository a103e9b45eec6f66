from dataclasses import replace

import numpy as np
import pytest
from sklearn.impute import SimpleImputer

import orebench
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.method import Behaviour
from tests.support import table

DATA = table(
    {
        "x": [1, 3, None, 10, 30, None],
        "colour": ["red", None, "blue", "red", "red", "blue"],
        "class": ["a", "a", "a", "b", "b", None],
    },
    "class",
)


@pytest.mark.parametrize(
    ("method", "strategy"), [("mean", "mean"), ("median", "median"), ("mode", "most_frequent")]
)
def test_it_agrees_with_scikit_learn(method, strategy):
    rng = np.random.default_rng(0)
    values = np.where(rng.random(60) < 0.2, np.nan, rng.integers(0, 30, 60))
    filled = orebench.run("impute", table({"v": values}), method=method).dataset.column("v")
    assert filled == pytest.approx(
        SimpleImputer(strategy=strategy).fit_transform(values[:, None])[:, 0]
    )


def test_labels_get_the_mode_and_the_class_is_left_alone():
    filled = orebench.run("impute", DATA).dataset
    assert (filled.cells("colour")[1], filled.cells("class")[5]) == ("red", None)
    with pytest.raises(Refusal, match="invent answers"):
        orebench.run("impute", DATA, attributes="class")


def test_a_constant():
    filled = orebench.run("impute", DATA, method="constant", number=-1).dataset
    assert (filled.cells("x")[2], filled.cells("colour")[1]) == (-1, "unknown")


def test_filling_within_the_class_is_for_training_rows_only():
    filled = orebench.run("impute", DATA, within="class").dataset
    assert filled.cells("x") == [1, 3, 2, 10, 30, 11]
    assert filled.origin.behaviour is Behaviour.TRAINING_ONLY


def test_a_group_without_values_takes_the_overall_statistic():
    filled = orebench.run("impute", DATA, within="colour").dataset
    assert filled.cells("x")[2] == 11
    assert filled.origin.behaviour is Behaviour.FITTED


def test_an_attribute_without_gaps_in_training_still_fills_new_rows():
    fitted = orebench.run("impute", table({"v": [1, 2, 6]})).dataset.origin.fitted
    assert fitted.apply(table({"v": [None]}), Context()).cells("v") == [3]


def test_rows_are_dropped_from_training_only():
    complete = orebench.run("impute", DATA, method="drop-rows").dataset
    assert complete.row_ids.tolist() == [0, 3, 4]
    assert complete.origin.behaviour is Behaviour.TRAINING_ONLY


def test_a_number_that_is_only_guessed_to_be_the_target_does_not_stop_it():
    data = table({"x": [1, None, 3], "price": [5, 6, 7]}, "price")
    guessed = data.with_columns([(replace(data.target, guessed=True), data.column("price"))])
    assert orebench.run("impute", guessed).result.dataset.column("x").tolist() == [1, 2, 3]

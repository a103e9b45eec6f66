import numpy as np
import pytest
from sklearn.preprocessing import KBinsDiscretizer

import orebench
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.method import Behaviour
from orebench.samples import load_sample
from tests.support import table

PRICES = [4, 8, 15, 21, 21, 24, 25, 28, 34]


def derived(method, values, /, **settings):
    return orebench.run(method, table({"v": values}), **settings).dataset


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"by": "means"}, [9, 9, 9, 22, 22, 22, 29, 29, 29]),
        ({"by": "medians"}, [8, 8, 8, 21, 21, 21, 28, 28, 28]),
        ({"by": "boundaries"}, [4, 4, 15, 21, 21, 24, 25, 25, 34]),
        ({"binning": "equal-width"}, [6, 6, 19, 19, 19, 27.75, 27.75, 27.75, 27.75]),
        ({"depth": 4}, [12, 12, 12, 12, 24.5, 24.5, 24.5, 24.5, 34]),
    ],
)
def test_smoothing_the_books_prices(settings, expected):
    assert derived("smooth", PRICES, **settings).column("v").tolist() == expected


def test_smoothing_counts_equal_values_off_as_the_book_does():
    ages = [20, 16, 13, 19, 16, 15]
    smoothed = derived("smooth", ages, depth=3)
    low, high = 44 / 3, 55 / 3
    assert smoothed.column("v") == pytest.approx([high, low, low, high, high, low])
    new = smoothed.origin.fitted.apply(
        table({"v": [16, 16, 16, 16, 16, -5, 99]}), Context()
    ).column("v")
    assert new == pytest.approx([low] * 6 + [high])
    together = derived("smooth", ages, depth=3, ties="together").column("v")
    assert together.tolist() == [19.5, 15, 15, 19.5, 15, 15]


def test_a_new_value_in_an_empty_bin_joins_the_nearest():
    fitted = derived("smooth", [0, 1, 29, 30], binning="equal-width").origin.fitted
    assert fitted.apply(table({"v": [12, 18]}), Context()).column("v").tolist() == [0.5, 29.5]


@pytest.mark.parametrize(
    ("settings", "counts", "labels"),
    [
        ({}, [2, 3, 4], ("< 14", "[14, 24)", "≥ 24")),
        ({"closed": "right"}, [2, 4, 3], ("≤ 14", "(14, 24]", "> 24")),
        ({"method": "equal-frequency"}, [3, 3, 3], ("< 18", "[18, 24.5)", "≥ 24.5")),
        ({"method": "cuts", "cuts": "30, 10"}, [2, 6, 1], ("< 10", "[10, 30)", "≥ 30")),
    ],
)
def test_discretising_the_books_prices(settings, counts, labels):
    binned = derived("discretize", PRICES, **settings)
    assert np.bincount(binned.column("v")).tolist() == counts
    assert binned.attribute("v").values == labels


def test_a_decimal_on_a_cut_is_on_it():
    assert derived("discretize", [0, 0.1, 0.3, 0.7, 1], bins=10).column("v").tolist()[1:4] == [
        1,
        3,
        7,
    ]


@pytest.mark.parametrize(
    ("method", "strategy"), [("equal-width", "uniform"), ("equal-frequency", "quantile")]
)
def test_bins_agree_with_scikit_learn(method, strategy):
    values = np.random.default_rng(0).lognormal(size=200)
    peer = KBinsDiscretizer(
        5, encode="ordinal", strategy=strategy, quantile_method="averaged_inverted_cdf"
    )
    ours = derived("discretize", values, method=method, bins=5).column("v")
    assert ours.tolist() == peer.fit_transform(values[:, None])[:, 0].tolist()


def test_mdl_finds_the_published_cuts_of_iris():
    fitted = orebench.run("discretize", load_sample("iris"), method="entropy").dataset.origin.fitted
    expected = [[5.55, 6.15], [2.95, 3.35], [2.45, 4.75], [0.8, 1.75]]
    assert [cuts.tolist() for cuts in fitted.cuts.values()] == expected


def test_mdl_cuts_nothing_in_noise_unless_told_how_many_bins():
    rng = np.random.default_rng(0)
    noise = table({"v": rng.random(200), "c": rng.choice(["a", "b"], 200).tolist()}, "c")
    assert orebench.run("discretize", noise, method="entropy").values["intervals"] == 1
    assert orebench.run("discretize", noise, method="entropy-bins").values["intervals"] == 3


def test_binning_the_class_is_the_question_and_stands_alone():
    data = table({"x": PRICES, "price": PRICES}, "price")
    features = orebench.run("discretize", data).dataset
    assert features.origin.behaviour is Behaviour.FITTED and not features.classes
    binned = orebench.run("discretize", data, attributes="price").dataset
    assert binned.origin.behaviour is Behaviour.QUESTION and len(binned.classes) == 3
    with pytest.raises(Refusal, match="step of its own"):
        orebench.run("discretize", data, attributes="x, price")

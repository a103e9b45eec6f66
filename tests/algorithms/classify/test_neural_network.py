import numpy as np
import pytest

import orebench
from algorithms.catalogue import find
from algorithms.classify.neural_network.passes import Weights, backpropagate, increments, propagate
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import SettingError
from algorithms.settings import configure
from tests.support import assert_formulas_hold, equations, lines, table

NETWORK = find("neural-network")
BOOK = NETWORK.example.settings["start"]
TUPLE = orebench.load_sample("backprop_tuple")


def test_the_books_update_in_every_figure():
    outcome = orebench.run("neural-network", TUPLE, start=BOOK, updates=1, rate=0.9)
    steps = outcome.working
    worked = {
        line.split(" = ")[0]: equation.value
        for line, equation in zip(lines(steps), equations(steps), strict=True)
    }
    expected = {
        "I_4": -0.7,
        "I_5": 0.1,
        "I_6": -0.104540,
        "O_4": 0.331812,
        "O_5": 0.524979,
        "O_6": 0.473889,
        "Err_4": -0.00872456,
        "Err_5": -0.00654209,
        "Err_6": 0.131169,
        "loss before": 0.138396,
        "loss after": 0.117492,
    }
    assert {name: worked[name] for name in expected} == pytest.approx(expected, rel=1e-5)
    weights = {
        "w14": 0.192148,
        "w24": 0.4,
        "w34": -0.507852,
        "theta4": -0.407852,
        "w15": -0.305888,
        "w25": 0.1,
        "w35": 0.194112,
        "theta5": 0.194112,
        "w46": -0.260829,
        "w56": -0.138025,
        "theta6": 0.218052,
    }
    assert dict(outcome.tables["weights"].to_numpy()) == pytest.approx(weights, rel=1e-5)


@pytest.mark.parametrize(
    "typed",
    [
        BOOK.replace("=", ",").replace(", ", "\n"),
        BOOK.replace("=", " ").replace(",", ";"),
        BOOK.replace("theta", "θ").replace("-", "−").replace("=", " = "),
        BOOK.replace("w14", "W1,4").replace("theta", "b_"),
    ],
)
def test_starting_weights_are_read_as_people_type_them(typed):
    outcome = orebench.run("neural-network", TUPLE, start=typed, updates=1, rate=0.9)
    assert outcome.values["output"] == pytest.approx(0.515248, rel=1e-5)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        (BOOK.replace("w24=0.4,", ""), "also needs w24"),
        (BOOK + ", w16=1", "has no w16"),
        (BOOK.replace("0.4", "0,4"), "“4” is not like"),
    ],
)
def test_a_slip_in_the_starting_weights_is_named(typed, message):
    with pytest.raises(SettingError, match=message):
        orebench.run("neural-network", TUPLE, start=typed)


@pytest.mark.parametrize("sizes", [(3, 1), (3, 4, 2), (2, 3, 3, 4)])
@pytest.mark.parametrize("loss", ["squared-error", "cross-entropy"])
def test_backpropagation_agrees_with_finite_differences(sizes, loss):
    rng = np.random.default_rng(0)
    weights = Weights.random(sizes, rng)
    x, t = rng.normal(size=(5, sizes[0])), rng.integers(2, size=(5, sizes[-1]))

    def mean_loss():
        o = x
        for w, theta in zip(weights.w, weights.theta, strict=True):
            o = 1 / (1 + np.exp(-o @ w - theta))
        squared, entropy = (t - o) ** 2 / 2, -t * np.log(o) - (1 - t) * np.log(1 - o)
        return (squared if loss == "squared-error" else entropy).sum() / 5

    outputs = propagate(weights, x)
    steps = increments(outputs, backpropagate(weights, outputs, t, loss))
    for array, step in zip(weights.arrays, steps, strict=True):
        for place in np.ndindex(array.shape):
            array[place] += 1e-6
            above = mean_loss()
            array[place] -= 2e-6
            assert step[place] == pytest.approx((mean_loss() - above) / 2e-6, abs=1e-7)
            array[place] += 1e-6


def test_the_defaults_learn_what_no_line_separates():
    outcome = orebench.run("neural-network", orebench.load_sample("svm_xor"), evaluation="training")
    assert outcome.values["accuracy"] == 1


@pytest.mark.parametrize(
    "settings", [{}, {"hidden": "5,4", "updates": 9, "decay": 0.01}, {"hidden": 0, "epochs": 20}]
)
def test_the_working_holds_on_real_data(settings):
    outcome = orebench.run("neural-network", orebench.load_sample("wine"), folds=2, **settings)
    assert_formulas_hold(outcome.working)
    assert outcome.values["accuracy"] > 0.9 or "updates" in settings


def test_the_loss_curve_is_shown_while_it_trains(monkeypatch):
    monkeypatch.setattr("algorithms.classify.neural_network.algorithm.REPORT_SECONDS", -1)
    data, shown = table({"x": [0, 1, 2, 3], "class": list("aabb")}, "class"), []
    params = configure(NETWORK, {"epochs": 4}, data).params
    NETWORK.fit(data, params, Context(on_preview=shown.append))
    assert [len(plot.layers[0].y) for plot in shown] == [1, 2, 3]

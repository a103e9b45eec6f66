import numpy as np
import pytest
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import orebench
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.show.working import ROW, Subject
from tests.support import lines, table

FIVE = [200, 300, 400, 600, 1000]


def normalised(values, **settings):
    return orebench.run("normalize", table({"v": values}), **settings).dataset.column("v")


@pytest.mark.parametrize(
    ("values", "settings", "expected"),
    [
        ([12000, 73600, 98000], {}, [0, 0.716279, 1]),
        ([73600], {"method": "z-score", "mean": 54000, "deviation": 16000}, [1.225]),
        ([-986, 917], {"method": "decimal-scaling"}, [-0.986, 0.917]),
        (FIVE, {}, [0, 0.125, 0.25, 0.5, 1]),
        (FIVE, {"new_min": -1}, [-1, -0.75, -0.5, 0, 1]),
        (FIVE, {"method": "z-score"}, [-1.06066, -0.707107, -0.353553, 0.353553, 1.76777]),
        (FIVE, {"method": "z-score-mad"}, [-1.25, -0.833333, -0.416667, 0.416667, 2.08333]),
        (FIVE, {"method": "decimal-scaling"}, [0.02, 0.03, 0.04, 0.06, 0.1]),
        ([1, 2, 3], {"method": "z-score", "divisor": "n-1"}, [-1, 0, 1]),
        ([0.1, 0.1, 0.1], {"method": "z-score"}, [0, 0, 0]),
    ],
)
def test_hand_calculations(values, settings, expected):
    assert normalised(values, **settings) == pytest.approx(expected, rel=1e-5)


def test_a_row_shows_its_formula():
    result = orebench.run("normalize", table({"v": [12000, 73600, 98000]})).result
    assert lines(result.explain(Subject(ROW, 1))) == [
        "v′ = (v − min)/(max − min) = (73600 − 12000)/(98000 − 12000) = 0.716"
    ]


@pytest.mark.parametrize(
    ("method", "peer"), [("min-max", MinMaxScaler), ("z-score", StandardScaler)]
)
def test_new_rows_agree_with_scikit_learn(method, peer):
    rng = np.random.default_rng(0)
    old, new = rng.normal(5, 2, (50, 1)), rng.normal(5, 9, (20, 1))
    old[3] = new[4] = np.nan
    fitted = orebench.run("normalize", table({"v": old[:, 0]}), method=method).dataset.origin.fitted
    np.testing.assert_allclose(
        fitted.apply(table({"v": new[:, 0]}), Context()).column("v"),
        peer().fit(old).transform(new)[:, 0],
    )


def test_the_weights_cannot_be_normalised():
    with pytest.raises(Refusal, match="weights the rows"):
        orebench.run("normalize", table({"v": [1, 2], "w": [1, 3]}, weight="w"), attributes="w")

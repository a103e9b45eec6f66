"""A learner of numbers goes through the same folds as a classifier, with its own scorer."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from sklearn import metrics
from sklearn.linear_model import LinearRegression

import orebench
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.method import Learner
from algorithms.core.contract.model import Model
from algorithms.core.contract.result import Result
from algorithms.core.data.table import Target
from algorithms.core.show.working import Step
from orebench.api import perform
from tests.support import assert_formulas_hold, table


@dataclass
class Line(Model):
    coefficients: np.ndarray

    def predict(self, data):
        return np.polyval(self.coefficients, data.column("x"))

    def explain(self, data, position):
        return [Step("The line", ["a x + b"])]


LINE = Learner(
    id="line",
    title="Line",
    summary="",
    predicts=(Target.NUMBER,),
    fit=lambda data, params, ctx: Line(np.polyfit(data.column("x"), data.outcomes, 1)),
    present=lambda *_: Result(),
)


def points(seed=0, count=60, offset=0.0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=count)
    return x, offset + 3 * x + rng.normal(size=count)


def run(data, **settings):
    return perform(LINE, data, settings, Context())


def errors(y, predicted, weights=None):
    return {
        "rmse": metrics.root_mean_squared_error(y, predicted, sample_weight=weights),
        "mae": metrics.mean_absolute_error(y, predicted, sample_weight=weights),
        "r2": metrics.r2_score(y, predicted, sample_weight=weights),
    }


def assert_scores(outcome, expected):
    assert {name: outcome.values[name] for name in expected} == pytest.approx(expected, rel=1e-6)
    assert_formulas_hold(outcome.working)


@pytest.mark.parametrize("scheme", ["cross-validation", "leave-one-out"])
@pytest.mark.parametrize("offset", [0, 1e8])
def test_each_number_is_predicted_by_the_other_folds(scheme, offset):
    x, y = points(offset=offset)
    outcome = run(table({"x": x, "y": y}, "y"), evaluation=scheme)
    parts = outcome.tables["predictions"].iloc[:, 1].to_numpy()
    predicted = np.empty(len(y))
    for tested in (parts == part for part in set(parts)):
        line = LinearRegression().fit(x[~tested, None], y[~tested])
        predicted[tested] = line.predict(x[tested, None])
    assert_scores(outcome, errors(y, predicted))
    assert "predicts" in outcome.explain(60)[0].blocks[0]


def test_each_fold_has_numbers_from_the_whole_range():
    x, y = points(count=80)
    folds = run(table({"x": x, "y": y}, "y")).tables["predictions"]["fold"].to_numpy()
    highest_quarter = np.argsort(y)[60:]
    assert np.bincount(folds[highest_quarter])[1:].tolist() == [2] * 10


@pytest.mark.parametrize("scheme", ["holdout", "bootstrap", "training"])
def test_rows_without_a_number_are_not_scored(scheme):
    x, y = points()
    y[:5] = np.nan
    outcome = run(table({"x": x, "y": y}, "y"), evaluation=scheme)
    assert 0.6 < outcome.values["rmse"] < 1.4  # the noise has a deviation of 1
    assert outcome.values["tested"] == pytest.approx(18 if scheme == "holdout" else 55)


def test_a_test_file_is_scored():
    (x, y), (new_x, new_y) = points(), points(seed=1)
    new = table({"y": new_y, "x": new_x})
    outcome = run(table({"x": x, "y": y}, "y"), test=new)
    assert_scores(
        outcome, errors(new_y, LinearRegression().fit(x[:, None], y).predict(new_x[:, None]))
    )


def test_a_learner_is_refused_the_other_kind_of_target():
    x, y = points()
    with pytest.raises(Refusal, match="predicts a number"):
        run(table({"x": x, "y": np.where(y > 0, "a", "b").tolist()}, "y"))
    with pytest.raises(Refusal, match="predicts labels"):
        perform(
            replace(LINE, predicts=(Target.CLASS,)), table({"x": x, "y": y}, "y"), {}, Context()
        )


@pytest.mark.parametrize("seed", range(3))
def test_score_takes_columns_of_numbers(seed):
    x, y = points(seed)
    counts = np.random.default_rng(seed).integers(1, 4, len(y))
    columns = {"actual": [*y, 1], "predicted": [*3 * x, None], "n": [*counts, 1]}
    outcome = orebench.run("score", table(columns, weight="n"))
    assert_scores(outcome, errors(y, 3 * x, counts))
    assert any("1 row" in note for note in outcome.notes)

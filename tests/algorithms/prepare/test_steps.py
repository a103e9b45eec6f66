"""What evaluation relies on, for every way of setting up each step."""

import numpy as np
import pytest

import orebench
from algorithms.catalogue import find
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.show.figures import Switchable
from algorithms.core.storage.codec import from_bytes, to_bytes
from algorithms.settings import configure
from tests.algorithms.shelf import shelf
from tests.support import assert_formulas_hold, outline, subjects, table

FITTED = [
    *(("impute", {"method": m}) for m in ("mean", "median", "mode", "constant")),
    ("impute", {"method": "median", "within": "colour"}),
    *(("normalize", {"method": m}) for m in ("min-max", "z-score-mad", "decimal-scaling")),
    ("normalize", {"method": "z-score", "divisor": "n-1"}),
    *(("smooth", {"by": by}) for by in ("means", "medians", "boundaries")),
    ("smooth", {"binning": "equal-width"}),
    ("smooth", {"depth": 3, "ties": "together"}),
    *(("discretize", {"method": m}) for m in ("equal-width", "equal-frequency", "entropy")),
    ("discretize", {"method": "entropy-bins"}),
    ("discretize", {"method": "cuts", "cuts": "2, 5"}),
    *(("select-features", {"method": m}) for m in ("gain", "chi-square", "correlation")),
    *(("select-features", {"method": m}) for m in ("forward", "backward", "exhaustive")),
]
OTHERS = [
    ("impute", {"method": "drop-rows"}),
    ("impute", {"within": "class"}),
    ("filter-rows", {"conditions": "x > 2 and colour != g"}),
    ("remove-outliers", {"reach": 0.5}),
    *(("sample", {"method": m}) for m in ("simple", "replacement", "stratified")),
    *(("encode", {"ordinal": coding}) for coding in ("rank", "one-hot")),
    ("aggregate", {"by": "colour, x", "function": "median"}),
    ("chi-square", {"yates": True}),
    ("correlation", {}),
]


def each(steps):
    names = [f"{method} {' '.join(map(str, settings.values()))}" for method, settings in steps]
    return pytest.mark.parametrize(("method", "settings"), steps, ids=names)


def columns(seed, n=60, spread=9):
    rng = np.random.default_rng(seed)
    x = rng.integers(-1, spread, n)
    return {
        "x": np.where(rng.random(n) < 0.1, np.nan, x),
        "y": rng.normal(0, spread, n).round(1),
        "colour": [None, *"rgb", *rng.choice(["r", "g", "b", None], n - 4)],
        "class": np.where(x + rng.normal(0, 1, n) > 4, "a", "b").tolist(),
    }


def fit(method, settings, data):
    return find(method).fit(data, configure(find(method), settings, data).params, Context())


def cells(data):
    return [data.cells(name) for name in ("x", "y", "colour") if name in data]


@each(FITTED)
def test_new_rows_are_treated_alone_and_without_their_class(method, settings):
    fitted = fit(method, settings, table(columns(0), "class"))
    new = table(columns(1, 20, spread=30), "class")
    together = fitted.apply(new, Context())
    assert together.row_ids.tolist() == new.row_ids.tolist()
    assert together.y.tolist() == new.y.tolist()
    for i in np.arange(len(new))[:, None]:
        assert cells(fitted.apply(new.take(i).without(["class"]), Context())) == cells(
            together.take(i)
        )


@each(FITTED)
@pytest.mark.parametrize("seed", range(3))
def test_a_weight_of_two_is_two_rows(method, settings, seed):
    counts = np.random.default_rng(seed).integers(0, 4, 60)
    repeated = table(columns(seed), "class").take(np.repeat(np.arange(60), counts))
    weighted = table({**columns(seed), "count": counts}, "class", "count")
    new = table(columns(9, 30), "class")
    ours, expected = (
        cells(fit(method, settings, d).apply(new, Context())) for d in (weighted, repeated)
    )
    assert ours == [pytest.approx(column) for column in expected]


@each(
    [(method, {"attributes": "x, y"}) for method in ("impute", "normalize", "smooth", "discretize")]
)
def test_a_named_column_may_have_been_dropped_in_this_fold(method, settings):
    data = table(columns(0), "class")
    params = configure(find(method), settings, data).params
    fold = data.without(["y"])
    done = find(method).fit(fold, params, Context()).apply(fold, Context())
    assert done.cells("x") == fit(method, settings, data).apply(data, Context()).cells("x")


@each(FITTED + OTHERS)
def test_every_setting_is_worked_soundly_and_can_be_stored(method, settings):
    weights = np.random.default_rng(0).random(60) * 3
    weighted = table({**columns(0), "count": weights}, "class", "count")
    for data in (*shelf().values(), weighted):
        try:
            result = orebench.run(method, data, **settings).result
        except Refusal as refusal:
            assert str(refusal).endswith(".") and data is not weighted
            continue
        assert_formulas_hold(result.steps())
        for subject in subjects(result, 3):
            assert_formulas_hold(result.explain(subject))
        for figure in result.figures.values():
            if isinstance(figure, Switchable):
                to_bytes(figure.draw(tuple(len(each.options) - 1 for each in figure.pickers())))
    assert outline(from_bytes(to_bytes(result), find)) == outline(result)

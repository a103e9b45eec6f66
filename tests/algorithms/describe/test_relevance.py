"""Figures open on what goes with the outcome, not on the first columns."""

import numpy as np
import pytest

import orebench
from algorithms.core.show.figures import first_drawing
from tests.support import outline, table


@pytest.fixture(scope="module")
def columns():
    rng, n = np.random.default_rng(0), 300
    leaves = np.arange(n) >= 240
    minutes = rng.normal(size=n) + 3 * leaves
    made = {"line": np.arange(n), **{f"noise{j}": rng.normal(size=n) for j in range(7)}}
    made |= {"minutes": minutes, "charge": 2 * minutes, "calls": rng.normal(size=n) + leaves}
    made |= {"town": rng.choice(list("abc"), n), "sex": rng.choice(list("fm"), n)}
    made["plan"] = np.where(rng.random(n) < 0.2 + 0.6 * leaves, "b", "a")
    made["fate"] = np.where(leaves, "leaves", "stays")
    return {name: column.tolist() for name, column in made.items()}


def test_the_scatter_passes_over_ids_and_twins(columns):
    values = orebench.run("scatter", table(columns, "fate")).values
    assert (values["x"], values["y"]) == ("minutes", "calls")
    values = orebench.run("scatter", table(columns, "calls")).values
    assert (values["x"], values["y"]) == ("minutes", "calls")


def test_chi_square_opens_on_the_class(columns):
    values = orebench.run("chi-square", table(columns, "fate")).values
    assert (values["first"], values["second"]) == ("plan", "fate")


@pytest.mark.parametrize("method", ["histogram", "boxplot"])
def test_the_first_page_has_the_telling_attribute(columns, method):
    figure = orebench.run(method, table(columns, "fate")).result.figures[method]
    assert first_drawing(figure).plots[0].title == "minutes"


def test_the_quantile_plot_and_the_aggregate_open_on_the_telling_attribute(columns):
    data = table(columns, "fate")
    assert orebench.run("quantile-plot", data).values["attribute"] == "minutes"
    chart = orebench.run("aggregate", data).result.figures["chart"]
    assert first_drawing(chart).y.title == "mean minutes"


@pytest.mark.parametrize("target", ["fate", "minutes"])
def test_histograms_show_the_rate_of_the_rarest_class_or_the_mean(columns, target):
    result = orebench.run("histogram", table(columns, target), attributes=["plan"]).result
    y, plan = np.array(columns[target]), np.array(columns["plan"])
    y = 100 * (y == "leaves") if target == "fate" else y
    bars, level = first_drawing(result.figures["rates"]).plots[0].layers
    assert sorted(bars.top + bars.bottom) == pytest.approx(
        sorted(y[plan == p].mean() for p in "ab")
    )
    assert level.y[0] == pytest.approx(y.mean())
    outline(result)

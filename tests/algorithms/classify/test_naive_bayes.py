import math

import numpy as np
import pytest
from sklearn.naive_bayes import CategoricalNB, GaussianNB

import orebench
from algorithms.core.contract.errors import SettingError
from algorithms.core.show.working import ROW, Subject
from orebench.samples import load_sample
from tests.support import assert_formulas_hold, lines, table

BOOK = load_sample("buys_computer")
X = "age=youth, income=medium, student=yes, credit_rating=fair"
UNSEEN_IN_NO = "age=middle_aged, income=medium, student=no, credit_rating=excellent"


def run(data, **settings):
    return orebench.run("naive-bayes", data, evaluation="training", **settings)


def probabilities(outcome):
    return outcome.tables["predictions"].filter(like="P(").to_numpy()


@pytest.mark.parametrize(
    ("settings", "likelihoods", "joints", "posterior", "with_a_zero"),
    [
        ({"laplace": False}, (0.0438957, 0.0192), (0.0282187, 0.00685714), 0.804505, 1),
        ({}, (0.0421832, 0.0229592), (0.0271178, 0.00819971), 0.767829, 0.683522),
        (
            {"laplace_priors": True},
            (0.0421832, 0.0229592),
            (0.0263645, 0.00860969),
            0.753827,
            0.666644,
        ),
    ],
)
def test_the_books_case(settings, likelihoods, joints, posterior, with_a_zero):
    outcome = run(BOOK, case=X, **settings)
    case = outcome.tables["case"].set_index("class").loc[["yes", "no"]]
    assert list(case["likelihood"]) == pytest.approx(likelihoods, rel=1e-5)
    assert list(case["joint"]) == pytest.approx(joints, rel=1e-5)
    assert outcome.values["case"] == "yes"
    assert outcome.values["posterior"] == pytest.approx(posterior, rel=1e-5)
    other = run(BOOK, case=UNSEEN_IN_NO, **settings)
    assert other.values["posterior"] == pytest.approx(with_a_zero, rel=1e-5)
    assert_formulas_hold(outcome.working + other.working)


def test_the_product_is_written_in_fractions():
    written = lines(run(BOOK, case=X, laplace=False).working)
    assert any(line.endswith("= 2/9 × 4/9 × 6/9 × 6/9 = 0.0439") for line in written)


def test_a_case_may_be_a_dict_and_its_labels_may_hold_signs():
    data = table({"age": ["<=30", "31, or so", "<=30", ">40"], "c": list("nyny")}, "c")
    assert run(data, case="age=<=30").values["case"] == "n"
    assert run(data, case={"AGE": "31, or so"}).values["case"] == "y"


@pytest.mark.parametrize("case", ["age=young", "agee=youth", "age=youth, incme=low", "youth"])
def test_a_mistyped_case_is_refused(case):
    with pytest.raises(SettingError) as refusal:
        run(BOOK, case=case)
    assert refusal.value.setting == "case"


def test_gaussians_agree_with_scikit_learn():
    data = load_sample("wine")
    x = np.column_stack([data.column(a.name) for a in data.features()])
    expected = GaussianNB(var_smoothing=0).fit(x, data.y).predict_proba(x)
    assert probabilities(run(data)) == pytest.approx(expected, abs=1e-9)


def test_counts_agree_with_scikit_learn():
    codes = np.random.default_rng(0).integers(0, 4, (120, 5))
    data = table({str(j): list(map(str, codes[:, j])) for j in range(5)}, "4")
    expected = CategoricalNB().fit(codes[:, :4], codes[:, 4]).predict_proba(codes[:, :4])
    assert probabilities(run(data)) == pytest.approx(expected)


def test_the_sample_variance_can_be_asked_for():
    data = table({"x": [1, 2, 6, 10, 20, 30], "c": list("aaabbb")}, "c")
    deviations = run(data, variance="sample").tables["counts"].iloc[-1]
    assert (deviations["given a"], deviations["given b"]) == pytest.approx((math.sqrt(7), 10))


def test_a_class_of_equal_values_keeps_a_deviation_from_the_precision():
    data = table({"x": [1, 1, 1, 4, 7, 10], "c": list("aaabbb")}, "c")
    assert run(data).tables["counts"].iloc[-1]["given a"] == pytest.approx(3 / 6)
    assert run(data, case="x=1.2").values["case"] == "a"


def test_when_every_product_is_zero_the_priors_decide():
    data = table({"p": list("rrg"), "q": list("ssl"), "c": list("aab")}, "c")
    outcome = run(data, laplace=False, case="p=r, q=l")
    assert outcome.values["posterior"] == pytest.approx(2 / 3)
    assert_formulas_hold(outcome.working)


@pytest.mark.parametrize("scale", [1e-3, 1e3])
def test_a_long_product_neither_underflows_nor_overflows(scale):
    rng = np.random.default_rng(0)
    columns = {f"x{j}": scale * (rng.normal(size=20) + np.repeat([0, 2], 10)) for j in range(400)}
    outcome = run(table({**columns, "c": list("a" * 10 + "b" * 10)}, "c"))
    assert outcome.values["accuracy"] == 1
    steps = outcome.result.explain(Subject(ROW, 0))
    assert steps[1].title.startswith("Add the logarithms")
    assert_formulas_hold(steps)


def test_on_a_long_table_a_deviation_is_raised_by_the_precision_of_all_its_rows():
    rng, half = np.random.default_rng(0), 12_000
    stuck, spread = np.r_[np.zeros(half), rng.integers(1, 41, half) / 2], rng.normal(size=2 * half)
    data = table({"stuck": stuck, "spread": spread, "class": ["a"] * half + ["b"] * half}, "class")
    model = orebench.run("naive-bayes", data, evaluation="training").result.model.model
    expected = [[0.5 / 6, stuck[half:].std()], [spread[:half].std(), spread[half:].std()]]
    assert model.gaussians.deviations == pytest.approx(np.array(expected))

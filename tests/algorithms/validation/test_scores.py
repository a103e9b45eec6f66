import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics

from algorithms.core.show.figures import first_drawing
from algorithms.core.show.working import Subject
from algorithms.validation.predictions import Predictions
from algorithms.validation.scoring import scored
from tests.support import assert_formulas_hold, lines, table


def score(classes, actual, predicted, probabilities=None, weights=None, **settings):
    count = len(actual)
    if probabilities is None:
        probabilities = np.eye(len(classes))[predicted]
    weights = np.ones(count) if weights is None else np.array(weights, float)
    found = (np.array(actual), np.array(predicted), probabilities, weights)
    predictions = Predictions(table({"x": range(count)}), np.arange(count), True, classes, *found)
    return scored(predictions, {"positive": None, "beta": 2.0, "interval": 0.95, **settings})


def cancer(**settings):
    return score(("no", "yes"), [1, 1, 0, 0], [1, 0, 1, 0], None, [90, 210, 140, 9560], **settings)


def test_the_books_cancer_matrix():
    result = cancer()
    expected = {
        "accuracy": 0.965,
        "error_rate": 0.035,
        "sensitivity": 0.3,
        "recall": 0.3,
        "specificity": 0.985567,
        "precision": 0.391304,
        "f1": 0.339623,
        "f_beta": 0.314685,
        "baseline": 0.97,
    }
    assert {name: result.values[name] for name in expected} == pytest.approx(expected, rel=1e-5)
    assert cancer(beta=0.5).values["f_beta"] == pytest.approx(0.368852, rel=1e-5)
    assert result.values["positive"] == "yes"
    assert result.figures["confusion"].values.tolist() == [[90, 210], [140, 9560]]
    assert "precision = TP/(TP + FP) = 90/(90 + 140) = 0.391" in lines(result.steps())
    assert_formulas_hold(result.steps())


def test_another_positive_class_turns_the_matrix_and_its_cells():
    result = cancer(positive="no")
    assert result.figures["confusion"].values.tolist() == [[9560, 140], [210, 90]]
    assert result.values["specificity"] == pytest.approx(0.3)
    assert list(result.rows(Subject("confusion-cell", 1))) == [2]
    assert list(cancer().rows(Subject("confusion-cell", 1))) == [1]


def test_the_interval_is_wilsons():
    values = cancer(interval=0.9).values
    expected = binomtest(9650, 10_000).proportion_ci(0.9, "wilson")
    assert (values["accuracy_low"], values["accuracy_high"]) == pytest.approx(expected)


def test_the_books_roc_curve():
    scores = np.array([0.9, 0.8, 0.7, 0.6, 0.55, 0.54, 0.53, 0.51, 0.5, 0.4])
    actual = [int(label == "P") for label in "PPNPPNNNPN"]
    result = score(("N", "P"), actual, [1] * 10, np.column_stack([1 - scores, scores]))
    curve = result.tables["roc"].to_frame()
    assert list(curve["fpr"]) == pytest.approx([0, 0, 0, 0.2, 0.2, 0.2, 0.4, 0.6, 0.8, 0.8, 1])
    assert list(curve["tpr"]) == pytest.approx([0, 0.2, 0.4, 0.4, 0.6, 0.8, 0.8, 0.8, 0.8, 1, 1])
    assert result.values["auc"] == pytest.approx(0.76)


def test_tied_scores_make_one_diagonal_step():
    result = score(("N", "P"), [1, 1, 0, 0], [1] * 4, np.full((4, 2), 0.5))
    assert result.tables["roc"].to_frame()[["fpr", "tpr"]].to_numpy().tolist() == [[0, 0], [1, 1]]
    assert result.values["auc"] == 0.5


@pytest.mark.parametrize("seed", range(4))
def test_weighted_multiclass_scores_agree_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    actual, weights = rng.integers(0, 4, 200), rng.integers(1, 5, 200)
    votes = rng.integers(1, 4, (200, 4)) + np.eye(4)[actual]
    probabilities = votes / votes.sum(axis=1, keepdims=True)
    predicted = probabilities.argmax(axis=1)
    result = score(tuple("abcd"), actual, predicted, probabilities, weights)
    measures = result.figures["confusion"].measures.to_frame().set_index("class")
    for average in ("macro", "weighted"):
        how = {"average": average, "sample_weight": weights}
        expected = metrics.precision_recall_fscore_support(actual, predicted, beta=2, **how)[:3]
        auc = metrics.roc_auc_score(actual, probabilities, multi_class="ovr", **how)
        row = measures.loc[f"{average} average", ["precision", "sensitivity (recall)", "F2", "AUC"]]
        assert list(row) == pytest.approx([*expected, auc])
    assert result.values["averaging"] == "macro"
    assert result.values["precision"] == measures.loc["macro average", "precision"]
    for key in range(6):
        assert_formulas_hold(result.explain(Subject("scored-class", key)))


def test_precision_is_undefined_when_nothing_is_predicted_positive():
    result = score(("no", "yes"), [0, 0, 1], [0, 0, 0])
    assert np.isnan(result.values["precision"]) and result.values["f1"] == 0
    assert "undefined" in " ".join(result.notes)
    assert_formulas_hold(result.steps())


def test_a_long_curve_is_drawn_with_few_points_from_corner_to_corner():
    rng = np.random.default_rng(0)
    scores, actual = rng.random(20_000), rng.integers(0, 2, 20_000)
    result = score(("no", "yes"), actual, actual, np.column_stack([1 - scores, scores]))
    line = first_drawing(result.figures["roc"]).layers[1]
    assert len(line.x) < 2000
    assert (line.x[0], line.y[0], line.x[-1], line.y[-1]) == (0, 0, 1, 1)

import numpy as np
import pytest
from scipy.spatial import ConvexHull
from sklearn import metrics

import orebench
from algorithms.core.contract.errors import Question, SettingError
from orebench.files import load_text
from orebench.samples import load_sample
from tests.support import assert_formulas_hold, outline, table

CANCER = {
    "accuracy": 0.965,
    "error_rate": 0.035,
    "sensitivity": 0.3,
    "specificity": 0.985567,
    "precision": 0.391304,
    "f1": 0.339623,
    "f_beta": 0.314685,
}


def run(data, **settings):
    data = load_text(data, name="typed") if isinstance(data, str) else data
    outcome = orebench.run("score", data, **settings)
    assert_formulas_hold(outcome.working)
    outline(outcome.result)
    return outcome


def test_the_books_curve_is_drawn_one_threshold_at_a_time():
    outcome = run(load_sample("roc"))
    points = [(0, 0), (0, 0.2), (0, 0.4), (0.2, 0.4), (0.2, 0.6), (0.2, 0.8), (0.4, 0.8)]
    points += [(0.6, 0.8), (0.8, 0.8), (0.8, 1), (1, 1)]
    assert outcome.tables["roc"][["fpr", "tpr"]].to_numpy() == pytest.approx(np.array(points))
    walk = [step for step in outcome.working if step.title.startswith("Threshold")]
    assert len(walk) == 10
    for reached, step in enumerate(walk, 2):
        line = step.figure().layers[1]
        assert list(zip(line.x, line.y, strict=True)) == points[:reached]


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        ("actual,predicted,count\nyes,yes,90\nyes,no,210\nno,yes,140\nno,no,9560", {}),
        ("actual,yes,no\nyes,90,210\nno,140,9560", {}),
        ("class,no,yes,Total\nyes,210,90,300\nno,9560,140,9700\nTotal,9770,230,10000", {}),
        ("predicted,actual yes,actual no\nyes,90,140\nno,210,9560", {}),
        ("x,y\n1,2\n3,4", {"tp": 90, "fn": 210, "fp": 140, "tn": 9560}),
    ],
)
def test_the_books_matrix_however_it_is_typed(data, settings):
    values = run(data, **settings).values
    assert {name: values[name] for name in CANCER} == pytest.approx(CANCER, rel=1e-5)
    assert run(data, beta=0.5, **settings).values["f_beta"] == pytest.approx(0.368852, rel=1e-5)


@pytest.mark.parametrize("seed", range(6))
def test_tied_scores_agree_with_scikit_learn_and_the_hull_with_qhull(seed):
    rng = np.random.default_rng(seed)
    y = rng.integers(0, 2, 200)
    scores = (rng.normal(y, 1.2)).round(seed % 3)
    values = run(table({"y_true": y, "decision": scores})).values
    fpr, tpr, _ = metrics.roc_curve(y, scores)
    assert values["auc"] == pytest.approx(metrics.roc_auc_score(y, scores))
    assert values["hull_auc"] == pytest.approx(
        ConvexHull([*zip(fpr, tpr, strict=True), (1, 0)]).volume
    )
    assert values["f1"] == pytest.approx(metrics.f1_score(y, scores >= 0))


@pytest.mark.parametrize("sample", ["iris", "breast_cancer"])
def test_a_classifiers_exported_predictions_score_as_it_did(sample):
    bayes = orebench.run("naive-bayes", load_sample(sample))
    exported = bayes.tables["predictions"]
    for frame in (exported, exported.drop(columns="predicted")):
        values = run(orebench.load(frame), positive=bayes.values["positive"]).values
        for name in ("accuracy", "precision", "f1", "auc"):
            assert values[name] == pytest.approx(bayes.values[name])


@pytest.mark.parametrize(
    "text",
    [
        "y_test,y_pred\n1,1.0\n1,0.0\n0,0.0\n0,0.0",
        "Predicted Class,Actual Class\nYes,yes\nNo,yes\nNo,no\nNo,no",
        "label,prediction\n1,0.9\n1,0.4\n0,0.3\n0,0.1",
        "class,P(no)\nyes,0.1\nyes,0.6\nno,0.7\nno,0.9",
        "truth,model\nyes,yes\nyes,no\nno,no\nno,no\nno,\n,yes",
    ],
)
def test_columns_are_found_as_people_name_them(text):
    values = run(text).values
    assert (values["sensitivity"], values["specificity"], values["tested"]) == (0.5, 1, 4)


def test_one_score_among_three_classes_is_scored_against_the_rest():
    values = run("class,P(b)\na,0.6\nb,0.9\nb,0.4\nc,0.1\nc,0.2").values
    assert (values["positive"], values["accuracy"]) == ("b", 0.6)
    assert values["auc"] == pytest.approx(5 / 6)


def test_labels_that_do_not_match_are_asked_about():
    text = "actual,predicted\nyes,1\nyes,0\nno,0\nno,0"
    with pytest.raises(Question) as asked:
        run(text)
    assert run(text, labels=next(iter(asked.value.answers))).values["accuracy"] == 0.75


@pytest.mark.parametrize("sample", ["iris", "buys_computer"])
def test_features_are_not_taken_for_predictions(sample):
    with pytest.raises(SettingError, match="column of predicted classes"):
        run(load_sample(sample))


def test_scores_for_the_other_class_are_pointed_out():
    outcome = run(load_sample("roc"), positive="N")
    assert outcome.values["auc"] == pytest.approx(0.24) and "below 0.5" in outcome.notes[0]

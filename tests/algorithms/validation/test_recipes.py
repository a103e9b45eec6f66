"""Evaluating a derived table must leak nothing from the held-out rows."""

from dataclasses import replace

import numpy as np
import pytest

import orebench
from algorithms.catalogue import find
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.method import Behaviour, Configured, Transformer
from algorithms.core.contract.model import Fitted
from algorithms.core.contract.result import Result
from algorithms.core.data.recipe import derive
from algorithms.core.data.table import MISSING
from algorithms.core.show.working import ROW, Subject
from algorithms.settings import configure
from algorithms.validation.fitting import Task
from orebench.samples import load_sample
from tests.support import outline, table

IRIS = load_sample("iris")


def prepared(data, *steps):
    for method, settings in steps:
        data = orebench.run(method, data, **settings).dataset
    return data


def mixed(seed=0, rows=90):
    rng = np.random.default_rng(seed)
    y = rng.integers(0, 2, rows)
    columns = {f"x{j}": rng.normal(y * (j < 2), 1) for j in range(6)}
    columns["x1"][rng.random(rows) < 0.2] = np.nan
    colours = rng.choice(list("rgb"), rows).tolist()
    return table({**columns, "colour": colours, "class": ["ny"[c] for c in y]}, "class")


class Spy(Fitted):
    """A step that changes nothing and keeps every table that it is applied to."""

    def __init__(self):
        self.seen = []

    def apply(self, data, ctx):
        self.seen.append(data)
        return data

    def after(self, data, behaviour=Behaviour.ROW_WISE):
        step = Transformer(
            id="spy",
            title="Spying",
            summary="",
            fit=lambda *_: self,
            present=lambda *_: Result(),
            behaviour=lambda *_: behaviour,
        )
        derived = derive(data, Configured(step, {}), Context())
        self.seen.clear()
        return derived


def test_selecting_features_of_pure_noise_scores_as_chance():
    accuracies = []
    for seed in range(10):
        rng = np.random.default_rng(seed)
        columns = {f"g{j}": column for j, column in enumerate(rng.normal(size=(2000, 100)))}
        data = table({**columns, "class": rng.choice(list("ab"), 100).tolist()}, "class")
        narrow = prepared(data, ("select-features", {"k": 20}))
        accuracies.append(orebench.run("naive-bayes", narrow).values["accuracy"])
    assert 0.43 <= np.mean(accuracies) <= 0.57
    assert orebench.run("naive-bayes", replace(narrow, origin=None)).values["accuracy"] > 0.7


@pytest.mark.parametrize("method", ["decision-tree", "naive-bayes", "self-training"])
def test_scrambling_the_held_out_rows_changes_nothing_that_was_fitted(method):
    steps = [
        ("impute", {}),
        ("remove-outliers", {}),
        ("normalize", {}),
        ("smooth", {"attributes": "x2"}),
        ("discretize", {"attributes": "x0", "method": "entropy"}),
        ("select-features", {"k": 4}),
    ]
    data, held = mixed(), np.arange(90) % 3 == 0
    other = mixed(seed=1)
    scrambled = data.with_columns(
        (a, np.where(held, other.column(a.name) * (1 if a.values else 9), data.column(a.name)))
        for a in data.attributes
    )
    fitted = [
        Task(prepared(root, *steps)).fit_part(
            configure(find(method), {}, root), (~held).astype(float), Context()
        )
        for root in (data, scrambled)
    ]
    assert len(fitted[0].steps) == 5
    assert outline(fitted[0]) == outline(fitted[1])


def test_no_step_is_shown_the_class_of_a_held_out_row():
    spy = Spy()
    orebench.run("naive-bayes", spy.after(IRIS), folds=3)
    held_out = [seen for seen in spy.seen if len(seen) == 50]
    assert len(held_out) == 3
    assert all((seen.y == MISSING).all() for seen in held_out)


def test_a_binned_feature_that_became_the_class_is_the_same_question_in_every_fold():
    before, after = Spy(), Spy()
    data = prepared(
        before.after(mixed()),
        ("discretize", {"method": "equal-frequency", "bins": 3}),
        ("edit-attribute", {"attribute": "x3", "role": "target"}),
    )
    outcome = orebench.run("naive-bayes", after.after(data), folds=3)
    assert list(outcome.tables["predictions"]["actual"]) == data.cells("x3")
    assert [len(seen) for seen in after.seen] == [60, 30] * 3
    for seen in after.seen[::2]:
        assert seen.classes == data.classes
        assert list(seen.y) == list(data.y[seen.row_ids])
    assert all(seen.missing("x3").all() for seen in before.seen[1::2] + after.seen[1::2])


def selected(data):
    """The best four features, and one of them that some fold does not select."""
    data = prepared(data, ("select-features", {"k": 4}))
    folds = orebench.run("naive-bayes", data).result.working[1].kept
    names = [a.name for a in data.features() if a.name != "colour"]
    return data, next(name for name in names if any(name not in f.prepared for f in folds))


def test_a_class_that_some_folds_drop_as_a_feature_is_still_their_class():
    data, name = selected(prepared(mixed(), ("discretize", {})))
    steps = [("edit-attribute", {"attribute": name, "role": "target"}), ("encode", {})]
    outcome = orebench.run("naive-bayes", prepared(data, *steps))
    assert list(outcome.tables["predictions"]["actual"]) == data.cells(name)


def test_a_step_may_name_a_column_that_a_fold_has_dropped():
    data, name = selected(mixed(seed=2))
    data = prepared(data, ("normalize", {"attributes": name}), ("discretize", {"attributes": name}))
    assert orebench.run("decision-tree", data).values["tested"] == 90


def test_numbers_made_nominal_after_a_fitted_step_keep_their_meaning_in_each_fold():
    rooms = np.random.default_rng(0).integers(1, 4, 60)
    data = prepared(
        table({"rooms": rooms, "class": ["aba"[n - 1] for n in rooms]}, "class"),
        ("normalize", {"method": "z-score"}),
        ("edit-attribute", {"attribute": "rooms", "kind": "nominal"}),
    )
    assert orebench.run("decision-tree", data).values["accuracy"] == 1


def test_equal_values_smoothed_into_different_bins_are_explained_as_they_were_predicted():
    root = table({"x": [1, 2, 5, 5, 8, 9], "class": list("aaabbb")}, "class")
    outcome = orebench.run(
        "decision-tree", prepared(root, ("smooth", {"bins": 2})), evaluation="training"
    )
    for row, predicted in enumerate(outcome.tables["predictions"]["predicted"]):
        path = outcome.result.explain(Subject(ROW, row))[1]
        assert path.blocks[-1].text == f"The tree predicts “{predicted}”."


def test_rows_dropped_from_training_are_still_tested():
    data = prepared(mixed(), ("impute", {"method": "drop-rows"}))
    assert len(data) < 90
    assert orebench.run("naive-bayes", data).values["tested"] == 90
    assert orebench.run("naive-bayes", data, evaluation="training").values["tested"] == len(data)


def test_filling_in_by_class_does_not_give_the_class_away():
    rng = np.random.default_rng(0)
    x = [None if rng.random() < 0.8 else value for value in rng.normal(size=300)]
    data = table({"x": x, "class": rng.choice(list("ab"), 300).tolist()}, "class")
    filled = prepared(data, ("impute", {"within": "class"}))
    assert orebench.run("decision-tree", filled).values["accuracy"] < 0.6
    assert orebench.run("decision-tree", replace(filled, origin=None)).values["accuracy"] > 0.8


def test_rows_drawn_twice_do_not_flatter_a_model_that_memorises():
    data = mixed(rows=200).without(["x0", "x1"])
    drawn = prepared(data, ("sample", {"method": "replacement", "size": 1000}))
    values = orebench.run("decision-tree", drawn, prune=False).values
    assert values["tested"] == 1000
    assert values["accuracy"] < 0.62


@pytest.mark.parametrize("kept", [np.arange(20, 120), np.arange(150)])
def test_selected_rows_are_the_question_and_drop_no_new_row(kept):
    data = prepared(IRIS, ("normalize", {}), ("selected-rows", {"row_ids": kept}))
    outcome = orebench.run("naive-bayes", data)
    assert list(outcome.tables["predictions"]["row"] - 1) == list(kept)
    new = replace(IRIS, row_ids=IRIS.row_ids + 500)
    assert (
        len(orebench.run("predict", new, model=outcome.result.model).tables["predictions"]) == 150
    )


def test_a_class_binned_on_purpose_keeps_its_bins():
    root = table({"x": range(60), "price": np.arange(60.0) ** 2}, "price")
    data = prepared(root, ("discretize", {"attributes": "price", "bins": 2}))
    outcome = orebench.run("decision-tree", data)
    assert list(outcome.tables["predictions"]["actual"]) == data.cells("price")
    again = orebench.run("predict", root, model=outcome.result.model)
    assert list(again.tables["predictions"]["actual"]) == data.cells("price")
    unpriced = orebench.run("predict", root.without(["price"]), model=outcome.result.model)
    assert "accuracy" not in unpriced.values


def test_a_column_made_the_weight_by_hand_counts_its_tuples():
    columns = {"g": list("mmff"), "reads": list("ynyn"), "count": [25, 5, 20, 40]}
    edited = prepared(
        table(columns, "reads"), ("edit-attribute", {"attribute": "count", "role": "weight"})
    )
    expected = orebench.run("naive-bayes", table(columns, "reads", weight="count")).values
    assert orebench.run("naive-bayes", edited).values == expected


def test_a_step_that_cannot_take_new_rows_is_refused_with_the_reason():
    with pytest.raises(Refusal, match="Spying cannot place a row"):
        orebench.run("naive-bayes", Spy().after(IRIS, Behaviour.NO_NEW_ROWS))


def test_a_prediction_is_explained_with_its_own_folds_preparation():
    data = prepared(IRIS, ("normalize", {"method": "z-score"}))
    outcome = orebench.run("naive-bayes", data)
    folds, x = outcome.tables["predictions"]["fold"].to_numpy(), IRIS.columns[0]
    training = x[folds != folds[0]]
    shown = outcome.result.explain(Subject(ROW, 0))[0].blocks[1].rows[0][2].replace("−", "-")
    assert float(shown) == pytest.approx((x[0] - training.mean()) / training.std(), abs=6e-4)

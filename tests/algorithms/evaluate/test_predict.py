from dataclasses import replace

import numpy as np
import pytest

import orebench
from algorithms.core.contract.errors import Question, Refusal, SettingError
from algorithms.core.data.schema_edits import with_kind
from algorithms.core.data.table import Kind
from algorithms.core.show.working import ROW, Subject
from algorithms.settings import in_words
from algorithms.validation.applying import raw_features
from algorithms.validation.case import case_table
from algorithms.validation.new_rows import fits
from orebench.samples import load_sample
from tests.support import assert_formulas_hold, table

IRIS, BOOK = load_sample("iris"), load_sample("buys_computer")
PEOPLE = {
    "hours": [10, 20, 30, 50, 60, 70],
    "city": ["New York", "Oslo", "Oslo", "Rome", "Rome", "Rome"],
    "income": ["<=50K"] * 3 + [">50K"] * 3,
}


def trained(data, method="naive-bayes"):
    return orebench.run(method, data, evaluation="training").result.model


MODEL = trained(table(PEOPLE, "income"))


def predict(data, model=MODEL, **settings):
    return orebench.run("predict", data, model=model, **settings)


def probabilities(outcome):
    return outcome.tables["predictions"].filter(like="P(").to_numpy()


EXPECTED = probabilities(predict(table(PEOPLE)))


def test_columns_match_by_name_and_labels_by_value():
    new = {
        "Income": PEOPLE["income"],
        "extra": range(6),
        "CITY ": ["new  york", "OSLO", "oslo", "rome", " Rome", "Rome"],
        "hours": list(map(str, PEOPLE["hours"])),
    }
    outcome = predict(table(new))
    assert probabilities(outcome) == pytest.approx(EXPECTED)
    assert list(outcome.tables["predictions"]["predicted"]) == PEOPLE["income"]
    assert (outcome.values["accuracy"], outcome.values["rows_with_unseen"]) == (1, 0)


def test_numbers_match_labels_that_are_numbers():
    model = trained(table({"grade": ["1.0", "1.0", "02", "02"], "c": list("0011")}, "c"))
    outcome = predict(table({"grade": [2, 1], "c": [1.0, 0.0]}), model)
    assert outcome.values["accuracy"] == 1


def headless(*columns, target=None):
    named = {f"column {i + 1}": column for i, column in enumerate(columns)}
    return replace(table(named, target), has_header=False)


def test_without_headers_columns_match_by_position_around_a_missing_class():
    hours, city, income = PEOPLE.values()
    model = trained(headless(income, hours, city, target="column 1"))
    assert probabilities(predict(headless(hours, city), model)) == pytest.approx(EXPECTED)
    assert predict(headless(income, hours, city), model).values["accuracy"] == 1
    with pytest.raises(Refusal, match="by position"):
        predict(headless(hours), model)


def test_a_table_with_none_of_the_columns_is_refused():
    with pytest.raises(Refusal, match="needs hours and city"):
        predict(IRIS)


def test_unseen_labels_and_absent_columns_are_missing_and_counted():
    unseen = predict(table({"hours": [15, 65, 40], "city": ["Lima", "Lima", "Rome"]}))
    with pytest.raises(Question, match="city") as asked:
        predict(table({"hours": [15, 65, 40]}))
    assert asked.value.setting == "absent"
    absent = predict(table({"hours": [15, 65, 40]}), absent="missing")
    assert probabilities(unseen)[:2] == pytest.approx(probabilities(absent)[:2])
    assert (unseen.values["rows_with_unseen"], absent.values["rows_with_absent"]) == (2, 3)
    assert "city = Lima" in unseen.notes[0] and "lack city" in absent.notes[0]
    assert "accuracy" not in absent.values


def relabelled(low, high):
    return table({**PEOPLE, "income": [low] * 3 + [high] * 3})


def test_classes_that_are_all_unknown_ask_for_the_evident_map():
    new = relabelled("<=50K.", ">50K.")
    with pytest.raises(Question, match=r"“<=50K\.” and “>50K\.”") as asked:
        predict(new)
    evident, otherwise = asked.value.answers
    assert (asked.value.setting, evident) == ("labels", "<=50K.=<=50K, >50K.=>50K")
    assert predict(new, labels=evident).values["accuracy"] == 1
    assert predict(new, labels={"<=50K.": ">50K", ">50K.": "<=50K"}).values["accuracy"] == 0
    assert "accuracy" not in predict(new, labels=otherwise).values


def test_a_map_still_serves_rows_that_lack_its_labels_or_their_full_stops():
    labels = "<=50K.=<=50K, >50K.=>50K, other=>50K"
    assert predict(table(PEOPLE), labels=labels).values["accuracy"] == 1
    with pytest.raises(Question):
        predict(relabelled("low", "high"), labels=labels)


def test_a_test_file_takes_the_same_map():
    data, new = table(PEOPLE, "income"), relabelled("low, or none", "high")
    with pytest.raises(Question) as asked:
        orebench.run("decision-tree", data, test=new)
    scores = {
        orebench.run("decision-tree", data, test=new, labels=answer).values["accuracy"]
        for answer in asked.value.answers
    }
    assert scores == {0, 1}


@pytest.mark.parametrize("labels", ["low", "low=poor", "low=poor, high=>50K"])
def test_a_map_that_fits_neither_side_is_refused(labels):
    with pytest.raises(SettingError) as refusal:
        predict(relabelled("low", "high"), labels=labels)
    assert refusal.value.setting == "labels"


def test_rows_of_a_class_that_the_model_lacks_count_as_errors():
    outcome = predict(relabelled("<=50K", "other"))
    assert outcome.values["accuracy"] == 0.5
    assert "3 rows (other)" in outcome.notes[0]
    assert_formulas_hold(outcome.working)


@pytest.mark.parametrize("step", ["normalize", "discretize"])
def test_raw_rows_go_through_the_recipe_and_derived_rows_only_once(step):
    derived = orebench.run(step, IRIS).dataset
    model = trained(derived)
    expected = model.model.probabilities(derived)
    some = orebench.run("selected-rows", derived, row_ids=np.arange(40, 70)).dataset
    assert probabilities(predict(IRIS, model)) == pytest.approx(expected)
    assert probabilities(predict(derived, model)) == pytest.approx(expected)
    assert probabilities(predict(some, model)) == pytest.approx(expected[40:70])
    first = predict(IRIS, model).result.explain(Subject(ROW, 3))[0]
    assert first.title == "Row 4: prepare the tuple as the training tuples were"


def test_a_saved_copy_of_binned_rows_goes_straight_to_the_model():
    binned = orebench.run("discretize", IRIS).dataset
    model = trained(binned)
    outcome = predict(replace(binned, origin=None), model)
    assert probabilities(outcome) == pytest.approx(model.model.probabilities(binned))


def test_a_kind_changed_by_hand_is_changed_for_new_rows_too():
    root = table({"rooms": [1, 1, 2, 2, 3, 3], "c": list("aabbaa")}, "c")
    edited = orebench.run("edit-attribute", root, attribute="rooms", kind="nominal").dataset
    outcome = predict(table({"rooms": [2, 3, 7]}), trained(edited))
    assert list(outcome.tables["predictions"]["predicted"]) == list("baa")
    assert outcome.values["rows_with_unseen"] == 1


def test_a_model_of_term_vectors_asks_for_the_text():
    texts = ["red apple pie", "apple tart", "fast red car", "car race"]
    root = with_kind(table({"text": texts, "c": list("ffmm")}, "c"), "text", Kind.TEXT)
    model = trained(orebench.run("term-vectors", root).dataset)
    assert [attribute.name for attribute in raw_features(model)] == ["text"]
    assert predict(case_table(model, {"text": "a car"}), model).values["predicted"] == "m"


def test_one_typed_case_is_the_headline_and_the_working():
    model = trained(BOOK)
    names = [attribute.name for attribute in raw_features(model)]
    assert names == ["age", "income", "student", "credit_rating"]
    answers = dict(zip(names, ["youth", "medium", "yes", "fair"], strict=True))
    outcome = predict(case_table(model, answers), model)
    assert outcome.result.headline["Predicted"] == "yes"
    assert outcome.values["probability"] == pytest.approx(0.767829, rel=1e-5)
    assert outcome.working[0].title.startswith("The case")
    assert_formulas_hold(outcome.working)


def test_a_typed_case_lights_its_path_in_the_tree():
    model = trained(BOOK, "decision-tree")
    outcome = predict(case_table(model, {"age": "senior", "credit_rating": "fair"}), model)
    path = outcome.working[-1]
    assert path.view in outcome.result.figures and len(path.highlight) == 3


def test_a_blank_answer_is_missing_and_a_bad_number_names_its_field():
    blank = predict(case_table(MODEL, {"hours": " ", "city": ""}))
    assert probabilities(blank)[0] == pytest.approx([0.5, 0.5])
    with pytest.raises(SettingError) as refusal:
        case_table(MODEL, {"hours": "ten"})
    assert refusal.value.setting == "hours"


def test_scores_that_are_not_probabilities_are_not_called_so():
    iris = orebench.load_sample("iris")
    for method, one, column in (
        ("svm", "score", "score(setosa)"),
        ("knn", "probability", "P(setosa)"),
    ):
        trained = orebench.run(method, iris, folds=2)
        assert column in trained.tables["predictions"]
        assert column in trained.predict(iris).tables["predictions"]
        assert one in trained.predict(iris.take(np.arange(1))).values


def test_a_column_of_the_same_name_but_another_kind_counts_as_lacking():
    labels, numbers = orebench.load_sample("buys_computer"), orebench.load_sample("customers")
    model = orebench.run("naive-bayes", labels, evaluation="training").result.model
    assert fits(model, labels) and not fits(model, numbers)
    with pytest.raises(Refusal, match=r"one table has numbers .* without 4 of its 4 columns"):
        predict(numbers, model)


def test_rows_that_lack_most_of_the_models_columns_are_refused():
    iris = orebench.load_sample("iris")
    model = orebench.run("naive-bayes", iris, evaluation="training").result.model
    names = [attribute.name for attribute in iris.features()]
    half, quarter = iris.without(names[:2]), iris.without(names[:3])
    assert fits(model, half) and not fits(model, quarter)
    assert "Naive Bayes for “species”" in in_words(
        predict(half, model, absent="missing").configured
    )
    with pytest.raises(Refusal, match="without 3 of its 4 columns"):
        predict(quarter, model)
    assert predict(case_table(model, {names[3]: "0.2"}), model).values["predicted"] == "setosa"

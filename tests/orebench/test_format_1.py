"""The types that have changed since format 1, from the project that its release wrote."""

import numpy as np
import pytest

import orebench
from orebench.project.format_1 import UPGRADES
from tests.orebench.released.make import FOLDER


@pytest.fixture(scope="module")
def examples():
    outcomes = orebench.outcomes(orebench.open_project(FOLDER / "format-1.orebench"))
    return {each.configured.method.id: each for each in reversed(outcomes)}


def test_a_tree_has_the_books_five_rules(examples):
    rules = examples["decision-tree"].tables["rules"]
    assert set(zip(rules["if"], rules["then"], rules["tuples"], strict=True)) == {
        ("age = youth AND student = no", "no", 3),
        ("age = youth AND student = yes", "yes", 2),
        ("age = middle_aged", "yes", 4),
        ("age = senior AND credit_rating = excellent", "no", 2),
        ("age = senior AND credit_rating = fair", "yes", 3),
    }


def test_class_rules_keep_their_counts_and_their_methods_own_column(examples):
    rules = examples["foil"].tables["rules"].set_index("if")
    rule = rules.loc["age = middle_aged"]
    assert (rule["then"], rule["matches"], rule["confidence"]) == ("yes", 4, 1)
    assert (rule["support"], rule["Laplace accuracy"]) == pytest.approx((4 / 14, 5 / 6))


def test_fuzzy_rules_keep_a_column_for_each_attribute(examples):
    rules = examples["fuzzy-rules"].tables["rules"]
    assert set(rules[rules["class"] == "setosa"]["if petal length (cm) is"]) == {"low"}


def test_naive_bayes_has_the_books_prior_and_its_figure(examples):
    bayes = examples["naive-bayes"]
    assert "0.643" in bayes.working_text
    ages = bayes.result.figures["likelihoods"].draw((0,)).x.categories
    assert set(ages) == {"youth", "middle_aged", "senior"}


def test_genetic_rules_still_say_why_breeding_stopped(examples):
    assert "no fitter string has come for 25 generations" in examples["genetic-rules"].working_text


@pytest.mark.parametrize(
    ("clause", "setting"),
    [
        ("a string is fit enough", "threshold"),
        ("no fitter string has come for 1 generation", "patience"),
        ("that is the limit", "generations"),
    ],
)
def test_each_reason_to_stop_breeding_becomes_its_setting(clause, setting):
    arrays = ("champions", "best", "mean", "first", "first_fitness", "left", "covered")
    fields = dict.fromkeys(arrays, np.zeros(0))
    assert UPGRADES["rule-evolution"](ending=clause, breeding=None, **fields).ending == setting

"""The course index leads to the right method, and each term's example runs."""

from collections import Counter

import pytest

from algorithms.catalogue import METHODS, find
from algorithms.core.contract.context import Context
from orebench.api import perform
from orebench.course import search_methods, settings_named, terms
from orebench.samples import load_example

TERMS = {term.name: term for term in terms()}
WITH_THEIR_OWN_EXAMPLE = [
    *{
        repr((term.method.id, term.example, term.settings)): term
        for term in reversed(terms())
        if (term.example.sample, term.example.settings)
        != (term.method.example.sample, term.method.example.settings)
    }.values()
]


def example_of(term):
    return perform(term.method, *load_example(term.method, example=term.example), Context())


def test_every_method_has_a_term_and_every_term_one_entry():
    assert [m.id for m in METHODS if not any(term.leads_to(m) for term in terms())] == []
    assert len(TERMS) == len(terms())
    assert [term.name for term in terms() if not term.meaning.endswith(".")] == []


@pytest.mark.parametrize("term", WITH_THEIR_OWN_EXAMPLE, ids=lambda term: term.name)
def test_a_terms_example_runs_with_its_settings(term):
    outcome = example_of(term)
    assert outcome.working
    assert {name: outcome.parameters[name] for name in term.settings} == term.settings


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("Laplacian correction", "posterior", 0.767829),
        ("Yates' correction", "chi_square", 504.767),
        ("F-beta measure", "f_beta", 0.314685),
        ("Second principal component", "variance_kept", 1),
    ],
)
def test_a_terms_example_gives_the_hand_calculation(name, value, expected):
    assert example_of(TERMS[name]).values[value] == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(
    ("typed", "method"),
    [
        ("IQR", "summary"),
        ("Jaccard", "distance"),
        ("F-beta", "score"),
        ("closed patterns", "fp-growth"),
        ("kmeans", "k-means"),
        ("normalize", "normalize"),
        ("normalise", "normalize"),
        ("naïve bayes", "naive-bayes"),
        ("χ²", "chi-square"),
        ("chi square", "chi-square"),
        ("C4.5", "decision-tree"),
        ("Laplacian", "naive-bayes"),
        ("cotraining", "co-training"),
        ("upper approx", "rough-sets"),
        ("pixel-oriented visualization", "pixel-map"),
        ("support", "apriori"),
        ("svm", "svm"),
    ],
)
def test_the_courses_words_find_their_method_first(typed, method):
    assert search_methods(typed)[0].id == method


def test_every_name_of_a_term_finds_its_method():
    lost = [
        name for term in terms() for name in term.names if term.method not in search_methods(name)
    ]
    assert lost == []


def test_a_measure_of_every_classifier_finds_them_all():
    found = {method.id for method in search_methods("holdout")}
    assert {"decision-tree", "svm", "cba"} <= found and "k-means" not in found


def test_nothing_typed_keeps_the_order_of_the_course():
    assert search_methods("") == search_methods(" (? ") == list(METHODS)
    assert search_methods("zebra crossing") == []


def test_a_term_typed_in_full_selects_its_setting():
    assert settings_named("jaccard", find("distance")) == {"measure": "jaccard"}
    assert settings_named("max-pattern", find("apriori")) == {"patterns": "maximal"}
    assert settings_named("holdout", find("svm")) == {"evaluation": "holdout"}
    assert settings_named("jacc", find("distance")) == {}
    # Both have a setting called "method", with different choices.
    assert settings_named("equal-width intervals", find("smooth")) == {}


def test_a_name_has_one_meaning():
    names = Counter(name.casefold() for term in terms() for name in term.names)
    assert [name for name, count in names.items() if count > 1] == []
    assert len({term.meaning for term in terms()}) == len(terms())


def test_a_keyword_counts_only_when_typed_in_full():
    assert [method.id for method in search_methods("chi")] == ["chi-square", "cmar"]
    assert search_methods("chinese")[0].id == "term-vectors"

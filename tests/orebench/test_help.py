"""Every help page is whole, and the search finds what is in them."""

import re

import pytest

from algorithms.catalogue import METHODS
from algorithms.settings import parameters_of
from orebench.assets import resource
from orebench.help import pages, search_help
from orebench.text_search import Query

LEAST_WORDS = {
    "The idea": 15,
    "The formula": 15,
    "Reading the result": 15,
    "Conventions": 20,
    "Pitfalls": 15,
    "Settings": 15,
    "Source": 4,
}


@pytest.mark.parametrize("name", [*(method.id for method in METHODS), "testing"])
def test_a_page_has_every_section(name):
    parts = re.split(r"^## (.*)$", pages()[name].markdown, flags=re.MULTILINE)
    sections = dict(zip(parts[1::2], parts[2::2], strict=True))
    assert list(sections) == list(LEAST_WORDS)
    assert [
        name for name, least in LEAST_WORDS.items() if len(sections[name].split()) < least
    ] == []


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.id)
def test_every_setting_is_on_the_page_or_on_the_one_that_it_links_to(method):
    text = pages()[method.id].markdown
    if "(testing.md)" in text:
        text += pages()["testing"].markdown
    assert [each.name for each in parameters_of(method) if f"`{each.name}`" not in text] == []


def test_every_file_is_a_page_and_every_link_leads_to_one():
    assert {file.stem for file in resource("help").glob("*.md")} == set(pages())
    links = {link for page in pages().values() for link in re.findall(r"]\((.*?)\)", page.markdown)}
    assert links and links <= {f"{name}.md" for name in pages()}


@pytest.mark.parametrize(
    ("typed", "text", "found"),
    [
        ("kmeans", "K-means and k-medoids", ["K-means"]),
        ("normaliz", "Normalise, then renormalise", ["Normalis"]),
        ("five-number", "a five number summary", ["five number"]),
        ("gain ratio", "the gain, and the gain ratio", ["gain ratio"]),
        ("ratio gain", "the gain ratio", ["gain", "ratio"]),
        ("q-q", "A Q–Q plot", ["Q–Q"]),
        ("cramer", "Cramér's V", ["Cramér"]),
        ("a(b* [", "a(b", ["a(b"]),
        ("?", "Why?", []),
    ],
)
def test_a_query_finds_words_however_they_are_spelt(typed, text, found):
    assert [text[start:end] for start, end in Query(typed).spans(text)] == found


def test_the_term_comes_first_and_then_the_pages():
    first, *rest = search_help(Query("jaccard"))
    assert (first.term.name, first.page.id) == ("Jaccard coefficient", "distance")
    assert {"distance", "knn", "k-medoids"} <= {hit.page.id for hit in rest}
    assert all("jaccard" in hit.excerpt.lower() for hit in rest)


@pytest.mark.parametrize(
    ("typed", "page"),
    [("explains the other away", "belief-query"), ("max_gap", "gsp"), ("Pawlak", "rough-sets")],
)
def test_the_text_the_settings_and_the_source_are_searched(typed, page):
    hit, query = search_help(Query(typed))[0], Query(typed)
    assert hit.page.id == page and query.phrases(hit.excerpt)


def test_an_excerpt_is_short_and_has_no_markup():
    for typed in ("the", "table", "click"):
        for hit in search_help(Query(typed)):
            assert len(hit.excerpt) <= 111
            assert not re.search(r"^[-#]|\*\*|`|\.md\)", hit.excerpt)


@pytest.mark.parametrize(
    ("typed", "meaning"),
    [
        ("conviction", "(1 − P(B)) / (1 − confidence)"),
        ("leverage", "P(A and B) − P(A) P(B)"),
        ("simple matching", "(q + t) / (q + r + s + t)"),
        ("FN", "A positive tuple that is called negative"),
        ("complete link", "furthest members"),
        ("posterior", "P(H | X), the probability"),
    ],
)
def test_a_neighbouring_idea_has_its_own_meaning(typed, meaning):
    assert meaning in search_help(Query(typed))[0].term.meaning


def test_a_keyword_is_not_given_as_a_name():
    hits = search_help(Query("Chinese"))
    assert hits[0].term is None
    assert [hit.excerpt[:5] for hit in hits if hit.term] == ["Count"]

import numpy as np
import pytest
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

import orebench
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal, SettingError
from algorithms.core.data.table import Attribute, Kind, Role, Table
from algorithms.reduce.lsi import LSI
from algorithms.reduce.lsi import algorithm as topics
from orebench.samples import load_example, load_sample
from tests.algorithms.reduce.helpers import (
    column,
    features,
    fitted,
    matrix_table,
    reduce,
    same_signs,
)
from tests.support import table


def documents(texts):
    return Table.of([(Attribute("text", Kind.TEXT), np.array(texts, object))])


def random_texts(count, terms):
    rng = np.random.default_rng(0)
    return [" ".join(f"w{k}" for k in rng.zipf(1.3, 30) % terms) for _ in range(count)]


def in_row_order(result, name):
    return np.array(column(result, "ranking", name))[np.argsort(column(result, "ranking", "row"))]


@pytest.mark.parametrize("quick_order", [5, 1200])
@pytest.mark.parametrize(("count", "terms"), [(40, 300), (90, 25)])
def test_text_agrees_with_scikit_learn(monkeypatch, count, terms, quick_order):
    monkeypatch.setattr(topics, "QUICK_ORDER", quick_order)
    texts, new = random_texts(count, terms), ["w1 w3 w3 unseen", "w7"]
    result = reduce("lsi", documents(texts), components=5, query="W2, w5 w5!")
    weighing, svd = TfidfVectorizer(), TruncatedSVD(5, algorithm="arpack", random_state=0)
    svd.fit(weighing.fit_transform(texts))
    theirs = svd.transform(weighing.transform([*texts, *new, "w2 w5 w5"]))
    ours = np.vstack(
        [features(result.dataset), features(fitted(result).apply(documents(new), Context()))]
    )
    assert column(result, "topics", "σ") == pytest.approx(svd.singular_values_)
    assert ours == pytest.approx(same_signs(theirs[:-1], ours), abs=1e-8)
    expected = cosine_similarity(theirs[-1:], theirs[:count])[0]
    assert in_row_order(result, "cosine") == pytest.approx(expected)
    assert column(result, "ranking", "cosine") == pytest.approx(sorted(expected, reverse=True))


def test_a_query_finds_documents_that_lack_its_word():
    data, settings = load_example(LSI)
    result = reduce("lsi", data, **settings)
    assert column(result, "ranking", "subject") == ["motoring"] * 4 + ["baking"] * 4
    assert list(in_row_order(result, "by terms alone")[[0, 2]]) == [0, 0]
    assert result.dataset.attribute("headline").role is Role.IGNORED


def test_columns_of_counts_are_taken_as_they_are():
    data = load_sample("term_vectors")
    counts = features(data)
    u, sigma, vt = np.linalg.svd(counts)
    result = reduce("lsi", data, components=2, coordinates="unweighted", query="Hockey team")
    ours = features(result.dataset)
    assert ours == pytest.approx(same_signs(u[:, :2], ours))
    query = vt[:2, [0, 2]].sum(axis=1) / sigma[:2]
    assert in_row_order(result, "cosine") == pytest.approx(cosine_similarity([query], u[:, :2])[0])

    weighted = reduce("lsi", data, weighting="tf-idf")
    expected = np.linalg.svd(TfidfTransformer().fit_transform(counts).toarray()).S
    assert column(weighted, "topics", "σ") == pytest.approx(expected[:2])


def test_it_follows_term_vectors():
    counted = orebench.run("term-vectors", load_sample("headlines")).dataset
    assert reduce("lsi", counted, components=2).values["singular_value_1"] == pytest.approx(
        2.971837
    )


def test_text_is_preferred_to_numbers_that_do_not_count_its_words():
    review = Attribute("review", Kind.TEXT, Role.IGNORED), np.array(random_texts(4, 9), object)
    ratings = table({"stars": [1, 5, 4, 2], "votes": [0, 7, 30, 2]})
    assert fitted(reduce("lsi", ratings.with_columns([review]))).text == "review"
    titles = review[0], np.array(["Doc A", "Doc B", "Doc C", "Doc D"], object)
    assert fitted(reduce("lsi", ratings.with_columns([titles]))).text == ""


def test_a_document_outside_the_topics_has_no_cosine_and_comes_last():
    texts = [None, "zebra", "cat cat dog", "cat dog dog", "", "cat bird bird"]
    settings = {"components": 2, "weighting": "counts"}
    result = reduce("lsi", documents(texts), query="dog unicorn", **settings)
    assert column(result, "ranking", "row")[3:] == [1, 2, 5]
    assert column(result, "ranking", "cosine")[3:] == [None] * 3
    assert "unicorn" in result.notes[0]
    with pytest.raises(SettingError, match="none of the kept topics"):
        reduce("lsi", documents(texts), query="zebra", **settings)
    with pytest.raises(SettingError, match="No word of the query"):
        reduce("lsi", documents(texts), query="unicorn")


def test_data_without_terms_is_refused():
    with pytest.raises(Refusal, match="column of text"):
        reduce("lsi", table({"colour": list("rgb")}))
    with pytest.raises(Refusal, match="no terms"):
        reduce("lsi", matrix_table(np.zeros((3, 3))))

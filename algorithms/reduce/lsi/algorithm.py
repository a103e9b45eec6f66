"""Latent semantic indexing: the truncated SVD of a matrix of documents × terms."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from algorithms.core.contract.cancelling import stop_if_cancelled
from algorithms.core.contract.context import UNWATCHED, Context
from algorithms.core.contract.errors import Refusal, SettingError
from algorithms.core.contract.limits import MAX_CELLS, share_within
from algorithms.core.contract.model import Fitted, made_from
from algorithms.core.contract.parameters import Params
from algorithms.core.data.arrays import Floats, allocated, chunks
from algorithms.core.data.encoder import finite
from algorithms.core.data.table import NUMERIC, Kind, Role, Table
from algorithms.core.show.text import counted, listed
from algorithms.core.storage.stored import stored
from algorithms.reduce.common.model import with_components
from algorithms.shared.eigen import QUICK_ORDER, ROUNDING, eigenpairs, lanczos, unit_directions
from algorithms.shared.measures import cosines
from algorithms.shared.terms import Vocabulary, fit_vocabulary, text_column, text_columns, tokens

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Less than this share of a vector's length in the topics is rounding error, with no direction.
OUTSIDE = 1e-8
MOST_TERMS = 50_000
USUAL_TOPICS = 100
TEXTS_READ, NAMES_READ, PROSE_WORDS = 200, 20, 3


@stored("topics")
class Topics(Fitted):
    """A ≈ UΣVᵀ, where V is `directions` and A has the sum of squares `total`.

    The documents are in the column `text` or, if that is "", each term is a column of counts.
    A document's coordinates are its row of UΣ if `weighted`, and else its row of U.
    """

    text: str
    vocabulary: Vocabulary
    unit_length: bool
    weighted: bool
    names: tuple[str, ...]
    directions: Floats
    singular_values: Floats
    total: float

    def document_vectors(self, data: Table, ctx: Context = UNWATCHED) -> csr_array:
        if self.text:
            counts = self.vocabulary.counts(data.cells(self.text), ctx)
        else:
            counts = _columns(data, self.vocabulary.terms)
        return _weighed(counts, self.vocabulary, self.unit_length)

    def query_vector(self, query: str) -> csr_array:
        return _weighed(self._query_counts(query), self.vocabulary, self.unit_length)

    def _query_counts(self, query: str) -> csr_array:
        from scipy.sparse import csr_array

        if self.text:
            return self.vocabulary.counts([query])
        # A column's name may have capitals, or be several words.
        words = tokens(query, "characters")
        phrases = (tokens(term, "characters") for term in self.vocabulary.terms)
        found = [
            sum(words[i : i + len(p)] == p for i in range(len(words))) if p else 0 for p in phrases
        ]
        return csr_array(np.array([found], float))

    def place(self, vectors: csr_array) -> Floats:
        return vectors @ self.directions / (1 if self.weighted else self.singular_values)

    def reads(self, needed: set[str]) -> set[str]:
        return made_from(needed, self.names, [self.text] if self.text else self.vocabulary.terms)

    def apply(self, data: Table, ctx: Context) -> Table:
        vectors = self.document_vectors(data, ctx)
        scores = allocated((len(data), len(self.names)), order="F")
        for rows in chunks(len(data), 1_000_000 // len(self.names)):
            scores[rows] = self.place(vectors[rows])
        if not self.text:
            terms = {attribute.name for attribute in data.features(NUMERIC)}
            return with_components(data, self.names, scores, terms)
        source = data.attribute(self.text)
        if source.role is Role.FEATURE:
            data = data.with_columns([(replace(source, role=Role.IGNORED), data.column(self.text))])
        return with_components(data, self.names, scores, set())


def lengths(vectors: csr_array) -> Floats:
    return np.sqrt((vectors**2).sum(axis=1))


def _weighed(counts: csr_array, vocabulary: Vocabulary, unit_length: bool) -> csr_array:
    vectors = counts.copy()
    vectors.data *= vocabulary.factors[vectors.indices]
    vectors.eliminate_zeros()
    if unit_length:
        vectors.data /= lengths(vectors).repeat(np.diff(vectors.indptr))
    return vectors


def _columns(data: Table, names: tuple[str, ...]) -> csr_array:
    """A missing count is 0."""
    from scipy.sparse import csc_array

    rows, counts = [], []
    for name in names:
        stop_if_cancelled()
        column = np.nan_to_num(finite(data, name))
        rows.append(np.flatnonzero(column))
        counts.append(column[rows[-1]])
    parts = np.concatenate(counts), np.concatenate(rows), np.cumsum([0, *map(len, rows)])
    return csc_array(parts, shape=(len(data), len(names)), dtype=float).tocsr()


def reads_counts(data: Table, params: Params) -> bool:
    """Whether the numeric features are the terms, and not just numbers beside the documents.

    Long text is opened with the role "ignored", so its role does not tell. It gives way to
    columns that are named after its words.
    """
    names = [attribute.name for attribute in data.features(NUMERIC)]
    if params["text"] or data.features((Kind.TEXT,)) or len(names) < 2:
        return False
    for attribute in data.attributes:
        if attribute.kind is Kind.TEXT and attribute.role is Role.IGNORED:
            texts = [text for text in data.cells(attribute.name, slice(TEXTS_READ)) if text]
            words = [word for text in texts for word in tokens(text, "characters")]
            known, first = set(words), names[:NAMES_READ]
            counted_here = sum(known.issuperset(tokens(name, "characters")) for name in first)
            if len(words) > PROSE_WORDS * len(texts) and 2 * counted_here <= len(first):
                return False
    return True


def check_topics(data: Table, params: Params) -> None:
    if len(data.features(NUMERIC)) < 2:
        try:
            text_columns(data, params)
        except SettingError:
            raise Refusal(
                "This needs a column of text, or numeric columns that count terms."
            ) from None
    if data.target and params["text"] == data.target.name:
        raise SettingError("text", f"“{params['text']}” is the class. Choose another column.")
    if len(data) < 2:
        raise Refusal("This needs at least two documents.")
    if (numbers := len(data) * (params["components"] or USUAL_TOPICS)) > MAX_CELLS:
        raise Refusal(
            f"The topics of {counted(len(data), 'document')} are past the limit of {MAX_CELLS:,} "
            "numbers. Ask for fewer topics, or use a sample of the rows.",
            remedy="sample",
            size=share_within(MAX_CELLS, numbers),
        )


def _column_vocabulary(data: Table, params: Params) -> Vocabulary:
    columns = (attribute.name for attribute in data.features(NUMERIC))
    frequencies = {name: np.count_nonzero(np.abs(data.column(name)) > 0) for name in columns}
    used = {name: count for name, count in frequencies.items() if count}
    if not used:
        raise Refusal("Every count is 0 or missing, so there are no terms.")
    idf = params["idf"] if params["weighting"] == "tf-idf" else ""
    return Vocabulary(tuple(used), np.array(list(used.values())), len(data), idf, params["chinese"])


def truncated_svd(matrix: csr_array, count: int) -> tuple[Floats, Floats]:
    """At most `count` singular values, the largest first, and their right singular vectors."""
    wide = matrix.shape[1] > matrix.shape[0]
    tall = matrix.T if wide else matrix
    order = tall.shape[1]
    if order <= QUICK_ORDER or count > order // 2:
        values, vectors = eigenpairs((tall.T @ tall).toarray())
    else:
        values, vectors = lanczos(lambda vector: tall.T @ (tall @ vector), order, count)
    kept = np.flatnonzero(values[:count] > ROUNDING * values[0])
    right = tall @ vectors[:, kept] if wide else vectors[:, kept]
    return np.sqrt(values[kept]), unit_directions(right)


def fit_topics(data: Table, params: Params, ctx: Context) -> Topics:
    if reads_counts(data, params):
        text, vocabulary = "", _column_vocabulary(data, params)
        counts = _columns(data, vocabulary.terms)
    else:
        text = text_column(data, params)
        texts, settings = data.cells(text), {**params, "weighting": params["weighting"] or "tf-idf"}
        vocabulary = fit_vocabulary(texts, settings, ctx.child(0.0, 0.3)).first(MOST_TERMS)
        counts = vocabulary.counts(texts, ctx.child(0.3, 0.6))
    unit_length = bool(vocabulary.idf) and params["unit_length"]
    matrix = _weighed(counts, vocabulary, unit_length)
    if not (total := float((matrix.data**2).sum())):
        raise Refusal("Every term has the weight 0. Use counts, or the other form of IDF.")
    ctx.progress(0.6, "singular vectors")
    count = params["components"] or min(USUAL_TOPICS, max(2, min(matrix.shape) // 5))
    values, directions = truncated_svd(matrix, count)
    beside = data if text else data.without(a.name for a in data.features(NUMERIC))
    names = tuple(beside.unused_name(f"Topic{k + 1}") for k in range(len(values)))
    weighted = params["coordinates"] == "weighted"
    return Topics(text, vocabulary, unit_length, weighted, names, directions, values, total)


def compare_query(
    fitted: Topics, data: Table, query: str, ctx: Context
) -> tuple[Floats, Floats, Floats]:
    """The query's topics, and its cosine with each document by topics and by terms."""
    wanted, documents = fitted.query_vector(query), fitted.document_vectors(data, ctx)
    if not wanted.nnz:
        known = listed(fitted.vocabulary.terms[:4], last="or")
        raise SettingError(
            "query", f"No word of the query is a term that counts here. Try {known}."
        )
    if np.linalg.norm(wanted @ fitted.directions) < OUTSIDE * lengths(wanted)[0]:
        raise SettingError(
            "query", "The query's words are in none of the kept topics. Keep more topics."
        )
    q, scores = fitted.place(wanted), fitted.place(documents)
    inside = np.linalg.norm(documents @ fitted.directions, axis=1) > OUTSIDE * lengths(documents)
    by_topics = cosines(
        scores @ q.T, inside * np.linalg.norm(scores, axis=1), np.linalg.norm(q, axis=1)
    )
    by_terms = cosines((documents @ wanted.T).toarray(), lengths(documents), lengths(wanted))
    return q, by_topics[:, 0], by_terms[:, 0]

"""From text to terms, and from terms to weighted vectors."""

from __future__ import annotations

import re
import unicodedata
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import TYPE_CHECKING

import numpy as np

from algorithms.core.contract.context import UNWATCHED, Context
from algorithms.core.contract.errors import Refusal, SettingError
from algorithms.core.contract.parameters import Choice, Column, Parameter, Params, Switch
from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.table import Kind, Role, Table
from algorithms.core.show.formula import function, quantity
from algorithms.core.show.notation import written
from algorithms.core.show.working import Equation
from algorithms.core.storage.stored import stored
from algorithms.shared.stop_words import STOP_WORDS

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Chinese characters and Japanese kana, which are written without spaces.
_UNSPACED = "\u3007\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"

TEXT_COLUMN = Column(
    "text",
    "Text",
    kinds=(Kind.TEXT, Kind.NOMINAL),
    auto="the longest text",
    told="text",
    help="The column that holds each row's document.",
)


def term_settings(weighting: str, stop_words: bool) -> tuple[Parameter, ...]:
    """The settings that `fit_vocabulary` reads, with these defaults."""
    return (
        Choice(
            "weighting",
            "Weights",
            weighting,
            options={"counts": "counts", "tf-idf": "TF-IDF"},
            help="A term's count in the document, or that count × the term's rarity (IDF).",
            convention=True,
        ),
        Choice(
            "idf",
            "IDF",
            "smooth",
            options={"smooth": "ln((1+N)/(1+df)) + 1", "plain": "log₁₀(N/df)"},
            when=("weighting", "tf-idf"),
            advanced=True,
            help="The plain form gives no weight to a term that is in every document.",
            convention=True,
        ),
        Switch(
            "stop_words",
            "Drop stop words",
            stop_words,
            help="Leave out very common English words, such as “the” and “of”.",
        ),
        Choice(
            "chinese",
            "Chinese",
            "characters",
            options={
                "characters": "single characters",
                "pairs": "characters and pairs",
                "spaces": "words, as spaced",
            },
            help="How text without spaces is cut into terms. To count words, put spaces "
            "between them.",
        ),
    )


def text_columns(data: Table, params: Params) -> list[str]:
    """The columns that may hold the documents. For a method's `check`."""
    if params["text"]:
        return [params["text"]]
    usable = [a for a in data.attributes if a.role is not Role.TARGET]
    texts = [a.name for a in usable if a.kind is Kind.TEXT]
    phrases = [
        a.name
        for a in usable
        if a.kind is Kind.NOMINAL and any(len(tokens(v, "characters")) > 3 for v in a.values[:3])
    ]
    if not texts + phrases:
        raise SettingError("text", "This data has no column of text. Choose a column to use.")
    return texts + phrases


def text_column(data: Table, params: Params) -> str:
    """The chosen column, or else the one whose first texts are longest."""

    def length(name: str) -> int:
        return sum(len(text or "") for text in data.cells(name, slice(200)))

    return max(text_columns(data, params), key=length)


@cache
def _pattern(split_runs: bool) -> re.Pattern[str]:
    # Python's \w leaves out combining marks, such as the vowels of Hindi.
    marks = "".join(c for c in map(chr, range(0x300, 0x2000)) if unicodedata.category(c)[0] == "M")
    letter = rf"[^\W_{_UNSPACED}]" if split_runs else r"[^\W_]"
    word = rf"{letter}+(?:(?:[{marks}]+|'(?={letter})|(?<=\d)[.,](?=\d)){letter}*)*"
    return re.compile(rf"{word}|[{_UNSPACED}]" if split_runs else word)


def tokens(text: str, chinese: str) -> list[str]:
    """Words and numbers in lower case, without punctuation."""
    plain = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    found = _pattern(chinese != "spaces").findall(plain)
    if chinese == "pairs":
        found += re.findall(f"(?=([{_UNSPACED}]{{2}}))", plain)
    return found


@stored("vocabulary")
class Vocabulary:
    """`terms[j]` is in `frequencies[j]` of the `documents` that were fitted; the most widespread
    terms come first. `idf` is "smooth", "plain", or "" for bare counts."""

    terms: tuple[str, ...]
    frequencies: Ints
    documents: int
    idf: str
    chinese: str

    @cached_property
    def factors(self) -> Floats:
        """What each term's count is multiplied by."""
        if self.idf == "smooth":
            return np.log((1 + self.documents) / (1 + self.frequencies)) + 1
        if self.idf == "plain":
            return np.log10(self.documents / self.frequencies)
        return np.ones(len(self.terms))

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {term: j for j, term in enumerate(self.terms)}

    def counts(self, texts: Sequence[str | None], ctx: Context = UNWATCHED) -> csr_array:
        """Documents × terms. Terms that the vocabulary lacks are passed over."""
        from scipy.sparse import csr_array

        columns, ends = array("q"), array("q", [0])
        for terms in _tokenised(texts, self.chinese, ctx):
            columns.extend(j for j in map(self._positions.get, terms) if j is not None)
            ends.append(len(columns))
        parts = (np.ones(len(columns)), np.array(columns), np.array(ends))
        counts = csr_array(parts, shape=(len(texts), len(self.terms)))
        counts.sum_duplicates()
        return counts

    def weigh(self, texts: Sequence[str | None], ctx: Context = UNWATCHED) -> csr_array:
        """The vectors of any documents, such as a query."""
        vectors = self.counts(texts, ctx)
        vectors.data *= self.factors[vectors.indices]
        return vectors

    def first(self, count: int) -> Vocabulary:
        """Only the most widespread terms."""
        return replace(self, terms=self.terms[:count], frequencies=self.frequencies[:count])

    def idf_equation(self, term: int) -> Equation:
        n, df = quantity("N", self.documents), quantity("df", self.frequencies[term])
        if self.idf == "smooth":
            formula = function("ln", np.log, (1 + n) / (1 + df)) + 1
        else:
            formula = function("log_10", np.log10, n / df)
        return Equation(written("idf(@)", self.terms[term]), formula, self.factors[term])


def fit_vocabulary(texts: Sequence[str | None], params: Params, ctx: Context) -> Vocabulary:
    """`params` holds the `term_settings`. A missing text is an empty document."""
    frequencies: Counter[str] = Counter()
    for terms in _tokenised(texts, params["chinese"], ctx):
        frequencies.update(dict.fromkeys(terms).keys())
    if params["stop_words"]:
        for word in STOP_WORDS:
            del frequencies[word]
    if not frequencies:
        advice = "Keep the stop words" if params["stop_words"] else "Choose other text"
        raise Refusal(f"The text has no words to count. {advice}.")
    kept, counts = zip(*frequencies.most_common(), strict=True)
    idf = params["idf"] if params["weighting"] == "tf-idf" else ""
    return Vocabulary(kept, np.array(counts), len(texts), idf, params["chinese"])


def _tokenised(texts: Sequence[str | None], chinese: str, ctx: Context) -> Iterator[list[str]]:
    for done, text in enumerate(texts):
        if done % 50 == 0:
            ctx.progress(done / len(texts), "counting terms")
        yield tokens(text or "", chinese)

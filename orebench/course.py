"""The course index, which leads from each term of the course to its method."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain
from typing import Any

from algorithms.catalogue import METHODS, family, find
from algorithms.core.contract.method import Example, Learner, Method
from algorithms.settings import as_shown, parameters_of
from orebench.assets import resource
from orebench.text_search import Query, has_chinese, names_within, same_words


@dataclass(frozen=True, eq=False)
class Term:
    """`settings` select the term in `method`; `others` are more methods that have it.
    `meaning` holds for each of its `names`; its `keywords` merely lead to it."""

    name: str
    chapter: str
    topic: str
    meaning: str
    method: Method
    settings: Mapping[str, Any]
    others: tuple[Method, ...]
    in_every_classifier: bool
    synonyms: tuple[str, ...]
    simplified: tuple[str, ...]
    traditional: tuple[str, ...]
    keywords: tuple[str, ...]
    example: Example
    page: str

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(
            dict.fromkeys((self.name, *self.synonyms, *self.simplified, *self.traditional))
        )

    def leads_to(self, method: Method) -> bool:
        classifier = self.in_every_classifier and isinstance(method, Learner)
        return classifier or method in (self.method, *self.others)

    def is_named(self, typed: str) -> bool:
        return any(same_words(typed, name) for name in self.names)

    def is_sought(self, query: Query) -> bool:
        """A keyword counts only once it is typed in full, or "chi" would find "Chinese"."""
        by_keyword = any(same_words(query.typed, word) for word in self.keywords)
        return by_keyword or query.matches(*self.names)

    def is_headed(self, query: Query) -> bool:
        """Whether the words are in its usual name, in one language or another."""
        return query.matches(self.name, *self.simplified[:1], *self.traditional[:1])

    def settings_for(self, method: Method) -> dict[str, Any]:
        """Those of its settings that the method has too, with the same choices."""
        own = parameters_of(self.method)
        shared = {each.name for each in parameters_of(method) if each in own}
        return {name: value for name, value in self.settings.items() if name in shared}

    @property
    def settings_in_words(self) -> str:
        """As the form shows them: "Measure: Jaccard"."""
        named = {each.name: each for each in parameters_of(self.method)}
        return ", ".join(
            f"{named[name].label}: {as_shown(named[name], value)}"
            for name, value in self.settings.items()
        )


@cache
def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(resource("help", name).read_text(encoding="utf-8"))


def _chinese(part: str, name: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Simplified and traditional."""
    names = _read("course-chinese.toml")[part].get(name, {})
    return tuple(names.get("simplified", ())), tuple(names.get("traditional", ()))


def method_names(method: Method) -> tuple[str, ...]:
    simplified, traditional = _chinese("methods", method.id)
    return (method.id, method.title, *simplified, *traditional)


@cache
def terms() -> tuple[Term, ...]:
    """In the order of the course."""
    return tuple(
        _term(name, chapter, topic, _inherited(entry, entries))
        for chapter, topics in _read("course.toml").items()
        for topic, entries in topics.items()
        for name, entry in entries.items()
    )


def _inherited(entry: Mapping[str, Any], topic: Mapping[str, Any]) -> dict[str, Any]:
    model = topic[entry["like"]] if "like" in entry else {}
    return {**model, "also": (), "keywords": (), **entry}


def _term(name: str, chapter: str, topic: str, entry: Mapping[str, Any]) -> Term:
    method, settings = find(entry["method"]), entry.get("settings", {})
    others = entry.get("others", ())
    example = Example(entry["sample"]) if "sample" in entry else method.example
    assert example
    given = {**example.settings, **settings, **entry.get("given", {})}
    simplified, traditional = _chinese("terms", name)
    return Term(
        name,
        chapter,
        topic,
        meaning=entry["means"],
        method=method,
        settings=settings,
        others=tuple(find(each) for each in others if each != "classifiers"),
        in_every_classifier="classifiers" in others,
        synonyms=tuple(entry["also"]),
        simplified=simplified,
        traditional=traditional,
        keywords=tuple(entry["keywords"]),
        example=replace(example, settings=given, expected={}),
        page=entry.get("page", method.id),
    )


def queries(typed: str) -> list[Query]:
    """What was typed or, for a Chinese phrase that is no part of any name, each name inside it.
    Latin letters come first, as in "PCA降维" they are what tells one method from the rest."""
    query = Query(typed)
    if not has_chinese(typed):
        return [query]
    groups = [*(term.names for term in terms()), *map(method_names, METHODS)]
    if any(query.matches(*names) for names in groups):
        return [query]
    names = chain.from_iterable(groups)
    return [*map(Query, sorted(names_within(typed, names), key=has_chinese))] or [query]


def search_methods(typed: str) -> list[Method]:
    """The methods that have every typed word in their own names or in those of one of their
    terms. First come those that the words name, and then those with the words in their title."""
    return [*dict.fromkeys(method for query in queries(typed) for method in _methods_for(query))]


def _methods_for(query: Query) -> list[Method]:
    if not query:
        return list(METHODS)
    typed = query.typed
    matching = [term for term in terms() if term.is_sought(query)]
    named = [term for term in matching if term.is_named(typed)]

    def remoteness(method: Method) -> tuple[bool, ...]:
        return (
            not any(same_words(typed, name) for name in method_names(method)),
            not any(term.method is method for term in named),
            not query.matches(*method_names(method)),
            not any(term.method is method and term.is_headed(query) for term in matching),
            not any(term.method is method for term in matching),
            not any(term.leads_to(method) for term in matching),
            not query.matches(method.id, method.title, method.summary, family(method)),
        )

    return sorted((method for method in METHODS if not all(remoteness(method))), key=remoteness)


def settings_named(typed: str, method: Method) -> dict[str, Any]:
    """The settings that select, in this method, the terms that were typed in full."""
    own = [term for term in terms() if term.leads_to(method)]
    settings: dict[str, Any] = {}
    for query in queries(typed):
        named = (term.settings_for(method) for term in own if term.is_named(query.typed))
        settings = next(named, {}) | settings
    return settings

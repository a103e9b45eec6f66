"""The course index, which leads from each term of the course to its method."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from algorithms.catalogue import METHODS, family, find
from algorithms.core.contract.method import Example, Learner, Method
from algorithms.settings import as_shown, parameters_of
from orebench.assets import resource
from orebench.text_search import Query, same_words


@dataclass(frozen=True, eq=False)
class Term:
    """`settings` select the term in `method`; `others` are more methods that have it.
    `meaning` holds for each of its `synonyms`; its `keywords` merely lead to it."""

    name: str
    chapter: str
    topic: str
    meaning: str
    method: Method
    settings: Mapping[str, Any]
    others: tuple[Method, ...]
    in_every_classifier: bool
    synonyms: tuple[str, ...]
    keywords: tuple[str, ...]
    example: Example
    page: str

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.synonyms)

    def leads_to(self, method: Method) -> bool:
        classifier = self.in_every_classifier and isinstance(method, Learner)
        return classifier or method in (self.method, *self.others)

    def is_named(self, typed: str) -> bool:
        return any(same_words(typed, name) for name in self.names)

    def is_sought(self, query: Query) -> bool:
        """A keyword counts only once it is typed in full, or "chi" would find "Chinese"."""
        by_keyword = any(same_words(query.typed, word) for word in self.keywords)
        return by_keyword or query.matches(*self.names)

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
def terms() -> tuple[Term, ...]:
    """In the order of the course."""
    chapters = tomllib.loads(resource("help", "course.toml").read_text(encoding="utf-8"))
    return tuple(
        _term(name, chapter, topic, _inherited(entry, entries))
        for chapter, topics in chapters.items()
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
        keywords=tuple(entry["keywords"]),
        example=replace(example, settings=given, expected={}),
        page=entry.get("page", method.id),
    )


def search_methods(typed: str) -> list[Method]:
    """The methods that have every typed word in their own names or in those of one of their
    terms. First come those that the words name, and then those with the words in their title."""
    query = Query(typed)
    if not query:
        return list(METHODS)
    matching = [term for term in terms() if term.is_sought(query)]
    named = [term for term in matching if term.is_named(typed)]

    def remoteness(method: Method) -> tuple[bool, ...]:
        return (
            not any(same_words(typed, name) for name in (method.id, method.title)),
            not any(term.method is method for term in named),
            not query.matches(method.id, method.title),
            not any(term.method is method and query.matches(term.name) for term in matching),
            not any(term.method is method for term in matching),
            not any(term.leads_to(method) for term in matching),
            not query.matches(method.id, method.title, method.summary, family(method)),
        )

    return sorted((method for method in METHODS if not all(remoteness(method))), key=remoteness)


def settings_named(typed: str, method: Method) -> dict[str, Any]:
    """The settings that select, in this method, the term that was typed in full."""
    named = (term for term in terms() if term.leads_to(method) and term.is_named(typed))
    return next((term.settings_for(method) for term in named), {})

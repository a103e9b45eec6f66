"""Finding what was typed in a text, whatever its case, hyphens or spelling."""

import re
from collections.abc import Iterable
from functools import lru_cache

Span = tuple[int, int]

# One character for one, so that a place in the folded text is a place in the text.
_FOLDED = str.maketrans("zéï–’", "sei-'")
# A Chinese keyboard may give letters, digits and signs in their full-width forms.
_NARROW = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}

_HAN = "\u3400-\u9fff"
# Chinese has no spaces, so a word may begin or end on either side of any of its characters.
_LETTER = rf"[^\W{_HAN}]"
_CHINESE = re.compile(f"[{_HAN}]")


@lru_cache(maxsize=5000)
def _fold(text: str) -> str:
    return text.translate(_NARROW).lower().translate(_FOLDED)


def has_chinese(text: str) -> bool:
    return _CHINESE.search(text) is not None


def _at_a_start(pattern: str) -> str:
    return pattern if has_chinese(pattern[:1]) else f"(?<!{_LETTER}){pattern}"


def same_words(first: str, second: str) -> bool:
    return _letters(first) == _letters(second)


@lru_cache(maxsize=5000)
def _letters(text: str) -> str:
    return re.sub(r"\W", "", _fold(text))


def names_within(typed: str, names: Iterable[str]) -> list[str]:
    """Those that stand inside a Chinese phrase, as 决策树 does in 决策树算法. The longest comes
    first, and takes its characters from the others: 支持向量机 does not hold 支持向量."""
    text, found = _fold(typed), []
    if not has_chinese(text):
        return []
    sizes = {name: len(_letters(name)) for name in names if set(_letters(name)) <= set(text)}
    for name in sorted(sizes, key=lambda name: -sizes[name]):
        pattern = _at_a_start(r"\W?".join(_letters(name)))
        pattern += "" if has_chinese(pattern[-1]) else f"(?!{_LETTER})"
        text, times = re.subn(pattern, "\n\n", text)
        # One character is part of too many other words.
        if times and sizes[name] > 1:
            found.append(name)
    return found


class Query:
    """Each typed word finds the words that begin with it: "kmeans" finds k-means, and
    "normaliz" finds normalisation. A Chinese word is found anywhere inside another."""

    def __init__(self, typed: str) -> None:
        self.typed = typed
        words = filter(None, (re.findall(r"[^\W_]+", word) for word in _fold(typed).split()))
        patterns = [r"[\W_]?".join("-?".join(part) for part in parts) for parts in words]
        self._words = [re.compile(_at_a_start(pattern)) for pattern in patterns]
        self._phrase = re.compile(_at_a_start(r"\w*\W{1,2}".join(patterns)))

    def __bool__(self) -> bool:
        return bool(self._words)

    def matches(self, *texts: str) -> bool:
        """Whether every word is in one text or another."""
        text = _fold("\n".join(texts))
        return all(word.search(text) for word in self._words)

    def phrases(self, text: str) -> list[Span]:
        """Where the words stand together."""
        return [found.span() for found in self._phrase.finditer(_fold(text))] if self else []

    def spans(self, text: str) -> list[Span]:
        """Where the words stand together or, if they never do, where each stands."""
        folded = _fold(text)
        return self.phrases(text) or sorted(
            {found.span() for word in self._words for found in word.finditer(folded)}
        )

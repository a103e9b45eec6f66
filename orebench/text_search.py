"""Finding what was typed in a text, whatever its case, hyphens or spelling."""

import re

Span = tuple[int, int]

# One character for one, so that a place in the folded text is a place in the text.
_FOLDED = str.maketrans("zéï–’", "sei-'")


def _fold(text: str) -> str:
    return text.lower().translate(_FOLDED)


def same_words(first: str, second: str) -> bool:
    return re.sub(r"\W", "", _fold(first)) == re.sub(r"\W", "", _fold(second))


class Query:
    """Each typed word finds the words that begin with it: "kmeans" finds k-means, and
    "normaliz" finds normalisation."""

    def __init__(self, typed: str) -> None:
        self.typed = typed
        words = filter(None, (re.findall(r"[^\W_]+", word) for word in _fold(typed).split()))
        patterns = [r"[\W_]?".join("-?".join(part) for part in parts) for parts in words]
        self._words = [re.compile(rf"(?<!\w){pattern}") for pattern in patterns]
        self._phrase = re.compile(r"(?<!\w)" + r"\w*\W{1,2}".join(patterns))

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

"""The shares of a vote, and the decision that ends it."""

import numpy as np

from algorithms.core.data.arrays import Floats
from algorithms.core.show.text import listed, quoted
from algorithms.core.show.working import Decision, Which
from algorithms.shared.ties import TIE


def vote_shares(votes: Floats) -> Floats:
    """Rows × classes, in which votes that are equal on paper tie."""
    # Finer than `settled`, since these digits reach the scores that ROC curves are sorted by.
    votes = np.round(votes / votes.max(axis=1, keepdims=True), 12)
    return votes / votes.sum(axis=1, keepdims=True)


def winning(noun: str, votes: Floats, classes: tuple[str, ...], winner: int) -> Decision:
    tied = [classes[c] for c in np.flatnonzero(np.isclose(votes, votes[winner], TIE, 0))]
    text = f"The largest {noun} is that of “{classes[winner]}”, so predict it."
    if len(tied) > 1:
        names = listed(map(quoted, tied))
        text = f"The {noun}s of {names} tie, so predict the first, “{classes[winner]}”."
    return Decision(text, [Which("Which class is predicted?", classes, tied)])

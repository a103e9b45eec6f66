"""The decision that ends a vote."""

import numpy as np

from algorithms.core.data.arrays import Floats
from algorithms.core.show.text import listed, quoted
from algorithms.core.show.working import Decision, Which


def winning(noun: str, votes: Floats, classes: tuple[str, ...], winner: int) -> Decision:
    tied = [classes[c] for c in np.flatnonzero(np.isclose(votes, votes[winner], 1e-12, 0))]
    text = f"The largest {noun} is that of “{classes[winner]}”, so predict it."
    if len(tied) > 1:
        names = listed(map(quoted, tied))
        text = f"The {noun}s of {names} tie, so predict the first, “{classes[winner]}”."
    return Decision(text, [Which("Which class is predicted?", classes, tied)])

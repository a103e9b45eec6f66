"""A refusal above a dialog's content, with a button for each answer to a question."""

from collections.abc import Callable
from functools import partial

from algorithms.core.contract.errors import Question, Refusal
from gui.panels.banner import Banner


def put(banner: Banner, refusal: Refusal, answered: Callable[[str, str], object]) -> None:
    offers: dict[str, Callable[[], object]] = {}
    if isinstance(refusal, Question):
        for value, meaning in refusal.answers.items():
            offers[meaning[:1].upper() + meaning[1:]] = partial(answered, refusal.setting, value)
    banner.say(str(refusal), offers)

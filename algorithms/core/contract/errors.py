"""The failures that users are meant to see."""

from typing import Any


class Refusal(Exception):
    """A mistake in the input or the settings, said as a sentence with the cause and the next step.

    `remedy` is the id of a method whose result would be accepted, which the window offers,
    and `settings` are those that it needs for that.
    """

    def __init__(self, message: str, remedy: str = "", **settings: str) -> None:
        super().__init__(message)
        self.remedy, self.settings = remedy, settings

    def after(self, opening: str) -> "Refusal":
        """The same refusal and remedy, following words that say where it arose."""
        return Refusal(f"{opening} {self}", self.remedy, **self.settings)

    def __reduce__(self) -> tuple[Any, ...]:
        """Rebuilt without `__init__`, whose arguments differ by subclass. Otherwise a refusal in
        a user's `multiprocessing.Pool` never reaches the parent, which waits for ever."""
        return Exception.__new__, (type(self), *self.args), vars(self)


class SettingError(Refusal):
    """A refusal that belongs beside one field of a form."""

    def __init__(self, setting: str, message: str) -> None:
        super().__init__(message)
        self.setting = setting


class Question(Refusal):
    """Only the user can tell: `setting` takes one of `answers` (value → what it would mean)."""

    def __init__(self, setting: str, message: str, answers: dict[str, str]) -> None:
        super().__init__(message)
        self.setting = setting
        self.answers = answers


class Unfit(ValueError):
    """From `Parameter.parse`: a sentence for the user. Python's own reasons are not shown."""


class Cancelled(Exception):
    """Raised inside a job once its user has cancelled it."""

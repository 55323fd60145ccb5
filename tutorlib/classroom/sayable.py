"""Words that the instructor reads in English, and a student in their own language."""

from collections.abc import Callable
from typing import Any

from tutorlib.language import tr


class Sayable(str):
    """The English, which is what is stored and compared. `said` gives it in another language."""

    say: Callable[[], str]


def sayable(message: str | Callable[[], str], /, **values: Any) -> Sayable:
    """Make it while speaking English, from a `phrase` and its values or a function that uses `tr`.

    A value may itself be Sayable.
    """

    def say() -> str:
        if callable(message):
            return message()
        return tr(message, **{name: said(value) for name, value in values.items()})

    english = Sayable(say())
    english.say = say
    return english


def said(text: Any) -> Any:
    """In the language being spoken, if it can be."""
    return text.say() if isinstance(text, Sayable) else text

"""Say things in the learner's language. docs/translating.md has the rules.

>>> tr("Right on all {count} inputs.", count=4)
'Right on all 4 inputs.'
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

ENGLISH = "en"

_spoken = ENGLISH  # for the whole process, since a widget answers outside any cell
_catalogue: Any = None  # English needs none, and so loads nothing


def spoken() -> str:
    return _spoken


def speak(language: str) -> None:
    """Use this language from now on."""
    global _spoken, _catalogue
    if language == ENGLISH:
        _catalogue = None
    else:
        from tutorlib.language.catalogue import of_the_library

        _catalogue = of_the_library(language)
    _spoken = language


@contextmanager
def speaking(language: str) -> Iterator[None]:
    before = _spoken
    speak(language)
    try:
        yield
    finally:
        speak(before)


def tr(message: str, /, context: str = "", **values: Any) -> str:
    """The message, translated and filled in. `context` tells two meanings of a word apart."""
    text = _catalogue.translate(message, context) if _catalogue else message
    return text.format(**values) if values else text


def trn(one: str, many: str, count: float, /, **values: Any) -> str:
    """As `tr`, in the form that suits `count`, which fills `{count}`."""
    english = one if count == 1 else many
    text = _catalogue and _catalogue.translate_plural(one, many, count)
    return (text or english).format(count=count, **values)


def phrase(message: str) -> str:
    """Mark a message that is kept in a constant, for `tr` to translate when it is shown."""
    return message


def sentences(*parts: str | None) -> str:
    """Sentences in a row. A full-width stop brings its own space."""
    text = ""
    for part in filter(None, parts):
        text += part if not text or text[-1] in "。！？：；" else f" {part}"
    return text


def listed(items: Iterable[Any]) -> str:
    """As in "a, b, c"."""
    return tr(", ", context="between the items of a list").join(map(str, items))


def all_of(items: Iterable[Any]) -> str:
    """As in "a, b and c"."""
    *others, last = map(str, items)
    return tr("{others} and {last}", others=listed(others), last=last) if others else last


def one_of(items: Iterable[Any]) -> str:
    """As in "a, b or c"."""
    *others, last = map(str, items)
    return tr("{others} or {last}", others=listed(others), last=last) if others else last

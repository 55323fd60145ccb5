"""From typed text to a syntax tree."""

import ast
import re
import warnings
from collections.abc import Callable

from tutorlib.language import sentences, tr
from tutorlib.language.punctuation import LOOKALIKES, QUOTATION_MARKS
from tutorlib.views.draw.words import shorten
from tutorlib.views.parse.typos import Slips, diagnose

MOST_CHARACTERS = 600

_QUOTED = re.compile(r"""("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')""")


class InputError(ValueError):
    """A problem with what the learner chose or typed. The widget shows just its message."""


def _outside_quotes(text: str, change: Callable[[str], str]) -> str:
    pieces = _QUOTED.split(text)
    pieces[::2] = map(change, pieces[::2])
    return "".join(pieces)


def pythonic(text: str) -> str:
    """The text with Python's punctuation in place of its lookalikes. Strings are left alone."""
    if len(text) > MOST_CHARACTERS:
        raise InputError(
            tr(
                "That is too long for this box: the limit is {most_characters} characters.",
                most_characters=MOST_CHARACTERS,
            )
        )
    text = _outside_quotes(text, lambda code: code.translate(QUOTATION_MARKS))
    text = _outside_quotes(text, lambda code: re.sub("…+", "...", code.translate(LOOKALIKES)))
    return text.strip()


def without_strings(text: str) -> str:
    """The text with each string emptied, so that what is in it cannot be taken for code."""
    return _QUOTED.sub('""', text)


def typo(text: str, example: str, slips: Slips) -> InputError:
    advice = tr("Try something like `{example}`.", example=example)
    return InputError(sentences(diagnose(without_strings(text), slips), advice))


def tree(text: str, example: str, slips: Slips = (), *, inside: str = "{}") -> ast.expr:
    """Parse one expression. `example` is something valid to suggest, and `slips` suit the box."""
    text = pythonic(text)
    if not text:
        raise InputError(tr("Type something, such as `{example}`.", example=example))
    if "#" in without_strings(text):  # Python would drop the rest of the line in silence
        raise typo(text, example, slips)
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(inside.format(text), mode="eval").body
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        raise typo(text, example, slips) from None


def quoted(node: ast.AST) -> str:
    """A part of what was typed, for a message."""
    try:
        return f"`{shorten(ast.unparse(node), 40)}`"
    except RecursionError:
        return tr("That", context="a typed expression too deep to quote")

"""Code with its layout, comments and choice of names taken out, so that it can be compared."""

import builtins
import keyword
import re
from collections.abc import Sequence
from typing import NamedTuple

# Python's own tokenizer gives up on broken code, and students hand that in too.
TOKEN = re.compile(
    r"""(?P<comment>\#.*)"""
    r"""|(?P<prose>[rRfFbB]{0,2}(?:\"\"\"[\s\S]*?(?:\"\"\"|\Z)|'''[\s\S]*?(?:'''|\Z)))"""
    r"""|"[^"\n]*"|'[^'\n]*'|(?P<name>[^\W\d]\w*)|\d[\w.]*|[=!<>]=|\*\*|//|\S"""
)
FIXED = {*keyword.kwlist, *dir(builtins), "tf", "np", "plt", "math", "self"}


class Token(NamedTuple):
    text: str
    line: int  # counting from 0
    is_chosen: bool  # a name that its writer could change without changing what the code does


def tokens(code: str) -> list[Token]:
    found: list[Token] = []
    line = counted = depth = 0
    for match in TOKEN.finditer(code):
        if match.lastgroup in ("comment", "prose"):
            continue
        text, before = match[0].replace("'", '"'), found[-1].text if found else ""
        line, counted = line + code.count("\n", counted, match.start()), match.start()
        depth += (text == "(") - (text == ")")
        if text in ")]}" and before == ",":  # a formatter's trailing comma
            found.pop()
        if text == "=" and depth > 0 and found:  # the name of an argument, as in axis=1
            found[-1] = found[-1]._replace(is_chosen=False)
        is_chosen = match.lastgroup == "name" and text not in FIXED and before != "."
        found.append(Token(text, line, is_chosen))
    return found


def shape(run: Sequence[Token]) -> tuple[str | int, ...]:
    """Chosen names become numbers, in the order of their first use."""
    numbers: dict[str, int] = {}
    return tuple(
        numbers.setdefault(text, len(numbers)) if is_chosen else text for text, _, is_chosen in run
    )

"""Punctuation that looks like Python's and is not, which stops a cell with a SyntaxError."""

import re
import unicodedata
from functools import reduce

from tutorlib.language import one_of, tr
from tutorlib.language.punctuation import LOOKALIKES, QUOTATION_MARKS

_STRING_OR_COMMENT = re.compile(r"""(["'])(?:\\.|(?!\1).)*\1|#.*""")
_INSIDE_CURLY_QUOTES = re.compile(r"(?<=“)[^“”]+(?=”)|(?<=‘)[^‘’]+(?=’)")
_ODD = re.compile(r"——|……|[^\x00-\x7f]")
# An input method gives each of these for more than one key.
_AMBIGUOUS = {"——": "_ -", "……": "... ^", "、": ", / \\", "「": '{ "', "」": '} "'}
_IN_CODE = QUOTATION_MARKS | LOOKALIKES | str.maketrans("《》", "<>")
_FINAL_STOP = re.compile(r"(?<!\d)。\s*$")


def _unreadable(error: BaseException) -> str:
    """The part of the failing line in which lookalikes are to blame."""
    if not isinstance(error, SyntaxError):
        return ""
    code = _STRING_OR_COMMENT.sub("", error.text or "")
    if error.msg.startswith("unterminated string"):  # as in "A”
        return "".join(c for c in code if ord(c) in QUOTATION_MARKS)
    return _INSIDE_CURLY_QUOTES.sub("", code) if "U+" in error.msg else ""


def _meant_by(typed: str) -> str:
    plain = unicodedata.normalize("NFKC", typed.translate(_IN_CODE))
    is_a_power = plain.isdigit() and unicodedata.decomposition(typed).startswith("<super>")
    return f"**{plain}" if is_a_power else plain


def what_to_retype(error: BaseException) -> str | None:
    code, has_a_stop = _FINAL_STOP.subn("", _unreadable(error))
    plain = {odd: _AMBIGUOUS.get(odd) or _meant_by(odd) for odd in _ODD.findall(code)}
    swaps = [_swap(c, p) for c, p in plain.items() if p.isascii() and not p.isalpha()]
    swaps += [tr("nothing in place of the last `。`")] * has_a_stop
    if not swaps:
        return None
    return tr(
        "That line has full-width or typographic punctuation, which Python cannot read. Switch "
        "your keyboard to English, and type {swaps}.",
        swaps=reduce(_both, swaps),
    )


def _both(first: str, second: str) -> str:
    return tr("{first} and {second}", context="characters to retype", first=first, second=second)


def _swap(typed: str, plain: str) -> str:
    if not plain:
        return tr("the line afresh, without its invisible character")
    if plain == " ":
        return tr("a plain space in place of the wide one")
    choices = one_of(f"`{each}`" for each in plain.split())
    return tr("{plain} in place of `{typed}`", plain=choices, typed=typed)

"""What is wrong with text that cannot be read. The same slip needs other advice in another box."""

import re
import unicodedata

from tutorlib.language import phrase, tr

# The slips that people make in one kind of box: a pattern to look for, and what to say.
# `{found}` stands for what the pattern found.
Slips = tuple[tuple[str, str], ...]

_NUMBER = r"(?>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)"
_START = r"(?<![\w.])"
_NUMBER_AND_LETTERS = rf"{_START}(?!0[xob][\da-fA-F]+\b|{_NUMBER}j\b){_NUMBER}(?:[^\W\d_]|[°%])+\w*"
_SIDE_BY_SIDE = r"""[\w."]\s+[\w."\[(]|[\])]\s*[\w"\[(]|[\d"][\[(]|\"\"\"\""""

_NO_COMMA = (_SIDE_BY_SIDE, phrase("Two items stand side by side, with no comma between them."))
_NO_SEMICOLON = (";", phrase("Put a comma between items, not a semicolon."))

VALUES = (
    (
        _NUMBER_AND_LETTERS,
        phrase(
            "`{found}` is not a number. Keep only the number, or put it in quotes to make it text."
        ),
    ),
    (r"[{}]", phrase("A list has square brackets, `[` and `]`, not curly ones.")),
    _NO_SEMICOLON,
    _NO_COMMA,
)
NUMBER = (
    (_NUMBER_AND_LETTERS, phrase("`{found}` is not a number. Type only the number.")),
    (r"[,;]|\d\s+\d", phrase("This box holds one number, with no commas or spaces in it.")),
)
NUMBERS = (NUMBER[0], _NO_SEMICOLON, _NO_COMMA)
SHAPE = (
    (r"\d\s*(?:[xX*]|by)\s*\d", phrase("Put a comma between the lengths of a shape.")),
    (_NUMBER_AND_LETTERS, phrase("`{found}` is not a whole number.")),
    _NO_SEMICOLON,
    _NO_COMMA,
)
INDEX = (
    (r":[^,:]*:[^,:]*:", phrase("A slice has two colons at most: `start:stop:step`.")),
    (
        r"\d\s*(?:\.\.+|to|-|~)\s*\d",
        phrase("Put a colon between the ends of a slice: `start:stop`."),
    ),
    (
        r"[\[\]]",
        phrase("Type only what goes inside one pair of brackets, with commas between the axes."),
    ),
    (r"\([^)]*:", phrase("A slice cannot go inside round brackets.")),
    *SHAPE[1:],
)
FORMULA = (
    (r"=", phrase("Type only the part after the `=`.")),
    (rf"{_START}{_NUMBER}[^\W\d_]", phrase("Write `*` to multiply: `2*x`, not `2x`.")),
    (
        _SIDE_BY_SIDE,
        phrase("Two items stand side by side, with no operator or bracket between them."),
    ),
    (
        r"(?:\*\*|[-+*/])(?=\s*(?:$|\)))|^(?:\*\*|[*/])",
        phrase("`{found}` needs something on each side."),
    ),
    (r"\|", phrase("Write `abs(x)` for the size of a number.")),
)
_ANY_BOX = (
    (r"(?:^|[\[(,])\s*,", phrase("One comma has no item before it.")),
    (rf"{_START}\d*\.\d+\.[\d.]*", phrase("`{found}` has more than one decimal point.")),
    (
        rf"{_START}0+[1-9]\d*(?![\w.])",
        phrase("Python does not allow the 0 at the start of `{found}`."),
    ),
)
_OPENING = {"]": "[", ")": "("}


def diagnose(code: str, slips: Slips) -> str:
    """Name a fault in `code`, whose strings have been emptied."""
    if problem := _unpaired(code):
        return problem
    for pattern, advice in (*slips, *_ANY_BOX):
        if found := re.search(pattern, code):
            return tr(advice, found=found[0])
    if stray := re.search(r"""[^\w "\[\]().,:+\-*/]|[^\x00-\x7f]""", code):
        name = unicodedata.name(stray[0], "").lower() or tr("an invisible character")
        if stray[0].isprintable() and stray[0] != "`":
            return tr("This box cannot read `{sign}` ({name}).", sign=stray[0], name=name)
        return tr("This box cannot read ({name}).", name=name)
    return tr("This box cannot read that.")


def _unpaired(code: str) -> str:
    if re.search("['\"]", code.replace('""', "")):
        return tr("A quotation mark is never closed.")
    for closing, opening in _OPENING.items():
        if code.count(opening) != code.count(closing):
            return tr(
                "The brackets don't pair up: {opened} `{opening}` against {closed} `{closing}`.",
                opened=code.count(opening),
                opening=opening,
                closed=code.count(closing),
                closing=closing,
            )
    still_open = []
    for character in code:
        if character in _OPENING.values():
            still_open.append(character)
        elif character in _OPENING and (not still_open or still_open.pop() != _OPENING[character]):
            return tr(
                "The brackets are out of order: one `{bracket}` comes too early.", bracket=character
            )
    return ""

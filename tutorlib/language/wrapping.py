"""Break text into lines by its width, in scripts with spaces and in those without."""

import re
from collections.abc import Callable
from unicodedata import east_asian_width

CELL_COLUMNS = 72  # what a cell shows in a window 800 pixels wide; it does not wrap
WIDE = "\u2e80-\u9fff\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60"  # for a regular expression's [ ]
_OPENING = "（《「『【“‘(\\["  # these never end a line
_CLOSING = "，。、；：！？）》」』】”’…—,.;:!?%)\\]"  # and these never begin one
_BREAK = re.compile(
    rf"(?<= )(?=[^ ])|(?<![ {_OPENING}])(?:(?<=[{WIDE}])|(?=[{WIDE}]))(?![ {_CLOSING}])"
)
_CODE = re.compile("`[^`\n]*`")


def is_wide(character: str) -> bool:
    return east_asian_width(character) in "WF"


def columns(text: str) -> int:
    """How much room the text takes in a terminal or a cell."""
    return len(text) if text.isascii() else len(text) + sum(map(is_wide, text))


def unbreakable(text: str) -> list[str]:
    """The pieces between which a line may end, with their spaces. `Code` stays whole."""
    code = [range(span.start() + 1, span.end()) for span in _CODE.finditer(text)]
    breaks = [it.start() for it in _BREAK.finditer(text)]
    starts = [0, *(at for at in breaks if 0 < at < len(text) and not any(at in c for c in code))]
    return [text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def wrap(
    text: str,
    width: float,
    first_indent: str = "",
    indent: str = "",
    measure: Callable[[str], float] = columns,
) -> list[str]:
    """One paragraph's lines. A piece that is wider than `width` has a line to itself."""
    first, *others = unbreakable(text.strip())
    lines = [first_indent + first]
    for piece in others:
        if measure((lines[-1] + piece).rstrip()) <= width:
            lines[-1] += piece
        else:
            lines.append(indent + piece)
    return [line.rstrip() for line in lines] if first else []


def unwrapped(text: str) -> str:
    """A paragraph on one line. No space is put between two wide characters."""
    return re.sub(r"\s*\n\s*", " ", re.sub(rf"(?<=[{WIDE}])\s*\n\s*(?=[{WIDE}])", "", text.strip()))

"""Make Markdown work in a script that has no spaces."""

import re
import unicodedata

from tutorlib.language.messages import CODE, MATHS
from tutorlib.language.wrapping import WIDE

_GAP = "\u200b"
_VERBATIM = re.compile(rf"{CODE.pattern}|{MATHS.pattern}|\\\*")
_EMPHASIS = re.compile(r"(?<!\*)(\*{1,3})([^\s*](?:[^*\n]*[^\s*])?)\1(?!\*)")
_WIDE = re.compile(f"[{WIDE}]")
_STOPS = "，。、；：！？（）《》「」【】“”"
_BARE_ADDRESS = rf"""(?<![(<"'=\[])https?://[^\s<>*\]{_STOPS}]+(?=[{_STOPS}])"""
_HEADING_OR_ROW = r"^ *#+ [^\n]*\n|^[^\n]*\|[^\n]*\n"
_LINE_BREAK = rf"(?<=[{WIDE}])\n *(?=\**[{WIDE}][^|\n]*$)"


def mended(markdown: str) -> str:
    """For Jupyter, whose links run on past a wide stop, and which shows a line break as a space."""
    markdown = _outside(_VERBATIM.pattern, _BARE_ADDRESS, "<{}>", markdown)
    markdown = _outside(f"{_VERBATIM.pattern}|{_HEADING_OR_ROW}", _LINE_BREAK, "", markdown)
    return with_emphasis_mended(markdown)


def _outside(kept: str, pattern: str, replacement: str, text: str) -> str:
    return re.sub(
        f"{kept}|(?P<found>{pattern})",
        lambda it: replacement.format(it[0]) if it["found"] else it[0],
        text,
    )


def with_emphasis_mended(markdown: str) -> str:
    """CommonMark sees no bold in `**注意：**轴`: asterisks that touch a stop need a space.

    A zero-width space inside them parts the two. Only emphasis in or beside wide text changes.
    """
    hidden = _VERBATIM.sub(lambda part: part[0].replace("*", "%"), markdown)
    gaps = []
    for span in _EMPHASIS.finditer(hidden):
        before, after = hidden[span.start() - 1 : span.start()], hidden[span.end() : span.end() + 1]
        if _WIDE.search(before + span[2] + after):
            gaps += [span.start(2)] * _is_refused(inside=span[2][0], outside=before)
            gaps += [span.end(2)] * _is_refused(inside=span[2][-1], outside=after)
    ends = zip([0, *gaps], [*gaps, None], strict=True)
    return _GAP.join(markdown[start:end] for start, end in ends)


def _is_refused(inside: str, outside: str) -> bool:
    return outside.isalnum() and unicodedata.category(inside)[0] in "PS"

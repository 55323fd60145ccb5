"""Make Markdown's emphasis work in a script that has no spaces.

CommonMark sees no bold in `**注意：**轴`, since it wants a space beside asterisks that touch
punctuation. A zero-width space inside them parts them from the punctuation.
"""

import re
import unicodedata

from tutorlib.language.messages import CODE, MATHS
from tutorlib.language.wrapping import WIDE

_GAP = "\u200b"
_VERBATIM = re.compile(rf"{CODE.pattern}|{MATHS.pattern}|\\\*")
_EMPHASIS = re.compile(r"(?<!\*)(\*{1,3})([^\s*](?:[^*\n]*[^\s*])?)\1(?!\*)")
_WIDE = re.compile(f"[{WIDE}]")


def with_emphasis_mended(markdown: str) -> str:
    """Only emphasis in or beside wide text changes, and never code or a formula."""
    hidden = _VERBATIM.sub(lambda part: part[0].replace("*", "%"), markdown)
    gaps = []
    for span in _EMPHASIS.finditer(hidden):
        before, after = hidden[: span.start()][-1:], hidden[span.end() :][:1]
        if _WIDE.search(before + span[2] + after):
            gaps += [span.start(2)] * _is_refused(inside=span[2][0], outside=before)
            gaps += [span.end(2)] * _is_refused(inside=span[2][-1], outside=after)
    ends = zip([0, *gaps], [*gaps, None], strict=True)
    return _GAP.join(markdown[start:end] for start, end in ends)


def _is_refused(inside: str, outside: str) -> bool:
    return outside.isalnum() and unicodedata.category(inside)[0] in "PS"

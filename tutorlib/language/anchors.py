"""Links to a notebook's headings. JupyterLab follows one only if its anchor is ASCII.

So a translated heading keeps its English anchor, and any other that needs one is given one.
"""

import re
from collections.abc import Sequence
from html import escape, unescape
from urllib.parse import unquote

KEPT_ANCHOR = re.compile(r' <span id="([^"]*)"></span>')
_HEADING = re.compile(r"^#+ .+", re.MULTILINE)
_LINK = re.compile(r"(?<=\]\(#)[^)\s]+")


def anchor(heading: str) -> str:
    """What follows the # in a link to this heading."""
    if kept := KEPT_ANCHOR.search(heading):
        return unescape(kept[1])
    return re.sub(r"^#+ |[`*]", "", heading).strip().replace(" ", "-")


def anchored(heading: str, name: str) -> str:
    return f'{KEPT_ANCHOR.sub("", heading)} <span id="{escape(name)}"></span>'


def with_links_mended(texts: Sequence[str]) -> list[str]:
    """One notebook's Markdown, in which a link such as [](#小结) works."""
    linked = dict.fromkeys(unquote(link) for text in texts for link in _LINK.findall(text))
    names = {name: f"part-{at}" for at, name in enumerate(linked) if not name.isascii()}

    def heading(found: re.Match[str]) -> str:
        name = names.get(anchor(found[0]))
        return anchored(found[0], name) if name else found[0]

    def link(found: re.Match[str]) -> str:
        return names.get(unquote(found[0]), found[0])

    return [_LINK.sub(link, _HEADING.sub(heading, text)) for text in texts]

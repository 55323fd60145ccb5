"""Boxes of feedback, as HTML and as plain text.

Styles are inline and backgrounds translucent, so that a card looks right in an untrusted notebook
and in any theme. Only `Markup` goes into a page as it is: every other string is escaped.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

from markupsafe import Markup

from tutorlib.language import tr, wrapping
from tutorlib.language.unspaced import with_emphasis_mended

GREEN, AMBER, RED, BLUE, GREY = "46,160,90", "224,140,20", "220,70,70", "60,130,220", "128,128,128"


@dataclass(frozen=True)
class Card:
    """A whole card, or one part of it."""

    html: Markup
    text: str

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/html": str(self.html), "text/plain": self.text}


@dataclass(frozen=True)
class Live:
    """An ipywidget, with the card that stands in for it when there is no kernel."""

    widget: Any
    still: Card

    @property
    def text(self) -> str:
        return self.still.text

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        from tutorlib.views.shell import live

        return live.bundle(self.widget, str(self.still.html), self.text)

    def _ipython_display_(self) -> None:
        from tutorlib.views.shell import live

        live.display_apart(self._repr_mimebundle_())


def together(parts: Iterable[Card | None]) -> Card:
    present = [part for part in parts if part]
    text = "\n".join(part.text for part in present if part.text)
    return Card(Markup("").join(part.html for part in present), text)


def box(colour: str, title: str, *parts: Card | None) -> Card:
    body = together(parts)
    html = Markup(
        '<div class="tutorlib-card mathjax_ignore tex2jax_ignore" style="border-left:4px solid '
        "rgb({0});background-color:rgba({0},0.09);border-radius:4px;padding:8px 14px;"
        'margin:2px 0;max-width:860px;line-height:1.5"><div><b>{1}</b></div>{2}</div>'
    ).format(colour, title, body.html)
    return Card(html, f"{title}\n{body.text}".strip())


@cache
def _markdown() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable(["backticks", "emphasis"])  # no links, images or raw HTML


def inline(text: str) -> Markup:
    return Markup(_markdown().renderInline(with_emphasis_mended(text)))


def words(text: str | None, quiet: bool = False) -> Card | None:
    """A paragraph, in which `code` and **bold** are understood."""
    if not text:
        return None
    style = "margin-top:4px" + ";opacity:0.8" * quiet
    return Card(Markup('<div style="{}">{}</div>').format(style, inline(text)), text)


def link(label: str, address: str) -> Card:
    html = Markup('<div style="margin-top:4px"><a href="{}"><u>{}</u></a></div>')
    return Card(html.format(address, label), label)


def code(text: str) -> Card:
    html = Markup(
        '<pre style="margin:4px 0;padding:6px 10px;border-radius:4px;text-align:left;'
        "white-space:pre-wrap;word-break:normal;overflow-wrap:anywhere;font-size:13px;"
        'line-height:1.35;background-color:rgba({},0.12)">{}</pre>'
    ).format(GREY, text)
    return Card(html, "\n".join(f"    {line}" for line in text.splitlines()))


def error_text(text: str) -> Card:
    """An error's message. Sentences wrapped for a terminal are rejoined, for the page to wrap."""
    lines = text.split("\n")
    joined = lines[0]
    for before, line in pairwise(lines):
        margins = {len(each) - len(each.lstrip()) for each in (before, line)}
        is_full = wrapping.columns(before) > wrapping.CELL_COLUMNS
        if is_full and len(margins) == 1 and not before.endswith(tuple(".:。：")):
            has_no_spaces = line.strip() and all(
                map(wrapping.is_wide, before[-1] + line.strip()[0])
            )
            joined += line.lstrip() if has_no_spaces else f" {line.lstrip()}"
        else:
            joined += f"\n{line}"
    return Card(code(joined).html, code(text).text)


def columns(cells: Sequence[tuple[str, Card]]) -> Card:
    """Labelled parts side by side, wrapping when the page is narrow."""
    cell = Markup(
        '<div style="display:inline-block;vertical-align:top;max-width:100%;margin:6px 14px 0 0">'
        '<div style="font-size:90%;opacity:0.8">{}</div>{}</div>'
    )
    html = Markup("").join(cell.format(label, part.html) for label, part in cells)
    text = "\n".join(tr("{label}:", label=label) + f"\n{part.text}" for label, part in cells)
    return Card(Markup("<div>{}</div>").format(html), text)


def folded(label: str, *parts: Card | None) -> Card:
    """Parts that show only when asked for, and so are left out of the plain text."""
    html = Markup(
        '<details style="margin-top:4px"><summary style="cursor:pointer">{}</summary>{}</details>'
    )
    return Card(html.format(label, together(parts).html), "")

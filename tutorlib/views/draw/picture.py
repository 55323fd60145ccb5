"""A Picture: a finished drawing with its caption and alt text, as a notebook displays it."""

import base64
import math
import re
from typing import Any

from tutorlib.views.draw.canvas import Drawable
from tutorlib.views.draw.style import IMAGE_CSS, PAPER
from tutorlib.views.draw.typesetting import closed_up, lang_attribute
from tutorlib.views.draw.words import SHAPE, escape

_MARGIN = 14
_SMALLEST_SCALE = 0.75  # a picture too wide even at this scale scrolls, so that it stays readable
_MARKED_UP = re.compile(r"`([^`]+)`|\*\*([^*`]+)\*\*")


def prose(sentences: str) -> str:
    """Sentences as HTML, with `code` and **bold**. Everything else stays text.

    A shape such as (4, 3) is kept on one line.
    """
    marked = _MARKED_UP.sub(
        lambda found: f"<code>{found[1]}</code>" if found[1] else f"<b>{found[2]}</b>",
        escape(closed_up(sentences)),
    )
    whole = SHAPE.sub(r'<span style="white-space:nowrap">\g<0></span>', marked)
    return whole.replace("\n", "<br>")


class Picture:
    """A drawing, a caption that says what to notice, and `alt` for those who cannot see it.

    `alt` is the caption unless it is given. `title` is all that a plain terminal prints.
    """

    def __init__(
        self, drawing: Drawable, caption: str = "", *, alt: str = "", title: str = "picture"
    ) -> None:
        self.drawing = drawing.drawing()
        self.caption = caption = closed_up(caption)
        self.alt = closed_up(alt) or _MARKED_UP.sub(lambda found: found[1] or found[2], caption)
        self.title = title
        self.width = math.ceil(self.drawing.width) + 2 * _MARGIN
        self.height = math.ceil(self.drawing.height) + 2 * _MARGIN

    def _svg(self, attributes: str = "", head: str = "") -> str:
        # It brings its own paper, so it is legible even where the theme is guessed wrongly.
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" class="tl" width="{self.width}" '
            f'height="{self.height}" viewBox="0 0 {self.width} {self.height}" role="img" '
            f'aria-label="{escape(self.alt)}" stroke-linejoin="round"'
            f"{lang_attribute()}{attributes}>{head}"
            f'<rect width="100%" height="100%" rx="8" fill="{PAPER}"/>'
            f'<g transform="translate({_MARGIN} {_MARGIN})">{self.drawing.markup}</g></svg>'
        )

    def svg(self) -> str:
        """The drawing as a file of its own."""
        return self._svg(head=f"<style>{IMAGE_CSS}</style>")

    def inline_svg(self) -> str:
        """The drawing as part of a page that has PAGE_CSS. It is swapped with no flicker."""
        return self._svg(f' style="min-width:{self.width * _SMALLEST_SCALE:.0f}px"')

    def img(self) -> str:
        """The drawing as an <img>, the one form of SVG that an untrusted notebook keeps."""
        encoded = base64.b64encode(self.svg().encode()).decode()
        return f'<img alt="{escape(self.alt)}" src="data:image/svg+xml;base64,{encoded}">'

    def html(self) -> str:
        caption = f"<p>{prose(self.caption)}</p>" if self.caption else ""
        return f"<div{lang_attribute()}>{self.img()}{caption}</div>"

    def __repr__(self) -> str:
        return f"<{self.title}>"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return {"text/plain": repr(self), "text/html": self.html()}

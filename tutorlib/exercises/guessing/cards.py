"""What a guess looks like: before it is made, after, and in a notebook that is not running."""

import base64
import re
from functools import cache
from typing import Any

from markupsafe import Markup

from tutorlib.exercises import cards
from tutorlib.exercises.cards import Card, box, words
from tutorlib.exercises.guessing.holding import Bundle, Held
from tutorlib.exercises.outputs import CELL_FILE
from tutorlib.exercises.script import Guess
from tutorlib.language import phrase, tr
from tutorlib.language.unspaced import with_emphasis_mended

TITLE = phrase("Guess first")
DIFFERS = phrase(
    "This cell, or something that it uses, is not as the lesson has it, so there is no guess."
)

_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")


@cache
def _markdown() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).enable("table").disable(["link", "image"])


def _prose(text: str) -> Card:
    html = Markup(_markdown().render(with_emphasis_mended(text))).replace(
        Markup("<p>"), Markup('<p style="margin:6px 0">')
    )
    return Card(html, text)


def _output(output: str | Bundle) -> Card:
    if isinstance(output, str):
        return cards.code(CELL_FILE.sub("<cell>", _COLOUR_CODE.sub("", output)).rstrip("\n"))
    text = output.get("text/plain", "")
    if "text/html" in output:
        return Card(Markup(output["text/html"]), text)
    if png := output.get("image/png"):
        encoded = png if isinstance(png, str) else base64.b64encode(png).decode()
        picture = Markup('<img style="max-width:100%" alt="{}" src="data:image/png;base64,{}">')
        return Card(picture.format(text, encoded), text)
    return cards.code(text)


def result(held: Held) -> Card:
    return cards.together(map(_output, held.outputs))


def question(guess: Guess) -> Card:
    return box(cards.BLUE, tr(TITLE), _prose(guess.question))


def settled(guess: Guess, held: Held, colour: str, verdict: str, reply: str = "") -> Card:
    asked = words(guess.question, quiet=True)
    return box(colour, verdict, asked, words(reply), result(held), _prose(guess.explanation))


def still(guess: Guess, held: Held) -> Card:
    """The result is folded away on the page, but is in the plain text, which nbval compares."""
    options = "\n".join(f"- {option.text}" for option in guess.options)
    asked = _prose(f"{guess.question}\n\n{options}")
    invitation = words(tr("Run this cell to make your guess."), quiet=True)
    answer = cards.folded(tr("The result, and why"), result(held), _prose(guess.explanation))
    card = box(cards.BLUE, tr(TITLE), asked, invitation, answer)
    return Card(card.html, f"<{tr(TITLE)}>\n{result(held).text}")

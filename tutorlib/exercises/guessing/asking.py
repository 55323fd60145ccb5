"""Take a guess about a cell that has run, and say how it went."""

import ast
from functools import partial
from math import floor, log10
from typing import Any

import numpy as np
from markupsafe import escape

from tutorlib.exercises.answer_controls import answer_box, button
from tutorlib.exercises.cards import AMBER, BLUE, GREEN, GREY, Card, Live, box, inline, words
from tutorlib.exercises.checker import present
from tutorlib.exercises.drills.answers import EXAMPLES, Form, Kind
from tutorlib.exercises.guessing import cards
from tutorlib.exercises.guessing.holding import Held
from tutorlib.exercises.script import Guess, Option
from tutorlib.language import tr
from tutorlib.views.parse import InputError

NO_IDEA = object()

_BUTTON = {"width": "auto", "min_width": "64px", "height": "auto", "min_height": "36px"}
_button = partial(button, layout=_BUTTON)
_LABELS_WRAP = "<style>.tl-guess .jupyter-button { white-space: normal; line-height: 1.4 }</style>"


def _form(asks: str, value: Any) -> Form:
    if asks != "value":
        return Form(Kind(asks))
    numbers = np.asarray(value)
    if numbers.dtype.kind not in "iuf" or not np.isfinite(numbers).all():
        raise ValueError("only ordinary numbers can be typed")
    smallest = np.abs(numbers[numbers != 0]).min(initial=1)
    places = max(2, 1 - floor(log10(smallest)))  # so that a rounded guess still has two digits
    return Form(Kind.NUMBERS if numbers.ndim else Kind.NUMBER, places=places)


def _statements(code: str) -> list[str]:
    from IPython.core.inputtransformer2 import TransformerManager

    return [ast.dump(each) for each in ast.parse(TransformerManager().transform_cell(code)).body]


class Asking:
    """One run of a guess's cell. `made` has the guesses made so far, so none is asked twice."""

    def __init__(self, guess: Guess, made: dict[str, Any], held: Held) -> None:
        self.guess, self.made, self.held = guess, made, held

    def present(self) -> None:
        if self.held.failed:
            self.held.release()
        elif not self._is_as_written():
            self.held.release()
            present(words(tr(cards.DIFFERS), quiet=True))
        elif self.guess.name in self.made:
            present(self.settled())
        else:
            present(Live(self._panel(), cards.still(self.guess, self.held)))

    def _is_as_written(self) -> bool:
        """Otherwise the ticked option and the explanation may be untrue of this result."""
        guess, held = self.guess, self.held
        if _statements(held.source)[1:] != _statements(guess.code):
            return False
        if guess.asks:
            try:
                self.form = _form(guess.asks, held.value)
                self.answer = self.form.of(held.value)
            except (AttributeError, TypeError, ValueError, NotImplementedError):
                return False
        return " ".join(guess.shows.split()) in " ".join(cards.result(held).text.split())

    def settled(self) -> Card:
        given, card = self.made[self.guess.name], partial(cards.settled, self.guess, self.held)
        if given is NO_IDEA:
            return card(BLUE, tr("Here is what happens"))
        if isinstance(given, Option):
            said, is_right, reply = inline(given.text), given.is_right, given.reply
            answer = inline(next(option.text for option in self.guess.options if option.is_right))
        else:
            said, answer = escape(self.form.write(given)), escape(self.form.write(self.answer))
            is_right, reply = self.form.agree(given, self.answer), ""
        if is_right:
            return card(GREEN, inline(tr("✓ You guessed right: {guess}")).format(guess=said), reply)
        title = inline(tr("You guessed: {guess} · The answer: {answer}"))
        return card(AMBER, title.format(guess=said, answer=answer), reply)

    def _panel(self) -> Any:
        import ipywidgets

        shown, trouble = ipywidgets.HTML(cards.question(self.guess).html), ipywidgets.HTML()
        controls = ipywidgets.Box(layout={"flex_flow": "row wrap", "align_items": "center"})

        def settle(given: Any) -> None:
            self.made.setdefault(self.guess.name, given)
            shown.value, trouble.value = self.settled().html, ""
            controls.layout.display = "none"

        def read() -> None:
            try:
                settle(self.form.read(field.value))
            except InputError as error:
                trouble.value = box(GREY, tr("That could not be read"), words(str(error))).html

        if self.guess.options:
            controls.children = [
                _button(inline(option.text).striptags(), partial(settle, option))
                for option in self.guess.options
            ]
        else:
            field = answer_box(tr("Your guess"), read)
            field.placeholder = tr("such as {example}", example=EXAMPLES[self.form.kind])
            give_up = _button(tr("No idea"), partial(settle, NO_IDEA))
            controls.children = [
                field,
                _button(tr("Guess", context="the button that sends a guess"), read, "primary"),
                give_up,
            ]
        style = ipywidgets.HTML(_LABELS_WRAP, layout={"display": "none"})
        return ipywidgets.VBox([style, shown, controls, trouble]).add_class("tl-guess")

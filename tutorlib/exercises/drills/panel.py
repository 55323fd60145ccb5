"""A round on the page: the question, a box or buttons to answer with, and the reply."""

from functools import partial
from typing import Any, Protocol

import ipywidgets

from tutorlib.exercises.answer_controls import answer_box, button
from tutorlib.exercises.cards import Card
from tutorlib.exercises.drills.answers import EXAMPLES, FAILS, Kind
from tutorlib.exercises.drills.question import Question
from tutorlib.language import tr

_TOUCH = {"width": "auto", "min_width": "64px", "height": "36px"}
_MOST_OPTIONS = 8


_button = partial(button, layout=_TOUCH)


def _with_live_links(card: Card) -> Any:
    """Jupyter opens a link to a lesson from an output, but not from an HTML widget."""
    shown = {"output_type": "display_data", "data": card._repr_mimebundle_(), "metadata": {}}
    return ipywidgets.Output(outputs=(shown,))


def _show(widget: Any, is_wanted: Any) -> None:
    widget.layout.display = None if is_wanted else "none"


class Asking(Protocol):
    """What a panel needs of a round."""

    question: Question | None
    reply: Card | None

    def card(self) -> Card: ...
    def submit(self, typed: str) -> bool: ...
    def give_up(self) -> None: ...


class Panel:
    """Every control is made once, and hidden when a question has no use for it."""

    def __init__(self, round: Asking) -> None:
        self.round = round
        self.asked, self.reply = ipywidgets.HTML(), ipywidgets.HTML()
        self.field = answer_box(tr("Answer"), lambda: self._submit(self.field.value))
        self.options = [_button("", partial(self._tap, at)) for at in range(_MOST_OPTIONS)]
        self.check = _button(tr("Check"), self._check, "primary")
        self.fails = _button(tr("It fails"), partial(self._submit, FAILS))
        self.give_up = _button(tr("Show me"), self._give_up)
        self._ticked: set[int] = set()
        controls = [self.field, *self.options, self.check, self.fails, self.give_up]
        line = ipywidgets.Box(controls, layout={"flex_flow": "row wrap", "align_items": "center"})
        self.root = ipywidgets.VBox([self.asked, line, self.reply], layout={"max_width": "800px"})
        self._refresh()

    def _keys(self) -> list[str]:
        return list(self.round.question.form.options) if self.round.question else []

    def _tap(self, at: int) -> None:
        if not self.round.question or at >= len(self._keys()):  # tapped as the question changed
            return
        if self.round.question.form.kind is Kind.ONE:
            self._submit(self._keys()[at])
        else:
            self._ticked ^= {at}
            self._show_options()

    def _check(self) -> None:
        keys = self._keys()
        self._submit(", ".join(keys[at] for at in self._ticked) if keys else self.field.value)

    def _submit(self, typed: str) -> None:
        self._refresh(has_moved_on=self.round.submit(typed))

    def _give_up(self) -> None:
        self.round.give_up()
        self._refresh()

    def _refresh(self, has_moved_on: bool = True) -> None:
        question, reply = self.round.question, self.round.reply
        if has_moved_on:
            self.field.value, self._ticked = "", set()
        self.reply.value = str(reply.html) if reply else ""
        if not question:
            self.root.children = [_with_live_links(self.round.card()), self.reply]
        else:
            self.asked.value, form = str(self.round.card().html), question.form
            self.field.placeholder = (
                tr("such as {example}", example=EXAMPLES[form.kind]) if not form.options else ""
            )
            _show(self.field, not form.options)
            _show(self.check, form.kind is not Kind.ONE)
            _show(self.fails, form.may_fail)
            self._show_options()

    def _show_options(self) -> None:
        assert self.round.question
        form = self.round.question.form
        labels = list(map(form.label, form.options))
        for at, option in enumerate(self.options):
            _show(option, at < len(labels))
            if at < len(labels):
                tick = "☑ " if at in self._ticked else "☐ "
                option.description = tick * (form.kind is Kind.SOME) + labels[at]
                option.button_style = "info" if at in self._ticked else ""

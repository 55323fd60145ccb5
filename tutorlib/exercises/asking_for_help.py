"""Buttons under a check's card, for help that the learner has not yet had.

Nobody hears a fold being opened, so help stays in the kernel until its button is tapped. It then
joins the still, and is there in the saved notebook.
"""

import uuid
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from tutorlib.exercises import cards
from tutorlib.exercises.cards import Card
from tutorlib.exercises.feedback import how_to_ask
from tutorlib.exercises.progress import Fact
from tutorlib.language import phrase, tr
from tutorlib.views.shell import live

_LABELS = {Fact.HINT: phrase("Give me a hint"), Fact.ANSWER: phrase("Show me the answer")}
_SLOT = "<!-- help -->"


class HelpButtons:
    """`on_taken` hears which help was taken, and may return a card to show with it."""

    def __init__(self, offers: Mapping[Fact, Card], on_taken: Callable[[Fact], Card | None]):
        import ipywidgets

        self._offers, self._on_taken = dict(offers), on_taken
        self._given: list[Card | None] = []
        self._still_id = uuid.uuid4().hex
        layout = {"width": "auto", "height": "36px"}
        self.buttons = {
            fact: ipywidgets.Button(description=tr(_LABELS[fact]), layout=layout) for fact in offers
        }
        for fact, button in self.buttons.items():
            button.on_click(partial(self._give, fact))
        self.shown = ipywidgets.HTML()
        row = ipywidgets.Box(list(self.buttons.values()), layout={"flex_flow": "row wrap"})
        self._frame = live.bundle(ipywidgets.VBox([self.shown, row]), _SLOT, "<Help>")
        self._view = {live.WIDGET_VIEW: self._frame.pop(live.WIDGET_VIEW)}

    def _still(self) -> dict[str, str]:
        html = cards.together([*self._given, how_to_ask() if self._offers else None]).html
        return self._frame | {"text/html": self._frame["text/html"].replace(_SLOT, html)}

    def _give(self, fact: Fact, _button: Any) -> None:
        from IPython.display import update_display

        if card := self._offers.pop(fact, None):  # a double tap gives it once
            self._given += [card, self._on_taken(fact)]
            self.buttons[fact].layout.display = "none"
            self.shown.value = str(cards.together(self._given).html)
            update_display(self._still(), raw=True, display_id=self._still_id)

    def _ipython_display_(self) -> None:
        from IPython.display import display

        display(self._view, raw=True)
        display(self._still(), raw=True, display_id=self._still_id)

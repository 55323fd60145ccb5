"""A drill: one question after another, a score, and the controls to answer with."""

import re
from collections.abc import Sequence
from random import Random
from threading import RLock, Timer
from typing import Any

from tutorlib.exercises import cards
from tutorlib.exercises.cards import Card, box, code, words
from tutorlib.exercises.drills.questions import TOPICS, Question
from tutorlib.views import parse
from tutorlib.views.shell.live import HOW_TO_WAKE

_EXAMPLES = {"rank": "2", "shape": "(2, 3)", "dtype": "int16", "value": "[4, 7]"}
_TEXT_ARRIVES_WITHIN = 0.1  # seconds after the Enter key, which the browser reports first


def read_answer(asks: str, typed: str) -> Any:
    """What the learner typed, as a value. It is parsed, never run."""
    word = typed.strip(" \"'").lower().removeprefix("tf.")
    if word == "error":
        return word
    if not word:
        raise parse.InputError(f"Type an answer first, such as `{_EXAMPLES[asks]}`.")
    if asks == "rank":
        if not re.fullmatch(r"[0-9]{1,9}", word):
            raise parse.InputError("A rank is one whole number, such as `2`.")
        return int(word)
    if asks == "dtype":
        from tutorlib import tf

        try:
            return tf.as_dtype(word).name
        except TypeError:
            raise parse.InputError("Type the name of a dtype, such as `int16`.") from None
    if asks == "shape":
        return parse.shape(typed, most_rank=9, most_elements=10**18)
    return parse.numbers(typed)


def _asked(question: Question) -> Card:
    return cards.together([words(question.wording), code(question.code)])


class Drill:
    def __init__(self, topics: Sequence[str], seed: int | None = None) -> None:
        self.topics = list(topics or TOPICS)
        if unknown := [topic for topic in self.topics if topic not in TOPICS]:
            raise ValueError(f"There are drills on {', '.join(TOPICS)}, but not {unknown[0]!r}.")
        self.title = f"Drill: {', '.join(self.topics)}"
        self.rng = Random(seed)
        self.question = self._draw(self.rng)
        self.right = self.answered = self.streak = 0
        self.reply: Card | None = None

    def _draw(self, rng: Random) -> Question:
        return TOPICS[rng.choice(self.topics)](rng)

    def submit(self, typed: str) -> bool:
        """Mark an answer and move on. After a typo the question stays, and this is False."""
        if self.reply and not typed.strip():  # a second Enter leaves the mark to be read
            return False
        try:
            given = read_answer(self.question.asks, typed)
        except parse.InputError as error:
            self.reply = box(cards.GREY, "That could not be read", words(str(error)))
            return False
        self._settle(given)
        return True

    def give_up(self) -> None:
        self._settle(None)

    def _settle(self, given: Any) -> None:
        question, answer = self.question, self.question.answer()
        is_right = given == answer
        self.answered += 1
        self.right += is_right
        self.streak = self.streak + 1 if is_right else 0
        said = "It fails" if answer == "error" else f"The {question.asks} is {answer}"
        if is_right:
            colour, title = cards.GREEN, f"✓ Right. {said}."
        elif given is None:
            colour, title = cards.BLUE, f"{said}."
        else:
            colour, title = cards.AMBER, f"✗ You said {given}. {said}."
        self.reply = box(colour, title, code(question.code), words(question.why))
        while self.question == question:
            self.question = self._draw(self.rng)

    def card(self) -> Card:
        score = f" · {self.right} of {self.answered} right" * bool(self.answered)
        streak = f" · {self.streak} in a row" * (self.streak > 1)
        return box(cards.BLUE, self.title + score + streak, _asked(self.question))

    def panel(self) -> Any:
        import ipywidgets

        asked, reply = ipywidgets.HTML(), ipywidgets.HTML()
        field = ipywidgets.Text(description="Answer", style={"description_width": "auto"})
        field.continuous_update = False  # sent key by key, a quick answer lags behind its Enter
        submit = ipywidgets.Button(description="Check (Enter)", button_style="primary")
        give_up = ipywidgets.Button(description="Show me")
        turn = RLock()  # each Enter comes on its own thread, and one answer must count once

        def refresh(clear: bool) -> None:
            asked.value = str(self.card().html)
            reply.value = str(self.reply.html) if self.reply else ""
            field.placeholder = f"such as {_EXAMPLES[self.question.asks]}"
            if clear:
                field.value = ""

        def on_key(_widget: Any, message: dict[str, Any], _buffers: Any) -> None:
            if message.get("event") == "submit":
                Timer(_TEXT_ARRIVES_WITHIN, submit.click).start()

        def on_submit(_button: Any) -> None:
            with turn:
                refresh(clear=self.submit(field.value))

        def on_give_up(_button: Any) -> None:
            with turn:
                self.give_up()
                refresh(clear=True)

        field.on_msg(on_key)
        submit.on_click(on_submit)
        give_up.on_click(on_give_up)
        refresh(clear=True)
        controls = ipywidgets.Box([field, submit, give_up], layout={"flex_flow": "row wrap"})
        return ipywidgets.VBox([asked, controls, reply], layout={"max_width": "724px"})

    def view(self) -> cards.Live:
        # The still that is stored with a lesson must be the same on every run.
        invitation = words(f"To answer as many of these as you like, {HOW_TO_WAKE}", quiet=True)
        still = box(cards.BLUE, self.title, _asked(self._draw(Random(1))), invitation)
        return cards.Live(self.panel(), Card(still.html, f"<{self.title}>"))

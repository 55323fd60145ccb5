"""Lesson 15: a tape, replayed forward and then walked backward."""

import sys
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from tutorlib import tf
from tutorlib.core import nest
from tutorlib.core.errors import Reason, explained
from tutorlib.language import phrase, tr
from tutorlib.views import draw
from tutorlib.views.draw.tapes import TALL, TapeStory
from tutorlib.views.shell import Choice, Stepper, Toggle, Widget, as_is
from tutorlib.views.snapshot.tape import Recording

_MOST_TARGETS = 6


def tape_steps(
    tape: Any = None, target: Any = None, *, step: int = 0, names: Mapping[str, Any] | None = None
) -> Widget:
    """Step through a tape: values on the way forward, gradients on the way back.

    The tape is not used up, and one that is used up can still be shown. Tensors are labelled with
    their names in the notebook, or in `names`. `step=-1` opens at the end.

    explore.tape_steps(tape)
    explore.tape_steps(tape, loss)    # walk back from this, or a list, not from the last result
    """
    if tape is None:
        tape, names = example()
    if not isinstance(tape, tf.GradientTape):
        words = tr(
            "Only a tape from tutorlib's own `tf` can be drawn: TensorFlow keeps what its tapes "
            "record out of Python's reach. This is of type {kind}.",
            kind=type(tape).__name__,
        )
        raise TypeError(explained(words, reason=Reason.NOT_IN_TENSORFLOW))
    recording = Recording(tape, vars(sys.modules["__main__"]) if names is None else names)
    given = [] if target is None else nest.flatten(target)
    keys = list(map(id, given))
    if not set(map(id, recording.results())).issuperset(keys):
        raise ValueError(
            tr(
                "The target is not on this tape: it must be the result of an op that the tape "
                "recorded. why_none(tape, target, source) can say why it was not."
            )
        )
    if len(set(keys)) < len(keys):
        raise ValueError(tr("Give each target only once."))
    choices = [] if given else candidates(recording)

    @lru_cache
    def story(target: int) -> TapeStory:
        return TapeStory(recording.walk(given or choices[target : target + 1]))

    def paint(step: int, target: int = 0, whole: bool = True) -> draw.Picture:
        return story(target).picture(step, whole)

    labels = {
        as_is(name) if name else phrase("the last result"): at
        for at, name in enumerate(map(recording.name_of, choices))
    }
    last = max(0, len(choices) - 1)
    choice = {"target": Choice(phrase("Gradient of"), labels, last)} if last else {}
    is_tall = story(last).picture(0).height > TALL
    window = {"whole": Toggle(phrase("Whole tape"))} if is_tall else {}
    return Widget(
        phrase("Step through the tape"),
        paint,
        **choice,
        step=lambda target=0: Stepper(len(story(target).moments) - 1, step),
        **window,
    )


def candidates(recording: Recording) -> list[Any]:
    """What the learner may want the gradient of: results with names, and the last result."""
    results = recording.results()
    return [y for y in results if recording.name_of(y) or y is results[-1]][-_MOST_TARGETS:]


def example() -> tuple[Any, dict[str, Any]]:
    w, b, x = tf.Variable(2.0), tf.Variable(1.0), tf.constant(3.0)
    with tf.GradientTape() as tape:
        guess = w * x + b
        loss = tf.square(guess)
    return tape, {"w": w, "b": b, "x": x, "guess": guess, "loss": loss}

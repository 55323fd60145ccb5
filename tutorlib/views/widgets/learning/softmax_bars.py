"""Lesson 17: logits, their exponentials, and each one's share of the total."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.views import draw
from tutorlib.views.shell import Slider, Widget
from tutorlib.views.widgets.learning._logits import class_bars, named_logits


def softmax_bars(logits: Any = (1, 2, 3, 4), names: Sequence[str] | None = None) -> Widget:
    """Move each logit, and watch softmax share out the probability.

    explore.softmax_bars([2.0, -1.0, 0.5], ["cat", "dog", "fox"])
    """
    values, called = named_logits(logits, names)
    sliders = {
        f"logit_{at}": Slider(name, float(value), -5, 5, 0.5)
        for at, (name, value) in enumerate(zip(called, values, strict=True))
    }
    return Widget(
        "From logits to probabilities",
        partial(paint, called),
        **sliders,
        shift=Slider("Add to all", 0.0, -3, 3, 0.5),
    )


def paint(names: list[str], shift: float, **sliders: float) -> draw.Picture:
    logits = tf.constant(list(sliders.values())) + shift
    raised, shares = tf.exp(logits).numpy(), tf.nn.softmax(logits).numpy()
    reach = max(6.0, 1.25 * float(np.abs(logits).max()))
    charts = draw.row(
        class_bars("1. logits", logits, names, (-reach, reach)),
        class_bars("2. exponentials", raised, names, (0, 1.15 * max(1.0, float(raised.max())))),
        class_bars("3. ÷ their total", shares, names, (0, 1.1)),
        gap=4,
    )
    best = int(tf.argmax(logits))
    tied = np.count_nonzero(shares == shares[best]) > 1
    return draw.Picture(
        charts,
        f"The exponentials add up to {raised.sum():.4g}, so **{names[best]}** gets "
        f"{raised[best]:.4g} ÷ {raised.sum():.4g} = **{shares[best]:.2f}**"
        f"{', in a tie for first place' * bool(tied)}.\n"
        f"The probabilities add up to {shares.sum():.2f}.",
    )

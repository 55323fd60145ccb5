"""Lesson 17: logits, their exponentials, and each one's share of the total."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.language import phrase, tr
from tutorlib.views import draw
from tutorlib.views.shell import Slider, Widget
from tutorlib.views.shell.labels import shown
from tutorlib.views.widgets._figures import digits_to_tell, figure
from tutorlib.views.widgets.learning._logits import class_bars, class_names, named_logits, share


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
        phrase("From logits to probabilities"),
        partial(paint, called),
        **sliders,
        shift=Slider(phrase("Add to all"), 0.0, -3, 3, 0.5),
    )


def paint(names: list[str], shift: float, **sliders: float) -> draw.Picture:
    logits = tf.constant(list(sliders.values())) + shift
    raised, shares = tf.exp(logits).numpy(), tf.nn.softmax(logits).numpy()
    reach = max(8.0, float(np.abs(logits).max()))
    charts = draw.row(
        class_names(names),
        class_bars("1. logits", logits, (-reach, reach), partial(figure, digits=4)),
        class_bars(tr("2. exponentials"), raised, (0, max(1.0, float(raised.max()))), figure),
        class_bars(tr("3. ÷ their total"), shares, (0, 1)),
        gap=10,
        align="end",
    )
    best, added = int(tf.argmax(logits)), float(tf.reduce_sum(raised))
    tied = np.count_nonzero(shares == shares[best]) > 1
    digits = digits_to_tell(added, raised[best])
    name, total = shown(names[best]), figure(added, digits)
    working = f"{figure(raised[best], digits)} ÷ {total} = **{share(shares[best])}**"
    winner = (
        tr(
            "The exponentials add up to {total}, so **{name}** gets {working}, in a tie for first "
            "place.",
            total=total,
            name=name,
            working=working,
        )
        if tied
        else tr(
            "The exponentials add up to {total}, so **{name}** gets {working}.",
            total=total,
            name=name,
            working=working,
        )
    )
    whole = tr("Before rounding, the probabilities add up to {total}.", total=figure(shares.sum()))
    return draw.Picture(charts, f"{winner}\n{whole}")

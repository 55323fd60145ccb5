"""Lesson 19: dropout zeroes some values and scales up the others."""

from functools import partial
from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.language import phrase, tr
from tutorlib.views import draw
from tutorlib.views.shell import Buttons, Slider, Widget
from tutorlib.views.widgets._figures import apart
from tutorlib.views.widgets._operands import numeric

VALUES = ((2, 1, 3, 1, 2, 3), (1, 3, 2, 2, 1, 3), (3, 2, 1, 3, 2, 1))
_DRAWS = 1000


def dropout_mask(values: Any = VALUES, rate: float = 0.5) -> Widget:
    """Apply dropout to a vector or matrix, again and again.

    explore.dropout_mask([1.0, 2.0, 3.0, 4.0], rate=0.25)
    """
    values = tf.cast(numeric(values, [1, 2]), tf.float32)
    if not 0 <= rate < 1:
        raise ValueError(tr("The rate must be at least 0, and below 1."))
    if np.prod(values.shape) > 1000:
        raise ValueError(tr("Give up to 1000 values. A slice of a larger tensor will do."))
    return Widget(
        phrase("Drop some, and scale up the rest"),
        partial(paint, values),
        rate=Slider(phrase("Rate"), float(rate), 0, 0.9, 0.05),
        presses=Buttons("", [phrase("Drop again")]),
    )


def paint(values: Any, rate: float, presses: list[str]) -> draw.Picture:
    def draws(tensor: Any) -> Any:
        tf.random.set_seed(len(presses))
        return tf.nn.dropout(tf.broadcast_to(tensor, [_DRAWS, *values.shape]), rate)

    # Dropping ones, with the same seed, tells a dropped value from one that was zero already.
    results, dropped = draws(values), draws(1.0).numpy()[0] == 0
    gone = draw.Mark(draw.MUTED, 0, dashed=True, faded=True, badge="✗")
    look: dict[str, Any] = {"indices": False, "width": 290, "most": 8}
    before = draw.tensor(values, title=tr("values"), **look)
    marks = draw.where(dropped, gone, draw.PICKED)
    after = draw.tensor(results[0], marks, title=tr("after dropout"), **look)
    mean = tf.reduce_mean(results, axis=0)
    average = draw.tensor(
        mean, title=tr("average of {draws} such draws", draws=_DRAWS), digits=2, **look
    )
    return draw.Picture(
        draw.grid([[before, draw.arrow(), after], [None, None, average]]),
        tr(
            "Dropped this time (✗): **{dropped} of {total}**.\n"
            "Each value that is kept is multiplied by 1 ÷ (1 − {rate}) = **{factor}**.",
            dropped=dropped.sum(),
            total=dropped.size,
            rate=apart(rate, 1, digits=6),
            factor=apart(1 / (1 - rate), 1),
        ),
    )

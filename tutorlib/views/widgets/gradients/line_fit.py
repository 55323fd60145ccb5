"""Lesson 16: each point of the loss surface is a line through the data."""

from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.language import phrase, sentences, tr
from tutorlib.views import draw
from tutorlib.views.shell import Slider, Stepper, Widget
from tutorlib.views.widgets._landscape import Landscape
from tutorlib.views.widgets.gradients._descending import path_chart, report, walk

_MOST_DRAWN = 200


def line_fit(
    xs: Any = (0, 1, 2, 3, 4),
    ys: Any = (3, 5.5, 6.5, 9.5, 11),
    *,
    rate: float = 0.1,
    steps: int = 100,
    labels: tuple[str, str] = ("x", "y"),
) -> Widget:
    """Fit the line `w * x + b` by gradient descent, beside its path over the loss surface.

    explore.line_fit([1, 2, 3], [2, 4, 7])
    explore.line_fit(weeks, heights, rate=0.01, labels=("week", "height"))
    """
    xs, ys = (np.asarray(values, np.float32).squeeze() for values in (xs, ys))
    if xs.ndim != 1 or xs.shape != ys.shape or not xs.size or not np.isfinite([xs, ys]).all():
        raise ValueError(
            tr("line_fit needs two vectors of the same length, of two or more numbers.")
        )
    if not (rate > 0 and 1 <= steps <= 1000):
        raise ValueError(tr("The learning rate must be above 0, and steps from 1 to 1000."))
    inputs, targets = tf.constant(xs), tf.constant(ys)
    loss = Landscape(lambda w, b: tf.reduce_mean(tf.square(w * inputs + b - targets)), ("w", "b"))
    across, up = draw.extent(xs), draw.extent(ys, 0, margin=0.15)
    every = slice(None, None, -(-len(xs) // _MOST_DRAWN))

    def paint(rate: float, step: int) -> draw.Picture:
        whole = walk(loss, (0.0, 0.0), rate, steps)
        w, b = map(float, whole.points[step])
        ends = [w * x + b for x in across]
        data = draw.Chart(across, up, width=280, height=250, x_label=labels[0], y_label=labels[1])
        for x, y in zip(xs[every].tolist(), ys[every].tolist(), strict=True):
            data.line([x, x], [y, w * x + b], colour=draw.BAD, weight=1.5)
        data.line([], [], colour=draw.BAD, label=tr("errors", context="a line's misses"))
        data.line(across, ends, colour=draw.FOCUS, label="w * x + b")
        measured = (
            tr("measured (1 in {every} drawn)", every=every.step)
            if every.step > 1
            else tr("measured")
        )
        data.points(xs[every], ys[every], radius=4.5, label=measured)
        in_sight = np.isfinite(ends).all() and min(ends) <= up[1] and max(ends) >= up[0]
        both = draw.row(path_chart(loss, whole.until(step)), data, align="start")
        caption = sentences(
            report(loss, whole, step), None if in_sight else tr("The line has left the chart.")
        )
        return draw.Picture(both, caption)

    return Widget(
        phrase("Fit a line"),
        paint,
        rate=Slider(phrase("Learning rate"), rate, 0.001, 1, 0.05, log=True),
        step=Stepper(steps, 12),
    )

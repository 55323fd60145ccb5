"""Lesson 16: gradient descent on any loss of one or two variables."""

from functools import partial
from typing import Any

import numpy as np

from tutorlib.language import listed, phrase, tr
from tutorlib.views import draw, parse
from tutorlib.views.shell import Slider, Stepper, Text, Widget
from tutorlib.views.widgets._figures import figure
from tutorlib.views.widgets._landscape import FunctionBox, Landscape
from tutorlib.views.widgets.gradients._descending import path_chart, report, walk

LOSS = FunctionBox(
    phrase("Loss"),
    (("w",), ("x",), ("w", "b"), ("x", "y")),
    {
        phrase("a bowl"): "(w - 2)**2",
        phrase("a steeper bowl"): "5 * (w - 2)**2",
        phrase("several valleys"): "w**2 / 4 + 2*cos(1.5*w) + w/3",
        phrase("a V"): "abs(w - 2.05)",
        phrase("a narrow valley"): "4*(w - b)**2 + (w + b - 2)**2 / 4",
    },
    np.float32,
)


def descent(
    loss: Any = "(w - 2)**2", start: Any = None, *, rate: float = 0.1, steps: int = 30
) -> Widget:
    """Walk down a loss: a formula in `w`, or `w` and `b`, or your own function of one or two.

    explore.descent("(w - 3)**2 + abs(b)", start=(0, 2))
    explore.descent(my_loss, start=(0, 0), rate=0.05, steps=100)
    """
    if not 1 <= steps <= 1000:
        raise ValueError(tr("steps must be from 1 to 1000, not {steps}.", steps=steps))
    if start is None:
        start = 6 if isinstance(loss, str) else [1] * len(LOSS.read(loss).names)
    if not isinstance(loss, str) and np.size(start) > len(names := LOSS.read(loss).names):
        raise ValueError(
            tr(
                "start has {count} numbers, but the loss takes only {names}. Give each number an "
                "argument of its own, as in `def my_loss(w, b)`.",
                count=np.size(start),
                names=listed(names),
            )
        )
    written = ", ".join(figure(value, 7) for value in np.ravel(start))
    return LOSS.widget(
        phrase("Walk downhill"),
        partial(paint, steps=steps),
        loss,
        start=Text(phrase("Start at"), written, read_start, examples=starts(np.size(start))),
        rate=rate_slider(rate),
        step=Stepper(steps, -1),
    )


def starts(size: int) -> list[str]:
    return ["6", "-4", "0"] if size == 1 else ["0, 0", "5, -2", "-3, 4"]


def rate_slider(rate: float) -> Slider:
    if not rate > 0:
        raise ValueError(tr("The learning rate must be above 0, not {rate}.", rate=rate))
    return Slider(phrase("Learning rate"), rate, 0.0001, 2, 0.1, log=True)


def read_start(text: str) -> list[float]:
    values = parse.numbers(text, most=2)
    if not all(abs(value) <= 1e6 for value in values):
        raise parse.InputError(tr("Start somewhere between minus a million and a million."))
    return [float(value) for value in values]


def paint(
    function: Landscape, start: list[float], rate: float, step: int, steps: int
) -> draw.Picture:
    # A new formula may have more variables than the last, or fewer. A new one starts at 0.
    whole = walk(function, (*start, 0.0)[: len(function.names)], rate, steps)
    so_far = whole.until(step)
    first = whole.losses[0]
    ceiling = first + 4 * max(abs(first), 1)  # a runaway loss leaves through the top
    history = draw.Chart(
        (-0.03 * steps, 1.03 * steps),
        draw.extent(np.clip(whole.losses, -1e30, ceiling), 0),
        width=250,
        height=250,
        x_label=tr("step", context="a chart's axis"),
        y_label=tr("loss"),
    )
    history.line(range(step + 1), so_far.losses, colour=draw.GRADIENT)
    history.points(step, so_far.losses[-1], colour=draw.FOCUS, radius=6, marker="diamond")
    both = draw.row(path_chart(function, so_far), history, align="start")
    return draw.Picture(both, report(function, whole, step))

"""Lesson 19: a gradient grows or shrinks at each layer that it passes back through."""

import numpy as np

from tutorlib import tf
from tutorlib.language import phrase, tr
from tutorlib.views import draw
from tutorlib.views.shell import Choice, Slider, Widget
from tutorlib.views.widgets._figures import apart
from tutorlib.views.widgets.learning.bending import ACTIVATIONS

_VANISHED, _EXPLODED = 0.01, 100


def deep_chain(weight: float = 1.5, layers: int = 30) -> Widget:
    """Follow a gradient back through layers that each multiply by the same weight.

    explore.deep_chain(weight=0.8, layers=40)
    """
    if not (0.5 <= weight <= 2 and 1 <= layers <= 40):
        raise ValueError(tr("Give a weight from 0.5 to 2, and 1 to 40 layers."))
    return Widget(
        phrase("A gradient's journey back"),
        paint,
        weight=Slider(phrase("Weight"), float(weight), 0.5, 2, 0.05),
        layers=Slider(phrase("Layers"), layers, 1, 40),
        activation=Choice(phrase("Activation"), list(ACTIVATIONS)),
    )


def paint(weight: float, layers: int, activation: str) -> draw.Picture:
    signals = [tf.constant(1.0)]
    with tf.GradientTape() as tape:
        tape.watch(signals[0])
        for _ in range(layers):
            signals.append(ACTIVATIONS[activation](weight * signals[-1]))
    slopes = np.array([float(slope) for slope in tape.gradient(signals[-1], signals)])
    reach = 10.0 ** max(6, np.ceil(np.abs(np.log10(slopes)).max()) + 1)
    chart = draw.Chart(
        (-0.03 * layers, 1.03 * layers),
        (1 / reach, reach),
        width=520,
        log_y=True,
        x_ticks={0: tr("input"), layers: tr("output")}
        | {at: str(at) for at in range(5, layers - 2, 5)},
        x_label=tr("layer"),
        y_label=tr("gradient (equal steps up are equal factors)"),
    )
    places = np.arange(layers + 1)
    chart.hline(1).line(places, slopes, colour=draw.GRADIENT)
    chart.points(places, slopes, colour=draw.GRADIENT, radius=3.5)
    chart.points(0, slopes[0], colour=draw.FOCUS, radius=6, marker="diamond")
    journey = tr(
        "The gradient leaves the output as 1, and reaches the input as **{gradient}**.",
        gradient=apart(slopes[0], _VANISHED, 1, _EXPLODED),
    )
    return draw.Picture(chart, f"{journey}\n{fate(slopes[0])}")


def fate(gradient: float) -> str:
    if gradient > _EXPLODED:
        return tr("It has **exploded**, to over {factor} times its size.", factor=_EXPLODED)
    if gradient < _VANISHED:
        return tr("It has **vanished**, to under {share:.0%} of its size.", share=_VANISHED)
    if gradient == 1:
        return tr("It has **kept its size**.")
    if gradient > 1:
        return tr("It has **grown** on the way.")
    return tr("It has **faded** on the way.")

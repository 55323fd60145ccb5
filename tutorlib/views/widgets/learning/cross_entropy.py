"""Lesson 17: the loss for one example, and how descent on it moves the logits."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.language import phrase, tr, trn
from tutorlib.views import draw
from tutorlib.views.shell import Choice, Stepper, Widget
from tutorlib.views.shell.labels import shown
from tutorlib.views.widgets._figures import hundredths
from tutorlib.views.widgets.learning._logits import class_bars, class_names, named_logits, share


def cross_entropy(
    logits: Any = (1, 2, 3, 4), label: int = 1, names: Sequence[str] | None = None
) -> Widget:
    """Choose the true class, see the loss, and take steps of descent on the logits.

    explore.cross_entropy([2.0, -1.0, 0.5], label=2, names=["cat", "dog", "fox"])
    """
    values, called = named_logits(logits, names)
    if not 0 <= label < len(values):
        raise ValueError(tr("The label must be from 0 to {last}.", last=len(values) - 1))
    return Widget(
        phrase("How surprised is the model?"),
        partial(paint, values, called),
        label=Choice(
            phrase("It really is"), {name: at for at, name in enumerate(called)}, int(label)
        ),
        step=Stepper(15),
    )


def paint(start: np.ndarray, names: list[str], label: int, step: int) -> draw.Picture:
    logits, trail = tf.Variable(start), []
    for _ in range(step + 1):
        shares = tf.nn.softmax(logits).numpy()
        with tf.GradientTape() as tape:
            loss = tf.nn.sparse_softmax_cross_entropy_with_logits(labels=label, logits=logits)
        gradient = tape.gradient(loss, logits)
        trail.append((float(shares[label]), float(loss)))
        logits.assign_sub(gradient)
    top = max(5.0, 1.15 * trail[0][1])
    curve = draw.Chart(
        (0, 1), (0, top), width=166, height=170, title=tr("loss = −log(probability)")
    )
    losses = tf.linspace(0.0, top, 80)
    curve.line(tf.exp(-losses).numpy(), losses.numpy(), colour=draw.MUTED)
    curve.points(*np.transpose(trail), colour=draw.MUTED, radius=3)
    curve.points(*trail[-1], colour=draw.FOCUS, radius=6)
    curve.text(*trail[-1], draw.shorten(shown(names[label]), 10), dx=30)
    bars = draw.row(
        class_names(names),
        class_bars(tr("probabilities"), shares, (0, 1), width=160),
        class_bars(tr("gradient of each logit"), gradient, (-1, 1)),
        gap=10,
        align="end",
    )
    return draw.Picture(
        draw.row(bars, curve, gap=8, align="start"),
        tr(
            "After {steps}, the true class, **{name}**, has probability {probability}, and the "
            "loss is **{loss}**.\n"
            "A step subtracts the gradient from the logits, so a negative gradient raises its "
            "logit.",
            steps=trn("{count:,} step", "{count:,} steps", step),
            name=shown(names[label]),
            probability=share(shares[label]),
            loss=hundredths(loss),
        ),
    )

"""Lesson 20: one picture on its way through a network of two layers."""

import math
from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.language import phrase, tr
from tutorlib.views import draw
from tutorlib.views.shell import Slider, Widget
from tutorlib.views.widgets._figures import hundredths
from tutorlib.views.widgets.learning._classifying import (
    belief_chart,
    class_numbers,
    refuse_if_diverged,
    sample_reader,
    square_pictures,
)

SIDE = 110


def forward_pass(weights: Any = None, pixels: Any = None, labels: Any = None) -> Widget:
    """Follow a row of pixels through `relu(pixels @ w1 + b1) @ w2 + b2` and a softmax.

    explore.forward_pass()
    explore.forward_pass([w1, b1, w2, b2], test_pixels, test_labels)
    """
    if weights is None:
        network, pixels, labels = sample_reader()
        weights = network.weights
    pictures = square_pictures(pixels)
    arrays = [np.array(each, np.float32) for each in weights]
    if [each.ndim for each in arrays] != [2, 1, 2, 1]:
        raise ValueError(tr("Give the weights as [w1, b1, w2, b2]: a matrix and a vector, twice."))
    w1, b1, w2, b2 = map(tf.constant, arrays)
    hidden = tf.nn.relu(tf.matmul(pictures.reshape(len(pictures), -1), w1) + b1)
    beliefs = tf.nn.softmax(hidden @ w2 + b2).numpy()
    refuse_if_diverged(beliefs)
    labels = class_numbers(labels, *beliefs.shape)

    def paint(picture: int) -> draw.Picture:
        units, belief, label = hidden[picture].numpy(), beliefs[picture], int(labels[picture])
        stages = draw.row(
            draw.titled(
                tr("{count} pixels", count=pictures[0].size),
                draw.image(pictures[picture], size=SIDE),
            ),
            draw.arrow(tr("layer, relu")),
            draw.titled(tr("{count} hidden units", count=units.size), _lamps(units)),
            draw.arrow(tr("layer, softmax")),
            belief_chart(belief, label, width=145),
            gap=6,
        )
        return draw.Picture(
            stages,
            tr(
                "This picture is labelled **{label}**. It lights {lit} of the {units} hidden "
                "units, and relu holds the rest at 0. The network answers **{answer}**, with "
                "probability {probability}.",
                label=label,
                lit=np.count_nonzero(units),
                units=units.size,
                answer=belief.argmax(),
                probability=hundredths(belief.max(), 1),
            ),
        )

    last = len(pictures) - 1
    return Widget(
        phrase("From pixels to an answer"), paint, picture=Slider(phrase("Picture"), 0, 0, last)
    )


def _lamps(units: np.ndarray) -> draw.Drawing:
    """One circle for each unit: the greater its value, the stronger its colour."""
    across = math.ceil(math.sqrt(units.size))
    sheet, gap = draw.Drawing(SIDE, SIDE), SIDE / across
    for at, share in enumerate((units / (units.max() or 1)).tolist()):
        x, y = (at % across + 0.5) * gap, (at // across + 0.5) * gap
        tint = 0.15 + 0.85 * share if share else 0  # however faint, a lit unit looks lit
        sheet.circle(x, y, 0.42 * gap, fill=draw.VALUE, tint=tint, stroke=draw.RULE, weight=0.6)
    return sheet

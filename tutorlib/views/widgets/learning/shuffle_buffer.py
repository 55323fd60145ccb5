"""Lesson 18: a small buffer can only shuffle near neighbours."""

from functools import partial

import numpy as np

from tutorlib import tf
from tutorlib.language import phrase, tr
from tutorlib.tf.data import Dataset
from tutorlib.views import draw
from tutorlib.views.shell import Buttons, Slider, Widget
from tutorlib.views.shell.labels import shown
from tutorlib.views.widgets.learning._logits import class_labels


def shuffle_buffer(examples: int = 100, buffer_size: int = 10) -> Widget:
    """Shuffle examples that are sorted into two classes, through a buffer of any size.

    explore.shuffle_buffer(200, buffer_size=20)
    """
    if not (10 <= examples <= 1000 and 1 <= buffer_size <= examples):
        raise ValueError(tr("Give 10 to 1000 examples, and a buffer size from 1 to their number."))
    return Widget(
        phrase("How well does the buffer mix?"),
        partial(paint, examples),
        size=Slider(phrase("Buffer size"), buffer_size, 1, examples),
        presses=Buttons("", [phrase("Next epoch")]),
    )


def paint(examples: int, size: int, presses: list[str]) -> draw.Picture:
    tf.random.set_seed(len(presses))
    shuffled = Dataset.range(examples).shuffle(size)
    order = next(iter(shuffled.batch(examples))).numpy()
    labels = order >= examples // 2
    span = (-0.03 * examples, 1.02 * examples)
    chart = draw.Chart(
        span, span, width=540, x_label=tr("place after shuffling"), y_label=tr("place before")
    )
    chart.classes(np.arange(examples), order, labels, list(map(shown, class_labels(2))))
    first = examples // 5
    chart.vline(first - 0.5, colour=draw.INK, label=tr("end of the first {count}", count=first))
    ones = int(labels[:first].sum())
    return draw.Picture(
        chart,
        tr(
            "After `shuffle({size})`, the first {count} examples hold **{zeros} of class 0** and "
            "**{ones} of class 1**.\n"
            "A full shuffle gives about half of each.",
            size=size,
            count=first,
            zeros=first - ones,
            ones=ones,
        ),
    )

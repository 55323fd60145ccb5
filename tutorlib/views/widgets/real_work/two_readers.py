"""Lesson 24: draw a digit, and see what a dense and a convolutional network make of it."""

from collections.abc import Callable
from functools import cache, partial
from itertools import pairwise
from typing import Any

import numpy as np

from tutorlib import datasets, tf
from tutorlib.engine.modes import sandbox
from tutorlib.language import phrase, tr
from tutorlib.views import draw
from tutorlib.views.shell import Pad, Toggle, Widget
from tutorlib.views.widgets._figures import hundredths
from tutorlib.views.widgets.learning._classifying import belief_chart, beliefs_of
from tutorlib.views.widgets.real_work._boxes import DIGIT, SIDE, in_boxes, movers

EXAMPLES = {
    phrase("a 0"): "50,22 39,28 35,48 38,70 50,78 62,70 65,48 61,28 50,22",
    phrase("a 2 on the right"): "50,30 58,22 69,24 72,36 64,56 53,76 82,77",
    phrase("a 3 on the left"): "19,26 34,21 44,27 33,47 47,56 49,68 38,78 19,75",
    phrase("a 4, low down"): "50,40 34,76 68,74;62,58 52,96",
    phrase("a 6, high up"): "54,6 42,18 37,42 43,60 58,62 66,50 57,38 39,42",
    phrase("a 7 on the right"): "50,22 82,21 65,78;58,50 85,49",
}
# In pixels of the box. The training digits were written with a thick pen, and are narrow.
_PEN, _WIDEST = 1.45, 6
_FINE = 4  # a pixel's ink is the share of its 4 × 4 dots that the pen covers, as in the data set


def two_readers(dense: Any = None, convolutional: Any = None) -> Widget:
    """Draw a digit with a mouse, pen or finger, and have two models read it.

    Each model turns pictures of shape (batch, 12, 12, 1) into ten logits or probabilities.

    explore.two_readers(dense_model, convolutional_model)
    """
    if (dense is None) != (convolutional is None):
        raise ValueError(tr("Give two models, or none to use the widget's own."))
    if dense is None:
        dense, convolutional = sample_readers()
    readers = [dense, convolutional]
    _beliefs(readers, np.zeros((SIDE, SIDE), np.float32))  # so that a wrong model fails at once

    def paint(strokes: list[np.ndarray], resize: bool, right: int, down: int) -> draw.Picture:
        box = scanned(strokes, resize, right, down)
        scan = draw.titled(tr("what they see"), draw.image(box, size=120, low=0, high=1))
        if not strokes:
            return draw.Picture(scan, tr("Draw a digit in the square, or choose an example."))
        first, second = _beliefs(readers, box)
        chart = partial(belief_chart, label=None, width=220, height=100)
        charts = [
            draw.titled(tr("dense", context="a network"), chart(first)),
            draw.titled(tr("convolutional", context="a network"), chart(second)),
        ]
        return draw.Picture(
            draw.row(scan, draw.column(*charts), align="start"),  # narrow enough for a phone
            tr(
                "The dense network reads **{dense}**, with probability {dense_probability}. The "
                "convolutional network reads **{convolutional}**, with probability "
                "{convolutional_probability}.",
                dense=first.argmax(),
                dense_probability=hundredths(first.max(), 1),
                convolutional=second.argmax(),
                convolutional_probability=hundredths(second.max(), 1),
            ),
        )

    return Widget(
        phrase("Draw a digit"),
        paint,
        strokes=Pad(phrase("Your digit"), EXAMPLES[phrase("a 3 on the left")], examples=EXAMPLES),
        resize=Toggle(phrase("Make it the usual size"), True),
        **movers(),
    )


def _beliefs(readers: list[Callable[..., Any]], box: np.ndarray) -> list[np.ndarray]:
    batch = box[np.newaxis, :, :, np.newaxis]
    return [beliefs_of(reader, batch)[0] for reader in readers]


def scanned(strokes: list[np.ndarray], resize: bool, right: int, down: int) -> np.ndarray:
    """The ink in each pixel of the box, from 0 to 1."""
    strokes = [SIDE * stroke for stroke in strokes]
    if resize and strokes:
        strokes = _usual_size(strokes)
    across = (np.arange(SIDE * _FINE) + 0.5) / _FINE
    dots = (across - right) + 1j * (across - down)[:, np.newaxis]  # a point is x + yj
    inked = np.zeros(dots.shape, bool)
    for stroke in strokes:
        points = stroke @ np.array([1, 1j])
        for start, end in pairwise([points[0], *points]):
            line = end - start
            along = np.clip(((dots - start) / line).real, 0, 1) if abs(line) > 1e-9 else 0
            inked |= np.abs(dots - start - along * line) <= _PEN / 2
    return inked.reshape(SIDE, _FINE, SIDE, _FINE).mean(axis=(1, 3), dtype=np.float32)


def _usual_size(strokes: list[np.ndarray]) -> list[np.ndarray]:
    """As tall as a training digit and no wider, as near to where it was drawn as the box allows."""
    points = np.concatenate(strokes)
    extent = np.maximum(np.ptp(points, axis=0), 0.1)
    room = np.array([_WIDEST, DIGIT]) - _PEN
    scale = np.minimum(room / extent, room[1] / extent[1])
    middle, half = (points.min(axis=0) + points.max(axis=0)) / 2, (scale * extent + _PEN) / 2
    return [(stroke - middle) * scale + np.clip(middle, half, SIDE - half) for stroke in strokes]


@cache
def sample_readers() -> tuple[Any, ...]:
    """The lesson's two networks, trained on centred digits."""
    images, digits = datasets.digits()
    boxes, layers = in_boxes(images / 16)[..., np.newaxis], tf.keras.layers
    training, _ = datasets.split(boxes, digits)

    def settings(name: str) -> dict[str, Any]:
        """With no name or seed, a layer would use up those of the learner's next one."""
        return {"name": name, "kernel_initializer": tf.keras.initializers.GlorotUniform(seed=1)}

    def trained(*hidden: Any) -> Any:
        model = tf.keras.Sequential(
            [*hidden, layers.Dense(10, **settings("logits"))], name="reader"
        )
        loss = tf.keras.losses.SparseCategoricalCrossentropy(from_logits=True)
        model.compile(tf.keras.optimizers.Adam(0.01), loss)
        model.fit(*training, epochs=6, shuffle=False, verbose=0)
        return model

    with sandbox(0):
        units = layers.Dense(100, "relu", **settings("units"))
        filters = layers.Conv2D(32, 7, padding="same", activation="relu", **settings("filters"))
        return (
            trained(layers.Flatten(name="unfold"), units),
            trained(filters, layers.GlobalMaxPooling2D(name="pool")),
        )

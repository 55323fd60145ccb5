"""A small classifier, and the parts of a picture that show what one thinks."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.engine.modes import sandbox
from tutorlib.language import tr
from tutorlib.views import draw


class Network:
    """Layers between these sizes, with a relu after all but the last unless `bend` is off."""

    def __init__(self, sizes: Sequence[int], *, bend: bool = True, spread: float = 0.1) -> None:
        self.bend = bend
        self.weights: list[Any] = []
        for inputs, outputs in pairwise(sizes):
            kernel = tf.random.normal([inputs, outputs], stddev=spread)
            self.weights += [tf.Variable(kernel), tf.Variable(tf.zeros([outputs]))]

    def __call__(self, rows: Any) -> Any:
        *inner, last = zip(self.weights[::2], self.weights[1::2], strict=True)
        for kernel, bias in inner:
            rows = tf.matmul(rows, kernel) + bias
            rows = tf.nn.relu(rows) if self.bend else rows
        return tf.matmul(rows, last[0]) + last[1]

    def loss(self, rows: Any, labels: Any) -> Any:
        return tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, self(rows)))

    def step(self, rows: Any, labels: Any, rate: float) -> None:
        with tf.GradientTape() as tape:
            loss = self.loss(rows, labels)
        for weight, gradient in zip(self.weights, tape.gradient(loss, self.weights), strict=True):
            weight.assign_sub(rate * gradient)


@cache
def sample_reader() -> tuple[Network, np.ndarray, np.ndarray]:
    """A network briefly trained on the digits, and the held-out rows and labels."""
    from tutorlib import datasets

    images, labels = datasets.digits()
    (rows, answers), held_out = datasets.split(images.reshape(-1, 64) / 16, labels)
    with sandbox(0):
        network = Network([64, 100, 10])
        for start in list(range(0, len(rows), 32)) * 5:
            network.step(rows[start : start + 32], answers[start : start + 32], 0.5)
    return network, *held_out


def square_pictures(rows: Any) -> np.ndarray:
    """Fold each row of pixels back into the square that it came from."""
    rows = np.asarray(rows, np.float32)
    side = round(rows.shape[1] ** 0.5) if rows.ndim == 2 else 0
    if not rows.size or rows.shape[1:] != (side * side,):
        raise ValueError(
            tr(
                "Give one row of pixels for each square picture, as in shape (359, 64). This has "
                "shape {shape}.",
                shape=rows.shape,
            )
        )
    return rows.reshape(-1, side, side)


def class_numbers(labels: Any, examples: int, classes: int) -> np.ndarray:
    labels = np.asarray(labels)
    if labels.shape != (examples,) or not np.isin(labels, range(classes)).all():
        raise ValueError(
            tr(
                "Give one label for each of the {examples} examples: a whole number from 0 to "
                "{last}, not a one-hot row.",
                examples=examples,
                last=classes - 1,
            )
        )
    return labels.astype(np.int32)


def refuse_if_diverged(scores: np.ndarray) -> None:
    if not np.isfinite(scores).all():
        raise ValueError(
            tr("The model's scores are nan or infinite. Train it again at a lower rate.")
        )


def beliefs_of(model: Any, pictures: np.ndarray) -> np.ndarray:
    """Each class's probability for each picture, whether the model gives those or logits."""
    scores = np.asarray(model(pictures), np.float32)
    if scores.ndim != 2 or len(scores) != len(pictures):
        raise ValueError(
            tr(
                "The model should give a row of scores for each of the {count} pictures, but its "
                "result has shape {shape}.",
                count=len(pictures),
                shape=scores.shape,
            )
        )
    refuse_if_diverged(scores)
    ends_in_softmax = (scores >= 0).all() and np.allclose(scores.sum(axis=1), 1, atol=1e-4)
    return scores if ends_in_softmax else tf.nn.softmax(scores).numpy()


def belief_chart(
    probabilities: np.ndarray, label: int | None, width: float = 230, height: float = 120
) -> draw.Chart:
    """One bar for each class. The favourite is marked, and so is the true `label`, if known."""
    classes, favourite = range(len(probabilities)), int(np.argmax(probabilities))
    chart = draw.Chart(
        (-0.6, len(classes) - 0.4),
        (0, 1.2),
        width=width,
        height=height,
        y_label=tr("probability"),
        x_ticks={each: str(each) for each in classes},
        y_ticks=[0, 0.5, 1],
    )
    colours = {favourite: draw.BLUE} if label is None else {favourite: draw.BAD, label: draw.GOOD}
    chart.bars(classes, probabilities, colour=[colours.get(each, draw.MUTED) for each in classes])
    for each, colour in colours.items():
        sign = str(each) if label is None else "✓" if each == label else "✗"
        chart.text(each, probabilities[each], sign, colour=colour, dy=-9)
    return chart

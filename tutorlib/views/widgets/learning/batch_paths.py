"""Lesson 18: the path of descent when each step sees only a batch."""

from functools import partial
from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.language import phrase, tr, trn
from tutorlib.tf.data import Dataset
from tutorlib.views import draw
from tutorlib.views.shell import Choice, Slider, Toggle, Widget
from tutorlib.views.widgets._figures import hundredths

_EXAMPLES = 32
_RATE = 0.1


def batch_paths() -> Widget:
    """Fit a line to 32 examples with batches of different sizes, and compare the paths.

    explore.batch_paths()
    """
    xs = tf.linspace(-1.7, 1.7, _EXAMPLES)
    ys = 2 * xs + 3 + tf.random.normal([_EXAMPLES], stddev=1.2)
    return Widget(
        phrase("Many rough steps, or a few exact ones?"),
        partial(paint, xs, ys),
        size=Choice(phrase("Batch size"), [1, 4, 16, _EXAMPLES], 4),
        epochs=Slider(phrase("Epochs"), 3, 1, 6),
        shuffle=Toggle(phrase("Shuffle"), True),
    )


def _loss(w: Any, b: Any, xs: Any, ys: Any) -> Any:
    return tf.reduce_mean(tf.square(w * xs + b - ys), axis=-1)


def _path(batches: Any, epochs: int) -> np.ndarray:
    w, b = tf.Variable(-1.0), tf.Variable(-1.0)
    visited = [(float(w), float(b))]
    for xs, ys in batches.repeat(epochs):
        with tf.GradientTape() as tape:
            loss = _loss(w, b, xs, ys)
        w_slope, b_slope = tape.gradient(loss, [w, b])
        w.assign_sub(_RATE * w_slope)
        b.assign_sub(_RATE * b_slope)
        visited.append((float(w), float(b)))
    return np.array(visited, np.float32)


def _holding(usual: tuple[float, float], values: np.ndarray) -> tuple[float, float]:
    return draw.extent(usual, draw.extent(values), margin=0)


def paint(xs: Any, ys: Any, size: int, epochs: int, shuffle: bool) -> draw.Picture:
    def whole_loss(ws: np.ndarray, bs: np.ndarray) -> np.ndarray:
        return np.asarray(_loss(ws[..., None], bs[..., None], xs, ys))

    examples = Dataset.from_tensor_slices((xs, ys))
    path = _path((examples.shuffle(_EXAMPLES) if shuffle else examples).batch(size), epochs)
    whole = _path(examples.batch(_EXAMPLES), epochs)
    # The charts hold still, unless a path needs more room.
    ws, bs = np.vstack([path, whole]).T
    across, up = _holding((-2, 4.5), ws), _holding((-1.5, 5), bs)
    land = draw.Chart(across, up, width=260, height=230, x_label="w", y_label="b")
    land.contours(np.sqrt(whole_loss(*land.mesh(30))), 9)
    falls = draw.Chart(
        (0, epochs),
        (0, _holding((0, 30), whole_loss(ws, bs))[1]),
        width=260,
        height=230,
        x_label=tr("epochs"),
        y_label=tr("loss on all the examples"),
        x_ticks=range(epochs + 1),
    )
    for points, colour, marker, label in (
        (whole, draw.BLUE, "square", tr("all {count} at once", count=_EXAMPLES)),
        (path, draw.FOCUS, "circle", tr("batches of {size}", size=size)),
    ):
        land.line(*points.T, colour=colour, weight=1.2)
        land.points(*points.T, colour=colour, marker=marker, radius=3, label=label)
        times = np.linspace(0, epochs, len(points))
        falls.line(times, whole_loss(*points.T), colour=colour, dashed=points is whole, label=label)
    return draw.Picture(
        draw.row(land, falls, align="start"),
        tr(
            "Batches of {size}: **{steps}**, ending at a loss of **{loss}**.\n"
            "All at once: {whole_steps}, ending at {whole_loss}. Both read {examples} examples.",
            size=size,
            steps=trn("{count:,} step", "{count:,} steps", len(path) - 1),
            loss=hundredths(whole_loss(*path.T)[-1]),
            whole_steps=trn("{count:,} step", "{count:,} steps", epochs),
            whole_loss=hundredths(whole_loss(*whole.T)[-1]),
            examples=epochs * _EXAMPLES,
        ),
    )

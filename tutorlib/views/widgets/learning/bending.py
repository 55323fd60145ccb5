"""Lesson 19: a hidden layer bends the border between classes only if it has an activation."""

from functools import cache, partial
from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.language import phrase, tr
from tutorlib.views import draw, parse
from tutorlib.views.shell import Choice, Slider, Widget, as_is
from tutorlib.views.shell.labels import shown
from tutorlib.views.widgets._figures import hundredths
from tutorlib.views.widgets.learning._logits import class_labels

ACTIVATIONS = {phrase("none"): tf.identity, as_is("relu"): tf.nn.relu, as_is("tanh"): tf.tanh}
CORNERS = ((1, 1), (1, -1), (-1, 1), (-1, -1))
_MOST_STEPS = 60


def bending(
    points: Any = CORNERS,
    labels: Any = (1, 0, 0, 1),
    names: tuple[str, str] | None = None,
) -> Widget:
    """Train a network with one hidden layer on points of two classes, and see what it predicts.

    explore.bending([[0, 0], [1, 1], [-1, -1]], [1, 0, 0], names=("outside", "inside"))
    """
    points, labels = np.asarray(points, np.float32), np.asarray(labels)
    if points.ndim != 2 or points.shape[1] != 2 or not 1 <= len(points) <= 500:
        raise ValueError(tr("Give up to 500 points, as a matrix with two columns."))
    if not np.isfinite(points).all():
        raise ValueError(tr("The points hold nan or inf."))
    if labels.shape != (len(points),) or not np.isin(labels, (0, 1)).all():
        raise ValueError(tr("Give one label for each point, 0 or 1."))
    labels = labels.astype(np.int32)
    history = cache(partial(_train, points, labels))
    return Widget(
        phrase("Can the border bend?"),
        partial(paint, points, labels, class_labels(2, names), history),
        activation=Choice(phrase("Activation"), list(ACTIVATIONS), "relu"),
        units=Choice(phrase("Hidden units"), [1, 2, 4, 16], 16),
        steps=Slider(phrase("Training steps"), _MOST_STEPS, 0, _MOST_STEPS),
    )


def _logits(x: Any, weights: list[Any], activation: str) -> Any:
    w1, b1, w2, b2 = weights
    return ACTIVATIONS[activation](x @ w1 + b1) @ w2 + b2


def _train(points: Any, labels: Any, activation: str, units: int) -> list[tuple[float, list[Any]]]:
    """The loss and the weights before each step."""
    tf.random.set_seed(0)
    first, second = (tf.random.normal(shape, stddev=0.5) for shape in ([2, units], [units, 2]))
    weights = [tf.Variable(start) for start in (first, tf.zeros([units]), second, tf.zeros([2]))]
    x, y, history = tf.constant(points), tf.constant(labels), []
    for _ in range(_MOST_STEPS + 1):
        with tf.GradientTape() as tape:
            logits = _logits(x, weights, activation)
            loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(y, logits))
        history.append((float(loss), [tf.constant(weight.numpy()) for weight in weights]))
        for weight, slope in zip(weights, tape.gradient(loss, weights), strict=True):
            weight.assign_sub(0.3 * slope)
    return history


def paint(
    points: Any, labels: Any, names: Any, history: Any, activation: str, units: int, steps: int
) -> draw.Picture:
    loss, weights = history(activation, units)[steps]
    if not np.isfinite(loss):
        raise parse.InputError(
            tr(
                "By step {steps} the training has diverged, and the loss is {loss}. Go back to an "
                "earlier step, or scale the points down to about -1 to 1.",
                steps=steps,
                loss=loss,
            )
        )
    curve = draw.Chart(
        (-2, 2),
        (-2, 2),
        width=220,
        height=220,
        x_label=tr("into a unit"),
        y_label=tr("out", context="of a unit"),
    )
    inputs = tf.linspace(-2.0, 2.0, 41)
    curve.line(
        inputs.numpy(), ACTIVATIONS[activation](inputs).numpy(), colour=draw.PURPLE, weight=3
    )
    across, up = (draw.extent(column, margin=0.4) for column in points.T)
    x_label, y_label = (tr("feature {number}", number=number) for number in (0, 1))
    plane = draw.Chart(across, up, height=220, x_label=x_label, y_label=y_label)
    mesh = np.stack(plane.mesh(50), axis=-1)
    spots = tf.constant(mesh.reshape(-1, 2))
    chance = tf.nn.softmax(_logits(spots, weights, activation)).numpy()[:, 1].reshape(50, 50)
    plane.regions(chance > 0.5, abs(2 * chance - 1))
    if np.abs(chance - 0.5).max() < 0.001:  # a border here would trace only rounding errors
        border = tr("There is no border: the network says about 50:50 everywhere.")
    elif chance.min() >= 0.5 or chance.max() <= 0.5:
        neglected = shown(names[int(chance.max() <= 0.5)])
        border = tr(
            "There is no border in sight: nowhere here does the network favour {name}.",
            name=neglected,
        )
    else:
        plane.contours(chance, [0.5], colour=draw.INK)
        border = tr(
            "The stronger the shading, the surer the network. A line marks where it says 50:50."
        )
    for label, name in enumerate(map(shown, names)):
        look: dict[str, Any] = {"colour": draw.series_colour(label), "marker": draw.MARKERS[label]}
        plane.points(
            *points[labels == label].T, radius=7 if len(points) < 20 else 4, label=name, **look
        )
    own = tf.nn.softmax(_logits(tf.constant(points), weights, activation)).numpy()
    sure = np.count_nonzero(own[np.arange(len(labels)), labels] > 0.6)
    score = tr(
        "The loss is **{loss}**, and **{sure} of the {total}** points give their own class a "
        "probability above 0.6.",
        loss=hundredths(loss),
        sure=sure,
        total=len(labels),
    )
    return draw.Picture(draw.row(curve, plane, align="start"), f"{score}\n{border}")

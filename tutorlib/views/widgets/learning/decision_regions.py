"""Lesson 20: watch a classifier divide a map between the classes as its loss falls."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from tutorlib import datasets, tf
from tutorlib.language import all_of, phrase, tr, trn
from tutorlib.views import draw
from tutorlib.views.draw.charts import MARKERS
from tutorlib.views.shell import Choice, Job, Label, Widget
from tutorlib.views.shell.labels import shown
from tutorlib.views.widgets._figures import hundredths
from tutorlib.views.widgets.learning._classifying import Network, class_numbers
from tutorlib.views.widgets.learning._logits import class_labels

MODELS = {
    phrase("one layer"): ([], False),
    phrase("two layers"): ([32], False),
    phrase("two layers with relu"): ([32], True),
}
RATE = 0.2
# Most of the change comes early, so the frames start one step apart and then spread out.
FRAMES = np.unique(np.geomspace(1, 5000, 110).round().astype(int)).tolist()
_OPENING_FRAME = 40
_MOST_EXAMPLES, _MOST_MEASUREMENTS = 2000, 8


@dataclass
class Frame:
    """The training so far. Pairs hold the training set's figure, then the held-out set's."""

    steps: list[int]
    losses: list[tuple[float, ...]]
    right: tuple[np.ndarray, ...]
    map: np.ndarray  # each class's probability at each point of the mesh


def decision_regions(
    features: Any = None,
    labels: Any = None,
    *,
    classes: Sequence[str] = (),
    measurements: Sequence[str] = (),
) -> Widget:
    """Train a classifier on two measurements, and see which class it gives to every point.

    A fifth of the examples are held out of the training.

    explore.decision_regions()    # the irises
    explore.decision_regions(points, labels, classes=["in", "out"], measurements=["x", "y"])
    """
    if features is None:
        features, labels = datasets.iris()
        classes, measurements = datasets.IRIS_SPECIES, datasets.IRIS_MEASUREMENTS
    table = _checked_table(features)
    labels = class_numbers(labels, len(table), min(len(classes) or len(MARKERS), len(MARKERS)))
    classes = class_labels(labels.max() + 1, classes or None)
    if measurements and len(measurements) != table.shape[1]:
        raise ValueError(
            tr("Name each of the {count} measurements, or none of them.", count=table.shape[1])
        )
    sets = datasets.split(table, labels)

    def name_of(number: int) -> str:
        return measurements[number] if measurements else tr("column {number}", number=number)

    def empty_map(pair: list[int]) -> draw.Chart:
        across, up = (draw.extent(table[:, each]) for each in pair)
        x_label, y_label = (draw.shorten(name_of(each), 30) for each in pair)
        return draw.Chart(across, up, width=300, height=250, x_label=x_label, y_label=y_label)

    def train(pair: list[int], model: tuple[list[int], bool]) -> Iterator[Frame]:
        mesh = np.stack(empty_map(pair).mesh(70), axis=-1)
        yield from _training([(x[:, pair], y) for x, y in sets], mesh, len(classes), *model)

    def paint(pair: list[int], model: Any, training: Frame) -> draw.Picture:
        chart = empty_map(pair).regions(training.map.argmax(-1), training.map.max(-1))
        for (x, _), right in zip(sets, training.right, strict=True):
            for spot in x[~right][:, pair]:
                chart.plot.circle(*chart.at(*spot), 7.5, fill=None, stroke=draw.INK)
        chart.classes(table[:, pair[0]], table[:, pair[1]], labels, list(map(shown, classes)))
        both = draw.row(chart, _loss_chart(training), align="start")
        return draw.Picture(both, _report(training))

    pairs = {
        (
            Label(phrase("{first} and {second}"), first=measurements[a], second=measurements[b])
            if measurements
            else Label(phrase("column {first} and column {second}"), first=a, second=b)
        ): [a, b]
        for a, b in reversed(list(combinations(range(table.shape[1]), 2)))
    }
    return Widget(
        phrase("Where does one class end and the next begin?"),
        paint,
        pair=Choice(phrase("Measurements"), pairs),
        model=Choice(phrase("Model"), MODELS),
        training=Job(phrase("Train"), train),
    ).set(training=_OPENING_FRAME)


def _checked_table(features: Any) -> np.ndarray:
    table = np.asarray(features, np.float32)
    rows, columns = table.shape if table.ndim == 2 else (0, 0)
    if not (10 <= rows <= _MOST_EXAMPLES and 2 <= columns <= _MOST_MEASUREMENTS):
        raise ValueError(
            tr(
                "Give a table of 10 to {most_examples} examples by 2 to {most_measurements} "
                "measurements. This has shape {shape}.",
                most_examples=_MOST_EXAMPLES,
                most_measurements=_MOST_MEASUREMENTS,
                shape=table.shape,
            )
        )
    if not np.isfinite(table).all():
        raise ValueError(tr("Some measurements are nan or infinite. Leave those examples out."))
    return table


def _training(
    sets: list[Any], mesh: np.ndarray, classes: int, hidden: list[int], bend: bool
) -> Iterator[Frame]:
    middle, spread = sets[0][0].mean(axis=0), sets[0][0].std(axis=0)

    def scaled(points: np.ndarray) -> Any:
        """Centred and of spread 1, so that one learning rate suits any units."""
        return tf.constant((points.reshape(-1, 2) - middle) / np.where(spread, spread, 1))

    sets, everywhere = [(scaled(x), tf.constant(y)) for x, y in sets], scaled(mesh)
    tf.random.set_seed(1)
    network = Network([2, *hidden, classes], bend=bend, spread=0.3)
    steps: list[int] = []
    losses: list[tuple[float, ...]] = []
    for step in [0, *FRAMES]:
        for _ in range(step - max(steps, default=0)):
            network.step(sets[0][0], sets[0][1], RATE)
        steps = [*steps, step]
        losses = [*losses, tuple(float(network.loss(x, y)) for x, y in sets)]
        right = tuple(network(x).numpy().argmax(1) == y.numpy() for x, y in sets)
        beliefs = tf.nn.softmax(network(everywhere)).numpy()
        yield Frame(steps, losses, right, beliefs.reshape(*mesh.shape[:2], classes))


def _loss_chart(frame: Frame) -> draw.Chart:
    def across(steps: Any) -> Any:
        return np.log10(np.add(steps, 1))

    chart = draw.Chart(
        draw.extent(0, across(FRAMES[-1]), margin=0.03),
        (0, max(1.2, 1.05 * float(np.max(frame.losses)))),
        width=230,
        height=250,
        x_label=tr("steps"),
        y_label=tr("loss"),
        x_ticks={float(across(step)): str(step) for step in (0, 10, 100, 1000)},
    )
    steps, (training, held_out) = across(frame.steps), np.transpose(frame.losses)
    chart.line(steps, training, colour=draw.INK, label=tr("training", context="a curve"))
    chart.line(steps, held_out, colour=draw.PINK, dashed=True, label=tr("held out"))
    chart.points(steps[-1], training[-1], colour=draw.INK)
    return chart.points(steps[-1], held_out[-1], colour=draw.PINK, marker="diamond")


def _report(frame: Frame) -> str:
    (training, held_out), step = frame.right, frame.steps[-1]
    when = (
        tr("After {steps}", steps=trn("{count:,} step", "{count:,} steps", step))
        if step
        else tr("With random weights")
    )
    return tr(
        "{when}, it is right about **{right} of {total}** training examples and "
        "**{held_out_right} of {held_out_total}** held-out ones. The losses are {losses}.\n"
        "The shading is the class it would answer at each point. Rings mark its mistakes.",
        when=when,
        right=training.sum(),
        total=training.size,
        held_out_right=held_out.sum(),
        held_out_total=held_out.size,
        losses=all_of(map(hundredths, frame.losses[-1])),
    )

"""Lesson 23: two loss curves part as a network learns its training set by heart."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from tutorlib import datasets, tf
from tutorlib.language import phrase, tr, trn
from tutorlib.views import draw
from tutorlib.views.shell import Choice, Job, Widget
from tutorlib.views.widgets._figures import hundredths
from tutorlib.views.widgets.learning._classifying import Network

UNITS, EXAMPLES = (4, 16, 64, 256), (100, 300, 900)
FRAMES, STEPS_A_FRAME = 80, 20
_BATCH, _RATE, _HIGHEST_LOSS, _SHOWN = 32, 0.005, 4, 9
_OPENING_FRAME = 40


@dataclass
class Frame:
    losses: list[tuple[float, float]]  # on the training set and the validation set, frame by frame
    answers: np.ndarray  # what the network now says of each training example


def overfitting() -> Widget:
    """Train on digits of which one in five has a wrong label, and watch both losses.

    explore.overfitting()
    """
    return Widget(
        phrase("When does learning turn into remembering?"),
        paint,
        units=Choice(phrase("Hidden units"), UNITS, 64),
        examples=Choice(phrase("Training examples"), EXAMPLES, 300),
        training=Job(phrase("Train"), train),
    ).set(training=_OPENING_FRAME)


@cache
def logbook() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Shuffled rows of pixels, the digits that they show, and the labels that were typed."""
    images, digits = datasets.digits()
    (rows, digits), _ = datasets.split(images.reshape(-1, 64) / 16, digits, held_out=0)
    typed = digits.copy()
    typed[::5] += np.random.RandomState(0).randint(1, 10, len(typed[::5]))
    return rows, digits, typed % 10


def train(units: int, examples: int) -> Iterator[Frame]:
    rows, _, typed = logbook()
    sets = [(rows[part], typed[part]) for part in (slice(examples), slice(max(EXAMPLES), None))]
    tf.random.set_seed(1)
    network, optimizer = Network([64, units, 10]), tf.keras.optimizers.Adam(_RATE)
    dice = np.random.RandomState(0)
    losses: list[Any] = []
    for _ in range(FRAMES + 1):
        losses = [*losses, tuple(float(network.loss(*each)) for each in sets)]
        yield Frame(losses, network(rows[:examples]).numpy().argmax(axis=1))
        for batch in dice.randint(examples, size=(STEPS_A_FRAME, _BATCH)):
            with tf.GradientTape() as tape:
                loss = network.loss(rows[batch], typed[batch])
            slopes = tape.gradient(loss, network.weights)
            optimizer.apply_gradients(zip(slopes, network.weights, strict=True))


def paint(examples: int, training: Frame) -> draw.Picture:
    rows, digits, typed = (each[:examples] for each in logbook())
    slips = np.flatnonzero(typed != digits)
    cards = [_card(rows[at], typed[at], training.answers[at]) for at in slips[:_SHOWN]]
    gallery = draw.titled(tr("Some of the wrong labels"), draw.flow(*cards, gap=10, width=200))
    steps = STEPS_A_FRAME * np.arange(len(training.losses))
    seen, unseen = np.transpose(training.losses)
    caption = tr(
        "After {steps}, the training loss is **{training}** and the validation loss is "
        "**{validation}**. The lowest validation loss so far is {lowest}, at step {lowest_step}.\n"
        "The network repeats **{repeated} of the {slips}** wrong labels in its training set.",
        steps=trn("{count:,} step", "{count:,} steps", steps[-1]),
        training=hundredths(seen[-1]),
        validation=hundredths(unseen[-1]),
        lowest=hundredths(unseen.min()),
        lowest_step=steps[unseen.argmin()],
        repeated=np.sum(training.answers[slips] == typed[slips]),
        slips=len(slips),
    )
    return draw.Picture(draw.row(_curves(steps, seen, unseen), gallery, align="start"), caption)


def _curves(steps: np.ndarray, seen: np.ndarray, unseen: np.ndarray) -> draw.Chart:
    chart = draw.Chart(
        draw.extent(0, FRAMES * STEPS_A_FRAME, margin=0.02),
        (0, max(_HIGHEST_LOSS, 1.05 * unseen.max())),
        width=360,
        height=250,
        x_label=tr("steps"),
        y_label=tr("loss"),
    )
    chart.line(steps, seen, colour=draw.INK, label=tr("training", context="a curve"))
    chart.line(
        steps, unseen, colour=draw.PINK, dashed=True, label=tr("validation", context="a curve")
    )
    lowest = steps[unseen.argmin()], unseen.min()
    return chart.points(
        *lowest,
        colour=draw.FOCUS,
        marker="diamond",
        radius=5,
        label=tr("lowest", context="of a curve"),
    )


def _card(row: np.ndarray, typed: int, answer: int) -> draw.Drawing:
    repeats = bool(answer == typed)
    return draw.column(
        draw.image(row.reshape(8, 8), size=50),
        draw.text(tr("typed {digit}", digit=typed), size=12, colour=draw.MUTED),
        draw.text(
            tr("says {digit}", digit=answer),
            size=12,
            colour=draw.BAD if repeats else draw.INK,
            bold=repeats,
        ),
        gap=2,
    )

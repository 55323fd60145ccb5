"""Lesson 00: watch a network learn to read digits that it is never trained on."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tutorlib import datasets, tf
from tutorlib.language import phrase, tr
from tutorlib.views import draw
from tutorlib.views.shell import Job, Widget
from tutorlib.views.widgets.learning._classifying import Network

SHOWN, BATCH, RATE = 24, 32, 0.3
# How many batches it has seen at each frame. The first few change the most, so each gets a frame.
FRAMES = [0, *np.unique(np.geomspace(1, 400, 70).round().astype(int)).tolist()]


class Reading(NamedTuple):
    answers: np.ndarray  # for the digits that are kept out of training
    shares_right: list[float]  # at each frame so far


def learning_to_read() -> Widget:
    """Train a small network on handwritten digits, and watch its answers improve.

    explore.learning_to_read()
    """
    images, labels = datasets.digits()
    (rows, row_labels), (unseen, unseen_labels) = datasets.split(
        images.reshape(-1, 64) / 16, labels
    )

    def train() -> Iterator[Reading]:
        tf.random.set_seed(0)
        network, shares = Network([64, 32, 10]), []
        for step in range(FRAMES[-1] + 1):
            if step in FRAMES:
                answers = network(unseen).numpy().argmax(axis=1)
                shares.append(float(np.mean(answers == unseen_labels)))
                yield Reading(answers, list(shares))
            batch = np.arange(step * BATCH, (step + 1) * BATCH) % len(rows)
            network.step(rows[batch], row_labels[batch], RATE)

    def paint(training: Reading) -> draw.Picture:
        cards = map(_card, unseen[:SHOWN], training.answers, unseen_labels)
        gallery = draw.titled(tr("What it reads"), draw.flow(*cards, gap=6, width=310))
        looks = FRAMES[len(training.shares_right) - 1] * BATCH
        right, total = int(np.sum(training.answers == unseen_labels)), len(unseen)
        caption = (
            tr(
                "After {looks:,} looks at examples, it reads **{right} of {total}** new digits "
                "right.",
                looks=looks,
                right=right,
                total=total,
            )
            if looks
            else tr(
                "Before any training, it reads **{right} of {total}** new digits right, by luck.",
                right=right,
                total=total,
            )
        )
        return draw.Picture(draw.row(gallery, _chart(training), align="start"), caption)

    return Widget(
        phrase("A machine learns to read"), paint, training=Job(phrase("Train"), train, pace=0.2)
    )


def _card(pixels: np.ndarray, answer: int, label: int) -> draw.Drawing:
    mark, colour = ("✓", draw.GOOD) if answer == label else ("✗", draw.BAD)
    said = draw.text(f"{answer} {mark}", colour=colour, size=13, bold=True)
    return draw.column(draw.image(pixels.reshape(8, 8), size=44), said, gap=2)


def _chart(reading: Reading) -> draw.Chart:
    looks = np.multiply(FRAMES[: len(reading.shares_right)], BATCH)
    percent = np.multiply(reading.shares_right, 100)
    chart = draw.Chart(
        draw.extent(0, FRAMES[-1] * BATCH, margin=0.04),
        (0, 104),
        width=240,
        height=240,
        x_label=tr("looks at an example"),
        y_label=tr("% read right"),
    )
    return chart.line(looks, percent, colour=draw.BLUE).points(
        looks[-1], percent[-1], colour=draw.BLUE
    )

"""Lesson 18: examples dealt into batches, one batch a step, epoch after epoch."""

import math
from functools import partial

import numpy as np

from tutorlib.language import phrase, sentences, tr, trn
from tutorlib.tf.data import Dataset
from tutorlib.views import draw
from tutorlib.views.draw.style import SERIES
from tutorlib.views.shell import Choice, Slider, Stepper, Toggle, Widget, as_is

_EPOCHS = 3
_SHUFFLE_FIRST, _BATCH_FIRST = phrase("shuffle, then batch"), phrase("batch, then shuffle")
_ORDERS = (phrase("no shuffle"), _SHUFFLE_FIRST, _BATCH_FIRST)


def dealing(examples: int = 10, batch_size: int = 4, *, shuffle: bool = False) -> Widget:
    """Deal numbered examples into batches for three epochs, a step at a time.

    explore.dealing(12, batch_size=5, shuffle=True)
    """
    if not 1 <= batch_size <= examples <= 24:
        raise ValueError(tr("Give up to 24 examples, and a batch size from 1 to their number."))

    def steps(size: int, drop: bool) -> Stepper:
        each = examples // size if drop else math.ceil(examples / size)
        return Stepper(_EPOCHS * each, -1 if shuffle else each + min(2, each))

    return Widget(
        phrase("Deal the examples into batches"),
        partial(paint, examples),
        size=Slider(phrase("Batch size"), batch_size, 1, examples),
        drop=Toggle(as_is("drop_remainder")),
        order=Choice(phrase("Order"), _ORDERS, _ORDERS[bool(shuffle)]),
        step=steps,
    )


def paint(examples: int, size: int, drop: bool, order: str, step: int) -> draw.Picture:
    dataset = Dataset.range(examples)
    calls = [f".batch({size}{', drop_remainder=True' * drop})"]
    if order == _SHUFFLE_FIRST:
        dataset = dataset.shuffle(examples)
        calls.insert(0, f".shuffle({examples})")
    dataset = dataset.batch(size, drop_remainder=drop)
    if order == _BATCH_FIRST:
        dataset = dataset.shuffle(examples)
        calls.append(f".shuffle({examples})")
    epochs = [[batch.numpy() for batch in dataset] for _ in range(_EPOCHS)]
    each = len(epochs[0])

    lines: list[list[draw.Drawing]] = []
    for at, batches in enumerate(epochs):
        hands = [_hand(batch, size, at * each + n + 1, step) for n, batch in enumerate(batches)]
        if unused := sorted(set(range(examples)) - set(np.concatenate(batches).tolist())):
            ghosts = draw.flow(*(draw.cell(str(n), draw.GHOST) for n in unused), gap=2, width=520)
            hands.append(draw.titled(tr("left out"), draw.box(ghosts, tint=0, pad=4, dashed=True)))
        heading = draw.text(tr("epoch {number}", number=at + 1), bold=True)
        lines.append([heading, draw.flow(*hands, gap=8, width=570, align="start")])
    done = (
        tr(
            "Step {step} is batch {batch} of epoch {epoch}.",
            step=step,
            batch=(step - 1) % each + 1,
            epoch=(step - 1) // each + 1,
        )
        if step
        else tr("No step has been taken yet.")
    )
    tally = tr(
        "**{steps} an epoch**, so {total} in all.",
        steps=trn("{count:,} step", "{count:,} steps", each),
        total=_EPOCHS * each,
    )
    return draw.Picture(
        draw.column(draw.code("dataset" + "".join(calls)), draw.grid(lines, gap=12, align="start")),
        f"{sentences(tally, done)}\n{_about_colours(examples, size)}",
    )


def _mark(example: int, size: int) -> draw.Mark:
    """A colour for each unshuffled batch, while the colours last: none may mean two batches."""
    group = example // size
    return draw.Mark(SERIES[group]) if size > 1 and group < len(SERIES) else draw.PLAIN


def _about_colours(examples: int, size: int) -> str:
    if size == 1:
        return tr("Each example is a batch by itself.")
    said = tr("Examples of one colour would share a batch when not shuffled.")
    coloured = size * len(SERIES)
    return sentences(
        said,
        tr("From {example} on, they have no colour.", example=coloured) * (examples > coloured),
    )


def _hand(batch: np.ndarray, size: int, number: int, step: int) -> draw.Drawing:
    cells = [draw.cell(str(n), _mark(n, size)) for n in batch.tolist()]
    colour = draw.FOCUS if number == step else draw.MUTED
    weight = 2.5 if number == step else 0.7
    frame = draw.box(
        draw.flow(*cells, gap=2, width=550), colour=colour, tint=0, pad=4, weight=weight
    )
    hand = draw.titled(tr("step {number}", number=number), frame, colour=colour)
    return draw.faded(hand, 0.35) if number > step else hand

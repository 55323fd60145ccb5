"""Lesson 18: examples dealt into batches, one batch a step, epoch after epoch."""

import math
from functools import partial

import numpy as np

from tutorlib.tf.data import Dataset
from tutorlib.views import draw
from tutorlib.views.draw.style import SERIES
from tutorlib.views.shell import Choice, Slider, Stepper, Toggle, Widget

_EPOCHS = 3
_ORDERS = ("no shuffle", "shuffle, then batch", "batch, then shuffle")


def dealing(examples: int = 10, batch_size: int = 4, *, shuffle: bool = False) -> Widget:
    """Deal numbered examples into batches for three epochs, a step at a time.

    explore.dealing(12, batch_size=5, shuffle=True)
    """
    if not 1 <= batch_size <= examples <= 24:
        raise ValueError("Give up to 24 examples, and a batch size from 1 to their number.")

    def steps(size: int, drop: bool) -> Stepper:
        each = examples // size if drop else math.ceil(examples / size)
        return Stepper(_EPOCHS * each, -1 if shuffle else each + min(2, each))

    return Widget(
        "Deal the examples into batches",
        partial(paint, examples),
        size=Slider("Batch size", batch_size, 1, examples),
        drop=Toggle("drop_remainder"),
        order=Choice("Order", _ORDERS, _ORDERS[bool(shuffle)]),
        step=steps,
    )


def paint(examples: int, size: int, drop: bool, order: str, step: int) -> draw.Picture:
    dataset = Dataset.range(examples)
    calls = [f".batch({size}{', drop_remainder=True' * drop})"]
    if order == "shuffle, then batch":
        dataset = dataset.shuffle(examples)
        calls.insert(0, f".shuffle({examples})")
    dataset = dataset.batch(size, drop_remainder=drop)
    if order == "batch, then shuffle":
        dataset = dataset.shuffle(examples)
        calls.append(f".shuffle({examples})")
    epochs = [[batch.numpy() for batch in dataset] for _ in range(_EPOCHS)]
    each = len(epochs[0])

    lines: list[list[draw.Drawing]] = []
    for at, batches in enumerate(epochs):
        hands = [_hand(batch, size, at * each + n + 1, step) for n, batch in enumerate(batches)]
        if unused := sorted(set(range(examples)) - set(np.concatenate(batches).tolist())):
            ghosts = draw.flow(*(draw.cell(str(n), draw.GHOST) for n in unused), gap=2, width=520)
            hands.append(draw.titled("left out", draw.box(ghosts, tint=0, pad=4, dashed=True)))
        heading = draw.text(f"epoch {at + 1}", bold=True)
        lines.append([heading, draw.flow(*hands, gap=8, width=570, align="start")])
    done = (
        f"Step {step} is batch {(step - 1) % each + 1} of epoch {(step - 1) // each + 1}."
        if step
        else "No step has been taken yet."
    )
    return draw.Picture(
        draw.column(draw.code("dataset" + "".join(calls)), draw.grid(lines, gap=12, align="start")),
        f"**{draw.count(each, 'step', 'steps')} an epoch**, so {_EPOCHS * each} in all. {done}\n"
        + _about_colours(examples, size),
    )


def _mark(example: int, size: int) -> draw.Mark:
    """A colour for each unshuffled batch, while the colours last: none may mean two batches."""
    group = example // size
    return draw.Mark(SERIES[group]) if size > 1 and group < len(SERIES) else draw.PLAIN


def _about_colours(examples: int, size: int) -> str:
    if size == 1:
        return "Each example is a batch by itself."
    said = "Examples of one colour would share a batch when not shuffled."
    coloured = size * len(SERIES)
    return said + f" From {coloured} on, they have no colour." * (examples > coloured)


def _hand(batch: np.ndarray, size: int, number: int, step: int) -> draw.Drawing:
    cells = [draw.cell(str(n), _mark(n, size)) for n in batch.tolist()]
    colour = draw.FOCUS if number == step else draw.MUTED
    weight = 2.5 if number == step else 0.7
    frame = draw.box(
        draw.flow(*cells, gap=2, width=550), colour=colour, tint=0, pad=4, weight=weight
    )
    hand = draw.titled(f"step {number}", frame, colour=colour)
    return draw.faded(hand, 0.35) if number > step else hand

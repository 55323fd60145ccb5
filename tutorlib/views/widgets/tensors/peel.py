"""Lesson 02: read a shape by taking off one pair of brackets at a time."""

from functools import partial
from typing import Any

import numpy as np

from tutorlib.language import phrase, sentences, tr, trn
from tutorlib.views import draw, parse
from tutorlib.views.draw.words import in_full
from tutorlib.views.shell import Stepper, Text, Widget
from tutorlib.views.snapshot.tensor import values_of
from tutorlib.views.widgets._tensors import as_text, own_copy, shape_label
from tutorlib.views.widgets.tensors.brackets import as_tensor, unevenness

EXAMPLES = {
    phrase("three by three by one"): "[[[1], [2], [3]], [[4], [5], [6]], [[7], [8], [9]]]",
    phrase("a row"): "[[1, 2, 3]]",
    phrase("a column"): "[[1], [2], [3]]",
    phrase("four axes"): "[[[[1, 2], [3, 4], [5, 6]]], [[[7, 8], [9, 10], [11, 12]]]]",
    phrase("empty lists"): "[[], []]",
    phrase("one number"): "7",
}
MOST_TYPED = 48  # values that it is reasonable to edit in a text box
MOST_ITEMS = 6
ROOM = 505


def peel(values: Any = None, step: int = -1) -> Widget:
    """Take a tensor's brackets off one layer at a time, and watch its shape fill in.

    explore.peel()
    explore.peel([[1, 2, 3], [4, 5, 6]], step=0)
    """
    title, typed = phrase("Peel the brackets"), EXAMPLES["three by three by one"]
    if values is not None:
        tensor = own_copy(values)
        array = as_array(tensor)
        if not can_be_typed(array):
            return Widget(title, partial(paint, array), step=Stepper(array.ndim, step))
        typed = as_text(array)
    return Widget(
        title,
        paint,
        values=Text(phrase("Values"), typed, read, examples=EXAMPLES),
        step=lambda values: Stepper(values.ndim, step),
    )


def can_be_typed(array: np.ndarray) -> bool:
    """Whether the text box can hold these values, and would read them back unchanged."""
    if not 0 < array.size <= MOST_TYPED or array.dtype.kind not in "biuf":
        return False
    try:
        return as_text(read(as_text(array))) == as_text(array)
    except parse.InputError:
        return False


def as_array(tensor: Any) -> np.ndarray:
    return np.asarray(values_of(tensor))


def read(text: str) -> np.ndarray:
    values = parse.nested(text)
    if problem := unevenness(values):
        raise parse.InputError(sentences(tr("This is not a tensor, so it has no shape."), problem))
    return as_array(as_tensor(values))


def paint(values: np.ndarray, step: int) -> draw.Picture:
    rows = [[draw.code(fitted(values, 0, ROOM)), known(values, 0)]]
    for axis in range(values.ndim):
        is_inside_nothing = 0 in values.shape[:axis]  # an empty list has no first item to open
        found = (
            heading(
                axis,
                tr(
                    "length {length}, though no item is there to show it", length=values.shape[axis]
                ),
            )
            if is_inside_nothing
            else layer(values[(0,) * axis], axis)
        )
        row = [found, known(values, axis + 1)]
        rows.append([draw.faded(part, 0) for part in row] if axis >= step else row)
    return draw.Picture(draw.grid(rows, gap=22, row_gap=12, align="start"), story(values, step))


def known(values: np.ndarray, axes: int) -> draw.Drawing:
    return shape_label([*values.shape[:axes], *"?" * (values.ndim - axes)])


def heading(axis: int, words: str) -> draw.Drawing:
    line = tr("axis {axis}: {finding}", axis=axis, finding=words)
    return draw.text(line, size=12, colour=draw.axis_colour(axis), bold=True)


def layer(outer: np.ndarray, axis: int) -> draw.Drawing:
    """The items found inside one pair of brackets. The first is the one to be opened next."""
    colour, boxes = draw.axis_colour(axis), []
    for at in range(min(len(outer), MOST_ITEMS)):
        words = draw.code(fitted(outer[at, ...], axis + 1, ROOM / min(len(outer), 2) - 20))
        is_next = at == 0 and outer.ndim > 1
        boxes.append(draw.box(words, colour=colour, tint=0.08, pad=5, weight=1 + 1.5 * is_next))
    if axis:
        found = trn(
            "{count:,} item inside the first item",
            "{count:,} items inside the first item",
            len(outer),
        )
    else:
        found = trn(
            "{count:,} item inside the outer brackets",
            "{count:,} items inside the outer brackets",
            len(outer),
        )
    return draw.column(
        heading(axis, found),
        draw.flow(*boxes, "⋯" if len(outer) > MOST_ITEMS else None, gap=6, width=ROOM),
        gap=3,
        align="start",
    )


def fitted(values: np.ndarray, axis: int, room: float) -> list[draw.Span]:
    """The values as a nested list, with as many items left out as it takes to fit."""
    for most in range(MOST_ITEMS, 0, -1):
        if most > 1 and np.prod(np.minimum(values.shape, most)) > 60:
            continue
        spans = written(values, axis, most)
        if draw.text_width(spans, mono=True) <= room:
            break
    return spans


def written(values: np.ndarray, axis: int, most: int) -> list[draw.Span]:
    if not values.ndim:
        return [draw.Span(in_full(values))]
    colour = draw.axis_colour(axis)
    spans = [draw.Span("[", colour, bold=True)]
    for at in range(min(len(values), most)):
        spans += [draw.Span(", ")] * bool(at) + written(values[at, ...], axis + 1, most)
    spans += [draw.Span(", …", draw.MUTED)] * (len(values) > most)
    return [*spans, draw.Span("]", colour, bold=True)]


def story(values: np.ndarray, step: int) -> str:
    if not values.ndim:
        return tr("A scalar has no brackets to peel, so its shape is empty: `()`.")
    if not step:
        return sentences(
            trn(
                "The rank is {count}, so the shape has {count} blank to fill.",
                "The rank is {count}, so the shape has {count} blanks to fill.",
                values.ndim,
            ),
            tr("Press **Next** to take off the outer brackets."),
        )
    found = tr("Axis {axis} has length **{length}**.", axis=step - 1, length=values.shape[step - 1])
    return sentences(found, what_next(values, step))


def what_next(values: np.ndarray, step: int) -> str:
    if step == values.ndim:
        return trn(
            "No brackets are left, so the shape is `{shape}`: {count:,} value in all.",
            "No brackets are left, so the shape is `{shape}`: {count:,} values in all.",
            values.size,
            shape=values.shape,
        )
    if 0 in values.shape[:step]:
        return tr("There is no item to open, but the tensor still knows its other lengths.")
    if values.shape[step - 1] == 1:
        return tr("Its one item is the next to open.")
    return tr("Its items all have the same shape, so we need only open the first.")

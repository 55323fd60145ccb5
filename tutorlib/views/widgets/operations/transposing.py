"""Lesson 08: a transpose beside the reshape that gives the same shape."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import permutations
from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.language import phrase, tr
from tutorlib.views import draw
from tutorlib.views.shell import Choice, Slider, Widget, as_is
from tutorlib.views.widgets._operands import Index, filled, from_origin, index_at, shape_of
from tutorlib.views.widgets._tensors import captioned


def transposing(values: Any = ((1, 2, 3), (4, 5, 6)), perm: Sequence[int] | None = None) -> Widget:
    """Put the axes in a new order, and compare that with a reshape to the same shape.

    explore.transposing()
    explore.transposing(tf.reshape(tf.range(24), [2, 3, 4]), perm=[0, 2, 1])
    """
    tensor = filled(values, range(2, 5))
    orders = [list(order) for order in permutations(range(tensor.ndim))]
    last = math.prod(shape_of(tensor)) - 1
    return Widget(
        phrase("Transpose against reshape"),
        partial(paint, tensor),
        perm=Choice(as_is("perm"), orders, orders[-1] if perm is None else list(perm)),
        follow=Slider(phrase("Follow cell"), min(1, last), 0, last),
    )


def paint(tensor: Any, perm: list[int], follow: int) -> draw.Picture:
    shape = shape_of(tensor)
    new = tuple(shape[axis] for axis in perm)
    # Each cell's place in reading order goes through the same operation as its value.
    places = tf.reshape(tf.range(math.prod(shape)), shape)
    old_colours = [draw.axis_colour(axis) for axis in range(len(shape))]
    moved_colours = [old_colours[axis] for axis in perm]

    def panel(title: str, operation: Any, colours: list[str]) -> draw.Drawing:
        origins = operation(places).numpy()
        spot = index_at(int(np.argmax(origins == follow)), origins.shape)

        def mark(index: Index) -> draw.Mark:
            return draw.PICKED if index == spot else from_origin(origins[index] // shape[-1])

        cells = draw.tensor(
            operation(tensor), mark, title=title, shape=True, colours=colours, keep=[spot], most=4
        )
        return draw.column(cells, whereabouts(spot, colours), gap=2)

    drawing = draw.flow(
        panel("x", tf.identity, old_colours),
        panel(f"tf.transpose(x, {perm})", lambda x: tf.transpose(x, perm), moved_colours),
        panel(f"tf.reshape(x, {list(new)})", lambda x: tf.reshape(x, new), [draw.MUTED] * len(new)),
        gap=32,
        align="start",
    )
    differing = np.count_nonzero(tf.transpose(places, perm) != tf.reshape(places, new))
    if differing:
        said = tr(
            "Both results have shape `{shape}`, "
            "but **{differing:,} of the {count:,} cells land in different places**.\n"
            "The transpose reorders each cell's index. The reshape keeps the reading order.",
            shape=new,
            differing=differing,
            count=math.prod(shape),
        )
    else:
        said = tr(
            "Both results have shape `{shape}`, "
            "and this time **they agree**, because the reading order has not changed.",
            shape=new,
        )
    return captioned(drawing, said)


def whereabouts(index: Index, colours: list[str]) -> draw.Drawing:
    numbers = draw.shape_spans(index, colours)[1:-1]
    return draw.text([draw.Span(f"{tr('highlighted:')} ", draw.MUTED), "[", *numbers, "]"], size=12)

"""Lesson 06: does each mean find its way back to the cells it came from?"""

from functools import partial
from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.core.errors import InvalidArgumentError
from tutorlib.views import draw
from tutorlib.views.shell import Choice, Toggle, Widget
from tutorlib.views.widgets._operands import from_origin, numeric, shape_of, sign
from tutorlib.views.widgets._tensors import captioned

EXAMPLE = ((7.0, 9.0, 8.0), (4.0, 6.0, 5.0), (1.0, 3.0, 2.0))


def centring(values: Any = EXAMPLE, axis: int = 1) -> Widget:
    """Subtract a matrix's own means from it, with and without `keepdims`.

    explore.centring()
    explore.centring(marks, axis=0)
    """
    return Widget(
        "Send each mean back home",
        partial(paint, numeric(values, [2])),
        axis=Choice("axis", range(2), axis + 2 if axis < 0 else axis),
        keepdims=Toggle("keepdims"),
    )


def of_group(number: int) -> draw.Mark:
    return from_origin(number, badge=chr(ord("a") + number % 26) + str(number // 26 or ""))


def paint(tensor: Any, axis: int, keepdims: bool) -> draw.Picture:
    means = tf.reduce_mean(tensor, axis=axis, keepdims=keepdims)
    shape, line = shape_of(tensor), ("column", "row")[axis]
    own = 1 - axis  # the axis that says which mean a cell belongs to
    look: dict[str, Any] = {"most": 4, "size": 34}
    table = draw.tensor(tensor, lambda index: of_group(index[own]), title="x", **look)
    colours = None if keepdims else [draw.axis_colour(own)]
    lone = draw.tensor(
        means, lambda index: of_group(sum(index)), colours=colours, shape=True, **look
    )
    call = f"means = tf.reduce_mean(x, axis={axis}{', keepdims=True' * keepdims})"
    top = draw.column(draw.code(call, size=13, bold=True), lone, gap=4, align="start")
    try:
        result = tensor - means
    except InvalidArgumentError:
        return captioned(
            draw.flow(table, top, gap=32, align="start"),
            f"**An error.** The {shape[0]} means line up with the last axis of `x`, which has "
            f"length {shape[1]}. Tick `keepdims`.",
        )

    # The number of each mean is stretched just as the mean is.
    met = tf.broadcast_to(tf.reshape(tf.range(shape[own]), means.shape), result.shape).numpy()
    is_astray = met != np.indices(met.shape)[own]

    stretched = draw.tensor(
        tf.broadcast_to(means, result.shape),
        lambda index: of_group(met[index]),
        title="means, stretched",
        **look,
    )
    difference = draw.tensor(result, draw.where(is_astray, draw.WRONG), title="x - means", **look)
    sum_line = draw.flow(table, draw.row(sign("-"), stretched), draw.row(sign("="), difference))
    if not is_astray.any():
        said = f"**Right.** The letters match: every cell meets the mean of its own {line}."
    else:
        said = mistake(result, tensor - tf.reduce_mean(tensor, axis=axis, keepdims=True))
    if tensor.dtype.is_integer:
        said += f"\nThese are `{tensor.dtype.name}`, so a mean drops any fraction."
    return captioned(draw.column(top, sum_line, gap=16, align="start"), said)


def mistake(result: Any, intended: Any) -> str:
    astray = (
        "The means of the rows were laid across the columns, so each cell marked ✗ met the mean "
        "of another row."
    )
    if result.shape != intended.shape:
        astray += f" The shape has grown from `{intended.shape}` to `{result.shape}`, too."
    elif np.array_equal(result, intended, equal_nan=True):
        return f"**Right only by luck.** {astray} Here that changes no number. Tick `keepdims`."
    return f"**No error, and wrong.** {astray} Tick `keepdims`."

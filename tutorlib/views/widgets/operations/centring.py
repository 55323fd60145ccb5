"""Lesson 06: does each mean find its way back to the cells it came from?"""

from functools import partial
from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.core.errors import InvalidArgumentError
from tutorlib.language import phrase, sentences, tr
from tutorlib.views import draw
from tutorlib.views.shell import Choice, Toggle, Widget, as_is
from tutorlib.views.widgets._operands import from_origin, numeric, shape_of, sign
from tutorlib.views.widgets._tensors import captioned

EXAMPLE = ((7.0, 9.0, 8.0), (4.0, 6.0, 5.0), (1.0, 3.0, 2.0))
RIGHT = (
    phrase("**Right.** The letters match: every cell meets the mean of its own column."),
    phrase("**Right.** The letters match: every cell meets the mean of its own row."),
)


def centring(values: Any = EXAMPLE, axis: int = 1) -> Widget:
    """Subtract a matrix's own means from it, with and without `keepdims`.

    explore.centring()
    explore.centring(marks, axis=0)
    """
    return Widget(
        phrase("Send each mean back home"),
        partial(paint, numeric(values, [2])),
        axis=Choice(as_is("axis"), range(2), axis + 2 if axis < 0 else axis),
        keepdims=Toggle(as_is("keepdims")),
    )


def of_group(number: int) -> draw.Mark:
    return from_origin(number, badge=chr(ord("a") + number % 26) + str(number // 26 or ""))


def paint(tensor: Any, axis: int, keepdims: bool) -> draw.Picture:
    means = tf.reduce_mean(tensor, axis=axis, keepdims=keepdims)
    shape = shape_of(tensor)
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
            tr(
                "**An error.** The {count} means line up with the last axis of `x`, which has "
                "length {length}. Tick `keepdims`.",
                count=shape[0],
                length=shape[1],
            ),
        )

    # The number of each mean is stretched just as the mean is.
    met = tf.broadcast_to(tf.reshape(tf.range(shape[own]), means.shape), result.shape).numpy()
    is_astray = met != np.indices(met.shape)[own]

    stretched = draw.tensor(
        tf.broadcast_to(means, result.shape),
        lambda index: of_group(met[index]),
        title=tr("{name}, stretched", name="means"),
        **look,
    )
    difference = draw.tensor(result, draw.where(is_astray, draw.WRONG), title="x - means", **look)
    sum_line = draw.flow(table, draw.row(sign("-"), stretched), draw.row(sign("="), difference))
    if not is_astray.any():
        said = tr(RIGHT[axis])
    else:
        said = mistake(result, tensor - tf.reduce_mean(tensor, axis=axis, keepdims=True))
    if tensor.dtype.is_integer:
        said += "\n" + tr(
            "These are `{dtype}`, so a mean drops any fraction.", dtype=tensor.dtype.name
        )
    return captioned(draw.column(top, sum_line, gap=16, align="start"), said)


def mistake(result: Any, intended: Any) -> str:
    astray = tr(
        "The means of the rows were laid across the columns, so each cell marked ✗ met the mean "
        "of another row."
    )
    verdict, remark = tr("**No error, and wrong.**"), ""
    if result.shape != intended.shape:
        remark = tr(
            "The shape has grown from `{before}` to `{after}`, too.",
            before=intended.shape,
            after=result.shape,
        )
    elif np.array_equal(result, intended, equal_nan=True):
        verdict, remark = tr("**Right only by luck.**"), tr("Here that changes no number.")
    return sentences(verdict, astray, remark, tr("Tick `keepdims`."))

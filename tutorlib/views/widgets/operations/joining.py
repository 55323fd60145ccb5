"""Lesson 08: concat lengthens an axis, and stack makes a new one."""

from functools import partial
from typing import Any

from tutorlib import tf
from tutorlib.core.errors import InvalidArgumentError
from tutorlib.language import phrase, tr
from tutorlib.views import draw
from tutorlib.views.shell import Choice, Widget, as_is
from tutorlib.views.widgets._operands import filled, from_origin, same_dtype, shape_of
from tutorlib.views.widgets._tensors import captioned

SAME_SHAPE = phrase(
    "**An error.** `tf.{how}` needs its tensors to have exactly the same shape, "
    "and these are `{a}` and `{b}`."
)
SAME_RANK = phrase(
    "**An error.** `tf.{how}` needs its tensors to have the same rank, "
    "and these are `{a}` and `{b}`."
)
SAME_BUT_AXIS = phrase(
    "**An error.** `tf.{how}` needs its tensors to agree on every axis but {axis}, "
    "and these are `{a}` and `{b}`."
)


def joining(
    a: Any = ((1, 2, 3), (4, 5, 6)),
    b: Any = ((10, 20, 30), (40, 50, 60)),
    how: str = "concat",
    axis: int = 0,
) -> Widget:
    """Join two tensors with `tf.concat` or `tf.stack`, along any axis.

    explore.joining()
    explore.joining([1, 2, 3], [4, 5, 6], "stack", axis=1)
    """
    a, b = filled(a, range(1, 4)), filled(b, range(1, 4))
    same_dtype(a, b)

    def axes(how: str) -> Choice:
        count = a.ndim + (how == "stack")
        return Choice(
            as_is("axis"), range(count), min(axis + count if axis < 0 else axis, count - 1)
        )

    return Widget(
        phrase("Longer, or one axis more?"),
        partial(paint, a, b),
        how=Choice(phrase("Join with"), map(as_is, ["concat", "stack"]), how),
        axis=axes,
    )


def paint(a: Any, b: Any, how: str, axis: int) -> draw.Picture:
    join = getattr(tf, how)
    marks = [from_origin(0, badge="a"), from_origin(1, badge="b")]
    look: dict[str, Any] = {"shape": True, "most": 6 if a.ndim < 3 else 4, "size": 34}
    inputs = draw.flow(
        draw.tensor(a, lambda _: marks[0], title="a", **look),
        draw.tensor(b, lambda _: marks[1], title="b", **look),
        gap=28,
    )
    try:
        result = join([a, b], axis=axis)
    except InvalidArgumentError:
        rule = SAME_SHAPE if how == "stack" else SAME_RANK if a.ndim != b.ndim else SAME_BUT_AXIS
        return captioned(inputs, tr(rule, how=how, axis=axis, a=a.shape, b=b.shape))
    sources = join([tf.fill(a.shape, 0), tf.fill(b.shape, 1)], axis=axis).numpy()
    colours = [draw.axis_colour(each) for each in range(a.ndim)]
    if how == "stack":
        colours.insert(axis, draw.FOCUS)
        said = tr(
            "**A new axis {axis}**, of length 2, says which tensor a cell came from.", axis=axis
        )
    else:
        lengths = f"{a.shape[axis]} + {b.shape[axis]} = {result.shape[axis]}"
        said = tr(
            "**Axis {axis} grows** to {lengths}, and the rank stays the same.",
            axis=axis,
            lengths=lengths,
        )
    title = f"tf.{how}([a, b], axis={axis})"
    joined = draw.tensor(
        result, lambda index: marks[sources[index]], title=title, colours=colours, **look
    )
    return captioned(
        draw.column(inputs, draw.arrow(down=True), joined, gap=6),
        said + "\n" + tr("The result has shape `{shape}`.", shape=shape_of(result)),
    )

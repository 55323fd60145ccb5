"""Lesson 06: pick an axis, and see which cells merge."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.language import phrase, tr
from tutorlib.views import draw
from tutorlib.views.draw.numerals import DIGITS
from tutorlib.views.shell import Choice, Slider, Toggle, Widget, as_is
from tutorlib.views.widgets._operands import Index, index_at, numeric, shape_of, written_out
from tutorlib.views.widgets._tensors import captioned
from tutorlib.views.widgets.operations import _merging
from tutorlib.views.widgets.operations._merging import without
from tutorlib.views.widgets.operations._working import because, relation

BETWEEN = {"sum": " + ", "mean": " + ", "min": ", ", "max": ", ", "prod": " × "}


def reducing(
    values: Any = _merging.MARKS,
    axis: int | None = 0,
    reduction: str = "sum",
    names: Sequence[str] = (),
) -> Widget:
    """Choose an axis, and see which cells merge into each number of the result.

    explore.reducing()
    explore.reducing(marks, axis=1, reduction="mean", names=["student", "test"])
    """
    tensor = numeric(values, range(1, 4))
    shape = shape_of(tensor)
    start = axis + len(shape) if axis is not None and axis < 0 else axis
    return Widget(
        phrase("Which cells merge?"),
        partial(paint, tensor, _merging.checked_names(names, len(shape))),
        axis=Choice(as_is("axis"), [*range(len(shape)), None], start),
        reduction=Choice(phrase("Reduce by"), map(as_is, BETWEEN), reduction),
        keepdims=Toggle(as_is("keepdims")),
        follow=lambda axis: Slider(
            phrase("Follow result"), 0, 0, math.prod(without(shape, axis)) - 1
        ),
    )


def paint(
    tensor: Any, names: Sequence[str], axis: int | None, reduction: str, keepdims: bool, follow: int
) -> draw.Picture:
    reduce = getattr(tf, f"reduce_{reduction}")
    values, shape = tensor.numpy(), shape_of(tensor)
    merged = np.asarray(reduce(tensor, axis=axis))
    result = reduce(tensor, axis=axis, keepdims=keepdims)
    followed = index_at(follow, merged.shape)
    group = values.ravel() if axis is None else np.moveaxis(values, axis, -1)[followed]
    digits = _merging.contest_digits(group, reduction) if reduction in ("min", "max") else DIGITS

    def look(group: Index) -> draw.Mark:
        return draw.PICKED if group == followed else _merging.stripe(group, axis)

    def result_look(index: Index) -> draw.Mark:
        return look(without(index, axis) if keepdims else index)

    first = (0,) * len(shape) if axis is None else (*followed[:axis], 0, *followed[axis:])
    flowing = _merging.merging(
        values, merged, axis, lambda at: look(without(at, axis)), look, first, digits
    )
    colours = [
        draw.axis_colour(at) for at in range(len(shape)) if keepdims or axis not in (at, None)
    ]
    keep = [first if keepdims else followed]
    returned = draw.tensor(
        result,
        result_look,
        title=tr("result"),
        shape=True,
        colours=colours,
        keep=keep,
        most=4,
        digits=digits,
    )
    arguments = "x" + f", axis={axis}" * (axis is not None) + ", keepdims=True" * keepdims
    summary = draw.row(_merging.struck_shape(shape, axis, keepdims, names), draw.arrow(), returned)
    drawing = draw.column(
        draw.code(f"tf.reduce_{reduction}({arguments})", bold=True),
        draw.flow(flowing, summary, gap=32),
        align="start",
    )
    sign, reason = relation(reduction, group, merged[followed], digits)
    change = tr(
        "**{fate}**: `{before}` becomes `{after}`, with {what_is_left}.",
        fate=fate(axis, keepdims),
        before=shape,
        after=result.shape,
        what_is_left=_merging.what_is_left(axis, len(shape), names),
    )
    total = draw.number(merged[followed], digits)
    equation = f"{working(reduction, group, digits)} {sign} **{total}**"
    claim = tr("The highlighted cells: {equation}", equation=equation)
    return captioned(drawing, f"{change}\n{because(claim, reason)}")


def fate(axis: int | None, keepdims: bool) -> str:
    if axis is None:
        return tr("Every axis shrinks to length 1") if keepdims else tr("Every axis disappears")
    if keepdims:
        return tr("Axis {axis} shrinks to length 1", axis=axis)
    return tr("Axis {axis} disappears", axis=axis)


def working(reduction: str, group: np.ndarray, digits: int) -> str:
    terms = written_out(group, BETWEEN[reduction], digits=digits)
    if reduction == "mean":
        return f"({terms}) ÷ {len(group)}"
    return f"{reduction}({terms})" if reduction in ("min", "max") else terms

"""Lesson 06: the largest value along an axis, and the position at which it stands."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.views import draw
from tutorlib.views.shell import Choice, Widget
from tutorlib.views.widgets._operands import Index, numeric
from tutorlib.views.widgets.operations import _merging
from tutorlib.views.widgets.operations._merging import without


def winners(values: Any = _merging.MARKS, axis: int = 0, names: Sequence[str] = ()) -> Widget:
    """Compare `reduce_max`, which says how much, with `argmax`, which says where.

    explore.winners()
    explore.winners(marks, axis=1, names=["student", "test"])
    """
    tensor = numeric(values, range(1, 4))
    return Widget(
        "How much, and where?",
        partial(paint, tensor, _merging.checked_names(names, tensor.ndim)),
        axis=Choice("axis", range(tensor.ndim), axis + tensor.ndim if axis < 0 else axis),
        extreme=Choice("Look for", {"largest": "max", "smallest": "min"}),
    )


def paint(tensor: Any, names: Sequence[str], axis: int, extreme: str) -> draw.Picture:
    amounts = np.asarray(getattr(tf, f"reduce_{extreme}")(tensor, axis=axis))
    places = np.asarray(getattr(tf, f"arg{extreme}")(tensor, axis=axis))
    values = tensor.numpy()
    first = (0,) * places.ndim
    winner = (*first[:axis], int(places[first]), *first[axis:])

    def look(positions: bool, index: Index) -> draw.Mark:
        group = without(index, axis)
        if index[axis] != places[group]:
            return _merging.stripe(group, axis)
        return draw.Mark(draw.FOCUS, 0.35, strong=True, badge=str(index[axis]) * positions)

    def panel(function: str, merged: np.ndarray, mark: draw.Mark) -> draw.Drawing:
        cell_look = partial(look, merged is places)
        flowing = _merging.merging(values, merged, axis, cell_look, lambda _: mark, winner)
        return draw.titled(f"tf.{function}(x, axis={axis})", flowing, mono=True)

    drawing = draw.flow(
        panel(f"reduce_{extreme}", amounts, draw.PICKED),
        panel(f"arg{extreme}", places, draw.Mark(draw.axis_colour(axis), strong=True)),
        gap=36,
        align="start",
    )
    which = f"which {names[axis]}" if names else f"where on axis {axis}"
    return draw.Picture(
        drawing,
        f"`reduce_{extreme}` says **how much**: `{draw.brief(amounts, 40)}`. "
        f"`arg{extreme}` says **{which}**: `{draw.brief(places, 40)}`.\n"
        f"Either way axis {axis} disappears, which leaves "
        f"{_merging.what_is_left(axis, values.ndim, names)}.",
    )

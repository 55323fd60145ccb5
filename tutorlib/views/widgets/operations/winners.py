"""Lesson 06: the largest value along an axis, and the position at which it stands."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.language import phrase, tr
from tutorlib.views import draw
from tutorlib.views.draw.words import quoted_values
from tutorlib.views.shell import Choice, Widget, as_is
from tutorlib.views.widgets._operands import Index, numeric
from tutorlib.views.widgets._tensors import captioned
from tutorlib.views.widgets.operations import _merging
from tutorlib.views.widgets.operations._merging import without

MOST_CONTESTS = 100  # a larger tensor shows few of its cells


def winners(values: Any = _merging.MARKS, axis: int = 0, names: Sequence[str] = ()) -> Widget:
    """Compare `reduce_max`, which says how much, with `argmax`, which says where.

    explore.winners()
    explore.winners(marks, axis=1, names=["student", "test"])
    """
    tensor = numeric(values, range(1, 4))
    return Widget(
        phrase("How much, and where?"),
        partial(paint, tensor, _merging.checked_names(names, tensor.ndim)),
        axis=Choice(as_is("axis"), range(tensor.ndim), axis + tensor.ndim if axis < 0 else axis),
        extreme=Choice(phrase("Look for"), {phrase("largest"): "max", phrase("smallest"): "min"}),
    )


def paint(tensor: Any, names: Sequence[str], axis: int, extreme: str) -> draw.Picture:
    amounts = np.asarray(getattr(tf, f"reduce_{extreme}")(tensor, axis=axis))
    places = np.asarray(getattr(tf, f"arg{extreme}")(tensor, axis=axis))
    values = tensor.numpy()
    groups = np.moveaxis(values, axis, -1)
    # A nan wins a reduction, though it may not be where argmax points.
    is_amount = (groups == amounts[..., None]) | (np.isnan(groups) & np.isnan(amounts)[..., None])
    contests = groups.reshape(-1, groups.shape[-1])
    digits = max(_merging.contest_digits(group, extreme) for group in contests[:MOST_CONTESTS])

    def panel(
        function: str, merged: np.ndarray, chosen: np.ndarray, mark: draw.Mark
    ) -> draw.Drawing:
        def look(index: Index) -> draw.Mark:
            group = without(index, axis)
            if index[axis] != chosen[group]:
                return _merging.stripe(group, axis)
            badge = str(index[axis]) * (merged is places)
            return draw.Mark(draw.FOCUS, 0.35, strong=True, badge=badge)

        first = (0,) * chosen.ndim
        winner = (*first[:axis], int(chosen[first]), *first[axis:])
        flowing = _merging.merging(values, merged, axis, look, lambda _: mark, winner, digits)
        return draw.titled(f"tf.{function}(x, axis={axis})", flowing, mono=True)

    drawing = draw.flow(
        panel(f"reduce_{extreme}", amounts, is_amount.argmax(axis=-1), draw.PICKED),
        panel(f"arg{extreme}", places, places, draw.Mark(draw.axis_colour(axis), strong=True)),
        gap=36,
        align="start",
    )
    which = tr("which {name}", name=names[axis]) if names else tr("where on axis {axis}", axis=axis)
    said = tr(
        "`reduce_{extreme}` says **how much**: {amounts}. "
        "`arg{extreme}` says **{which}**: {places}.\n"
        "Either way axis {axis} disappears, which leaves {what_is_left}.",
        extreme=extreme,
        amounts=quoted_values(amounts, digits),
        which=which,
        places=quoted_values(places),
        axis=axis,
        what_is_left=_merging.what_is_left(axis, values.ndim, names),
    )
    if (np.sum(groups == amounts[..., None], -1) > 1).any():
        said += "\n" + tr("In a tie, the first one wins.")
    return captioned(drawing, said)

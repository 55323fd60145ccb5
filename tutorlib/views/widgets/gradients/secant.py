"""Lesson 14: a line through two points of a curve turns into the tangent."""

from functools import partial
from typing import Any

import numpy as np

from tutorlib.views import draw, parse
from tutorlib.views.shell import Slider, Widget
from tutorlib.views.widgets._landscape import CURVE, Landscape, figure, survey_or_refuse


def secant(
    function: Any = "x**2", at: float = 1, *, nudge: float = 2, low: float = -1, high: float = 5
) -> Widget:
    """Measure a curve's slope between two points, and slide them together.

    explore.secant("x**3 - x", at=2)
    explore.secant(my_function, at=0.5, low=0, high=1)
    """
    return CURVE.widget(
        "Shrink the nudge",
        partial(paint, ends=(low, high)),
        function,
        at=Slider("Point", at, low, high, (high - low) / 60),
        nudge=Slider("Nudge", nudge, 0.001, 2, 0.1, log=True),
    )


def has_corner(function: Landscape, at: float) -> bool:
    """A smooth curve bends less as one looks closer. A corner bends as much as ever."""
    near, far = (
        abs(np.diff(function.heights(at + np.array([-nudge, 0, nudge])), 2).item()) / nudge
        for nudge in (0.001, 0.01)
    )
    return near > 0.01 and far / 2 < near < far * 2


def paint(function: Landscape, at: float, nudge: float, ends: tuple[float, float]) -> draw.Picture:
    height, (slope,) = survey_or_refuse(function, at)
    rise = float(function.heights(at + nudge)) - height
    if np.isnan(rise):
        raise parse.InputError("The curve has no value at the second point. Try a smaller nudge.")
    measured = rise / nudge
    corner = has_corner(function, at)

    def plot(across: Any, up: Any, **look: Any) -> draw.Chart:
        chart = draw.Chart(across, up, x_label=function.names[0], **look)
        xs, edges = np.linspace(across[0], across[1], 121), np.array(across)
        chart.line(xs, function.heights(xs), weight=3)
        if not corner:
            chart.line(edges, height + slope * (edges - at), colour=draw.GRADIENT, dashed=True)
        chart.line(edges, height + measured * (edges - at), colour=draw.INK, weight=1.3)
        return chart.points([at, at + nudge], [height, height + rise], colour=draw.FOCUS, radius=5)

    bottom, top = draw.extent(function.heights(np.linspace(*ends, 121)), height)
    whole = plot(ends, (bottom, top), title="The whole curve")
    # Both axes are magnified alike, so that a slope looks the same in the two charts.
    share = max(2.2 * nudge / (ends[1] - ends[0]), 1.6 * abs(rise) / (top - bottom))
    sides = np.array([-0.5, 0.5]) * share
    across = at + 0.75 * nudge + sides * (ends[1] - ends[0])
    up = height + rise / 2 + sides * (top - bottom)
    ticks = {x: figure(x, 5) for x in (at, at + nudge)}
    close = plot(across, up, title="Around the two points", x_ticks=ticks, y_ticks=[])
    close.line([at, at + nudge, at + nudge], [height, height, height + rise], colour=draw.FOCUS)
    close.text(at + nudge / 2, height, f"run {figure(nudge)}", dy=14 if rise >= 0 else -14)
    close.text(at + nudge, height + rise / 2, f"rise {figure(rise, 4)}", dx=46, dy=0)

    key = [draw.Span("── secant", draw.INK, True)]
    key += [draw.Span("     - - tangent", draw.GRADIENT, True)] * (not corner)
    caption = f"The secant's slope is rise ÷ run = {figure(rise, 5)} ÷ {figure(nudge)} = "
    caption += f"**{figure(measured, 5)}**. "
    if corner:
        caption += "From the left it is different: a corner has no single slope."
    else:
        caption += f"The tangent's slope is **{figure(slope, 5)}**."
    return draw.Picture(draw.column(draw.row(whole, close), draw.text(key, size=12)), caption)

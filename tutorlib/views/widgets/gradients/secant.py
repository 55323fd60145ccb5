"""Lesson 14: a line through two points of a curve turns into the tangent."""

from functools import partial
from typing import Any

import numpy as np

from tutorlib.language import phrase, sentences, tr
from tutorlib.views import draw, parse
from tutorlib.views.shell import Slider, Widget
from tutorlib.views.widgets._figures import figure
from tutorlib.views.widgets._landscape import CURVE, Landscape, across
from tutorlib.views.widgets.gradients._corners import broken_at_jumps, inspect_spot, no_slope


def secant(
    function: Any = "x**2", at: float = 1, *, nudge: float = 2, low: float = -1, high: float = 5
) -> Widget:
    """Measure a curve's slope between two points, and slide them together.

    explore.secant("x**3 - x", at=2)
    explore.secant(my_function, at=0.5, low=0, high=1)
    """
    return CURVE.widget(
        phrase("Shrink the nudge"),
        partial(paint, ends=(low, high)),
        function,
        at=Slider(phrase("Point"), at, low, high, (high - low) / 60),
        nudge=Slider(phrase("Nudge"), nudge, 0.001, 2, 0.1, log=True),
    )


def paint(function: Landscape, at: float, nudge: float, ends: tuple[float, float]) -> draw.Picture:
    spot = inspect_spot(function, at)
    height, (slope,) = spot.height, spot.gradient
    rise = float(function.heights(at + nudge)) - height
    if np.isnan(rise):
        raise parse.InputError(
            tr(
                "There is no value to draw at the second point. Try a smaller nudge, or another "
                "point."
            )
        )
    measured = rise / nudge

    def plot(span: Any, up: Any, **look: Any) -> draw.Chart:
        chart = draw.Chart(span, up, x_label=function.names[0], **look)
        edges = np.array(span)
        chart.line(*broken_at_jumps(function.heights, across(span)), weight=3)
        if not spot.flaw:
            chart.line(edges, height + slope * (edges - at), colour=draw.GRADIENT, dashed=True)
        chart.line(edges, height + measured * (edges - at), colour=draw.INK, weight=1.3)
        return chart.points([at, at + nudge], [height, height + rise], colour=draw.FOCUS, radius=5)

    bottom, top = draw.extent(function.heights(across(ends)), height)
    whole = plot(ends, (bottom, top), width=260, title=tr("The whole curve"))
    # Both axes are magnified alike, so that a slope looks the same in the two charts.
    share = max(2.2 * nudge / (ends[1] - ends[0]), 1.6 * abs(rise) / (top - bottom))
    sides = np.array([-0.5, 0.5]) * share
    span = at + 0.75 * nudge + sides * (ends[1] - ends[0])
    up = height + rise / 2 + sides * (top - bottom)
    ticks = [at, at + nudge]
    close = plot(span, up, title=tr("Around the two points"), x_ticks=ticks, y_ticks=[])
    close.line([at, at + nudge, at + nudge], [height, height, height + rise], colour=draw.FOCUS)
    close.text(
        at + nudge / 2,
        height,
        tr("run {distance}", distance=figure(nudge)),
        dy=14 if rise >= 0 else -14,
    )
    close.text(
        at + nudge, height + rise / 2, tr("rise {distance}", distance=figure(rise, 4)), dx=46, dy=0
    )

    key = [draw.Span(tr("── secant"), draw.INK, True)]
    key += [draw.Span(" " * 5 + tr("- - tangent"), draw.GRADIENT, True)] * (not spot.flaw)
    caption = sentences(
        tr(
            "The secant's slope is rise ÷ run = {rise} ÷ {run} = **{slope}**.",
            rise=figure(rise, 5),
            run=figure(nudge),
            slope=figure(measured, 5),
        ),
        no_slope(spot)
        if spot.flaw
        else tr("The tangent's slope is **{slope}**.", slope=figure(slope, 5)),
    )
    return draw.Picture(
        draw.column(draw.row(whole, close, align="start"), draw.text(key, size=12)), caption
    )

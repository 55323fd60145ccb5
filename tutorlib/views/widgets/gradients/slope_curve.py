"""Lesson 14: the slopes of a curve make a curve of their own."""

from functools import lru_cache, partial
from typing import Any

import numpy as np

from tutorlib.language import phrase, sentences, tr
from tutorlib.views import draw
from tutorlib.views.shell import Slider, Widget
from tutorlib.views.widgets._figures import figure
from tutorlib.views.widgets._landscape import CURVE, Landscape, across, drawable, place
from tutorlib.views.widgets.gradients._corners import Spot, broken_at_jumps, inspect_spot, no_slope


def slope_curve(
    function: Any = "x**2", at: float = 1.5, *, low: float = -3, high: float = 3
) -> Widget:
    """Slide a tangent along a curve, beside the graph of its slope.

    explore.slope_curve("4*x - x**2", at=1)
    explore.slope_curve(my_function, low=0, high=10)
    """
    return CURVE.widget(
        phrase("A slope at every point"),
        partial(paint, ends=(low, high)),
        function,
        at=Slider(phrase("Point"), at, low, high, (high - low) / 60),
    )


@lru_cache(maxsize=8)
def traced(function: Landscape, ends: tuple[float, float]) -> list[tuple[np.ndarray, np.ndarray]]:
    """The xs and ys of the curve, and those of its slope."""

    def slopes(xs: np.ndarray) -> np.ndarray:
        return np.where(np.isnan(function.heights(xs)), np.nan, drawable(function.slopes(xs)))

    return [broken_at_jumps(measure, across(ends)) for measure in (function.heights, slopes)]


def paint(function: Landscape, at: float, ends: tuple[float, float]) -> draw.Picture:
    spot = inspect_spot(function, at)
    height, (slope,) = spot.height, spot.gradient
    (xs, heights), (slope_xs, slopes) = traced(function, ends)
    name = function.names[0]
    reach = np.array([-1, 1]) * (ends[1] - ends[0]) / 5

    up = draw.extent(heights, height, margin=0.12)
    curve = draw.Chart(ends, up, title=tr("The curve"), x_label=name)
    curve.line(xs, heights, weight=3).vline(at)
    up = draw.extent(slopes, slope, 0, margin=0.12)
    graph = draw.Chart(ends, up, title=tr("Its slope"), x_label=name)
    graph.line(slope_xs, slopes, colour=draw.GRADIENT, weight=3).vline(at)
    if spot.flaw:
        graph.text(at, sum(up) / 2, tr("no slope here"), dy=0)
    else:
        curve.line(at + reach, height + slope * reach, colour=draw.GRADIENT, weight=2.5)
        graph.points(at, slope, colour=draw.FOCUS, radius=5).text(at, slope, figure(slope), dx=-16)
    curve.points(at, height, colour=draw.FOCUS, radius=5)
    return draw.Picture(draw.row(curve, graph, align="start"), describe(spot))


def describe(spot: Spot) -> str:
    point, height = place(spot.function.names, spot.point), figure(spot.height)
    if spot.flaw:
        return sentences(
            tr("At {point} the height is {height}.", point=point, height=height), no_slope(spot)
        )
    (slope,) = spot.gradient
    if not slope:
        meaning = tr("the tangent is level")
    elif slope > 0:
        meaning = tr("going right, the curve climbs")
    else:
        meaning = tr("going right, the curve falls")
    return tr(
        "At {point} the height is {height} and the slope is **{slope}**: {meaning}.",
        point=point,
        height=height,
        slope=figure(slope),
        meaning=meaning,
    )

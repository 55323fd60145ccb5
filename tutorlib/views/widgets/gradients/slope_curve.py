"""Lesson 14: the slopes of a curve make a curve of their own."""

from functools import lru_cache, partial
from typing import Any

import numpy as np

from tutorlib.views import draw
from tutorlib.views.shell import Slider, Widget
from tutorlib.views.widgets._landscape import CURVE, Landscape, figure, place, survey_or_refuse


def slope_curve(
    function: Any = "x**2", at: float = 1.5, *, low: float = -3, high: float = 3
) -> Widget:
    """Slide a tangent along a curve, beside the graph of its slope.

    explore.slope_curve("4*x - x**2", at=1)
    explore.slope_curve(my_function, low=0, high=10)
    """
    return CURVE.widget(
        "A slope at every point",
        partial(paint, ends=(low, high)),
        function,
        at=Slider("Point", at, low, high, (high - low) / 60),
    )


@lru_cache(maxsize=8)
def traced(function: Landscape, ends: tuple[float, float]) -> tuple[np.ndarray, ...]:
    xs = np.linspace(*ends, 120)
    heights = function.heights(xs)
    return xs, heights, np.where(np.isnan(heights), np.nan, function.slopes(xs))


def paint(function: Landscape, at: float, ends: tuple[float, float]) -> draw.Picture:
    height, (slope,) = survey_or_refuse(function, at)
    xs, heights, slopes = traced(function, ends)
    name = function.names[0]
    reach = np.array([-1, 1]) * (ends[1] - ends[0]) / 5

    curve = draw.Chart(ends, draw.extent(heights, margin=0.12), title="The curve", x_label=name)
    curve.line(xs, heights, weight=3).vline(at)
    curve.line(at + reach, height + slope * reach, colour=draw.GRADIENT, weight=2.5)
    curve.points(at, height, colour=draw.FOCUS, radius=5)
    graph = draw.Chart(ends, draw.extent(slopes, 0, margin=0.12), title="Its slope", x_label=name)
    graph.line(xs, slopes, colour=draw.GRADIENT, weight=3).vline(at)
    graph.points(at, slope, colour=draw.FOCUS, radius=5).text(at, slope, figure(slope), dx=-16)

    slope = round(slope, 9)
    meaning = "climbs" if slope > 0 else "falls" if slope < 0 else "neither climbs nor falls"
    return draw.Picture(
        draw.row(curve, graph),
        f"At {place(function.names, [at])} the height is {figure(height)} and the slope is "
        f"**{figure(slope)}**: going right, the curve {meaning}.",
    )

"""Lesson 14: turn round on a contour map, and feel the slope in each direction."""

from functools import lru_cache, partial
from typing import Any

import numpy as np

from tutorlib.views import draw
from tutorlib.views.shell import Slider, Toggle, Widget
from tutorlib.views.widgets._landscape import (
    FunctionBox,
    Landscape,
    contour_map,
    figure,
    survey_or_refuse,
)

ISLAND = "12 - 0.75*east**2 - 2*north**2"
GROUND = FunctionBox(
    "Height",
    (("x", "y"), ("east", "north")),
    {
        "an island": ISLAND,
        "a flat ramp": "east + 2*north",
        "a round bowl": "east**2 + north**2",
        "a mountain pass": "east**2 - north**2",
        "dunes": "3*sin(east) * cos(north)",
    },
)
COMPASS = {0: "0° east", 90: "north", 180: "west", 270: "south", 360: "360°"}


def hillside(
    function: Any = ISLAND,
    at: tuple[float, float] = (-2, -1),
    *,
    facing: float = 0,
    gradient: bool = True,
    reach: float = 4,
) -> Widget:
    """Stand on a contour map and turn round. `facing` is in degrees, anticlockwise from east.

    explore.hillside("x**2 + 3*y", at=(1, 2))
    explore.hillside(my_height, reach=10)    # a function of two numbers, from -10 to 10
    """
    return GROUND.widget(
        "Turn round on the hillside",
        partial(paint, reach=reach),
        function,
        facing=Slider("Facing (°)", round(facing), 0, 360),
        x=Slider("East", at[0], -reach, reach, reach / 20),
        y=Slider("North", at[1], -reach, reach, reach / 20),
        reveal=Toggle("Show the gradient", gradient),
    )


@lru_cache(maxsize=8)
def terrain(function: Landscape, reach: float) -> np.ndarray:
    return function.heights(*draw.Chart((-reach, reach), (-reach, reach)).mesh(41))


def heading(degrees: Any) -> np.ndarray:
    """A step of length 1."""
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))]).round(12)


def paint(
    function: Landscape, facing: int, x: float, y: float, reveal: bool, reach: float
) -> draw.Picture:
    height, gradient = survey_or_refuse(function, x, y)
    here, step, ends = np.array([x, y]), heading(facing), (-reach, reach)
    slope, steepest = round(gradient @ step, 9), float(np.hypot(*gradient))
    best = np.degrees(np.arctan2(gradient[1], gradient[0])) % 360
    east, north = function.names

    land = draw.Chart(
        ends, ends, width=290, height=290, title="From above", x_label=east, y_label=north
    )
    contour_map(land, terrain(function, reach))
    paces = np.linspace(-reach / 2, reach / 2, 41)
    trail = here[:, None] + step[:, None] * paces
    land.line(*trail[:, [0, -1]], colour=draw.INK, weight=1, dashed=True)
    if reveal and steepest:
        tip = here + gradient / steepest * reach * 0.5
        land.arrow((x, y), tuple(tip), colour=draw.GRADIENT, weight=3.5, label="the gradient's way")
    land.arrow((x, y), tuple(here + step * reach * 0.33), weight=2.5, label="your way")
    land.points(x, y, colour=draw.FOCUS, radius=5)

    swing = max(steepest * reach / 2, 0.5, abs(height) / 100)
    side = draw.Chart(
        (paces[0], paces[-1]),
        (height - swing, height + swing),
        width=240,
        height=110,
        title="From the side, along the dashed line",
        x_label="distance ahead",
    )
    side.line(paces, function.heights(*trail), weight=3)
    side.arrow((0, height), (reach / 3, height + slope * reach / 3), weight=2.5)
    side.points(0, height, colour=draw.FOCUS, radius=5)

    caption = (
        f"Facing {facing}°, a step of length 1 goes {figure(step[0], 2)} east and "
        f"{figure(step[1], 2)} north. The slope that way is **{figure(slope)}**."
    )
    dial = None
    if reveal:
        dial = every_direction(gradient, facing)
        caption += f"\nThe gradient is **[{figure(gradient[0])}, {figure(gradient[1])}]**. "
        caption += (
            f"It points at {best:.0f}°, the steepest way up, where the slope is {figure(steepest)}."
            if steepest
            else "The ground here is level in every direction."
        )
    return draw.Picture(draw.row(land, draw.column(side, dial), align="start"), caption)


def every_direction(gradient: np.ndarray, facing: int) -> draw.Chart:
    angles = np.linspace(0, 360, 73)
    slopes, yours = gradient @ heading(angles), gradient @ heading(facing)
    chart = draw.Chart(
        (-25, 385),
        draw.extent(slopes, margin=0.15),
        width=240,
        height=130,
        title="The slope in every direction",
        x_ticks={float(angle): name for angle, name in COMPASS.items()},
    )
    chart.line(angles, slopes, colour=draw.GRADIENT, weight=2.5)
    return chart.points(facing, yours, colour=draw.FOCUS, radius=5)

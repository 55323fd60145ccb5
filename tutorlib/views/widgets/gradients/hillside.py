"""Lesson 14: turn round on a contour map, and feel the slope in each direction."""

import math
from functools import lru_cache, partial
from typing import Any

import numpy as np

from tutorlib.language import phrase, sentences, tr
from tutorlib.views import draw
from tutorlib.views.shell import Slider, Toggle, Widget
from tutorlib.views.widgets._figures import figure
from tutorlib.views.widgets._landscape import FunctionBox, Landscape, contour_map
from tutorlib.views.widgets.gradients._corners import Spot, broken_at_jumps, inspect_spot

ISLAND = "12 - 0.75*east**2 - 2*north**2"
GROUND = FunctionBox(
    phrase("Height"),
    (("x", "y"), ("east", "north")),
    {
        phrase("an island"): ISLAND,
        phrase("a flat ramp"): "east + 2*north",
        phrase("a round bowl"): "east**2 + north**2",
        phrase("a mountain pass"): "east**2 - north**2",
        phrase("dunes"): "3*sin(east) * cos(north)",
    },
)
COMPASS = {
    0: phrase("0° east"),
    90: phrase("north"),
    180: phrase("west"),
    270: phrase("south"),
    360: "360°",
}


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
        phrase("Turn round on the hillside"),
        partial(paint, reach=reach),
        function,
        facing=Slider(phrase("Facing (°)"), round(facing), 0, 360),
        x=Slider(phrase("East"), at[0], -reach, reach, reach / 20),
        y=Slider(phrase("North"), at[1], -reach, reach, reach / 20),
        reveal=Toggle(phrase("Show the gradient"), gradient),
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
    spot = inspect_spot(function, x, y)
    height, gradient, here, step = spot.height, spot.gradient, spot.point, heading(facing)
    slope, steepest = spot.slope_towards(step), float(np.hypot(*gradient))
    # Away from the middle, the map draws back to leave room for the arrows.
    view = reach / 2 * max(2, math.ceil(2 * np.abs(here).max() / reach) + 1)
    ends = (-view, view)
    east, north = function.names

    land = draw.Chart(
        ends, ends, width=290, height=290, title=tr("From above"), x_label=east, y_label=north
    )
    contour_map(land, terrain(function, view))
    paces = np.linspace(-reach / 2, reach / 2, 41)
    land.line(*(here + np.outer(paces[[0, -1]], step)).T, colour=draw.INK, weight=1, dashed=True)
    if reveal and steepest and not spot.flaw:
        tip = here + gradient / steepest * reach * 0.5
        land.arrow(
            (x, y), tuple(tip), colour=draw.GRADIENT, weight=3.5, label=tr("the gradient's way")
        )
    land.arrow((x, y), tuple(here + step * reach * 0.33), weight=2.5, label=tr("your way"))
    land.points(x, y, colour=draw.FOCUS, radius=5)

    swing = max(np.fmax(steepest, abs(slope)) * reach / 2, 0.5, abs(height) / 100)
    side = draw.Chart(
        (paces[0], paces[-1]),
        (height - swing, height + swing),
        width=240,
        height=110,
        title=tr("From the side, along the dashed line"),
        x_label=tr("distance ahead"),
    )
    profile = broken_at_jumps(lambda far: function.heights(*(here + np.outer(far, step)).T), paces)
    side.line(*profile, weight=3)
    side.arrow((0, height), (reach / 3, height + slope * reach / 3), weight=2.5)
    side.points(0, height, colour=draw.FOCUS, radius=5)

    caption = sentences(
        tr(
            "Facing {facing}°, a step of length 1 goes {east} east and {north} north.",
            facing=facing,
            east=figure(step[0], 2),
            north=figure(step[1], 2),
        ),
        tr("There is no slope that way.")
        if np.isnan(slope)
        else tr("The slope that way is **{slope}**.", slope=figure(slope)),
    )
    dial = None
    if reveal:
        dial = every_direction(spot, facing)
        caption += f"\n{about_the_gradient(spot)}"
    return draw.Picture(draw.row(land, draw.column(side, dial), align="start"), caption)


def about_the_gradient(spot: Spot) -> str:
    if spot.flaw:
        return tr(
            "The ground has {flaw} here. However close you look, it is not one flat sheet, so it "
            "has **no gradient**.",
            flaw=tr(spot.flaw),
        )
    east, north = spot.gradient
    values = tr("The gradient is **[{east}, {north}]**.", east=figure(east), north=figure(north))
    if not (east or north):
        return sentences(values, tr("The ground here is level in every direction."))
    best = round(math.degrees(math.atan2(north, east))) % 360
    steepest = figure(math.hypot(east, north))
    return sentences(
        values,
        tr(
            "It points at {angle}°, the steepest way up, where the slope is {slope}.",
            angle=best,
            slope=steepest,
        ),
    )


def every_direction(spot: Spot, facing: int) -> draw.Chart:
    angles = np.linspace(0, 360, 73)
    *slopes, yours = (spot.slope_towards(heading(angle)) for angle in (*angles, facing))
    chart = draw.Chart(
        (-25, 385),
        draw.extent(slopes, yours, margin=0.15),
        width=240,
        height=130,
        title=tr("The slope in every direction"),
        x_ticks={float(angle): tr(name) for angle, name in COMPASS.items()},
    )
    chart.line(angles, slopes, colour=draw.GRADIENT, weight=2.5)
    return chart.points(facing, yours, colour=draw.FOCUS, radius=5)

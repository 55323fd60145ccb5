"""Where a function has no slope: at a corner, at a jump, and where its values end.

A tape gives a number even there, such as 0 for `abs` at 0. So we also ask it just beside the point.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from tutorlib.language import phrase, tr
from tutorlib.views.widgets._figures import apart
from tutorlib.views.widgets._landscape import Landscape, survey_or_refuse

CORNER, JUMP, EDGE = phrase("a corner"), phrase("a jump"), phrase("an edge")

# Slanting ways too, since `abs(x - y)` and the like may look smooth along both axes.
_WAYS = {
    1: np.array([[1.0], [-1.0]]),
    2: np.array([[np.cos(turn), np.sin(turn)] for turn in np.radians(range(10, 360, 45))]),
}


@dataclass
class Spot:
    """A point of a Landscape. With a `flaw`, `gradient` is only what a tape gives there."""

    function: Landscape
    point: np.ndarray
    height: float
    gradient: np.ndarray
    flaw: str = ""

    def slope_towards(self, way: Any) -> float:
        """The slope on setting out along a step of length 1; nan if there is none."""
        way = np.atleast_1d(way)
        if not self.flaw:
            return _dot(self.gradient, way)
        near, far = (_beside(self.function, self.point, [way], reach)[0] for reach in (1, 100))
        if np.isnan(near[0]) or _persists(near[0], far[0], self.height, self.function):
            return np.nan
        return _dot(near[1:], way) if abs(_dot(near[1:], way)) > _grain(self.function) else 0.0


def inspect_spot(function: Landscape, *point: float) -> Spot:
    """The height and gradient at a point, and whether it really has a slope."""
    height, gradient = survey_or_refuse(function, *point)
    return Spot(function, np.array(point), height, *_slope_and_flaw(function, point, gradient))


def no_slope(spot: Spot) -> str:
    """Why a curve has no slope at a spot with a flaw."""
    if spot.flaw == JUMP:
        return tr("The curve jumps here, so it has **no slope**.")
    if spot.flaw == EDGE:
        return tr("The curve ends here, so it has **no single slope**.")
    left, right = -spot.slope_towards(-1), spot.slope_towards(1)
    return tr(
        "The slope is {left} just to the left, and {right} just to the right: a corner has **no "
        "single slope**.",
        left=apart(left, right),
        right=apart(right, left),
    )


def flaw_at(function: Landscape, *point: float) -> str:
    return _slope_and_flaw(function, point, function.survey(*point)[1])[1]


def _slope_and_flaw(function: Landscape, point: Any, taped: np.ndarray) -> tuple[np.ndarray, str]:
    near, far = (_beside(function, point, _WAYS[len(point)], reach) for reach in (1, 100))
    if not np.isfinite(near).all():
        return taped, EDGE
    if _persists(near[:, 0], far[:, 0], function.height(*point), function):
        return taped, JUMP
    if _persists(near[:, 1:], far[:, 1:], None, function):
        return taped, CORNER
    # Two corners may cancel, as in `relu(x) - relu(-x)`. Then the slope on both sides is the truth.
    slope = near[0, 1:] if _persists(near[:, 1:], far[:, 1:], taped, function) else taped
    # At the top of `cos(pi * x)` the tape gives 4e-16, but the sign changes right there.
    level = (near[:, 1:].min(axis=0) <= 0) & (near[:, 1:].max(axis=0) >= 0)
    return np.where(level, 0.0, slope), ""


def _beside(function: Landscape, point: Any, ways: Any, reach: float) -> np.ndarray:
    """For each way, a row of the height and the gradient a very short distance along it."""
    hair = np.finfo(function.dtype).eps ** 0.7 * np.maximum(1, np.abs(point))
    spots = point + reach * hair.max() * np.asarray(ways)
    return np.array([np.hstack(function.survey(*spot)) for spot in spots])


def _grain(function: Landscape) -> float:
    """A share of a number that is too large for rounding to explain."""
    return float(np.finfo(function.dtype).eps) ** 0.5


def _persists(near: Any, far: Any, here: Any, function: Landscape) -> bool:
    """Do values differ (from `here`, or from each other) as much close up as further out?"""
    with np.errstate(invalid="ignore"):
        close, distant = (
            np.max(np.ptp(values, axis=0) if here is None else np.abs(values - here))
            for values in (near, far)
        )
    return bool(close > distant / 2 and close > _grain(function) * max(1, np.abs(near).max()))


def _dot(gradient: np.ndarray, way: np.ndarray) -> float:
    """A dot product, which is exactly 0 when its terms cancel."""
    total = float(gradient @ way)
    return 0.0 if abs(total) < 1e-9 * np.abs(gradient * way).sum() else total


def broken_at_jumps(
    measure: Callable[[np.ndarray], np.ndarray], xs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A curve to draw, with a nan inside each jump, so that no line joins its two sides."""
    ys = measure(xs)
    rises, finite = np.abs(np.diff(ys)), ys[np.isfinite(ys)]
    suspects = np.flatnonzero(rises > (np.ptp(finite) / 50 if finite.size else 0))
    ends = np.array([xs[suspects], ys[suspects], xs[suspects + 1], ys[suspects + 1]])
    for _ in range(20):  # halve each stretch: a smooth rise shrinks with it, and a jump does not
        if not suspects.size:
            break
        left, low, right, high = ends
        middle = (left + right) / 2
        there = measure(middle)
        in_first_half = np.abs(there - low) > np.abs(high - there)
        ends = np.where(in_first_half, [left, low, middle, there], [middle, there, right, high])
        smooth = np.abs(ends[3] - ends[1]) < 0.6 * rises[suspects]
        suspects, ends = suspects[~smooth], ends[:, ~smooth]
    return np.insert(xs, suspects + 1, np.nan), np.insert(ys, suspects + 1, np.nan)

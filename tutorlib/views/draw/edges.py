"""What happens at the edge of a chart, to lines and points that go beyond it."""

from itertools import pairwise

import numpy as np

from tutorlib.views.draw.canvas import Drawing, Point

_SLACK = 0.5  # pixels: a point on the frame is still in the chart
_NEAR = 2000  # pixels; browsers give up on lines that reach very much further


def beyond(plot: Drawing, spots: np.ndarray) -> np.ndarray:
    """For each row of pixels (x, y), whether it lies outside the plot."""
    outside = (spots < -_SLACK) | (spots > np.add([plot.width, plot.height], _SLACK))
    return outside[:, 0] | outside[:, 1]


def point_outwards(plot: Drawing, spots: np.ndarray, colour: str) -> None:
    """Stand in for spots outside the plot, with arrowheads at the nearest places on its edge."""
    corner = np.array([plot.width, plot.height])
    ways = (spots > corner).astype(int) - (spots < 0)
    tips = np.where(ways, np.clip(spots, 1, corner - 1), np.clip(spots, 5, corner - 5)).round()
    for x, y, dx, dy in np.unique(np.hstack([tips, ways]), axis=0).tolist():
        plot.arrowhead((x - dx, y - dy), (x, y), colour=colour, size=12)


def visible_runs(spots: np.ndarray) -> list[list[Point]]:
    """A line as runs of pixels. It breaks at nan, and is cut short far outside any plot."""
    gaps = np.flatnonzero(np.isnan(spots).any(axis=1))
    runs = [run[1:] if at else run for at, run in enumerate(np.split(spots, gaps))]
    if not (np.abs(spots) > _NEAR).any():
        return [run.tolist() for run in runs]
    return [_near_part(*ends) for run in runs for ends in pairwise(run)]


def _near_part(one: np.ndarray, other: np.ndarray) -> list[Point]:
    """Shorten a segment along its own direction. Capping x and y apart would turn it."""
    start, end = sorted((one, other), key=lambda spot: np.abs(spot).max())
    with np.errstate(all="ignore"):
        way = end - start
        crossings = np.sort([(-_NEAR - start) / way, (_NEAR - start) / way], axis=0)
        enters, leaves = np.max([0, *crossings[0]]), np.min([1, *crossings[1]])
    if not enters < leaves:
        return []
    return np.clip([start + enters * way, start + leaves * way], -_NEAR, _NEAR).tolist()

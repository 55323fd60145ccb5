"""Gradient descent on a Landscape: the walk, its charts, and what to say about it."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from tutorlib.language import tr, trn
from tutorlib.views import draw
from tutorlib.views.widgets._figures import figure
from tutorlib.views.widgets._landscape import (
    Landscape,
    across,
    contour_map,
    place,
    survey_or_refuse,
)
from tutorlib.views.widgets.gradients._corners import broken_at_jumps, flaw_at

Point = tuple[float, ...]
Range = tuple[float, float]


@dataclass
class Walk:
    """One row for the start, and one for each step after it."""

    points: np.ndarray
    losses: np.ndarray
    gradients: np.ndarray

    def until(self, step: int) -> "Walk":
        return Walk(self.points[: step + 1], self.losses[: step + 1], self.gradients[: step + 1])


@lru_cache(maxsize=16)
def walk(loss: Landscape, start: Point, rate: float, steps: int) -> Walk:
    survey_or_refuse(loss, *start)
    point, rows = np.array(start, np.float32), []
    for _ in range(steps + 1):
        height, gradient = loss.survey(*point)
        rows.append((point, height, gradient))
        with np.errstate(all="ignore"):  # overflowing is one of the things to be seen
            point = point - np.float32(rate) * gradient.astype(np.float32)
    return Walk(*(np.array(column, dtype=float) for column in zip(*rows, strict=True)))


@lru_cache(maxsize=8)
def floor_near(loss: Landscape, start: Point) -> np.ndarray:
    """Where a careful walker ends: one who shortens any step that would lead uphill.

    On ground that falls for ever there is no floor to show, and the start stands in for it.
    """
    point = np.array(start, dtype=float)
    height, gradient = loss.survey(*point)
    stride = longest = max(1.0, float(np.abs(point).max()))
    for _ in range(150):
        steepness = np.linalg.norm(gradient)
        if not 0 < steepness < np.inf:
            break
        trial = point - stride * gradient / steepness
        trial_height, trial_gradient = loss.survey(*trial)
        if trial_height < height:
            point, height, gradient = trial, trial_height, trial_gradient
            stride = min(1.5 * stride, longest)
        else:
            stride /= 2
    else:
        if np.linalg.norm(point - start) > 140 * longest:  # at full stride all the way
            return np.array(start, dtype=float)
    return point


@lru_cache(maxsize=32)
def scenery(loss: Landscape, start: Point, zoom: int) -> tuple[list[Range], np.ndarray]:
    """The ranges to show, around the nearest floor, and the loss over them: a map, or xs and ys."""
    floor = floor_near(loss, start)
    gap = max(float(np.abs(floor - start).max()), 0.5, float(np.abs(floor).max()) / 100)
    ranges = [(middle - 1.5 * zoom * gap, middle + 1.5 * zoom * gap) for middle in floor]
    if len(ranges) == 1:
        return ranges, np.array(broken_at_jumps(loss.heights, across(ranges[0])))
    return ranges, loss.heights(*draw.Chart(*ranges).mesh(35))


def scenery_for(loss: Landscape, so_far: Walk) -> tuple[list[Range], np.ndarray]:
    """The view holds still unless the steps leave it. Then it draws back, to show them grow."""
    for zoom in (1, 3, 9):
        ranges, heights = scenery(loss, tuple(so_far.points[0]), zoom)
        low, high = np.transpose(ranges)
        if ((low <= so_far.points) & (so_far.points <= high)).all():
            break
    return ranges, heights


def path_chart(loss: Landscape, so_far: Walk) -> draw.Chart:
    """The steps so far: on the loss curve for one variable, on a contour map for two."""
    ranges, heights = scenery_for(loss, so_far)
    if len(ranges) == 1:
        up = draw.extent(heights[1], so_far.losses[0])
        chart = draw.Chart(ranges[0], up, height=250, x_label=loss.names[0], y_label=tr("loss"))
        chart.line(heights[0], heights[1], weight=3)
        xs, ys = so_far.points[:, 0], so_far.losses
    else:
        first, second = loss.names
        chart = draw.Chart(*ranges, width=250, height=250, x_label=first, y_label=second)
        contour_map(chart, heights, bowl=True)
        xs, ys = so_far.points.T
    chart.line(xs, ys, colour=draw.GRADIENT, weight=2)
    apart = np.hypot(np.diff(chart.x(xs)), np.diff(chart.y(ys))) > 5  # pixels: dots must not merge
    chart.points(xs[:-1][apart], ys[:-1][apart], colour=draw.GRADIENT, radius=3.5)
    chart.text(xs[0], ys[0], tr("start", context="where a walk begins"), dx=-14)
    return chart.points(xs[-1], ys[-1], colour=draw.FOCUS, radius=6, marker="diamond")


def report(loss: Landscape, whole: Walk, step: int) -> str:
    facts: dict[str, Any] = {
        "point": place(loss.names, whole.points[step]),
        "loss": figure(whole.losses[step]),
        "gradient": ", ".join(map(figure, whole.gradients[step])),
    }
    if not step:
        return tr(
            "At the start: {point}, the loss is **{loss}** and the gradient is [{gradient}].\n"
            "Press Next to take a step.",
            **facts,
        )
    where = trn(
        "After {count:,} step: {point}, the loss is **{loss}** and the gradient is [{gradient}].",
        "After {count:,} steps: {point}, the loss is **{loss}** and the gradient is [{gradient}].",
        step,
        **facts,
    )
    return f"{where}\n{verdict(loss, whole, step)}"


def verdict(loss: Landscape, whole: Walk, step: int) -> str:
    """What a step did. It settles or diverges only if the rest of the walk bears that out."""
    finite = np.isfinite(np.column_stack([whole.points, whole.losses, whole.gradients])).all(axis=1)
    losses = whole.losses[np.logical_and.accumulate(finite)]
    if step >= len(losses):
        return breakdown(whole, len(losses))
    steepness = np.linalg.norm(whole.gradients[: len(losses)], axis=1)
    if finite.all() and (steepness[step:] <= 0.02 * min(steepness[0], 1)).all():
        if flaw := flaw_at(loss, *whole.points[step]):
            return tr(
                "**Stopped** on {flaw}. There is no true slope here, and the tape gives 0.",
                flaw=tr(flaw),
            )
        return tr("**Settled.** The ground here is almost level, so the steps have almost stopped.")
    if (whole.points[step] == whole.points[step - 1]).all():
        return tr("**Stuck.** The step is so small that float32 rounds it away. Raise the rate.")
    changes = np.diff(losses)
    changes[np.abs(changes) <= 2e-6 * np.abs(losses[1:])] = 0  # no more than float32's rounding
    if changes[step - 1] > 0:
        keeps_rising = (changes[step - 1 :] > 0).all() and (changes[-3:] > 0).all()
        if keeps_rising and losses[step] > losses[0]:
            return tr(
                "**Diverging.** The loss is above where it began, and rising. Lower the rate."
            )
        return tr("**Overshooting.** That step went too far, and the loss rose.")
    turned_back = whole.gradients[step] @ whole.gradients[step - 1] < 0
    if changes[step - 1] < 0:
        if turned_back:
            return tr("**Zigzagging.** That step jumped across the valley, but it landed lower.")
        return tr("**Going downhill.** That step lowered the loss, and the ground still slopes.")
    if turned_back:
        return tr("**Bouncing** from side to side: that step got no lower. Lower the rate.")
    return tr("**Hardly changing.** That step left the loss almost the same.")


def breakdown(whole: Walk, step: int) -> str:
    """What to say from the first step whose numbers are not all finite."""
    before, after = whole.losses[step - 1 : step + 1]
    if after == np.inf or before > whole.losses[0]:
        return tr(
            "**Diverged.** The loss or its slope is no longer a finite number. Lower the rate."
        )
    return tr(
        "**Lost.** Step {step} led to a place where the loss or its slope is not a finite number. "
        "Either the step was too long, or this loss has no bottom that way.",
        step=step,
    )

"""Lesson 19: clipping by norm pulls a gradient back to a circle, and keeps its direction."""

import math
from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.language import phrase, tr
from tutorlib.views import draw
from tutorlib.views.shell import Slider, Toggle, Widget
from tutorlib.views.widgets._figures import apart, digits_to_tell, figure

_LARGEST = 1e18  # beyond it, the squares in a norm overflow float32


def clipping(gradient: Any = (6, 8), limit: float = 5) -> Widget:
    """Clip the gradients of two variables by their global norm.

    explore.clipping([9, -2], limit=3)
    """
    pair = np.asarray(gradient, float)
    if pair.shape != (2,) or not (np.abs(pair) <= _LARGEST).all() or not 0 < limit <= _LARGEST:
        raise ValueError(
            tr(
                "Give a gradient of two numbers, and a limit above 0, none beyond {largest}.",
                largest=figure(_LARGEST),
            )
        )
    return Widget(
        phrase("Clip a gradient to a circle"),
        paint,
        first=Slider(phrase("First gradient"), float(pair[0]), -10, 10, 0.5),
        second=Slider(phrase("Second gradient"), float(pair[1]), -10, 10, 0.5),
        limit=Slider(phrase("Limit"), float(limit), 1, 10, 0.5),
        by_value=Toggle(phrase("Compare with cutting each number")),
    )


def paint(first: float, second: float, limit: float, by_value: bool) -> draw.Picture:
    parts, norm = tf.clip_by_global_norm([tf.constant(first), tf.constant(second)], limit)
    x, y = map(float, parts)
    reach = 1.1 * max(10, abs(first), abs(second), limit)
    chart = draw.Chart(
        (-reach, reach),
        (-reach, reach),
        width=300,
        height=300,
        x_label=tr("first", context="of two gradients"),
        y_label=tr("second", context="of two gradients"),
    )
    turn = np.linspace(0, 2 * np.pi, 73)
    chart.line(limit * np.cos(turn), limit * np.sin(turn), colour=draw.MUTED, dashed=True)
    chart.arrow((0, 0), (first, second), colour=draw.GRADIENT, weight=1.5)
    chart.arrow((0, 0), (x, y), colour=draw.FOCUS, weight=4)
    rows = [
        (tr("gradient (thin)"), first, second, draw.GRADIENT),
        (tr("clipped (thick)"), x, y, draw.FOCUS),
    ]
    if by_value:
        cut_x, cut_y = tf.clip_by_value([first, second], -limit, limit).numpy().tolist()
        sides = limit * np.array([[1, 1, -1, -1, 1], [1, -1, -1, 1, 1]])
        chart.line(*sides, colour=draw.TEAL, weight=0.8)
        chart.line([0, cut_x], [0, cut_y], colour=draw.TEAL, dashed=True)
        chart.points(cut_x, cut_y, colour=draw.TEAL, marker="square", radius=5)
        rows.append((tr("cut (square)"), cut_x, cut_y, draw.TEAL))
    over = bool(norm > limit)
    digits = digits_to_tell(norm, np.float32(limit))
    angles = [math.degrees(math.atan2(up, across)) for _, across, up, _ in rows]
    # Whole degrees, unless they would hide the turn that cutting gives.
    turn_digits = next((n for n in range(3) if round(angles[-1], n) != round(angles[0], n)), 0)
    table: list[list[Any]] = [[None, tr("values"), tr("norm"), tr("angle")]]
    for (name, across, up, colour), angle in zip(rows, angles, strict=True):
        length = float(tf.norm([across, up]))
        table.append(
            [
                draw.text(name, colour=colour, bold=True, size=13),
                f"{figure(across, digits)}, {figure(up, digits)}",
                figure(length, digits),
                f"{angle:z.{turn_digits}f}°" if length else tr("none"),
            ]
        )
    size, bound = figure(norm, digits), figure(limit, max(digits, 6))
    verdict = (
        tr(
            "The global norm is **{norm}**: over the limit, so both are multiplied by {limit} ÷ "
            "{norm} = **{factor}**.",
            norm=size,
            limit=bound,
            factor=apart(limit / float(norm), 1),
        )
        if over
        else tr(
            "The global norm is **{norm}**: within the limit, so **nothing changes**.", norm=size
        )
    )
    return draw.Picture(
        draw.flow(chart, draw.grid(table, gap=12, align="end"), width=draw.WIDTH + 60), verdict
    )

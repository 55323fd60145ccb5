"""Lesson 04: `range` is told the step, and `linspace` is told how many."""

from typing import Any

from tutorlib import tf
from tutorlib.views import draw
from tutorlib.views.shell import Slider, Widget

LENGTH = 590
MOST_POINTS = 200


def spacing(start: float = 0, stop: float = 60, delta: float = 15, num: int = 5) -> Widget:
    """Put `tf.range(start, stop, delta)` and `tf.linspace(start, stop, num)` on a number line.

    explore.spacing()
    explore.spacing(0.0, 1.0, delta=0.25, num=3)
    """
    span = stop - start
    if not (span > 0 and delta > 0 and span / delta <= MOST_POINTS and 1 <= num <= MOST_POINTS):
        raise ValueError(
            f"This picture runs upwards from start to stop, through at most {MOST_POINTS} numbers."
        )
    notch = 1 if all(isinstance(n, int) for n in (start, stop, delta)) else delta / 5
    notch *= max(1, int(span / notch / MOST_POINTS))

    def paint(stop: float, delta: float, num: int) -> draw.Picture:
        return compare(start, stop, delta, num, end)

    end = stop + notch * max(1, round(span / notch / 3))
    return Widget(
        "A step, or a count",
        paint,
        stop=Slider("Stop", stop, start + notch, end, notch),
        delta=Slider("Step (delta)", delta, notch, span, notch),
        num=Slider("How many (num)", num, 1, 13),
    )


def compare(start: float, stop: float, delta: float, num: int, end: float) -> draw.Picture:
    stepped = tf.range(start, stop, delta)
    counted = tf.linspace(float(start), float(stop), num)
    lines = [
        number_line(f"tf.range({start}, {stop}, {delta})", stepped, draw.PURPLE, start, stop, end),
        number_line(
            f"tf.linspace({float(start)}, {float(stop)}, {num})",
            counted,
            draw.PINK,
            start,
            stop,
            end,
        ),
    ]
    gaps = (
        f"leaves {draw.count(num - 1, 'gap')} of **{(stop - start) / (num - 1):.4g}** and ends "
        f"exactly on {stop:g}"
        if num > 1
        else "has only one number to place, and puts it at the start"
    )
    return draw.Picture(
        draw.column(*lines, gap=14, align="start"),
        f"`range` fits in **{draw.count(len(stepped), 'number')}** and stops before {stop:g}. "
        f"`linspace` {gaps}.",
    )


def number_line(
    call: str, numbers: Any, colour: str, start: float, stop: float, end: float
) -> draw.Drawing:
    def across(value: float) -> float:
        return 20 + LENGTH * (value - start) / (end - start)

    sheet = draw.Drawing(LENGTH + 40, 58).line([(20, 30), (LENGTH + 20, 30)], colour=draw.RULE)
    sheet.line([(across(stop), 14), (across(stop), 40)], colour=draw.MUTED, dashed=True)
    sheet.text(across(stop), 6, "stop", size=11, colour=draw.MUTED)
    values, free_from = numbers.numpy().tolist(), -1e9
    radius = min(6, max(1.5, (across(stop) - 20) / len(values) / 2.5))
    for value in values:
        sheet.circle(across(value), 30, radius, fill=colour)
        label = draw.number(value, 4)
        half = draw.text_width(label, 12, mono=True) / 2 + 4
        if across(value) - half >= free_from:  # where dots are crowded, only some are labelled
            sheet.text(across(value), 50, label, size=12, mono=True)
            free_from = across(value) + half
    facts = draw.text(f"shape {numbers.shape}, {numbers.dtype.name}", size=12, colour=draw.MUTED)
    heading = draw.row(draw.code(call, colour=colour, bold=True), facts)
    return draw.column(heading, sheet, gap=2, align="start")

"""Lesson 04: `range` is told the step, and `linspace` is told how many."""

from typing import Any

from tutorlib import tf
from tutorlib.views import draw
from tutorlib.views.draw.numerals import about, is_rounded, telling_digits
from tutorlib.views.draw.words import in_full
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
    ends = (start, stop, end)
    digits = max(
        4, *(telling_digits(each, tf.cast(stop, each.dtype)) for each in (stepped, counted))
    )
    calls = [
        (f"tf.range({start}, {stop}, {delta})", stepped, draw.PURPLE),
        (f"tf.linspace({float(start)}, {float(stop)}, {num})", counted, draw.PINK),
    ]
    lines = [number_line(*call, *ends, digits) for call in calls]
    rounded = any(is_rounded(value, digits) for value in (*stepped.numpy(), *counted.numpy()))
    return draw.Picture(
        draw.column(*lines, gap=14, align="start"),
        f"`range` fits in **{draw.count(len(stepped), 'number')}** {range_ending(stepped, stop)}. "
        f"`linspace` {gaps(counted)}." + "\nLong numbers on the lines are rounded." * rounded,
    )


def range_ending(stepped: Any, stop: float) -> str:
    if bool(tf.reduce_all(stepped < stop)):
        return f"and stops before {stop}"
    return (
        f"and should stop before {stop}, but `{stepped.dtype.name}` rounds the last one to "
        f"{in_full(stepped[-1])}"
    )


def gaps(counted: Any) -> str:
    if len(counted) == 1:
        return "has only one number to place, and puts it at the start"
    gap = (counted[-1] - counted[0]) / (len(counted) - 1)
    return (
        f"leaves {draw.count(len(counted) - 1, 'gap')} of {about(gap, 4)}"
        f"**{draw.number(gap, 4).removesuffix('.0')}** and ends exactly on "
        f"{in_full(counted[-1]).removesuffix('.0')}"
    )


def number_line(
    call: str, numbers: Any, colour: str, start: float, stop: float, end: float, digits: int
) -> draw.Drawing:
    def across(value: float) -> float:
        return 20 + LENGTH * (value - start) / (end - start)

    sheet = draw.Drawing(LENGTH + 40, 58).line([(20, 30), (LENGTH + 20, 30)], colour=draw.RULE)
    sheet.line([(across(stop), 14), (across(stop), 40)], colour=draw.MUTED, dashed=True)
    sheet.text(across(stop), 6, "stop", size=11, colour=draw.MUTED)
    values, free_from = numbers.numpy(), 0.0
    radius = min(6, max(1.5, (across(stop) - 20) / max(1, len(values)) / 2.5))
    for value in values:
        sheet.circle(across(float(value)), 30, radius, fill=colour)
        label = draw.number(value, digits)
        half = draw.text_width(label, 12, mono=True) / 2 + 4
        middle = min(max(across(float(value)), half), sheet.width - half)
        if middle - half >= free_from:  # where dots are crowded, only some are labelled
            sheet.text(middle, 50, label, size=12, mono=True)
            free_from = middle + half
    facts = draw.text(f"shape {numbers.shape}, {numbers.dtype.name}", size=12, colour=draw.MUTED)
    heading = draw.flow(draw.code(call, colour=colour, bold=True), facts)
    return draw.column(heading, sheet, gap=2, align="start")

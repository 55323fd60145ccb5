"""Lesson 04: `range` is told the step, and `linspace` is told how many."""

from typing import Any

from tutorlib import tf
from tutorlib.language import phrase, sentences, tr, trn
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
            tr(
                "This picture runs upwards from start to stop, "
                "through at most {most_points} numbers.",
                most_points=MOST_POINTS,
            )
        )
    notch = 1 if all(isinstance(n, int) for n in (start, stop, delta)) else delta / 5
    notch *= max(1, int(span / notch / MOST_POINTS))

    def paint(stop: float, delta: float, num: int) -> draw.Picture:
        return compare(start, stop, delta, num, end)

    end = stop + notch * max(1, round(span / notch / 3))
    return Widget(
        phrase("A step, or a count"),
        paint,
        stop=Slider(phrase("Stop"), stop, start + notch, end, notch),
        delta=Slider(phrase("Step (delta)"), delta, notch, span, notch),
        num=Slider(phrase("How many (num)"), num, 1, 13),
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
        sentences(range_ending(stepped, stop), gaps(counted))
        + f"\n{tr('Long numbers on the lines are rounded.')}" * rounded,
    )


def range_ending(stepped: Any, stop: float) -> str:
    numbers = trn("{count:,} number", "{count:,} numbers", len(stepped))
    if bool(tf.reduce_all(stepped < stop)):
        return tr(
            "`range` fits in **{numbers}** and stops before {stop}.", numbers=numbers, stop=stop
        )
    return tr(
        "`range` fits in **{numbers}** and should stop before {stop}, "
        "but `{dtype}` rounds the last one to {last}.",
        numbers=numbers,
        stop=stop,
        dtype=stepped.dtype.name,
        last=in_full(stepped[-1]),
    )


def gaps(counted: Any) -> str:
    if len(counted) == 1:
        return tr("`linspace` has only one number to place, and puts it at the start.")
    gap = (counted[-1] - counted[0]) / (len(counted) - 1)
    return trn(
        "`linspace` leaves {count:,} gap of {length} and ends exactly on {last}.",
        "`linspace` leaves {count:,} gaps of {length} and ends exactly on {last}.",
        len(counted) - 1,
        length=f"{about(gap, 4)}**{draw.number(gap, 4).removesuffix('.0')}**",
        last=in_full(counted[-1]).removesuffix(".0"),
    )


def number_line(
    call: str, numbers: Any, colour: str, start: float, stop: float, end: float, digits: int
) -> draw.Drawing:
    def across(value: float) -> float:
        return 20 + LENGTH * (value - start) / (end - start)

    sheet = draw.Drawing(LENGTH + 40, 58).line([(20, 30), (LENGTH + 20, 30)], colour=draw.RULE)
    sheet.line([(across(stop), 14), (across(stop), 40)], colour=draw.MUTED, dashed=True)
    sheet.text(
        across(stop), 6, tr("stop", context="the end of a range"), size=11, colour=draw.MUTED
    )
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
    kind = tr("shape {shape}, {dtype}", shape=numbers.shape, dtype=numbers.dtype.name)
    facts = draw.text(kind, size=12, colour=draw.MUTED)
    heading = draw.flow(draw.code(call, colour=colour, bold=True), facts)
    return draw.column(heading, sheet, gap=2, align="start")

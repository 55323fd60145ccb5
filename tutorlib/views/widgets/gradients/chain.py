"""Lesson 15: a nudge is stretched by each step that it passes through."""

from functools import partial

import numpy as np

from tutorlib.views import draw, parse
from tutorlib.views.shell import Slider, Text, Widget
from tutorlib.views.widgets._landscape import Landscape, figure, survey_or_refuse, typed

_NUDGE = 0.001
_MOST_STEPS = 4
_LONGEST_BAR = 300
EXAMPLES = {
    "square, then × 5": "x**2; 5*x",
    "the other way round": "5*x; x**2",
    "with a minus": "x**2; 10 - x; 2*x",
    "a step that is flat": "2*x; 0*x + 7; x**2",
    "four halvings": "x/2; x/2; x/2; x/2",
}


def chain(steps: str = "x**2; 5*x", at: float = 3) -> Widget:
    """Follow a small nudge through a chain of steps. In each step, `x` is whatever comes in.

    explore.chain("3*x + 1; x**2", at=1)
    """
    return Widget(
        "Follow a nudge",
        paint,
        steps=Text("Steps", steps, read_steps, examples=EXAMPLES),
        at=Slider("Input", at, -4, 4, 0.25),
    )


def read_steps(text: str) -> list[tuple[str, Landscape]]:
    parts = [part.strip() for part in text.strip("; ").split(";")]
    if len(parts) > _MOST_STEPS:
        raise parse.InputError(f"Give at most {_MOST_STEPS} steps, with `;` between them.")
    return [(part, typed(part, (("x",),), np.float64)) for part in parts]


def paint(steps: list[tuple[str, Landscape]], at: float) -> draw.Picture:
    values, slopes = [at], []
    for _, step in steps:
        value, (slope,) = survey_or_refuse(step, values[-1])
        values.append(value)
        slopes.append(slope)
    stretches = np.cumprod([1, *slopes])
    bar = partial(nudge_bar, unit=_LONGEST_BAR / np.abs(stretches).max())

    heading = partial(draw.text, size=12, colour=draw.MUTED)
    rows = [[heading(""), heading("value"), heading("moves by about")]]
    rows.append([draw.text("input"), value_pill(at), bar(1)])
    for index, (text, _) in enumerate(steps):
        slope_here = f"↓ × {figure(slopes[index])}, this step's slope"
        rows.append([heading(""), heading("↓"), draw.text(slope_here, colour=draw.GRADIENT)])
        label = draw.box(draw.code(draw.shorten(text, 16)))
        rows.append([label, value_pill(values[index + 1]), bar(stretches[index + 1])])
    product = " × ".join(map(figure, slopes))
    return draw.Picture(
        draw.grid(rows, gap=18, row_gap=6, align="start"),
        f"Nudge the input by {_NUDGE}, and the result moves by about "
        f"{figure(_NUDGE * stretches[-1])}.\nThe slope of the whole chain is {product} = "
        f"**{figure(stretches[-1])}**.",
    )


def value_pill(value: float) -> draw.Drawing:
    return draw.pill(figure(value, 4), colour=draw.VALUE, bold=True)


def nudge_bar(stretch: float, unit: float) -> draw.Drawing:
    length = max(1, abs(stretch) * unit)
    sheet = draw.Drawing(_LONGEST_BAR + 110, 22)
    sheet.rect(0, 3, length, 16, fill=draw.FOCUS, tint=0.7 if stretch > 0 else 0.15, radius=2)
    words = figure(abs(stretch) * _NUDGE) + (" up" if stretch > 0 else " down" if stretch else "")
    return sheet.text(length + 8, 11, words, size=13, align="start")

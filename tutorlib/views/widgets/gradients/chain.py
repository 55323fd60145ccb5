"""Lesson 15: a nudge is stretched by each step that it passes through."""

import math
from functools import partial

import numpy as np

from tutorlib.language import phrase, sentences, tr
from tutorlib.views import draw, parse
from tutorlib.views.shell import Slider, Text, Widget
from tutorlib.views.widgets._figures import figure
from tutorlib.views.widgets._landscape import Landscape, typed
from tutorlib.views.widgets.gradients._corners import Spot, inspect_spot

_NUDGE = 0.001
_MOST_STEPS = 4
_LONGEST_BAR = 300
EXAMPLES = {
    phrase("square, then × 5"): "x**2; 5*x",
    phrase("the other way round"): "5*x; x**2",
    phrase("with a minus"): "x**2; 10 - x; 2*x",
    phrase("a step that is flat"): "2*x; 0*x + 7; x**2",
    phrase("four halvings"): "x/2; x/2; x/2; x/2",
}


def chain(steps: str = "x**2; 5*x", at: float = 3) -> Widget:
    """Follow a small nudge through a chain of steps. In each step, `x` is whatever comes in.

    explore.chain("3*x + 1; x**2", at=1)
    """
    return Widget(
        phrase("Follow a nudge"),
        paint,
        steps=Text(phrase("Steps"), steps, read_steps, examples=EXAMPLES),
        at=Slider(phrase("Input"), at, -4, 4, 0.25),
    )


def read_steps(text: str) -> list[tuple[str, Landscape]]:
    parts = [part.strip() for part in parse.pythonic(text).strip("; ").split(";")]
    if len(parts) > _MOST_STEPS:
        raise parse.InputError(
            tr("Give at most {most} steps, with `;` between them.", most=_MOST_STEPS)
        )
    return [(part, typed(part, (("x",),), np.float64)) for part in parts]


def paint(steps: list[tuple[str, Landscape]], at: float) -> draw.Picture:
    spots: list[Spot] = []
    nudged, moves = at + _NUDGE, [_NUDGE]
    for _, step in steps:
        spots.append(inspect_spot(step, spots[-1].height if spots else at))
        nudged = float(step.heights(nudged))
        moves.append(nudged - spots[-1].height)
    bar = partial(nudge_bar, unit=_LONGEST_BAR / np.nanmax(np.abs(moves)))

    heading = partial(draw.text, size=12, colour=draw.MUTED)
    rows = [[heading(""), heading(tr("value")), heading(tr("moves by about"))]]
    rows.append([draw.text(tr("input")), value_pill(at), bar(_NUDGE)])
    for (text, _), spot, move in zip(steps, spots, moves[1:], strict=True):
        slope_here = (
            tr("↓ {flaw}: no single slope", flaw=tr(spot.flaw))
            if spot.flaw
            else tr("↓ × {slope}, this step's slope", slope=figure(spot.gradient[0]))
        )
        rows.append([heading(""), heading("↓"), draw.text(slope_here, colour=draw.GRADIENT)])
        label = draw.box(draw.code(draw.shorten(text, 16)))
        rows.append([label, value_pill(spot.height), bar(move)])
    effect = (
        tr("Nudge the input by {nudge}, and the result has no value.", nudge=_NUDGE)
        if np.isnan(moves[-1])
        else tr(
            "Nudge the input by {nudge}, and the result moves by about {move}.",
            nudge=_NUDGE,
            move=figure(moves[-1]),
        )
    )
    return draw.Picture(
        draw.grid(rows, gap=18, row_gap=6, align="start"),
        f"{effect}\n{whole_slope(spots, moves[-1])}",
    )


def whole_slope(spots: list[Spot], move: float) -> str:
    for number, spot in enumerate(spots, 1):
        if spot.flaw:
            return tr(
                "Step {number} has {flaw} at {point}, so it has **no single slope** to multiply. "
                "A tape would use {slope} for it.",
                number=number,
                flaw=tr(spot.flaw),
                point=figure(spot.point[0]),
                slope=figure(spot.gradient[0]),
            )
    slopes = [spot.gradient[0] for spot in spots]
    slope = math.prod(slopes)
    working = " × ".join(map(figure, slopes)) + " = " if len(slopes) > 1 else ""
    said = tr(
        "The slope of the whole chain is {working}**{slope}**.",
        working=working,
        slope=figure(slope),
    )
    if not math.isclose(move, slope * _NUDGE, rel_tol=0.05):
        said = sentences(
            said,
            tr(
                "That predicts a move of {move}, but a slope is only a guide.",
                move=figure(slope * _NUDGE),
            ),
        )
    return said


def value_pill(value: float) -> draw.Drawing:
    return draw.pill(figure(value, 4), colour=draw.VALUE, bold=True)


def nudge_bar(move: float, unit: float) -> draw.Drawing:
    sheet = draw.Drawing(_LONGEST_BAR + 110, 22)
    if np.isnan(move):
        return sheet.text(0, 11, tr("no value after the nudge"), size=13, align="start")
    length = max(1, abs(move) * unit)
    sheet.rect(0, 3, length, 16, fill=draw.FOCUS, tint=0.7 if move > 0 else 0.15, radius=2)
    size = figure(abs(move))
    words = (
        tr("{size} up", size=size) if move > 0 else tr("{size} down", size=size) if move else size
    )
    return sheet.text(length + 8, 11, words, size=13, align="start")

"""What the widgets about logits share."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tutorlib.language import phrase, tr
from tutorlib.views import draw
from tutorlib.views.draw.scales import Scale
from tutorlib.views.shell import Label, as_is
from tutorlib.views.shell.labels import shown
from tutorlib.views.widgets._figures import hundredths

_LINE = 30  # pixels for each class


def class_labels(count: int, names: Sequence[str] | None = None) -> list[str]:
    """The learner's names for the classes, or else their numbers."""
    if names is None:
        return [Label(phrase("class {number}"), number=number) for number in range(count)]
    return [as_is(str(name)) for name in names]


def named_logits(logits: Any, names: Sequence[str] | None) -> tuple[np.ndarray, list[str]]:
    values = np.asarray(logits, np.float32)
    if values.ndim != 1 or not 2 <= len(values) <= 6 or not (np.abs(values) <= 50).all():
        raise ValueError(
            tr("Give one example's logits: a vector of 2 to 6 numbers from -50 to 50.")
        )
    called = class_labels(len(values), names)
    if len(called) != len(values) or len(set(called)) != len(called):
        raise ValueError(tr("Give {count} different names, one for each logit.", count=len(values)))
    return values, called


def share(value: float) -> str:
    """A probability or its gradient, which reads as 0 or ±1 only if it is."""
    return hundredths(value, 1, -1)


def class_names(names: Sequence[str]) -> draw.Drawing:
    """A column of names, to stand left of `class_bars` with their bottoms level."""
    short = [draw.shorten(shown(name), 10) for name in names]
    width = max(draw.text_width(name, 13, bold=True) for name in short)
    sheet = draw.Drawing(width, _LINE * len(names))
    for at, name in enumerate(short):
        colour = draw.series_colour(at)
        sheet.text(width, _LINE * (at + 0.5), name, size=13, colour=colour, bold=True, align="end")
    return sheet


def class_bars(
    title: str,
    values: Any,
    span: tuple[float, float],
    write: Callable[[float], str] = share,
    width: float = 180,
) -> draw.Drawing:
    """A bar for each class, in that class's colour. They lie flat, so that any number has room."""
    values = np.asarray(values, float).tolist()
    sheet = draw.Drawing(width, _LINE * len(values))
    scale = Scale(*span, 6, width - 74)
    zero = float(scale(0))
    sheet.rect(0, 0, sheet.width, sheet.height).line(
        [(zero, 0), (zero, sheet.height)], colour=draw.RULE
    )
    for at, value in enumerate(values):
        end, y = float(scale(value)), _LINE * (at + 0.5)
        outline = (min(zero, end), y - 9, abs(end - zero), 18)
        sheet.rect(*outline, fill=draw.series_colour(at), tint=0.75, stroke=None, radius=1.5)
        sheet.text(width - 5, y, write(value), size=11, mono=True, align="end")
    return draw.titled(title, sheet)

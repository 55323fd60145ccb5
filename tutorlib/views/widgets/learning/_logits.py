"""What the widgets about logits share."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tutorlib.views import draw
from tutorlib.views.draw.scales import Scale
from tutorlib.views.widgets._figures import hundredths

_LINE = 30  # pixels for each class


def named_logits(logits: Any, names: Sequence[str] | None) -> tuple[np.ndarray, list[str]]:
    values = np.asarray(logits, np.float32)
    if values.ndim != 1 or not 2 <= len(values) <= 6 or not (np.abs(values) <= 50).all():
        raise ValueError("Give one example's logits: a vector of 2 to 6 numbers from -50 to 50.")
    called = [f"class {at}" for at in range(len(values))] if names is None else list(names)
    if len(called) != len(values) or len(set(called)) != len(called):
        raise ValueError(f"Give {len(values)} different names, one for each logit.")
    return values, called


def share(value: float) -> str:
    """A probability or its gradient, which reads as 0 or ±1 only if it is."""
    return hundredths(value, 1, -1)


def class_names(names: Sequence[str]) -> draw.Drawing:
    """A column of names, to stand left of `class_bars` with their bottoms level."""
    shown = [draw.shorten(str(name), 10) for name in names]
    width = max(draw.text_width(name, 13, bold=True) for name in shown)
    sheet = draw.Drawing(width, _LINE * len(names))
    for at, name in enumerate(shown):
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

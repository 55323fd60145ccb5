"""What the widgets about logits share."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tutorlib.views import draw


def named_logits(logits: Any, names: Sequence[str] | None) -> tuple[np.ndarray, list[str]]:
    values = np.asarray(logits, np.float32)
    if values.ndim != 1 or not 2 <= len(values) <= 6 or not (np.abs(values) <= 50).all():
        raise ValueError("Give one example's logits: a vector of 2 to 6 numbers from -50 to 50.")
    called = [f"class {at}" for at in range(len(values))] if names is None else list(names)
    if len(called) != len(values) or len(set(called)) != len(called):
        raise ValueError(f"Give {len(values)} different names, one for each logit.")
    return values, called


def class_bars(
    title: str, heights: Any, names: Sequence[str], span: tuple[float, float]
) -> draw.Chart:
    """A bar for each class, in that class's colour."""
    places = range(len(names))
    ticks: dict[float, str] = {at: draw.shorten(names[at], 28 // len(names)) for at in places}
    across = (-0.6, len(names) - 0.4)
    chart = draw.Chart(across, span, width=166, height=170, title=title, x_ticks=ticks)
    colours = [draw.series_colour(at) for at in places]
    return chart.bars(places, np.round(np.asarray(heights, float), 2), colour=colours, numbers=True)

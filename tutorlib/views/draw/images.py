"""Arrays drawn as pixels."""

import base64
from typing import Any

import numpy as np

from tutorlib.core.png import as_png
from tutorlib.views.draw.canvas import Drawing


def pixels(colours: np.ndarray, width: float, height: float, *, smooth: bool = False) -> Drawing:
    """A uint8 array of greys, RGB or RGBA, stretched to a size."""
    look = "" if smooth else ' style="image-rendering:pixelated"'
    return Drawing(width, height).add_markup(
        f'<image width="{width:.1f}" height="{height:.1f}" preserveAspectRatio="none"{look} '
        f'href="data:image/png;base64,{base64.b64encode(as_png(colours)).decode()}"/>'
    )


def levels(values: Any) -> dict[str, float]:
    """The `low` and `high` that let several pictures share one scale of brightness."""
    array = np.asarray(values)
    finite = array[np.isfinite(array)] if np.isfinite(array).any() else np.zeros(1)
    return {"low": float(finite.min()), "high": float(finite.max())}


def shares(values: Any, low: float | None = None, high: float | None = None) -> np.ndarray:
    """Where each value lies between low (0) and high (1), by default the least and greatest."""
    array = np.asarray(values, dtype=float)
    ends = levels(array)
    low, high = ends["low"] if low is None else low, ends["high"] if high is None else high
    with np.errstate(all="ignore"):
        return np.clip(np.nan_to_num((array - low) / (high - low)), 0, 1)


def image(
    values: Any, *, size: float = 64, low: float | None = None, high: float | None = None
) -> Drawing:
    """A small picture from (rows, columns), or (rows, columns, 1 or 3). `low` is black."""
    array = np.asarray(values)
    rows, columns = array.shape[:2]
    stride = max(1, int(max(rows, columns) // (2 * size)))
    shades = np.round(255 * shares(array[::stride, ::stride], low, high)).astype(np.uint8)
    scale = size / max(rows, columns)
    width, height = columns * scale, rows * scale
    greys_or_colours = shades[..., 0] if shades.shape[2:] == (1,) else shades
    return pixels(greys_or_colours, width, height).rect(0, 0, width, height, radius=0)

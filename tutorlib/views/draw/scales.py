"""How a chart's axis turns numbers into pixels, and where its ticks go."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from tutorlib.views.draw.words import number

_FAR = 1e5  # pixels; browsers give up on shapes that reach much further


def extent(*values: Any, margin: float = 0.06) -> tuple[float, float]:
    """A range for a chart that holds all the finite values, with a little room around them."""
    together = np.concatenate([np.asarray(part, dtype=float).ravel() for part in values])
    finite = together[np.isfinite(together)]
    if not finite.size:
        return 0.0, 1.0
    low, high = float(finite.min()), float(finite.max())
    room = margin * (high - low) if high > low else max(1.0, abs(low) / 10)
    return low - room, high + room


class Scale:
    def __init__(
        self,
        low: float,
        high: float,
        start: float,
        end: float,
        *,
        ticks: Sequence[float] | dict[float, str] | None = None,
        log: bool = False,
    ) -> None:
        self.ends = (float(low), float(high) if high != low else float(low) + 1)
        self.log = log
        self._start, self._end, self._ticks = start, end, ticks

    def __call__(self, values: Any) -> np.ndarray:
        """Pixels for values; nan for those that have no place."""
        warp = np.log10 if self.log else np.asarray
        with np.errstate(all="ignore"):
            (low, high), warped = warp(self.ends), warp(np.asarray(values, dtype=float))
            spots = self._start + (warped - low) / (high - low) * (self._end - self._start)
        return np.where(np.isfinite(warped), np.clip(spots, -_FAR, _FAR), np.nan)

    def ticks(self, most: float) -> dict[float, str]:
        """About `most` round numbers, each with its text."""
        if isinstance(self._ticks, dict):
            return self._ticks
        values = self._round_numbers(max(most, 2)) if self._ticks is None else self._ticks
        return {value: number(float(value), 5).removesuffix(".0") for value in values}

    def _round_numbers(self, most: float) -> list[float]:
        low, high = sorted(map(math.log10, self.ends) if self.log else self.ends)
        rough = (high - low) / most
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * size for size in (1, 2, 5, 10) if power * size >= 0.8 * rough)
        step = max(1, step) if self.log else step
        multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        return [10.0 ** (at * step) if self.log else at * step for at in multiples]

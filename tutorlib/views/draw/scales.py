"""How a chart's axis turns numbers into pixels, and where its ticks go."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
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
    flat = high - low <= 1e-12 * abs(low)  # what differs only by rounding is not magnified
    room = max(1.0, abs(low) / 10) if flat else margin * (high - low)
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

    def exactly(self, values: Any) -> np.ndarray:
        """Pixels for values, however far off; nan for those that have no place."""
        warp = np.log10 if self.log else np.asarray
        with np.errstate(all="ignore"):
            (low, high), warped = warp(self.ends), warp(np.asarray(values, dtype=float))
            spots = self._start + (warped - low) / (high - low) * (self._end - self._start)
        return np.where(np.isfinite(warped), spots, np.nan)

    def __call__(self, values: Any) -> np.ndarray:
        """Pixels for values, no further off than a browser can draw."""
        return np.asarray(np.clip(self.exactly(values), -_FAR, _FAR))

    def ticks(self, most: float) -> dict[float, str]:
        """About `most` round numbers, or those of the given ticks that are in range, with texts."""
        ticks = self._round_numbers(max(most, 2)) if self._ticks is None else self._ticks
        first, last = sorted((self._start, self._end))
        values = [value for value in ticks if first - 0.5 <= self(value) <= last + 0.5]
        if isinstance(ticks, dict):
            return {value: ticks[value] for value in values}
        for digits in range(5, 18):  # on a narrow range, neighbours need more to differ
            texts = {value: number(float(value), digits).removesuffix(".0") for value in values}
            if len(set(texts.values())) == len(texts):
                break
        return texts

    def uncrowded(self, ticks: dict[float, str], room: Callable[[str], float]) -> dict[float, str]:
        """Every nth tick, for the least n that gives each text the pixels of `room` it needs."""
        spots = sorted((float(self(value)), room(text), value) for value, text in ticks.items())
        for every in range(1, len(spots)):
            kept = spots[::every]
            if all(b[0] - a[0] >= (a[1] + b[1]) / 2 for a, b in pairwise(kept)):
                break
        else:
            kept = spots[:1]
        values = {value for *_, value in kept}
        return {value: text for value, text in ticks.items() if value in values}

    def _round_numbers(self, most: float) -> list[float]:
        low, high = sorted(map(math.log10, self.ends) if self.log else self.ends)
        rough = (high - low) / most
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * size for size in (1, 2, 5, 10) if power * size >= 0.8 * rough)
        step = max(1, step) if self.log else step
        multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        return [10.0 ** (at * step) if self.log else at * step for at in multiples]

"""Keras's progress bar."""

import re
import time
from typing import Any

import numpy as np

_BOLD, _GREEN, _GREY, _PLAIN = "\x1b[1m", "\x1b[32m", "\x1b[37m", "\x1b[0m"


class Progbar:
    """One line that shows how far a loop has got, redrawn at most every `interval` seconds.

    >>> tf.keras.utils.Progbar(2, verbose=2).update(2, [("loss", 0.5)])  # doctest: +ELLIPSIS
    2/2 - 0s - ...s/step - loss: 0.5000
    """

    def __init__(
        self,
        target: int | None,
        width: int = 20,
        verbose: int = 1,
        interval: float = 0.05,
        stateful_metrics: Any = None,
        unit_name: str = "step",
    ) -> None:
        self.target, self.width, self.verbose = target, width, verbose
        self.interval, self.unit_name = interval, unit_name
        self.stateful_metrics = set(stateful_metrics or ())
        self._started, self._drawn, self._first_done = time.monotonic(), -np.inf, None
        self._seen = self._length = 0
        self._sums: dict[str, tuple[float, int]] = {}

    def update(self, current: int, values: Any = None, finalize: bool | None = None) -> None:
        """Move to a step. Each (name, value) is averaged over the steps, unless it is stateful."""
        if finalize is None:
            finalize = self.target is not None and current >= self.target
        steps = max(current - self._seen, 1)
        for name, value in values or ():
            afresh = finalize or name in self.stateful_metrics
            total, count = (0.0, 0) if afresh else self._sums.get(name, (0.0, 0))
            self._sums[name] = total + float(np.mean(value)) * steps, count + steps
        self.show(current, {name: x / n for name, (x, n) in self._sums.items()}, finalize)

    def add(self, n: int, values: Any = None) -> None:
        """Move on by some steps."""
        self.update(self._seen + n, values)

    def show(self, step: int, values: dict[str, Any], finished: bool) -> None:
        now, self._seen = time.monotonic(), step
        if step == 1 and self._first_done is None:
            self._first_done = now  # type: ignore[assignment]
        if not finished and (self.verbose != 1 or now - self._drawn < self.interval):
            return
        self._drawn, spent = now, now - self._started
        # The first step includes tracing, so it says little about the others.
        each = (now - self._first_done) / (step - 1) if self._first_done and step > 1 else spent
        pace = f"{_duration(each if step else 0)}/{self.unit_name}"
        numbers = "".join(f" - {name}: {_number(value)}" for name, value in values.items())
        if self.verbose == 2:
            print(f"{step}/{self.target} - {spent:.0f}s - {pace}{numbers}", flush=True)
        elif self.verbose == 1:
            waiting = self.target and not finished
            clock = _clock(each * ((self.target or 0) - step)) if waiting else f"{spent:.0f}s"
            self._redraw(f"{self._bar(step)} {_BOLD}{clock}{_PLAIN} {pace}{numbers}", finished)

    def _bar(self, step: int) -> str:
        if not self.target:
            return f"{step:7d}/Unknown"
        done = self.width * step // self.target
        count = f"{step:{len(str(self.target))}d}/{self.target}"
        green = f"{_GREEN}{'━' * done}{_PLAIN}" if done else ""
        return f"{_BOLD}{count}{_PLAIN} {green}{_GREY}{'━' * (self.width - done)}{_PLAIN}"

    def _redraw(self, line: str, finished: bool) -> None:
        length = len(re.sub(r"\x1b\[\d+m", "", line))
        erase, padding = "\b" * self._length + "\r", " " * (self._length - length)
        print(erase + line + padding, end="\n" if finished else "", flush=True)
        self._length = length


def _number(value: Any) -> str:
    value = float(np.mean(value))
    return f"{value:.4f}" if abs(value) > 1e-3 else f"{value:.4e}"


def _duration(seconds: float) -> str:
    if seconds >= 1 or seconds == 0:
        return f"{seconds:.0f}s"
    return f"{seconds * 1e3:.0f}ms" if seconds >= 1e-3 else f"{seconds * 1e6:.0f}us"


def _clock(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    if seconds > 3600:
        return f"{minutes // 60}:{minutes % 60:02d}:{rest:02d}"
    return f"{minutes}:{rest:02d}" if seconds > 60 else f"{int(seconds)}s"

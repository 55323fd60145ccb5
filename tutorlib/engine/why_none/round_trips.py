"""Did a value leave TensorFlow and come back? A tape sees both ends, but never the trip itself."""

import math
from enum import IntEnum
from typing import Any

import numpy as np

from tutorlib.engine.gradients.clues import GRADIENT
from tutorlib.engine.why_none.history import History

_TYPED_DIGITS = 4  # people seldom type a number with more


class Fit(IntEnum):
    """How well a plain value that came in fits one that went out."""

    NONE = 0
    POSSIBLE = 1
    LIKELY = 2
    CERTAIN = 3


def entry_of(history: History, x: Any) -> tuple[float, type | None] | None:
    """When a tensor was made from a plain value, and from which type. None if an op made it."""
    origin = getattr(x, "_origin", None)
    if origin is not None and origin is not GRADIENT:
        return origin
    maker = history.makers[id(x)].step if id(x) in history.makers else getattr(x, "op", None)
    return (math.inf, None) if maker is not None and maker.op.type == "Const" else None


def best_round_trip(
    history: History, start: Any, live: set[int], ingredients: list[Any]
) -> tuple[Fit, Any]:
    """The best fit between what left the route and what the target was made of, and what left.

    That is None if the tape saw nothing leave: the source's value may have been taken elsewhere.
    """
    if not history.tape._mode.eager:
        return Fit.NONE, None
    exits = {id(x): (when, x) for when, x in reversed(history.clues.exits) if id(x) in live}
    entries = [(entry, x._array) for x in ingredients if (entry := entry_of(history, x))]
    source_value = start._array if hasattr(start, "_array") else start.array
    best, leaver = Fit.NONE, None
    for (came, kind), value in entries:
        was_worked_out = kind is not int and _looks_worked_out(value, kind)
        fits = [
            (_fit(x._array, value, kind, was_worked_out), x)
            for left, x in exits.values()
            if left < came
        ]
        if kind is not float or was_worked_out:
            unseen = _fit(source_value, value, kind, was_worked_out)
            fits.append((Fit(max(unseen - 1, Fit.NONE)), None))
        for fit, x in fits:
            if fit > best:
                best, leaver = fit, x
    return best, leaver


def _fit(left: Any, came: Any, kind: type | None, was_worked_out: bool) -> Fit:
    if kind is int:
        is_rounded = not left.shape and came in (np.trunc(left.real), np.round(left.real))
        return Fit.POSSIBLE if is_rounded else Fit.NONE
    if np.array_equal(left, came):
        return Fit.CERTAIN if _has_many_digits(came) else Fit.LIKELY
    return Fit.LIKELY if was_worked_out and came.shape in (left.shape, ()) else Fit.POSSIBLE


def _looks_worked_out(value: Any, kind: type | None) -> bool:
    from_numpy = kind is not None and issubclass(kind, np.ndarray | np.generic)
    return from_numpy or _has_many_digits(value)


def _has_many_digits(value: Any) -> bool:
    sample = np.abs(np.asarray(value).flat[:8]).tolist()
    return not all(math.isclose(x, float(f"{x:.{_TYPED_DIGITS}g}"), rel_tol=2e-7) for x in sample)

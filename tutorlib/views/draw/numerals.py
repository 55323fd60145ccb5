"""Numbers written briefly, and the truth about what was rounded away.

A number is written in full when its text, read back in its own dtype, is the same number. That is
how TensorFlow prints one: a float32 0.1 is "0.1".
"""

import math
import re
from typing import Any

import numpy as np

from tutorlib.language import tr

DIGITS = 3
ALL_DIGITS = 17  # enough for any float64
_SPARE_DIGITS = 2  # worth their room if they finish the number: 13.25, not 13.2


def element(value: Any) -> Any:
    """One value, out of its tensor or array but still in its dtype."""
    if hasattr(value, "numpy"):
        value = value.numpy()
    return value.reshape(())[()] if isinstance(value, np.ndarray) else value


def plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def _to_digits(value: float | complex, digits: int) -> str:
    if isinstance(value, complex):
        return f"{value.real:.{digits}g}{value.imag:+.{digits}g}j"
    if 1 <= abs(value) < 1e6:  # never round away the whole part, or all of the fraction
        written = f"{value:.{max(1, digits - len(str(int(abs(value)))))}f}".rstrip("0")
        return written + "0" if written.endswith(".") else written
    written = re.sub(r"e\+?(-?)0*(?=\d)", r"e\1", f"{value:.{digits}g}")
    return written + ".0" if written.lstrip("-").isdigit() else written


def _finished(value: Any, digits: int) -> str | None:
    """A float or complex number in full, if about this many digits are enough."""
    exact = plain(value)
    if exact != exact:  # nan equals nothing, and has nothing to lose
        return _to_digits(exact, digits)
    with np.errstate(over="ignore"):
        for attempt in range(min(digits, DIGITS), digits + _SPARE_DIGITS + 1):
            written = _to_digits(exact, attempt)
            if type(value)(type(exact)(written)) == value:
                return written
    return None


def decimal(value: Any, digits: int = DIGITS) -> str:
    """A float or complex number: in full if that is short, and otherwise rounded."""
    return _finished(value, digits) or _to_digits(plain(value), digits)


def is_rounded(value: Any, digits: int = DIGITS) -> bool:
    """Whether writing a value with this many digits loses some of it."""
    value = element(value)
    return isinstance(plain(value), float | complex) and _finished(value, digits) is None


def about(values: Any, digits: int = DIGITS) -> str:
    """The word to put before these values in a sentence, if any of them is rounded."""
    rounded = any(is_rounded(each, digits) for each in np.asarray(values).flat)
    return f"{tr('about', context='before a rounded number')} " * rounded


def telling_digits(*tensors: Any) -> int:
    """Enough digits that no two different values in these tensors are written alike."""
    values = np.concatenate([np.asarray(each).ravel() for each in tensors])
    if not values.size or not isinstance(plain(values[0]), float):
        return DIGITS
    distinct = np.unique(values[np.isfinite(values)].astype(float))
    with np.errstate(over="ignore"):
        gaps = np.diff(distinct) / np.maximum(abs(distinct[:-1]), abs(distinct[1:]))
    return max(DIGITS, math.floor(2 - math.log10(gaps.min(initial=1))))

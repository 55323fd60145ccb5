"""Numbers for captions, rounded so that they never contradict the words beside them."""

from typing import Any

from tutorlib.views import draw

_MOST_DIGITS = 17  # enough to tell any two floats apart


def figure(value: Any, digits: int = 3) -> str:
    """A number as one writes it by hand: 6, not 6.0, and never -0."""
    return draw.number(float(value) + 0.0, digits).removesuffix(".0")


def digits_to_tell(value: Any, *others: Any, digits: int = 3) -> int:
    """How many digits `value` needs, so as to read differently from each number that it is not."""
    rivals = [other for other in others if abs(float(other) - float(value)) > 0]
    while digits < _MOST_DIGITS and figure(value, digits) in [figure(x, digits) for x in rivals]:
        digits += 1
    return digits


def apart(value: Any, *others: Any, digits: int = 3) -> str:
    """A figure that will not be taken for the others: `apart(10.012492, 10)` is 10.01, not 10."""
    return figure(value, digits_to_tell(value, *others, digits=digits))


def hundredths(value: Any, *landmarks: float) -> str:
    """Two decimal places, or more if it would be taken for 0 or for one of the landmarks."""
    value, landmarks = float(value) + 0.0, (0, *landmarks)
    misleads = round(value, 2) in landmarks and value not in landmarks
    return apart(value, *landmarks, digits=2) if misleads or abs(value) >= 1e6 else f"{value:.2f}"

"""A square to draw in, with a mouse, a pen or a finger."""

import re
from collections.abc import Mapping

import numpy as np

from tutorlib.language import tr
from tutorlib.views.parse import InputError
from tutorlib.views.shell.controls import Text

_POINT = r"(?:100|\d\d?),(?:100|\d\d?)"
_STROKE = re.compile(f"{_POINT}(?: {_POINT})*")
_MOST_POINTS = 5000


class Pad(Text):
    """The picture gets a list of strokes: arrays of (x, y), from 0 to 1, with y going down.

    Its setting is text, in hundredths of the side: "20,20 80,20;50,20 50,80" is a T.
    `examples` fill a menu, for those who cannot draw. Drawing over one replaces it.
    """

    def __init__(self, label: str, start: str = "", *, examples: Mapping[str, str]) -> None:
        super().__init__(label, start, strokes, examples=examples)


def strokes(text: str) -> list[np.ndarray]:
    if text.count(",") > _MOST_POINTS:
        raise InputError(tr("There is too much ink on the pad. Clear it, and draw again."))
    lines = text.split(";") if text else []
    if not all(map(_STROKE.fullmatch, lines)):
        raise InputError(tr("A stroke is points from 0 to 100, such as `20,20 80,20`."))
    return [np.array(re.split("[ ,]", line), float).reshape(-1, 2) / 100 for line in lines]

"""Labels and ids, as typed into a widget."""

from typing import Any

import numpy as np

from tutorlib.language import tr
from tutorlib.views import parse

_MOST = 8


def whole_numbers(text: str) -> list[int]:
    typed = parse.numbers(text, most=_MOST)
    if not all(isinstance(number, int) and abs(number) < 10_000 for number in typed):
        raise parse.InputError(tr("Give whole numbers of up to four digits, such as `2, 0, 1`."))
    return [int(number) for number in typed]


def as_text(ids: Any) -> str:
    values = np.asarray(ids)
    if values.ndim != 1 or values.dtype.kind not in "iu" or not 1 <= len(values) <= _MOST:
        raise ValueError(tr("Give a vector of 1 to {most} whole numbers.", most=_MOST))
    return ", ".join(map(str, values.tolist()))

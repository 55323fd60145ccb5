"""The values that flow through a graph, written so that they can be checked against a real run."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tutorlib.language.wrapping import columns
from tutorlib.views.draw.words import is_decoded, number, only_the_shape

_DIGITS = 6  # about all that a float32 can be trusted with
_BEGINNING = 36  # characters of a value that is too long to give whole


def written(value: Any, most: int) -> str:
    """All of a value, if it fits in `most` characters. If not, its shape and how it begins."""
    array = np.asarray(value)
    if array.ndim == 0:
        return _element(array[()])
    if array.size == 0:
        return only_the_shape(array)
    text = ""
    for piece in _pieces(array):
        if columns(text + piece) > most:
            begun = text[: max(0, min(most - len(str(array.shape)) - 2, _BEGINNING))].rpartition(
                " "
            )[0]
            return f"{array.shape}: {begun} …" if begun else only_the_shape(array)
        text += piece
    return text


def _element(value: Any) -> str:
    """A run gives bytes, so a string that is drawn decoded says how to get them."""
    return number(value, _DIGITS) + ".encode()" * is_decoded(value)


def _pieces(array: np.ndarray) -> Iterator[str]:
    """Its text, a little at a time, since a large array's is never wanted whole."""
    for at, part in enumerate(array):
        yield " " if at else "["
        yield from _pieces(part) if array.ndim > 1 else [_element(part)]
    yield "]"

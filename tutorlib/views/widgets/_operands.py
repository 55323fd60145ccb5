"""What the widgets about operations share: checking their tensors, and pointing at cells."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tutorlib.language import tr
from tutorlib.views import draw
from tutorlib.views.draw.numerals import DIGITS
from tutorlib.views.widgets._tensors import own_copy

Index = tuple[int, ...]

# These say where a cell came from, so the colours of the first three axes come last.
_ORIGINS = (draw.PURPLE, draw.OLIVE, draw.PINK, draw.TEAL, draw.ORANGE, draw.BLUE)


def filled(thing: Any, ranks: Sequence[int]) -> Any:
    """A learner's tensor, which must hold something and have one of these ranks."""
    tensor = own_copy(thing)
    if tensor.ndim not in ranks or 0 in tensor.shape.as_list():
        wanted = tr("{low} to {high}", low=ranks[0], high=ranks[-1]) if ranks[1:] else ranks[0]
        raise ValueError(
            tr(
                "This widget draws a tensor of rank {rank} with at least one value, but this one "
                "has shape {shape}.",
                rank=wanted,
                shape=tensor.shape,
            )
        )
    return tensor


def numeric(thing: Any, ranks: Sequence[int]) -> Any:
    tensor = filled(thing, ranks)
    if not (tensor.dtype.is_floating or tensor.dtype.is_integer):
        raise ValueError(
            tr("This widget needs integers or floats, not {dtype}.", dtype=tensor.dtype.name)
        )
    return tensor


def same_dtype(a: Any, b: Any) -> None:
    if a.dtype != b.dtype:
        raise ValueError(
            tr(
                "The tensors must share a dtype, but they are {first} and {second}. "
                "Convert one with tf.cast.",
                first=a.dtype.name,
                second=b.dtype.name,
            )
        )


def shape_of(tensor: Any) -> Index:
    return tuple(tensor.shape.as_list())


def index_at(position: int, shape: Index) -> Index:
    """The index of a cell, given how many come before it in reading order."""
    return tuple(int(at) for at in np.unravel_index(position, shape))


def from_origin(number: int, *, badge: str = "") -> draw.Mark:
    """The look of a cell that came from the row, or the tensor, with this number."""
    colour = _ORIGINS[number % len(_ORIGINS)]
    return draw.Mark(colour, 0.2, badge=badge)


def written_out(values: Any, between: str, most: int = 6, digits: int = DIGITS) -> str:
    """Values written out with something between them, skipping the middle of a long run."""
    shown = [*values[: most - 2], ..., values[-1]] if len(values) > most else values
    return between.join("…" if each is ... else operand(each, digits) for each in shown)


def operand(value: Any, digits: int = DIGITS) -> str:
    written = draw.number(value, digits)
    return f"({written})" if written.startswith("-") else written


def sign(symbol: str) -> draw.Drawing:
    return draw.code(symbol, size=20, bold=True)

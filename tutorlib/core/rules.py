"""The shape rules that many ops share. Each takes Specs and gives a Spec, or raises a Mistake."""

from itertools import zip_longest
from typing import Any

from tutorlib.core import dtypes
from tutorlib.core.errors import Mistake, Reason
from tutorlib.core.shapes import Dims, bracketed
from tutorlib.core.values import Spec
from tutorlib.language import phrase, sentences, tr


def same(x: Spec, *others: Any, **attrs: Any) -> Spec:
    """The result has the shape and dtype of the first input."""
    return Spec(x.dims, x.dtype)


def nothing(*inputs: Any, **attrs: Any) -> list[Spec]:
    """There is no result."""
    return []


def broadcast(x: Spec, y: Spec, **attrs: Any) -> Spec:
    """Two inputs are stretched to one shape."""
    return Spec(broadcast_dims(x.dims, y.dims), x.dtype)


def comparison(x: Spec, y: Spec, **attrs: Any) -> Spec:
    """As `broadcast`, with a boolean result."""
    return Spec(broadcast_dims(x.dims, y.dims), dtypes.bool)


def broadcast_dims(first: Dims, second: Dims) -> Dims:
    if first is None or second is None:
        return None
    if first == second:
        return first
    result = []
    for back, (a, b) in enumerate(zip_longest(first[::-1], second[::-1], fillvalue=1), 1):
        if a not in (1, None) and b not in (1, None, a):
            raise _clash(first, second, back)
        result.append(b if a == 1 or (a is None and b != 1) else a)
    return tuple(result[::-1])


_FIRST_AS_COLUMN = phrase(
    "To use one number for each row, give the first tensor shape {shape}: x[:, tf.newaxis]"
)
_SECOND_AS_COLUMN = phrase(
    "To use one number for each row, give the second tensor shape {shape}: y[:, tf.newaxis]"
)


def _clash(first: Dims, second: Dims, back: int) -> Mistake:
    rank = max(len(first), len(second))
    width = max(len(str(size)) for size in first + second)

    def lined_up(dims: Dims) -> str:
        sizes = ", ".join(str(size).rjust(width) for size in dims)
        return "    (" + sizes.rjust(rank * (width + 2) - 2) + ")"

    a, b = first[-back], second[-back]
    pointer = " " * (4 + (rank - back) * (width + 2) + width) + tr("^ {a} against {b}", a=a, b=b)
    fix = "Print both shapes, then reshape one so that these sizes match or one of them is 1."
    for short, long, way in ((second, first, _SECOND_AS_COLUMN), (first, second, _FIRST_AS_COLUMN)):
        if len(short) == 1 and len(long) == 2 and short[0] == long[0]:
            fix = tr(way, shape=(short[0], 1))
    return Mistake(
        f"Incompatible shapes: {bracketed(first)} vs. {bracketed(second)}",
        "Shapes are lined up from the right, and each pair must be equal or 1:",
        *(lined_up(first), lined_up(second), pointer, fix),
        graph_words=f"Dimensions must be equal, but are {a} and {b}",
        reason=Reason.SHAPES_CLASH,
    )


def unequal_shapes(first: Dims, second: Dims) -> str:
    """What a graph says of two shapes that had to be the same."""
    if len(first) != len(second):
        return f"Shapes must be equal rank, but are {len(first)} and {len(second)}"
    pairs = enumerate(zip(first, second, strict=True))
    axis, (a, b) = next((axis, pair) for axis, pair in pairs if len(set(pair) - {None}) == 2)
    return (
        f"Dimension {axis} in both shapes must be equal, but are {a} and {b}. "
        f"Shapes are {bracketed(first)} and {bracketed(second)}."
    )


def not_among(attr: str, value: str, allowed: str) -> str:
    """What TensorFlow says of a dtype or a setting that an op has no kernel for."""
    return f"Value for attr '{attr}' of {value} is not in the list of allowed values: {allowed}"


def axes_advice(dims: Dims) -> str:
    """Say which axes a tensor has, for an error about one that it lacks."""
    if not dims:
        return tr("This tensor is a scalar: it has no axes at all.")
    one = phrase("A tensor of shape {shape} has only axis 0.")
    several = phrase("A tensor of shape {shape} has axes 0 to {last}.")
    which = tr(one if len(dims) == 1 else several, shape=dims, last=len(dims) - 1)
    return sentences(which, tr("Axes count from 0, and -1 is the last."))

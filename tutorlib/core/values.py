"""What ops know about tensors, without knowing the classes that the engine makes of them."""

from types import EllipsisType
from typing import Any, TypeAlias

from tutorlib.core.dtypes import DType
from tutorlib.core.shapes import Dims

Tensor: TypeAlias = Any  # an eager or a symbolic tensor, as the mode decides
TensorLike: TypeAlias = Any  # a tensor, or anything that converts to one
Array: TypeAlias = Any  # a NumPy array or a NumPy scalar
Ints: TypeAlias = Any  # an axis or a shape: an int or a tuple of them

UNKNOWN: EllipsisType = ...  # an axis or a shape of which a graph knows nothing yet


class TensorBase:
    """Anything that stands for a tensor: a tensor itself, a variable, a sparse gradient."""

    __slots__ = ()
    dtype: DType
    dims: Dims

    def _as_tensor(self, name: str | None = None) -> Tensor:
        raise NotImplementedError


class Spec:
    """What is known about a tensor before it is computed.

    `known` is its value if that is certain. A shape that is only partly certain is an array of
    objects, with None in the gaps.
    """

    __slots__ = ("dims", "dtype", "known")

    def __init__(self, dims: Dims, dtype: DType, known: Array = None) -> None:
        self.dims, self.dtype, self.known = dims, dtype, known


def is_certain(spec: Spec) -> bool:
    """Is every element of the value known?"""
    known = spec.known
    return known is not None and not (spec.dtype.is_integer and known.dtype.hasobject)


def plain_ints(array: Array) -> Ints:
    """An axis or a shape, as Python numbers."""
    numbers = array.tolist()
    return tuple(numbers) if isinstance(numbers, list) else numbers


def known_ints(value: Any) -> Ints:
    """All that is known of an axis or a shape: numbers with None in the gaps, or UNKNOWN."""
    if not isinstance(value, Spec | TensorBase):
        return value
    known = getattr(value, "known", None)
    if known is not None:
        return plain_ints(known)
    if value.dims is not None and len(value.dims) == 1 and value.dims[0] is not None:
        return (None,) * value.dims[0]
    return UNKNOWN

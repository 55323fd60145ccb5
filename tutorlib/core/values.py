"""What ops know about tensors, without knowing the classes that the engine makes of them."""

from collections.abc import Callable, Iterator, Sequence
from types import EllipsisType
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from tutorlib.core.dtypes import DType
from tutorlib.core.shapes import Dims, TensorShape

Array: TypeAlias = np.ndarray  # a NumPy scalar often stands in for one with no axes
Ints: TypeAlias = Any  # an axis or a shape: an int or a tuple of them

UNKNOWN: EllipsisType = ...  # an axis or a shape of which a graph knows nothing yet


class TensorBase:
    """Anything that stands for a tensor: a tensor itself, a variable, a sparse gradient."""

    __slots__ = ()
    dtype: DType
    dims: Dims

    @property
    def shape(self) -> TensorShape:
        """The size of each axis."""
        return TensorShape.of(self.dims)

    def _as_tensor(self, name: str | None = None) -> "Tensor":
        raise NotImplementedError


# Anything that converts to a tensor. To a type checker, `complex` takes in float, int and bool.
TensorLike: TypeAlias = (
    TensorBase | Array | np.generic | complex | str | bytes | Sequence[Any] | TensorShape
)


class Tensor(TensorBase):
    """What a tensor offers in either mode. Operators call ops, so the engine supplies the code."""

    __slots__ = ()
    known: Any  # as in a Spec
    numpy: Callable[[], Any]  # only eagerly
    _array: Any  # only eagerly: its values, or the box that holds a list or a dataset

    if TYPE_CHECKING:

        @property
        def name(self) -> str: ...
        def set_shape(self, shape: Any) -> None: ...
        def eval(self, feed_dict: Any = None, session: Any = None) -> Any: ...
        def __getitem__(self, index: Any) -> "Tensor": ...
        def __iter__(self) -> Iterator["Tensor"]: ...
        def __len__(self) -> int: ...
        def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array: ...
        def __int__(self) -> int: ...
        def __float__(self) -> float: ...
        def __neg__(self) -> "Tensor": ...
        def __abs__(self) -> "Tensor": ...
        def __invert__(self) -> "Tensor": ...
        def __add__(self, other: TensorLike) -> "Tensor": ...
        def __radd__(self, other: TensorLike) -> "Tensor": ...
        def __sub__(self, other: TensorLike) -> "Tensor": ...
        def __rsub__(self, other: TensorLike) -> "Tensor": ...
        def __mul__(self, other: TensorLike) -> "Tensor": ...
        def __rmul__(self, other: TensorLike) -> "Tensor": ...
        def __truediv__(self, other: TensorLike) -> "Tensor": ...
        def __rtruediv__(self, other: TensorLike) -> "Tensor": ...
        def __floordiv__(self, other: TensorLike) -> "Tensor": ...
        def __mod__(self, other: TensorLike) -> "Tensor": ...
        def __pow__(self, other: TensorLike) -> "Tensor": ...
        def __rpow__(self, other: TensorLike) -> "Tensor": ...
        def __matmul__(self, other: TensorLike) -> "Tensor": ...
        def __lt__(self, other: TensorLike) -> "Tensor": ...
        def __le__(self, other: TensorLike) -> "Tensor": ...
        def __gt__(self, other: TensorLike) -> "Tensor": ...
        def __ge__(self, other: TensorLike) -> "Tensor": ...
        def __and__(self, other: TensorLike) -> "Tensor": ...
        def __or__(self, other: TensorLike) -> "Tensor": ...


class Spec:
    """What is known about a tensor before it is computed.

    `known` is its value if that is certain. A shape that is only partly certain is an array of
    objects, with None in the gaps.
    """

    __slots__ = ("dims", "dtype", "known")

    def __init__(self, dims: Dims, dtype: DType, known: Any = None) -> None:
        self.dims, self.dtype, self.known = dims, dtype, known


def is_certain(spec: Spec | Tensor) -> bool:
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

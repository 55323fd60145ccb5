"""Shapes, in which a size or even the number of axes may be unknown.

Inside the engine a shape is plain `Dims`: a tuple with None for an unknown size, or just None when
the rank is unknown too. `TensorShape` is the object that learners see.
"""

import math
from collections.abc import Iterator
from typing import Any, TypeAlias

from tutorlib.core.dimension import Dimension, as_size
from tutorlib.core.printing import PrintsAsTensorFlow
from tutorlib.core.settings import v1_settings

Dims: TypeAlias = Any  # tuple[int | None, ...] | None


def fully_known(dims: Dims) -> bool:
    return dims is not None and None not in dims


def element_count(dims: Dims) -> int | None:
    return math.prod(dims) if fully_known(dims) else None


def compatible(first: Dims, second: Dims) -> bool:
    """Could both describe the same tensor?"""
    if first is None or second is None or first == second:
        return True
    return len(first) == len(second) and all(
        a is None or b is None or a == b for a, b in zip(first, second, strict=True)
    )


def covers(general: Dims, specific: Dims) -> bool:
    """Does every tensor of the second shape have the first shape too?"""
    if general is None or specific is None:
        return general is None
    return len(general) == len(specific) and all(
        a is None or a == b for a, b in zip(general, specific, strict=True)
    )


def merged(first: Dims, second: Dims) -> Dims:
    """All that two compatible shapes say between them."""
    if first is None or second is None:
        return second if first is None else first
    return tuple(b if a is None else a for a, b in zip(first, second, strict=True))


def common(first: Dims, second: Dims) -> Dims:
    """Only what two shapes agree on."""
    if first is None or second is None or len(first) != len(second):
        return None
    return tuple(a if a == b else None for a, b in zip(first, second, strict=True))


def bracketed(dims: Dims) -> str:
    """A shape as TensorFlow's errors write it: [2,?]."""
    if dims is None:
        return "?"
    return "[" + ",".join("?" if size is None else str(size) for size in dims) + "]"


def as_dims(shape: Any) -> Dims:
    """Read a shape as a user writes one: a list, a tuple, a TensorShape, a number or None."""
    if shape is None or isinstance(shape, TensorShape):
        return None if shape is None else shape._dims
    try:
        sizes = list(shape)
    except TypeError:
        sizes = [shape]
    return tuple(map(as_size, sizes))


class TensorShape(metaclass=PrintsAsTensorFlow, home="tensorflow.python.framework.tensor_shape"):
    """The size of each axis of a tensor. None stands for a size not known yet.

    >>> tf.zeros([2, 3]).shape
    TensorShape([2, 3])
    """

    __slots__ = ("_dims",)

    def __init__(self, dims: Any) -> None:
        self._dims = as_dims(dims)

    @classmethod
    def of(cls, dims: Dims) -> "TensorShape":
        """Wrap the engine's own dims, which need no checking."""
        shape = cls.__new__(cls)
        shape._dims = dims
        return shape

    @property
    def rank(self) -> int | None:
        return None if self._dims is None else len(self._dims)

    ndims = rank

    @property
    def dims(self) -> list[Dimension] | None:
        return None if self._dims is None else [Dimension(size) for size in self._dims]

    def as_list(self) -> list[int | None]:
        if self._dims is None:
            raise ValueError("as_list() is not defined on an unknown TensorShape.")
        return list(self._dims)

    def num_elements(self) -> int | None:
        return element_count(self._dims)

    def is_fully_defined(self) -> bool:
        return fully_known(self._dims)

    def is_compatible_with(self, other: Any) -> bool:
        return compatible(self._dims, as_dims(other))

    def assert_is_compatible_with(self, other: Any) -> None:
        if not self.is_compatible_with(other):
            raise ValueError(f"Shapes {self} and {TensorShape(other)} are incompatible")

    def assert_has_rank(self, rank: int) -> None:
        self.with_rank(rank)

    def with_rank(self, rank: int) -> "TensorShape":
        if self.rank not in (None, rank):
            raise ValueError(f"Shape {self} must have rank {rank}")
        return self.merge_with([None] * rank)

    def with_rank_at_least(self, rank: int) -> "TensorShape":
        if self.rank is not None and self.rank < rank:
            raise ValueError(f"Shape {self} must have rank at least {rank}")
        return self

    def merge_with(self, other: Any) -> "TensorShape":
        if not self.is_compatible_with(other):
            raise ValueError(f"Shapes {self} and {TensorShape(other)} are not compatible")
        return self.of(merged(self._dims, as_dims(other)))

    def concatenate(self, other: Any) -> "TensorShape":
        more = as_dims(other)
        return self.of(None if self._dims is None or more is None else self._dims + more)

    __add__ = concatenate

    def __radd__(self, other: Any) -> "TensorShape":
        return TensorShape(other) + self

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            return self.of(None if self._dims is None else self._dims[key])
        size = None if self._dims is None else self._dims[key]
        return size if v1_settings.wrap_size is None else v1_settings.wrap_size(size)

    def __len__(self) -> int:
        if self._dims is None:
            raise ValueError("Cannot take the length of shape with unknown rank.")
        return len(self._dims)

    def __iter__(self) -> Iterator[Any]:
        if self._dims is None:
            raise ValueError("Cannot iterate over a shape with unknown rank.")
        wrap = v1_settings.wrap_size
        return iter(self._dims) if wrap is None else map(wrap, self._dims)

    def __bool__(self) -> bool:
        return self._dims is not None

    def __eq__(self, other: object) -> bool:
        try:
            return self._dims == as_dims(other)
        except (TypeError, ValueError):
            return NotImplemented

    def __hash__(self) -> int:
        return hash(self._dims)

    def __repr__(self) -> str:
        return f"TensorShape({None if self._dims is None else list(self)})"

    def __str__(self) -> str:
        text = "<unknown>" if self._dims is None else str(self._dims)
        return text.replace("None", "?") if v1_settings.wrap_size is Dimension else text

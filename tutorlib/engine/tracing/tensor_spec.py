"""Describe a tensor without its values."""

from typing import Any, Self

from tutorlib.core import dtypes
from tutorlib.core.dtypes import as_dtype
from tutorlib.core.printing import PrintsAsTensorFlow
from tutorlib.core.shapes import TensorShape, as_dims, compatible
from tutorlib.core.values import Tensor, TensorBase
from tutorlib.ops.convert import convert_to_tensor


class TensorSpec(metaclass=PrintsAsTensorFlow, home="tensorflow.python.framework.tensor"):
    """The shape and dtype that a tensor must have. None in the shape means any size.

    >>> tf.TensorSpec([None, 3]).is_compatible_with(tf.zeros([5, 3]))
    True
    """

    def __init__(self, shape: Any, dtype: Any = dtypes.float32, name: str | None = None) -> None:
        self.dims, self.dtype, self.name = as_dims(shape), as_dtype(dtype), name

    @classmethod
    def from_tensor(cls, tensor: Tensor, name: str | None = None) -> Self:
        return cls(tensor.dims, tensor.dtype, name)

    from_spec = from_tensor

    @property
    def shape(self) -> TensorShape:
        return TensorShape.of(self.dims)

    def is_compatible_with(self, spec_or_tensor: Any) -> bool:
        other = spec_or_tensor
        if not isinstance(other, TensorSpec | TensorBase):
            other = convert_to_tensor(other)
        return self.dtype is other.dtype and compatible(self.dims, other.dims)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash((self.dims, self.dtype))

    def __repr__(self) -> str:
        return f"TensorSpec(shape={self.shape}, dtype={self.dtype!r}, name={self.name!r})"

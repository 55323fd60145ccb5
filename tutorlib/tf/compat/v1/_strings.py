"""The functions on text whose arguments were different in TensorFlow 1."""

from typing import Any

from tutorlib.core.dtypes import float32
from tutorlib.core.values import Tensor, TensorLike
from tutorlib.tf import strings
from tutorlib.tf.compat.v1._arguments import either

Name = str | None


def length(input: TensorLike, name: Name = None, unit: str = "BYTE") -> Tensor:
    """The length of each string."""
    return strings.length(input, unit, name)


def substr(input: TensorLike, pos: Any, len: Any, name: Name = None, unit: str = "BYTE") -> Tensor:
    """The part of each string that starts at `pos` and is `len` long."""
    return strings.substr(input, pos, len, unit, name)


def reduce_join(
    inputs: TensorLike,
    axis: Any = None,
    keep_dims: bool | None = None,
    separator: str = "",
    name: Name = None,
    reduction_indices: Any = None,
    keepdims: bool | None = None,
) -> Tensor:
    """Join the strings along an axis."""
    axis = either("axis", axis, "reduction_indices", reduction_indices)
    keepdims = either("keepdims", keepdims, "keep_dims", keep_dims)
    return strings.reduce_join(inputs, axis, bool(keepdims), separator, name)


def to_number(
    string_tensor: TensorLike = None,
    out_type: Any = float32,
    name: Name = None,
    input: TensorLike = None,
) -> Tensor:
    """The number that each string spells."""
    return strings.to_number(either("input", input, "string_tensor", string_tensor), out_type, name)

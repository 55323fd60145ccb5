"""The functions on tensors whose arguments, or whose meaning, were different in TensorFlow 1."""

import math
import reprlib
import warnings
from collections.abc import Callable
from numbers import Integral
from typing import Any

import numpy as np

from tutorlib import tf as v2
from tutorlib.core.arrays import HoldsTensors, to_array
from tutorlib.core.context import current
from tutorlib.core.dtypes import DType, as_dtype
from tutorlib.core.errors import Mistake, explained
from tutorlib.core.op import Op
from tutorlib.core.shapes import as_dims, bracketed, compatible, merged
from tutorlib.core.values import Array, Spec, Tensor, TensorBase, TensorLike
from tutorlib.ops.sparse.tensor import SparseToDense
from tutorlib.tf.compat.v1._arguments import either
from tutorlib.tf.compat.v1._settings import dimension_value

Name = str | None


def constant(
    value: Any,
    dtype: Any = None,
    shape: Any = None,
    name: str = "Const",
    verify_shape: bool = False,
) -> Tensor:
    """A tensor with a fixed value. In a graph, the last element is repeated to fill `shape`.

    >>> with tf.Graph().as_default():
    ...     tf.compat.v1.Session().run(tf.compat.v1.constant([1, 2], shape=[4]))
    array([1, 2, 2, 2], dtype=int32)
    """
    if current.mode.eager:
        return v2.constant(value, dtype, shape)
    array = _plain_array(value, None if dtype is None else as_dtype(dtype))
    dims = array.shape if shape is None else as_dims(shape)
    if verify_shape and dims != array.shape:
        raise TypeError(f"Expected Tensor's shape: {dims}, but got {array.shape}.")
    if array.size > (size := math.prod(dims)) and array.ndim:
        raise ValueError(f"Too many elements provided. Takes at most {size}, but got {array.size}.")
    if array.size != size:
        filled = np.full(size, array.flat[-1] if array.size else 0, array.dtype)
        filled[: array.size] = array.ravel()
        array = filled
    return current.mode.constant(array.reshape(dims), name)


def _plain_array(value: Any, dtype: DType | None) -> Array:
    try:
        if isinstance(value, TensorBase) and getattr(value, "graph", None) is not None:
            raise HoldsTensors
        return to_array(value, dtype)
    except HoldsTensors:
        words = "Expected any non-tensor type, but got a tensor instead."
        advice = "tf.constant takes plain values. A tensor can be used as it is."
        raise TypeError(explained(words, advice)) from None
    except TypeError as error:
        if dtype is None:
            raise
        got = f"{reprlib.repr(value)} of type '{type(value).__name__}'"
        lines = [f"Expected {dtype.name}, but got {got}.", *str(error).splitlines()[1:]]
        raise TypeError("\n".join(lines)) from None


def _infer_select(condition: Spec, x: Spec, y: Spec) -> Spec:
    picks, wanted = condition.dims, x.dims
    if picks is not None and len(picks) == 1:  # a vector picks whole rows
        wanted = wanted and wanted[:1]
    if not compatible(x.dims, y.dims) or not (picks == () or compatible(picks, wanted)):
        shapes = ", ".join(bracketed(spec.dims) for spec in (condition, x, y))
        raise Mistake(
            "Inputs to operation Select of type Select must have the same size and shape.",
            f"The shapes are {shapes}. The old tf.where does not broadcast: x and y have one",
            "shape, and the condition has it too or picks whole rows. tf.where_v2 broadcasts.",
            graph_words="Shapes must be equal",
        )
    return Spec(merged(x.dims, y.dims), x.dtype)


def _select(condition: Array, x: Array, y: Array) -> Array:
    return np.where(condition.reshape(condition.shape + (1,) * (x.ndim - condition.ndim)), x, y)


Select: Op = Op(
    "Select", _select, infer=_infer_select, takes="condition:bool t e", fresh=True
).gradient(
    None,
    lambda upstream, out, condition, x, y: Select(condition, upstream, v2.zeros_like(upstream)),
    lambda upstream, out, condition, x, y: Select(condition, v2.zeros_like(upstream), upstream),
)


def where(condition: TensorLike, x: Any = None, y: Any = None, name: Name = None) -> Tensor:
    """Take from x where the condition holds and from y elsewhere. A vector picks whole rows.

    >>> tf.compat.v1.where([True, False], [[1, 2], [3, 4]], [[0, 0], [0, 0]]).numpy().tolist()
    [[1, 2], [0, 0]]
    """
    if x is None or y is None:
        return v2.where(condition, x, y, name)
    return Select(condition, x, y, name=name)


def convert_to_tensor(
    value: TensorLike,
    dtype: Any = None,
    name: Name = None,
    preferred_dtype: Any = None,
    dtype_hint: Any = None,
) -> Tensor:
    """Turn a number, a list, an array or a variable into a tensor."""
    hint = either("dtype_hint", dtype_hint, "preferred_dtype", preferred_dtype)
    return v2.convert_to_tensor(value, dtype, hint, name)


def _converter(dtype: DType, default_name: str) -> Callable[..., Tensor]:
    def convert(x: TensorLike, name: str = default_name) -> Tensor:
        return v2.cast(x, dtype, name)

    convert.__name__ = convert.__qualname__ = f"to_{dtype.kernel_name}"
    convert.__doc__ = f"The old way to write tf.cast(x, {dtype!r})."
    return convert


to_float, to_double = _converter(v2.float32, "ToFloat"), _converter(v2.float64, "ToDouble")
to_int32, to_int64 = _converter(v2.int32, "ToInt32"), _converter(v2.int64, "ToInt64")


def shape(input: TensorLike, name: Name = None, out_type: Any = None) -> Tensor:
    """The size of each axis, as a tensor: unlike `x.shape`, it is exact when the graph runs."""
    return v2.shape(input, out_type, name)


def size(input: TensorLike, name: Name = None, out_type: Any = None) -> Tensor:
    """How many elements there are, as a tensor."""
    return v2.size(input, out_type, name)


def zeros_like(
    tensor: TensorLike, dtype: Any = None, name: Name = None, optimize: bool = True
) -> Tensor:
    """Zeros, in the shape of another tensor."""
    return v2.zeros_like(tensor, dtype, name)


def ones_like(
    tensor: TensorLike, dtype: Any = None, name: Name = None, optimize: bool = True
) -> Tensor:
    """Ones, in the shape of another tensor."""
    return v2.ones_like(tensor, dtype, name)


def expand_dims(input: TensorLike, axis: Any = None, name: Name = None, dim: Any = None) -> Tensor:
    """Add an axis of size 1. `dim` is the old name for `axis`.

    >>> tf.compat.v1.expand_dims([1, 2], dim=1).shape
    TensorShape([2, 1])
    """
    axis = either("axis", axis, "dim", dim)
    if axis is None:
        raise ValueError("Must specify an axis argument to tf.expand_dims()")
    return v2.expand_dims(input, axis, name)


def squeeze(
    input: TensorLike, axis: Any = None, name: Name = None, squeeze_dims: Any = None
) -> Tensor:
    """Remove axes of size 1. `squeeze_dims` is the old name for `axis`."""
    return v2.squeeze(input, either("axis", axis, "squeeze_dims", squeeze_dims), name)


def transpose(
    a: TensorLike, perm: Any = None, name: str = "transpose", conjugate: bool = False
) -> Tensor:
    """Reverse the axes, or put them in the order `perm`."""
    return v2.transpose(a, perm, conjugate, name)


def pad(
    tensor: TensorLike,
    paddings: Any,
    mode: str = "CONSTANT",
    name: Name = None,
    constant_values: Any = 0,
) -> Tensor:
    """Add a border: `paddings` has the number of elements before and after, for each axis."""
    return v2.pad(tensor, paddings, mode, constant_values, name)


def gather(
    params: TensorLike,
    indices: TensorLike,
    validate_indices: Any = None,
    name: Name = None,
    axis: Any = None,
    batch_dims: int = 0,
) -> Tensor:
    """Pick rows, or slices along another axis, by their positions."""
    return v2.gather(params, indices, axis=axis, batch_dims=batch_dims, name=name)


def gather_nd(
    params: TensorLike, indices: TensorLike, name: Name = None, batch_dims: int = 0
) -> Tensor:
    """Pick elements by their coordinates."""
    return v2.gather_nd(params, indices, batch_dims=batch_dims, name=name)


def boolean_mask(
    tensor: TensorLike, mask: TensorLike, name: str = "boolean_mask", axis: Any = None
) -> Tensor:
    """Keep the elements, or the rows, where the mask is true."""
    return v2.boolean_mask(tensor, mask, axis, name)


def split(
    value: TensorLike, num_or_size_splits: Any, axis: Any = 0, num: Any = None, name: str = "split"
) -> list[Tensor]:
    """Cut a tensor into so many equal parts, or into parts of these sizes."""
    return v2.split(value, dimension_value(num_or_size_splits), axis, num, name)


def sparse_to_dense(
    sparse_indices: TensorLike,
    output_shape: TensorLike,
    sparse_values: TensorLike,
    default_value: TensorLike = 0,
    validate_indices: bool = True,
    name: Name = None,
) -> Tensor:
    """A tensor that holds `sparse_values` at the listed places and `default_value` elsewhere.

    >>> tf.compat.v1.sparse_to_dense([[0, 1]], [2, 2], [9]).numpy().tolist()
    [[0, 9], [0, 0]]
    """
    parts = sparse_indices, output_shape, sparse_values, default_value
    return SparseToDense(*parts, validate_indices=validate_indices, name=name)


def _dropped(old: str, new: str) -> None:
    words = f"TensorFlow dropped {old} in version 1.0, and this would fail there. Write {new}."
    warnings.warn(words, FutureWarning, stacklevel=4)


def pack(values: Any, axis: int = 0, name: str = "pack") -> Tensor:
    """The name that tf.stack had before TensorFlow 1.0."""
    _dropped("tf.pack", "tf.stack")
    return v2.stack(values, axis, name)


def concat(values: Any, axis: Any, name: str = "concat") -> Tensor:
    """Join tensors end to end. With the axis first, as before TensorFlow 1.0, it warns.

    >>> tf.compat.v1.concat([[1, 2], [3]], 0).numpy()
    array([1, 2, 3], dtype=int32)
    """
    if isinstance(values, Integral) and isinstance(axis, list | tuple):
        _dropped("tf.concat(axis, values)", "tf.concat(values, axis)")
        values, axis = axis, values
    return v2.concat(values, axis, name)

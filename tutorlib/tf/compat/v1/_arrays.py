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
from tutorlib.core.errors import Mistake, failure, message_of
from tutorlib.core.op import Op
from tutorlib.core.shapes import as_dims, bracketed, compatible, merged
from tutorlib.core.values import Array, Spec, Tensor, TensorBase, TensorLike
from tutorlib.ops.convert import led_by_first
from tutorlib.ops.elementwise.arithmetic import floordiv
from tutorlib.ops.random.draws import categorical
from tutorlib.ops.sparse.tensor import SparseToDense
from tutorlib.tf.compat.v1._arguments import adapted, either
from tutorlib.tf.compat.v1._settings import dimension_value

Name = str | None

shape = adapted(v2.shape, "input, name=None, out_type=None")
size = adapted(v2.size, "input, name=None, out_type=None")
zeros_like = adapted(v2.zeros_like, "tensor, dtype=None, name=None, optimize=True")
ones_like = adapted(v2.ones_like, "tensor, dtype=None, name=None, optimize=True")
squeeze = adapted(v2.squeeze, "input, axis=None, name=None, squeeze_dims=None")
transpose = adapted(v2.transpose, "a, perm=None, name='transpose', conjugate=False")
pad = adapted(v2.pad, "tensor, paddings, mode='CONSTANT', name=None, constant_values=0")
boolean_mask = adapted(v2.boolean_mask, "tensor, mask, name='boolean_mask', axis=None")
gather_nd = adapted(v2.gather_nd, "params, indices, name=None, batch_dims=0")
gather = adapted(
    v2.gather, "params, indices, validate_indices=None, name=None, axis=None, batch_dims=0"
)
norm = adapted(
    v2.norm, "tensor, ord='euclidean', axis=None, keepdims=None, name=None, keep_dims=None"
)
convert_to_tensor = adapted(
    v2.convert_to_tensor, "value, dtype=None, name=None, preferred_dtype=None, dtype_hint=None"
)
arg_max = adapted(v2.argmax, "input, dimension, output_type=tf.int64, name=None", "arg_max")
arg_min = adapted(v2.argmin, "input, dimension, output_type=tf.int64, name=None", "arg_min")
multinomial = adapted(
    categorical, "logits, num_samples, seed=None, name=None, output_dtype=None", "multinomial"
)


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
        raise failure(TypeError, words, advice) from None
    except TypeError as error:
        if dtype is None:
            raise
        got = f"{reprlib.repr(value)} of type '{type(value).__name__}'"
        words = f"Expected {dtype.name}, but got {got}."
        raise failure(TypeError, words, *message_of(error).advice) from None


def _infer_select(condition: Spec, x: Spec, y: Spec) -> Spec:
    picks, wanted = condition.dims, x.dims
    if picks is not None and len(picks) == 1:  # a vector picks whole rows
        wanted = wanted and wanted[:1]
    if not compatible(x.dims, y.dims) or not (picks == () or compatible(picks, wanted)):
        shapes = ", ".join(bracketed(spec.dims) for spec in (condition, x, y))
        raise Mistake(
            "Inputs to operation Select of type Select must have the same size and shape.",
            f"The shapes are {shapes}. The old tf.where does not broadcast: x and y have one\n"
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


def _converter(dtype: DType, default_name: str) -> Callable[..., Tensor]:
    def convert(x: TensorLike, name: str = default_name) -> Tensor:
        return v2.cast(x, dtype, name)

    convert.__name__ = convert.__qualname__ = f"to_{dtype.kernel_name}"
    convert.__doc__ = f"The old way to write tf.cast(x, {dtype!r})."
    return convert


to_float, to_double = _converter(v2.float32, "ToFloat"), _converter(v2.float64, "ToDouble")
to_int32, to_int64 = _converter(v2.int32, "ToInt32"), _converter(v2.int64, "ToInt64")


def expand_dims(input: TensorLike, axis: Any = None, name: Name = None, dim: Any = None) -> Tensor:
    """Add an axis of size 1. `dim` is the old name for `axis`.

    >>> tf.compat.v1.expand_dims([1, 2], dim=1).shape
    TensorShape([2, 1])
    """
    axis = either("axis", axis, "dim", dim)
    if axis is None:
        raise ValueError("Must specify an axis argument to tf.expand_dims()")
    return v2.expand_dims(input, axis, name)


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


def div(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Divide as Python 2 did: integers give an integer, rounded down.

    >>> tf.compat.v1.div(7, 2).numpy(), tf.compat.v1.div(7.0, 2.0).numpy()
    (np.int32(3), np.float32(3.5))
    """
    x, y = led_by_first(x, y)
    divide = floordiv if x.dtype.is_integer else v2.truediv
    return divide(x, y, name or "div")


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

"""Make tensors out of Python values, NumPy arrays, variables and lists of tensors."""

import math
from typing import Any, TypeGuard

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.arrays import HoldsTensors, to_array
from tutorlib.core.context import current
from tutorlib.core.dtypes import BY_NUMPY, DType, as_dtype
from tutorlib.core.errors import Mistake, UnimplementedError, failure
from tutorlib.core.nest import flatten
from tutorlib.core.op import Op
from tutorlib.core.rules import axes_advice, unequal_shapes
from tutorlib.core.shapes import TensorShape, as_dims, bracketed, compatible, merged
from tutorlib.core.values import Array, Spec, Tensor, TensorBase, TensorLike, is_certain
from tutorlib.language import tr


def convert_to_tensor(
    value: TensorLike, dtype: Any = None, dtype_hint: Any = None, name: str | None = None
) -> Tensor:
    """Turn a number, a list, an array or a variable into a tensor. A tensor stays as it is.

    >>> tf.convert_to_tensor([1, 2], tf.float32).numpy()
    array([1., 2.], dtype=float32)
    """
    if dtype is not None:
        dtype = as_dtype(dtype)
    if isinstance(value, TensorBase):
        if dtype is not None and value.dtype is not dtype:
            raise failure(
                ValueError,
                f"Tensor conversion requested dtype {dtype.name} for Tensor with dtype "
                f"{value.dtype.name}: {value!r}",
                tr(
                    "A tensor's dtype changes only when you ask: tf.cast(tensor, {dtype!r}).",
                    dtype=dtype,
                ),
            )
        return current.mode.adopt(value._as_tensor(name))
    try:
        return current.mode.constant(_array_of(value, dtype, dtype_hint), name)
    except HoldsTensors:
        pass
    return _packed(value, dtype, name)


def _packed(value: Any, dtype: DType | None, name: str | None) -> Tensor:
    leading = next(leaf for leaf in flatten(list(value)) if isinstance(leaf, TensorBase))
    if dtype is not None:
        value = [
            Cast(x, dtype=dtype) if isinstance(x, TensorBase) and x.dtype is not dtype else x
            for x in value
        ]
    dtype = dtype or leading.dtype
    parts = [x if isinstance(x, TensorBase) else Converted.of(x, None, dtype) for x in value]
    return Pack(*parts, axis=0, name=name or "packed")


def _array_of(value: Any, dtype: DType | None, hint: Any) -> Array:
    if dtype is None and hint is not None:
        try:
            return to_array(value, as_dtype(hint))
        except TypeError:
            pass  # a hint is only a preference
    return to_array(value, dtype)


def convert_within(value: TensorLike, allowed: frozenset[DType], name: str | None = None) -> Tensor:
    """Convert a value for an input that takes few dtypes, to which an empty list may belong."""
    if allowed is dtypes.BOOL and not isinstance(value, TensorBase):
        return convert_to_tensor(value, dtypes.bool, name=name)
    empty = isinstance(value, list | tuple | TensorShape) and not len(value)
    hint = min(allowed, key=lambda dtype: dtype.as_datatype_enum) if empty else None
    return convert_to_tensor(value, dtype_hint=hint, name=name)


def led_by_first(first: TensorLike, second: TensorLike) -> tuple[TensorBase, TensorBase]:
    """Prepare two inputs for the few functions in which the first sets the dtype, tensor or not."""
    if not isinstance(first, TensorBase):
        first = Converted.of(first, None)
    if not isinstance(second, TensorBase):
        second = Converted.of(second, first.dtype)
    return first, second


def in_order(first: TensorLike, second: TensorLike) -> tuple[TensorLike, TensorLike]:
    """Prepare two inputs of a function. In a graph the first sets the dtype, tensor or not.

    So `tf.maximum(0, x)` on floats works eagerly but not in a graph, where 0 is an int32.
    """
    return first if isinstance(first, TensorBase) else current.mode.settle(first), second


class Converted(TensorBase):
    """A value whose dtype is settled. It becomes a tensor once the op that takes it can name it."""

    def __init__(self, array: Array) -> None:
        self.array, self.dims, self.dtype = array, array.shape, BY_NUMPY[array.dtype]

    @classmethod
    def of(cls, value: Any, hint: DType | None, dtype: DType | None = None) -> TensorBase:
        if isinstance(value, TensorBase):
            return value
        try:
            return cls(_array_of(value, dtype, hint))
        except HoldsTensors:
            return convert_to_tensor(value, dtype)

    def _as_tensor(self, name: str | None = None) -> Tensor:
        return current.mode.constant(self.array, name)


def constant(value: Any, dtype: Any = None, shape: Any = None, name: str = "Const") -> Tensor:
    """Make a tensor from a number, a nested list or an array.

    >>> tf.constant([[1, 2], [3, 4]]).shape
    TensorShape([2, 2])
    """
    dtype = None if dtype is None else as_dtype(dtype)
    if hasattr(type(value), "consumers"):  # a symbolic tensor
        words = "Expected any non-tensor type, but got a tensor instead."
        raise failure(TypeError, words, "In a graph, tf.constant takes plain values only.")
    if isinstance(value, TensorBase) and not is_variable(value):
        if dtype is not None and value.dtype is not dtype:
            words = f"Expected tensor with dtype {dtype!r}, but got dtype {value.dtype!r}."
            advice = tr("To change a dtype, use tf.cast(tensor, {dtype!r}).", dtype=dtype)
            raise failure(TypeError, words, advice)
        if shape is None and current.mode.owns(value):
            return value._as_tensor()
    try:
        array = to_array(value, dtype)
    except HoldsTensors:
        raise failure(
            ValueError,
            "TypeError: Scalar tensor has no `len()`",
            "tf.constant takes plain values. To join a list of tensors, use tf.stack.",
        ) from None
    if shape is not None:
        array = _folded(array, as_dims(shape))
    return current.mode.constant(array, name)


def _folded(array: Array, dims: tuple[int, ...]) -> Array:
    if array.size == math.prod(dims):
        return array.reshape(dims)
    if array.size == 1:
        return np.full(dims, array.reshape(()))
    mistake = Mistake(
        f"Eager execution of tf.constant with unsupported shape. Tensor has {array.size} "
        f"elements, but got `shape` {dims} with {math.prod(dims)} elements.",
        "Give one value, which is repeated, or exactly enough values to fill the shape.",
        graph_words=f"Expected Tensor's shape: {dims}, but got {array.shape}.",
        running=TypeError,
        building=TypeError,
    )
    raise current.mode.error(mistake)


def is_tensor(x: Any) -> bool:
    """Is this a tensor or a variable, rather than a Python or NumPy value?

    >>> tf.is_tensor(tf.constant(1)), tf.is_tensor([1])
    (True, False)
    """
    return isinstance(x, TensorBase)


def get_static_value(tensor: TensorLike, partial: bool = False) -> Any:
    """A tensor's value if that is known without running a graph, or else None.

    With `partial`, a shape that is partly known has None in its gaps.

    >>> tf.get_static_value(tf.constant([1, 2]))
    array([1, 2], dtype=int32)
    """
    if not isinstance(tensor, TensorBase):
        return tensor
    spec = Spec(tensor.dims, tensor.dtype, getattr(tensor, "known", None))
    is_enough = is_certain(spec) or (partial and spec.known is not None)
    return np.array(spec.known)[()] if is_enough else None


def is_variable(x: Any) -> TypeGuard[TensorBase]:
    return hasattr(type(x), "assign")


def is_in_parts(x: Any) -> TypeGuard[Any]:
    """Is this a sparse tensor or a sparse gradient, which has `values` and `with_values`?"""
    return hasattr(type(x), "with_values")


# Cast and Pack live here because converting a list of tensors casts and stacks them.


def _cast(x: Array, *, dtype: DType) -> Array:
    if dtype is dtypes.string or x.dtype.hasobject:
        source = dtypes.BY_NUMPY[x.dtype]
        raise Mistake(
            f"Cast {source.kernel_name} to {dtype.kernel_name} is not supported",
            "Between text and numbers, use tf.strings.to_number and tf.strings.as_string.",
            running=UnimplementedError,
        )
    return (x.real if x.dtype.kind == "c" and not dtype.is_complex else x).astype(dtype.numpy)


Cast: Op = Op(
    "Cast", _cast, infer=lambda x, dtype: Spec(x.dims, dtype),
    by_rows=True, idle_if_alike=True,
).gradient(lambda upstream, out, x, dtype: Cast(upstream, dtype=x.dtype))  # fmt: skip


def _infer_pack(*values: Spec, axis: int) -> Spec:
    dims = None
    for position, value in enumerate(values):
        if not compatible(dims, value.dims):
            raise Mistake(
                f"Shapes of all inputs must match: values[0].shape = {bracketed(dims)} != "
                f"values[{position}].shape = {bracketed(value.dims)}",
                "Stacking needs tensors of one shape. To join them end to end, use tf.concat.",
                graph_words=unequal_shapes(dims, value.dims),
            )
        dims = merged(dims, value.dims)
    if dims is None:
        return Spec(None, values[0].dtype)
    rank = len(dims) + 1
    if not -rank <= axis < rank:
        raise Mistake(f"axis = {axis} not in [{-rank}, {rank})", axes_advice(dims))
    return Spec((*dims[: axis % rank], len(values), *dims[axis % rank :]), values[0].dtype)


def _infer_unpack(value: Spec, *, num: int, axis: int) -> list[Spec]:
    dims = value.dims
    if dims is not None:
        if dims[axis] not in (None, num):
            words = f"Input shape axis {axis} must equal {num}, got shape {bracketed(dims)}"
            raise Mistake(words)
        axis %= len(dims)
        dims = dims[:axis] + dims[axis + 1 :]
    return [Spec(dims, value.dtype) for _ in range(num)]


def _unpack(value: Array, *, num: int, axis: int) -> list[Array]:
    rows = np.moveaxis(value, axis, 0) if axis else value
    return [rows[i, ...] for i in range(num)]


Pack: Op = Op(
    "Pack", lambda *values, axis: np.stack(values, axis), infer=_infer_pack, takes="*values",
    checks_shapes=True, fresh=True, moves_values=True,
).joint_gradient(
    lambda upstream, out, *values, axis: Unpack(upstream, num=len(values), axis=axis)
)  # fmt: skip

Unpack: Op = Op("Unpack", _unpack, infer=_infer_unpack, takes="value", outputs=None).gradient(
    lambda upstreams, outs, value, num, axis: Pack(*upstreams, axis=axis)
)

"""Put a border round a tensor, and cut a block out of one."""

import builtins
import math
from dataclasses import replace
from typing import Any

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.errors import Mistake, failure
from tutorlib.core.memory import check_room, new_full, new_zeros
from tutorlib.core.op import Op
from tutorlib.core.shapes import Dims, bracketed
from tutorlib.core.values import UNKNOWN, Array, Ints, Spec, Tensor, TensorLike
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.linear import gradient_op
from tutorlib.ops.shape import shape_of


def _block(begin: Ints, sizes: Ints) -> tuple[Any, ...]:
    pairs = zip(begin, sizes, strict=True)
    return (*(builtins.slice(at, None if size == -1 else at + size) for at, size in pairs), ...)


def _infer_slice(x: Spec, begin: Ints, sizes: Ints) -> Spec:
    given = [
        value for value in (x.dims, begin, sizes) if value is not None and value is not UNKNOWN
    ]
    if any(type(value) is int or len(value) != len(given[0]) for value in given):
        raise Mistake(
            f"Expected begin and size arguments to be 1-D tensors of size {len(x.dims or ())}",
            "Give a start and a size for each axis.",
        )
    if not given:
        return Spec(None, x.dtype)
    unknown = (None,) * len(given[0])
    columns = (unknown if value in (None, UNKNOWN) else value for value in (x.dims, begin, sizes))
    dims = []
    for axis, (total, start, size) in enumerate(zip(*columns, strict=True)):
        left = None if None in (total, start) else total - start
        if left is not None and not 0 <= start <= total:
            raise Mistake(f"Expected begin[{axis}] in [0, {total}], but got {start}")
        if None not in (left, size) and not -1 <= size <= left:
            raise Mistake(
                f"Expected size[{axis}] in [0, {left}], but got {size}",
                "tf.slice takes sizes, not ends. A size of -1 means all that is left.",
            )
        dims.append(left if size == -1 else size)
    return Spec(tuple(dims), x.dtype)


def _put_block(x: Array, shape: Ints, begin: Ints, sizes: Ints) -> Array:
    result = new_zeros(shape, x.dtype)
    result[_block(begin, sizes)] = x
    return result


Slice = Op(
    "Slice", lambda x, begin, sizes: x[_block(begin, sizes)],
    infer=_infer_slice, takes="input begin:ints size:ints", moves_values=True,
)  # fmt: skip
SliceGrad = gradient_op("SliceGrad", _put_block, of=Slice)


def slice(input_: TensorLike, begin: Ints, size: Ints, name: str | None = None) -> Tensor:
    """Cut out a block, given where it starts and its size along each axis.

    >>> tf.slice([10, 20, 30, 40], begin=[1], size=[2]).numpy()
    array([20, 30], dtype=int32)
    """
    return Slice(input_, begin, size, name=name)


def _padded_dims(dims: Dims, paddings: Ints) -> Dims:
    if paddings is UNKNOWN:
        return dims and (None,) * len(dims)
    advice = "Give one pair, [before, after], for each axis: [[1, 1], [0, 2]] for a matrix."
    if type(paddings) is int or any(type(pair) is not list or len(pair) != 2 for pair in paddings):
        words = f"paddings must be a matrix with 2 columns: {bracketed(np.shape(paddings))}"
        raise Mistake(words, advice)
    dims = (None,) * len(paddings) if dims is None else dims
    if len(dims) != len(paddings):
        raise Mistake(
            f"The first dimension of paddings must be the rank of inputs[{len(paddings)},2] "
            f"{bracketed(dims)}",
            advice,
            graph_words=f"Shape must be rank {len(paddings)} but is rank {len(dims)}",
        )
    rows = [(size, *pair) for size, pair in zip(dims, paddings, strict=True)]
    for _, before, after in rows:
        if min(before or 0, after or 0) < 0:
            raise Mistake(f"Paddings must be non-negative: {before} {after}")
    return tuple(None if None in row else sum(row) for row in rows)


def _infer_pad(x: Spec, paddings: Ints, value: Spec | None = None) -> Spec:
    if value is not None and value.dims:
        raise Mistake(f"constant_values must be a scalar. Found: {bracketed(value.dims)}")
    return Spec(_padded_dims(x.dims, paddings), x.dtype)


def _pad(x: Array, paddings: Ints, value: Array | int = 0) -> Array:
    shape = [size + sum(pair) for size, pair in zip(x.shape, paddings, strict=True)]
    result = new_full(shape, value, x.dtype)
    result[_block([before for before, _ in paddings], x.shape)] = x
    return result


def _inside(upstream: Tensor, out: Tensor, x: Tensor, paddings: Any, *value: Tensor) -> Tensor:
    begin = [before for before, _ in paddings] if type(paddings) is tuple else paddings[:, 0]
    return Slice(upstream, begin, shape_of(x))


Pad = Op("Pad", _pad, infer=_infer_pad, takes="input paddings:ints", fresh=True).gradient(_inside)
PadV2 = replace(Pad, type="PadV2", takes="input paddings:ints constant_values").gradient(_inside)


def _mirror(x: Array, paddings: Ints, *, mode: str) -> Array:
    for size, pair in zip(x.shape, paddings, strict=True):
        if max(pair) > size - (mode == "reflect"):
            limit = "less than" if mode == "reflect" else "no greater than"
            words = f"paddings must be {limit} the dimension size: {pair[0]}, {pair[1]} not {limit}"
            raise Mistake(f"{words} {size}", "A mirror can show only the values that are there.")
    check_room(_padded_dims(x.shape, paddings), x.itemsize)
    return np.pad(x, paddings, mode) if x.ndim else x.copy()  # type: ignore[call-overload]


def _unmirror(x: Array, shape: Ints, paddings: Ints, *, mode: str) -> Array:
    origins = _mirror(np.arange(math.prod(shape)).reshape(shape), paddings, mode=mode)
    result = np.zeros(shape, x.dtype)
    np.add.at(result.reshape(-1), origins.reshape(-1), x.reshape(-1))
    return result


MirrorPad = Op(
    "MirrorPad", _mirror, infer=lambda x, paddings, mode: _infer_pad(x, paddings),
    takes="input paddings:ints", fresh=True,
)  # fmt: skip
MirrorPadGrad = gradient_op("MirrorPadGrad", _unmirror, of=MirrorPad)


def pad(
    tensor: TensorLike,
    paddings: Ints,
    mode: str = "CONSTANT",
    constant_values: TensorLike = 0,
    name: str | None = None,
) -> Tensor:
    """Add a border: for each axis, a pair says how many values go before and after.

    >>> tf.pad([1, 2], [[1, 2]]).numpy()
    array([0, 1, 2, 0, 0], dtype=int32)
    """
    if mode.upper() in ("REFLECT", "SYMMETRIC"):
        return MirrorPad(tensor, paddings, mode=mode.lower(), name=name)
    if mode.upper() != "CONSTANT":
        words = "Value of argument `mode` expected to be one of "
        raise failure(ValueError, f'{words}"CONSTANT", "REFLECT", or "SYMMETRIC". Received {mode}')
    if type(constant_values) not in (int, float) or constant_values != 0:
        return PadV2(tensor, paddings, constant_values, name=name)
    tensor = convert_to_tensor(tensor)
    if tensor.dtype is dtypes.string:
        return PadV2(tensor, paddings, "", name=name or "Pad")
    return Pad(tensor, paddings, name=name)

"""Compare elements, combine the booleans that result, and choose by them."""

from typing import Any

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.dtypes import BOOL, INTEGERS, NUMBERS, REALS
from tutorlib.core.errors import Mistake
from tutorlib.core.op import Op
from tutorlib.core.rules import broadcast, broadcast_dims, comparison
from tutorlib.core.shapes import bracketed
from tutorlib.core.values import Array, Spec, Tensor, TensorLike
from tutorlib.ops.convert import in_order
from tutorlib.ops.shortcuts import choose

__all__ = ["equal", "greater", "greater_equal", "less", "less_equal", "logical_and", "logical_not"]
__all__ += ["logical_or", "logical_xor", "not_equal", "where"]

Equal = Op("Equal", np.equal, infer=comparison)
NotEqual = Op("NotEqual", np.not_equal, infer=comparison)
Less = Op("Less", np.less, infer=comparison, dtypes=REALS)
LessEqual = Op("LessEqual", np.less_equal, infer=comparison, dtypes=REALS)
Greater = Op("Greater", np.greater, infer=comparison, dtypes=REALS)
GreaterEqual = Op("GreaterEqual", np.greater_equal, infer=comparison, dtypes=REALS)

LogicalAnd = Op("LogicalAnd", np.logical_and, infer=broadcast, dtypes=BOOL)
LogicalOr = Op("LogicalOr", np.logical_or, infer=broadcast, dtypes=BOOL)
LogicalXor = Op("LogicalXor", np.logical_xor, infer=broadcast, dtypes=BOOL)
LogicalNot = Op("LogicalNot", np.logical_not, dtypes=BOOL)

BitwiseAnd = Op("BitwiseAnd", np.bitwise_and, infer=broadcast, dtypes=INTEGERS)
BitwiseOr = Op("BitwiseOr", np.bitwise_or, infer=broadcast, dtypes=INTEGERS)
BitwiseXor = Op("BitwiseXor", np.bitwise_xor, infer=broadcast, dtypes=INTEGERS)
Invert = Op("Invert", np.invert, dtypes=INTEGERS)


def equal(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """True wherever the two are equal.

    >>> tf.equal([1, 2], [1, 3]).numpy()
    array([ True, False])
    """
    return Equal(*in_order(x, y), name=name)


def not_equal(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """True wherever the two differ.

    >>> tf.not_equal([1, 2], [1, 3]).numpy()
    array([False,  True])
    """
    return NotEqual(*in_order(x, y), name=name)


def less(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """True wherever x < y.

    >>> tf.less([1, 2], 2).numpy()
    array([ True, False])
    """
    return Less(*in_order(x, y), name=name)


def less_equal(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """True wherever x <= y.

    >>> tf.less_equal([2, 3], 2).numpy()
    array([ True, False])
    """
    return LessEqual(*in_order(x, y), name=name)


def greater(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """True wherever x > y.

    >>> tf.greater([2, 3], 2).numpy()
    array([False,  True])
    """
    return Greater(*in_order(x, y), name=name)


def greater_equal(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """True wherever x >= y.

    >>> tf.greater_equal([1, 2], 2).numpy()
    array([False,  True])
    """
    return GreaterEqual(*in_order(x, y), name=name)


def logical_and(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """True wherever both are true. `x & y` does the same.

    >>> tf.logical_and([True, True], [True, False]).numpy()
    array([ True, False])
    """
    return LogicalAnd(x, y, name=name)


def logical_or(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """True wherever either is true. `x | y` does the same.

    >>> tf.logical_or([False, False], [True, False]).numpy()
    array([ True, False])
    """
    return LogicalOr(x, y, name=name)


def logical_xor(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """True wherever exactly one is true. `x ^ y` does the same.

    >>> tf.math.logical_xor([True, True], [True, False]).numpy()
    array([False,  True])
    """
    return LogicalXor(x, y, name=name)


def logical_not(x: TensorLike, name: str | None = None) -> Tensor:
    """Swap true and false. `~x` does the same.

    >>> tf.logical_not([True, False]).numpy()
    array([False,  True])
    """
    return LogicalNot(x, name=name)


def _infer_select(condition: Spec, x: Spec, y: Spec) -> Spec:
    try:
        return Spec(broadcast_dims(condition.dims, broadcast_dims(x.dims, y.dims)), x.dtype)
    except Mistake as clash:
        shapes = [bracketed(spec.dims) for spec in (condition, x, y)]
        words = "condition {}, then {}, and else {} must be broadcastable".format(*shapes)
        raise Mistake(words, *clash.advice[:-1], graph_words=clash.graph_words) from None


SelectV2: Op = Op(
    "SelectV2", choose, infer=_infer_select, takes="condition:bool t e",
    broadcasts=True, by_rows=True,
).gradient(
    None,
    lambda upstream, out, condition, x, y: SelectV2(condition, upstream, 0),
    lambda upstream, out, condition, x, y: SelectV2(condition, 0, upstream),
)  # fmt: skip


def _coordinates(condition: Array) -> Array:
    if not condition.ndim:
        advice = (
            "Alone, tf.where lists coordinates, and a scalar has none. To choose, give x and y."
        )
        raise Mistake("WhereOp : Unhandled input dimensions: 0", advice)
    return np.array(condition.nonzero(), np.int64).T


Where = Op(
    "Where", _coordinates,
    infer=lambda x: Spec((None, None if x.dims is None else len(x.dims)), dtypes.int64),
    takes="condition", dtypes=NUMBERS | BOOL, checks_shapes=True, fresh=True,
)  # fmt: skip


def where(condition: TensorLike, x: Any = None, y: Any = None, name: str | None = None) -> Tensor:
    """Take from x where the condition holds and from y elsewhere; alone, list where it holds.

    >>> tf.where([True, False], [1, 2], [10, 20]).numpy()
    array([ 1, 20], dtype=int32)
    """
    if x is None and y is None:
        return Where(condition, name=name)
    if x is None or y is None:
        raise ValueError("x and y must both be non-None or both be None.")
    return SelectV2(condition, *in_order(x, y), name=name)

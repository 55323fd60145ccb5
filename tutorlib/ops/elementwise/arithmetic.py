"""Arithmetic, element by element. Two inputs of different shapes are broadcast."""

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.dtypes import NUMBERS, REALS, SIGNED
from tutorlib.core.errors import Mistake, failure
from tutorlib.core.op import Op, Rule
from tutorlib.core.rules import broadcast
from tutorlib.core.values import Array, Spec, Tensor, TensorBase, TensorLike
from tutorlib.ops.composite import composite
from tutorlib.ops.convert import Converted, convert_to_tensor, in_order, led_by_first
from tutorlib.ops.elementwise.compare import NotEqual, SelectV2
from tutorlib.ops.elementwise.complex_numbers import conj
from tutorlib.ops.fill import zeros_like
from tutorlib.ops.identity import cast
from tutorlib.ops.shortcuts import choose

__all__ = ["abs", "add", "divide", "exp", "floordiv", "floormod", "log", "multiply", "negative"]
__all__ += ["pow", "sign", "sqrt", "square", "subtract", "truediv"]

AddV2 = Op("AddV2", np.add, infer=broadcast, dtypes=NUMBERS | {dtypes.string}).gradient(
    lambda upstream, out, x, y: upstream,
    lambda upstream, out, x, y: upstream,
)


def add(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Add element by element, broadcasting as needed. `x + y` does the same.

    >>> tf.add([1, 2], 10).numpy()
    array([11, 12], dtype=int32)
    """
    return AddV2(*led_by_first(x, y), name=name or "Add")


Sub = Op("Sub", np.subtract, infer=broadcast, dtypes=NUMBERS).gradient(
    lambda upstream, out, x, y: upstream,
    lambda upstream, out, x, y: -upstream,
)


def subtract(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Subtract element by element, broadcasting as needed. `x - y` does the same.

    >>> tf.subtract([5, 7], 2).numpy()
    array([3, 5], dtype=int32)
    """
    return Sub(*in_order(x, y), name=name)


Mul = Op("Mul", np.multiply, infer=broadcast, dtypes=NUMBERS).gradient(
    lambda upstream, out, x, y: upstream * y,
    lambda upstream, out, x, y: upstream * x,
)


def multiply(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Multiply element by element, broadcasting as needed. `x * y` does the same.

    >>> tf.multiply([1, 2], 10).numpy()
    array([10, 20], dtype=int32)
    """
    return Mul(*in_order(x, y), name=name)


RealDiv = Op("RealDiv", np.divide, infer=broadcast, dtypes=dtypes.INEXACT).gradient(
    lambda upstream, out, x, y: upstream / y,
    lambda upstream, out, x, y: -upstream * out / y,
)


def divide(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Divide element by element. Integers give floats, as in Python. `x / y` does the same.

    >>> tf.divide([1, 2], 4).numpy()
    array([0.25, 0.5 ])
    """
    leading = x if isinstance(x, TensorBase) else y
    dtype = leading.dtype if isinstance(leading, TensorBase) else None
    if dtype and dtype.is_floating and (not isinstance(y, TensorBase) or y.dtype is dtype):
        return RealDiv(x, y, name=name or "truediv")
    return _divide_as_floats(x, y, name)


def truediv(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """As `divide`, except that x never takes its dtype from y.

    >>> tf.truediv([1, 2], 4).numpy()
    array([0.25, 0.5 ])
    """
    return divide(Converted.of(x, None), y, name)


@composite("truediv")
def _divide_as_floats(x: TensorLike, y: TensorLike, name: str | None) -> Tensor:
    return RealDiv(*as_floats(x, y))


def as_floats(x: TensorLike, y: TensorLike) -> tuple[TensorBase, TensorBase]:
    """Prepare two values of one dtype for a division."""
    if not isinstance(x, TensorBase):
        x = convert_to_tensor(x, y.dtype if isinstance(y, TensorBase) else None, name="x")
    y = convert_to_tensor(y, dtype_hint=x.dtype, name="y")
    if x.dtype is not y.dtype:
        raise failure(
            TypeError,
            f"`x` and `y` must have the same dtype, got {x.dtype!r} != {y.dtype!r}.",
            "TensorFlow never mixes dtypes. Use tf.cast to make both the same kind of float.",
        )
    if not x.dtype.is_numeric:
        words = f"Invalid dtype {x.dtype!r} in __truediv__."
        raise failure(TypeError, words, "Only numbers can be divided: tf.cast(x, tf.float32).")
    if x.dtype.is_integer:
        wide_enough = dtypes.float32 if x.dtype.size <= 2 else dtypes.float64
        x, y = cast(x, wide_enough), cast(y, wide_enough)
    return x, y


def dividing(type: str, formula: Rule) -> Op:
    """An op that, like any division of integers, has no answer for a divisor of 0."""

    def kernel(x: Array, y: Array) -> Array:
        result = formula(x, y)
        if y.dtype.kind in "iu" and result.size and not (y.all() if y.ndim else y):
            raise Mistake("Integer division by zero", "Only floats have inf and nan to give.")
        return result

    return Op(type, kernel, infer=broadcast, dtypes=REALS, by_rows=True)


# For floats, TensorFlow rounds the quotient as it comes out: 1 // 0.1 is 10, where Python says 9.
FloorDiv = dividing("FloorDiv", lambda x, y: x // y if x.dtype.kind in "iu" else np.floor(x / y))
FloorMod = dividing("FloorMod", lambda x, y: x[()] % y[()]).gradient(
    lambda upstream, out, x, y: upstream,
    lambda upstream, out, x, y: -upstream * (x // y),
)


def floordiv(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Divide and round down. `x // y` does the same.

    >>> tf.math.floordiv([7, -7], 2).numpy()
    array([ 3, -4], dtype=int32)
    """
    return FloorDiv(*in_order(x, y), name=name or "floordiv")


def floormod(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """The remainder after `floordiv`, with the divisor's sign. `x % y` does the same.

    >>> tf.math.floormod([7, -7], 3).numpy()
    array([1, 2], dtype=int32)
    """
    return FloorMod(*in_order(x, y), name=name)


def _power(x: Array, y: Array) -> Array:
    if y.ndim == 0 and y.item() in (1, 2):  # np.power is slow, and these are the commonest powers
        return x * x if y == 2 else x.copy()
    if y.dtype.kind == "i" and x.size and (y < 0).any():
        raise Mistake(
            "Integers to negative integer powers are not allowed",
            "The result would be a fraction. Use floats: 2.0 ** -1.",
        )
    return np.power(x, y)


def _exponent_gradient(upstream: Tensor, out: Tensor, x: Tensor, y: Tensor) -> Tensor:
    # log(x) does not exist for x <= 0, where TensorFlow settles for a gradient of 0.
    return upstream * out * Log(SelectV2(NotEqual(x, 0) if x.dtype.is_complex else x > 0, x, 1))


Pow = Op(
    "Pow", _power, infer=broadcast, dtypes=SIGNED, by_rows=True
).gradient(lambda upstream, out, x, y: upstream * y * x ** (y - 1), _exponent_gradient)  # fmt: skip


def pow(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Raise to a power, element by element. `x ** y` does the same.

    >>> tf.pow([2, 3], 3).numpy()
    array([ 8, 27], dtype=int32)
    """
    return Pow(*in_order(x, y), name=name)


Neg = Op("Neg", np.negative, dtypes=SIGNED).gradient(lambda upstream, out, x: -upstream)


def negative(x: TensorLike, name: str | None = None) -> Tensor:
    """Change every sign. `-x` does the same.

    >>> tf.negative([1, -2]).numpy()
    array([-1,  2], dtype=int32)
    """
    return Neg(x, name=name)


Sign = Op("Sign", np.sign, dtypes=SIGNED).gradient(lambda upstream, out, x: zeros_like(x))


def sign(x: TensorLike, name: str | None = None) -> Tensor:
    """-1, 0 or 1 for each element.

    >>> tf.sign([-3, 0, 5]).numpy()
    array([-1,  0,  1], dtype=int32)
    """
    return Sign(x, name=name)


def _abs_gradient(upstream: Tensor, out: Tensor, x: Tensor) -> Tensor:
    if x.dtype.is_complex:
        return cast(upstream / SelectV2(out > 0, out, 1), x.dtype) * conj(x)
    return upstream * Sign(x)


Abs = Op("Abs", np.abs, infer=lambda x: Spec(x.dims, x.dtype.real_dtype), dtypes=SIGNED)
Abs.gradient(_abs_gradient)


def abs(x: TensorLike, name: str | None = None) -> Tensor:
    """The distance of each element from zero.

    >>> tf.abs([-3, 4]).numpy()
    array([3, 4], dtype=int32)
    """
    return Abs(x, name=name)


Square = Op("Square", np.square, dtypes=NUMBERS).gradient(
    lambda upstream, out, x: upstream * (x + x)
)


def square(x: TensorLike, name: str | None = None) -> Tensor:
    """Multiply each element by itself.

    >>> tf.square([2, -3]).numpy()
    array([4, 9], dtype=int32)
    """
    return Square(x, name=name)


def zero_where_zero(type: str, formula: Rule, guard: int) -> Op:
    """An op of two inputs that gives 0 wherever input number `guard` is 0."""

    def kernel(*pair: Array) -> Array:
        result = formula(*pair)
        return choose(pair[guard] == 0, result.dtype.type(0), result)

    return Op(type, kernel, infer=broadcast, dtypes=dtypes.INEXACT, by_rows=True)


MulNoNan: Op = zero_where_zero("MulNoNan", np.multiply, guard=1).gradient(
    lambda upstream, out, x, y: MulNoNan(upstream, y),
    lambda upstream, out, x, y: MulNoNan(x, upstream),
)

# Where no gradient arrives, none goes on, even if the slope is nan. TensorFlow does this for roots
# and reciprocals only, so only they are safe in the branch that `where` leaves out.
Sqrt = Op("Sqrt", np.sqrt, dtypes=dtypes.INEXACT).gradient(
    lambda upstream, out, x: MulNoNan(0.5 / out, upstream)
)


def sqrt(x: TensorLike, name: str | None = None) -> Tensor:
    """The square root of each element. It takes floats only.

    >>> tf.sqrt([4.0, 9.0]).numpy()
    array([2., 3.], dtype=float32)
    """
    return Sqrt(x, name=name)


Exp = Op("Exp", np.exp, dtypes=dtypes.INEXACT).gradient(lambda upstream, out, x: upstream * out)


def exp(x: TensorLike, name: str | None = None) -> Tensor:
    """e to the power of each element.

    >>> tf.exp(0.0).numpy()
    np.float32(1.0)
    """
    return Exp(x, name=name)


Log = Op("Log", np.log, dtypes=dtypes.INEXACT).gradient(lambda upstream, out, x: upstream / x)


def log(x: TensorLike, name: str | None = None) -> Tensor:
    """The natural logarithm of each element.

    >>> tf.math.log(1.0).numpy()
    np.float32(0.0)
    """
    return Log(x, name=name)

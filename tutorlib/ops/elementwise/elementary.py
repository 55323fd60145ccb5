"""More functions of one or two numbers, applied element by element."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from tutorlib.core.dtypes import FLOATS, INEXACT, NUMBERS, SIGNED
from tutorlib.core.errors import Mistake, failure
from tutorlib.core.memory import new_array
from tutorlib.core.op import Op
from tutorlib.core.rules import broadcast, unequal_shapes
from tutorlib.core.shapes import bracketed, compatible, merged
from tutorlib.core.values import Array, Spec, Tensor, TensorBase, TensorLike
from tutorlib.ops.composite import composite
from tutorlib.ops.convert import convert_to_tensor, is_in_parts
from tutorlib.ops.elementwise.arithmetic import Exp, Log, Mul, MulNoNan, as_floats, zero_where_zero
from tutorlib.ops.elementwise.compare import NotEqual
from tutorlib.ops.elementwise.complex_numbers import conj
from tutorlib.ops.elementwise.wrappers import wrapper
from tutorlib.ops.identity import cast
from tutorlib.ops.sums import wide

__all__ = ["add_n", "divide_no_nan", "erf", "expm1", "log1p", "multiply_no_nan", "reciprocal"]
__all__ += ["rsqrt", "scalar_mul", "squared_difference", "xlogy"]

Log1p = Op("Log1p", np.log1p, dtypes=INEXACT).gradient(lambda upstream, out, x: upstream / (1 + x))
log1p = wrapper(Log1p, "math.log1p", "log(1 + x), which stays accurate when x is tiny.", 1e-10)


Expm1 = Op("Expm1", np.expm1, dtypes=INEXACT).gradient(lambda upstream, out, x: upstream * Exp(x))
expm1 = wrapper(Expm1, "math.expm1", "exp(x) - 1, which stays accurate when x is tiny.", 1e-10)


Reciprocal = Op("Reciprocal", np.reciprocal, dtypes=INEXACT).gradient(
    lambda upstream, out, x: MulNoNan(-out * out, upstream)
)
reciprocal = wrapper(Reciprocal, "math.reciprocal", "1 / x for each element.", [2.0, 4.0])


Rsqrt = Op(
    "Rsqrt", lambda x, out=None: np.reciprocal(np.sqrt(x, out), out),
    dtypes=INEXACT, by_rows=True, writes_out=True,
).gradient(lambda upstream, out, x: MulNoNan(-0.5 * out * out * out, upstream))  # fmt: skip
rsqrt = wrapper(Rsqrt, "math.rsqrt", "1 / sqrt(x) for each element.", [4.0, 16.0])


def _squared_difference(x: Array, y: Array, out: Array | None = None) -> Array:
    gap = np.subtract(x, y, out)
    gap *= gap.conj() if gap.dtype.kind == "c" else gap
    return gap


SquaredDifference = Op(
    "SquaredDifference", _squared_difference, infer=broadcast, dtypes=SIGNED,
    by_rows=True, writes_out=True,
).gradient(
    lambda upstream, out, x, y: 2 * upstream * conj(x - y),
    lambda upstream, out, x, y: 2 * upstream * conj(y - x),
)  # fmt: skip
squared_difference = wrapper(
    SquaredDifference, "math.squared_difference", "(x - y) squared, element by element.", [1, 5], 3
)


DivNoNan: Op = zero_where_zero("DivNoNan", np.divide, guard=1).gradient(
    lambda upstream, out, x, y: DivNoNan(upstream, y),
    lambda upstream, out, x, y: -upstream * DivNoNan(out, y),
)
Xlogy: Op = zero_where_zero("Xlogy", lambda x, y: x * np.log(y), guard=0).gradient(
    lambda upstream, out, x, y: upstream * MulNoNan(Log(y), cast(NotEqual(x, 0), x.dtype)),
    lambda upstream, out, x, y: upstream * MulNoNan(1 / y, x),
)
xlogy = wrapper(Xlogy, "math.xlogy", "x * log(y), giving 0 wherever x is 0.", [0.0], 0.0)


@composite("div_no_nan")
def divide_no_nan(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Divide, giving 0 wherever the divisor is 0.

    >>> tf.math.divide_no_nan([1.0, 6.0], [0.0, 3.0]).numpy()
    array([0., 2.], dtype=float32)
    """
    return DivNoNan(*as_floats(x, y))


def multiply_no_nan(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Multiply, giving 0 wherever y is 0, even if x is inf or nan.

    >>> tf.math.multiply_no_nan([np.inf, 2.0], [0.0, 3.0]).numpy()
    array([0., 6.], dtype=float32)
    """
    x = convert_to_tensor(x)
    return MulNoNan(x, convert_to_tensor(y, x.dtype), name=name or "multiply_no_nan")


def scalar_mul(scalar: TensorLike, x: TensorBase, name: str | None = None) -> Tensor:
    """Multiply a tensor by one number.

    >>> tf.scalar_mul(2, tf.constant([1, 2])).numpy()
    array([2, 4], dtype=int32)
    """
    scalar = convert_to_tensor(scalar, x.dtype, name="scalar")
    if scalar.dims != ():
        raise ValueError(f"The input scalar must be a 0-D value. Received shape {scalar.shape}.")
    if is_in_parts(x):  # a sparse gradient stays sparse
        return x.with_values(scalar * x.values)
    return Mul(scalar, x, name=name or "scalar_mul")


# erf(x) is tanh(x × a polynomial in x²). This least-squares fit is right to float32's seven digits.
_ERF_FIT = (
    5.41368475e-09, 2.77584285e-08, -4.79611319e-06, 8.4602197e-05,
    -0.000614847884, -0.00019528118, 0.102769863, 1.12837925,
)  # fmt: skip


def _erf(x: Array) -> Array:
    if x.itemsize == 8:  # NumPy has no erf, and Python's takes one at a time
        return np.array(list(map(math.erf, x.ravel().tolist())), x.dtype).reshape(x.shape)
    near, square, total = new_array((3, x.size), np.dtype(np.float64))
    np.square(x.ravel().clip(-5, 5, near), square)
    total[...] = _ERF_FIT[0]
    for term in _ERF_FIT[1:]:
        total *= square
        total += term
    total *= near
    return np.tanh(total, total).astype(x.dtype).reshape(x.shape)


Erf = Op("Erf", _erf, dtypes=FLOATS, by_rows=True).gradient(
    lambda upstream, out, x: upstream * (2 / math.sqrt(math.pi)) * Exp(-x * x)
)


def erf(x: TensorLike, name: str | None = None) -> Tensor:
    """The error function: the area under a bell curve, scaled to run from -1 to 1.

    >>> tf.math.erf([0.0, 10.0]).numpy()
    array([0., 1.], dtype=float32)
    """
    return Erf(x, name=name)


def _infer_add_n(*inputs: Spec) -> Spec:
    dims = None
    for position, x in enumerate(inputs):
        if not compatible(dims, x.dims):
            raise Mistake(
                "Inputs to operation AddN of type AddN must have the same size and shape.  "
                f"Input 0: {bracketed(dims)} != input {position}: {bracketed(x.dims)}",
                "tf.add_n does not broadcast. Use + if you want that.",
                graph_words=unequal_shapes(dims, x.dims),
            )
        dims = merged(dims, x.dims)
    return Spec(dims, inputs[0].dtype)


def _add_n(first: Array, *others: Array) -> Array:
    total = np.array(first, wide(first.dtype) if first.itemsize == 2 else None)
    for x in others:
        if x.shape != total.shape:
            raise ValueError("shapes differ")
        total += x
    return total.astype(first.dtype, copy=False)


AddN = Op(
    "AddN", _add_n, infer=_infer_add_n, takes="*inputs", dtypes=NUMBERS,
    by_rows=True,
).joint_gradient(lambda upstream, out, *inputs: [upstream] * len(inputs))  # fmt: skip


def add_n(inputs: Sequence[TensorLike], name: str | None = None) -> Tensor:
    """Add up a list of tensors that all have one shape.

    >>> tf.add_n([[1, 2], [10, 20], [100, 200]]).numpy()
    array([111, 222], dtype=int32)
    """
    tensors = list(inputs) if isinstance(inputs, Iterable) else []
    if not tensors:
        words = "Inputs must be an iterable of at least one Tensor/IndexedSlices with the same "
        raise failure(ValueError, words + "dtype and shape.", "Give a list of tensors.")
    return AddN(*map(convert_to_tensor, tensors), name=name)

"""Sines, cosines and their relatives. Angles are in radians."""

import numpy as np

from tutorlib.core.dtypes import FLOATS, INEXACT
from tutorlib.core.op import Op, Rule
from tutorlib.core.rules import broadcast
from tutorlib.core.values import Tensor, TensorLike
from tutorlib.ops.convert import in_order
from tutorlib.ops.elementwise.elementary import Rsqrt
from tutorlib.ops.elementwise.wrappers import wrapper

__all__ = ["acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cos", "cosh", "sin", "sinh"]
__all__ += ["tan"]


def _with_slope(type: str, kernel: np.ufunc, slope: Rule) -> Op:
    return Op(type, kernel, dtypes=INEXACT).gradient(lambda upstream, out, x: upstream * slope(x))


Sin: Op = _with_slope("Sin", np.sin, lambda x: Cos(x))
Cos: Op = _with_slope("Cos", np.cos, lambda x: -Sin(x))
Tan = _with_slope("Tan", np.tan, lambda x: 1 / Cos(x) ** 2)
Asin = _with_slope("Asin", np.arcsin, lambda x: Rsqrt(1 - x * x))
Acos = _with_slope("Acos", np.arccos, lambda x: -Rsqrt(1 - x * x))
Atan = _with_slope("Atan", np.arctan, lambda x: 1 / (1 + x * x))
Sinh: Op = _with_slope("Sinh", np.sinh, lambda x: Cosh(x))
Cosh: Op = _with_slope("Cosh", np.cosh, Sinh)
Asinh = _with_slope("Asinh", np.arcsinh, lambda x: Rsqrt(x * x + 1))
Acosh: Op = _with_slope("Acosh", np.arccosh, lambda x: 1 / Sinh(Acosh(x)))
Atanh = _with_slope("Atanh", np.arctanh, lambda x: 1 / (1 - x * x))

Atan2 = Op("Atan2", np.arctan2, infer=broadcast, takes="y x", dtypes=FLOATS).gradient(
    lambda upstream, out, y, x: upstream * x / (x * x + y * y),
    lambda upstream, out, y, x: -upstream * y / (x * x + y * y),
)


sin = wrapper(Sin, "sin", "The sine of each angle.", 0.0)
cos = wrapper(Cos, "cos", "The cosine of each angle.", 0.0)
tan = wrapper(Tan, "tan", "The tangent of each angle.", 0.0)
asin = wrapper(Asin, "asin", "The angle that has each sine.", 0.0)
acos = wrapper(Acos, "acos", "The angle that has each cosine.", 1.0)
atan = wrapper(Atan, "atan", "The angle that has each tangent.", 0.0)
sinh = wrapper(Sinh, "sinh", "The hyperbolic sine: (exp(x) - exp(-x)) / 2.", 0.0)
cosh = wrapper(Cosh, "cosh", "The hyperbolic cosine: (exp(x) + exp(-x)) / 2.", 0.0)
asinh = wrapper(Asinh, "asinh", "The inverse of `sinh`.", 0.0)
acosh = wrapper(Acosh, "acosh", "The inverse of `cosh`.", 1.0)
atanh = wrapper(Atanh, "atanh", "The inverse of `tanh`.", 0.0)


def atan2(y: TensorLike, x: TensorLike, name: str | None = None) -> Tensor:
    """The angle of the line from the origin to the point (x, y), between -pi and pi.

    >>> print(f"{tf.atan2(0.0, -1.0):.4f}")
    3.1416
    """
    return Atan2(*in_order(y, x), name=name)

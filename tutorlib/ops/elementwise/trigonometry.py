"""Sines, cosines and their relatives. Angles are in radians."""

import numpy as np

from tutorlib.core.dtypes import FLOATS, INEXACT
from tutorlib.core.op import Op, Rule
from tutorlib.core.rules import broadcast
from tutorlib.core.values import Tensor, TensorLike
from tutorlib.ops.convert import in_order
from tutorlib.ops.elementwise.elementary import Rsqrt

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


def sin(x: TensorLike, name: str | None = None) -> Tensor:
    """The sine of each angle.

    >>> tf.sin(0.0).numpy()
    np.float32(0.0)
    """
    return Sin(x, name=name)


def cos(x: TensorLike, name: str | None = None) -> Tensor:
    """The cosine of each angle.

    >>> tf.cos(0.0).numpy()
    np.float32(1.0)
    """
    return Cos(x, name=name)


def tan(x: TensorLike, name: str | None = None) -> Tensor:
    """The tangent of each angle.

    >>> tf.tan(0.0).numpy()
    np.float32(0.0)
    """
    return Tan(x, name=name)


def asin(x: TensorLike, name: str | None = None) -> Tensor:
    """The angle that has each sine.

    >>> tf.asin(0.0).numpy()
    np.float32(0.0)
    """
    return Asin(x, name=name)


def acos(x: TensorLike, name: str | None = None) -> Tensor:
    """The angle that has each cosine.

    >>> tf.acos(1.0).numpy()
    np.float32(0.0)
    """
    return Acos(x, name=name)


def atan(x: TensorLike, name: str | None = None) -> Tensor:
    """The angle that has each tangent.

    >>> tf.atan(0.0).numpy()
    np.float32(0.0)
    """
    return Atan(x, name=name)


def sinh(x: TensorLike, name: str | None = None) -> Tensor:
    """The hyperbolic sine: (exp(x) - exp(-x)) / 2.

    >>> tf.sinh(0.0).numpy()
    np.float32(0.0)
    """
    return Sinh(x, name=name)


def cosh(x: TensorLike, name: str | None = None) -> Tensor:
    """The hyperbolic cosine: (exp(x) + exp(-x)) / 2.

    >>> tf.cosh(0.0).numpy()
    np.float32(1.0)
    """
    return Cosh(x, name=name)


def asinh(x: TensorLike, name: str | None = None) -> Tensor:
    """The inverse of `sinh`.

    >>> tf.asinh(0.0).numpy()
    np.float32(0.0)
    """
    return Asinh(x, name=name)


def acosh(x: TensorLike, name: str | None = None) -> Tensor:
    """The inverse of `cosh`.

    >>> tf.acosh(1.0).numpy()
    np.float32(0.0)
    """
    return Acosh(x, name=name)


def atanh(x: TensorLike, name: str | None = None) -> Tensor:
    """The inverse of `tanh`.

    >>> tf.atanh(1.0).numpy()
    np.float32(inf)
    """
    return Atanh(x, name=name)


def atan2(y: TensorLike, x: TensorLike, name: str | None = None) -> Tensor:
    """The angle of the line from the origin to the point (x, y), between -pi and pi.

    >>> print(f"{tf.atan2(0.0, -1.0):.4f}")
    3.1416
    """
    return Atan2(*in_order(y, x), name=name)

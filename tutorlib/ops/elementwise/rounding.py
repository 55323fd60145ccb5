"""Round floats and quotients, and find the floats that are not ordinary numbers."""

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.dtypes import FLOATS
from tutorlib.core.op import Op
from tutorlib.core.values import Spec, Tensor, TensorLike
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.elementwise.arithmetic import RealDiv, dividing
from tutorlib.ops.elementwise.wrappers import wrapper

Round = Op("Round", np.rint, dtypes=FLOATS)
Floor = Op("Floor", np.floor, dtypes=FLOATS)
Ceil = Op("Ceil", np.ceil, dtypes=FLOATS)


def _question(type: str, kernel: np.ufunc) -> Op:
    return Op(type, kernel, infer=lambda x: Spec(x.dims, dtypes.bool), dtypes=FLOATS)


IsNan = _question("IsNan", np.isnan)
IsInf = _question("IsInf", np.isinf)
IsFinite = _question("IsFinite", np.isfinite)


def round(x: TensorLike, name: str | None = None) -> Tensor:
    """Round to the nearest whole number. A half goes to the even neighbour.

    >>> tf.round([0.5, 1.5, 2.6]).numpy()
    array([0., 2., 3.], dtype=float32)
    """
    x = convert_to_tensor(x, name="x")
    return x if x.dtype.is_integer else Round(x, name=name)


def floor(x: TensorLike, name: str | None = None) -> Tensor:
    """Round down.

    >>> tf.floor([1.7, -1.2]).numpy()
    array([ 1., -2.], dtype=float32)
    """
    return Floor(x, name=name)


def ceil(x: TensorLike, name: str | None = None) -> Tensor:
    """Round up.

    >>> tf.math.ceil([1.2, -1.7]).numpy()
    array([ 2., -1.], dtype=float32)
    """
    return Ceil(x, name=name)


def is_nan(x: TensorLike, name: str | None = None) -> Tensor:
    """True wherever a value is nan, "not a number".

    >>> tf.math.is_nan([1.0, np.nan]).numpy()
    array([False,  True])
    """
    return IsNan(x, name=name)


def is_inf(x: TensorLike, name: str | None = None) -> Tensor:
    """True wherever a value is inf or -inf.

    >>> tf.math.is_inf([1.0, -np.inf]).numpy()
    array([False,  True])
    """
    return IsInf(x, name=name)


def is_finite(x: TensorLike, name: str | None = None) -> Tensor:
    """True wherever a value is neither infinite nor nan.

    >>> tf.math.is_finite([1.0, np.inf, np.nan]).numpy()
    array([ True, False, False])
    """
    return IsFinite(x, name=name)


def rint(x: TensorLike, name: str | None = None) -> Tensor:
    """As `round`, for floats only.

    >>> tf.math.rint([1.5, 2.5]).numpy()
    array([2., 2.], dtype=float32)
    """
    return Round(x, name=name or "Rint")


# Division as C does it, where `/` and `//` follow Python.
TruncateMod = dividing("TruncateMod", np.fmod)
TruncateDiv = dividing(
    "TruncateDiv",
    lambda x, y: (x - np.fmod(x, y)) // y if x.dtype.kind in "iu" else np.trunc(x / y),
)

realdiv = wrapper(
    RealDiv, "realdiv", "Divide floats. Unlike `divide`, it takes no integers.", 1.0, 4.0
)
truncatediv = wrapper(TruncateDiv, "truncatediv", "Divide, and round toward zero.", [7, -7], 2)
truncatemod = wrapper(
    TruncateMod, "truncatemod", "The remainder after `truncatediv`, with the sign of x.", [7, -7], 2
)

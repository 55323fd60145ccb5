"""Make complex numbers, and take them apart.

Gradient rules treat a complex number as they do a real one, with no conjugates. TensorFlow's
gradient is the conjugate of that, so the backward walk conjugates once at each end.
"""

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.dtypes import COMPLEX
from tutorlib.core.errors import failure
from tutorlib.core.op import Op
from tutorlib.core.rules import broadcast_dims
from tutorlib.core.values import Array, Spec, Tensor, TensorLike
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.fill import zeros_like

_MADE_OF = {dtypes.float32: dtypes.complex64, dtypes.float64: dtypes.complex128}


def _complex(real: Array, imag: Array) -> Array:
    result = np.empty(np.broadcast(real, imag).shape, np.result_type(real, np.complex64))
    result.real, result.imag = real, imag
    return result


def _infer_part(x: Spec) -> Spec:
    return Spec(x.dims, x.dtype.real_dtype)


Complex: Op = Op(
    "Complex", _complex, infer=lambda x, y: Spec(broadcast_dims(x.dims, y.dims), _MADE_OF[x.dtype]),
    takes="real imag", dtypes=frozenset(_MADE_OF), broadcasts=True, by_rows=True,
).gradient(
    lambda upstream, out, real, imag: Real(upstream),
    lambda upstream, out, real, imag: -Imag(upstream),
)  # fmt: skip

Real: Op = Op("Real", np.real, infer=_infer_part, takes="input", dtypes=COMPLEX).gradient(
    lambda upstream, out, x: Complex(upstream, 0)
)
Imag: Op = Op("Imag", np.imag, infer=_infer_part, takes="input", dtypes=COMPLEX).gradient(
    lambda upstream, out, x: Complex(0, -upstream)
)
Conj: Op = Op("Conj", np.conjugate, takes="input", dtypes=COMPLEX).gradient(
    lambda upstream, out, x: Conj(upstream)
)


def complex(real: TensorLike, imag: TensorLike, name: str | None = None) -> Tensor:
    """Pair real parts with imaginary parts.

    >>> tf.complex(3.0, 4.0).numpy()
    np.complex64(3+4j)
    """
    real, imag = convert_to_tensor(real, name="real"), convert_to_tensor(imag, name="imag")
    if real.dtype is not imag.dtype or real.dtype not in _MADE_OF:
        words = "The `real` and `imag` components have incorrect types: "
        advice = "Both must be float32, or both float64."
        raise failure(TypeError, f"{words}{real.dtype.name} {imag.dtype.name}.", advice)
    return Complex(real, imag, name=name)


def real(input: TensorLike, name: str | None = None) -> Tensor:
    """The real part of each number.

    >>> tf.math.real(3 + 4j).numpy()
    np.float64(3.0)
    """
    x = convert_to_tensor(input)
    return Real(x, name=name) if x.dtype.is_complex else x


def imag(input: TensorLike, name: str | None = None) -> Tensor:
    """The imaginary part of each number.

    >>> tf.math.imag(3 + 4j).numpy()
    np.float64(4.0)
    """
    x = convert_to_tensor(input)
    return Imag(x, name=name) if x.dtype.is_complex else zeros_like(x, name=name)


def conj(x: TensorLike, name: str | None = None) -> Tensor:
    """Change the sign of each imaginary part. Real numbers stay as they are.

    >>> tf.math.conj(3 + 4j).numpy()
    np.complex128(3-4j)
    """
    x = convert_to_tensor(x)
    return Conj(x, name=name) if x.dtype.is_complex else x

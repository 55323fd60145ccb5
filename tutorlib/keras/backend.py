"""Small helpers for tensors, which every part of Keras uses."""

from typing import Any

from tutorlib.core.dtypes import as_dtype
from tutorlib.core.errors import unsupported
from tutorlib.core.values import Tensor, TensorLike
from tutorlib.keras.state import floatx
from tutorlib.ops.names import primitives as ops

EPSILON = 1e-7


def epsilon() -> float:
    """The tiny number that Keras uses to keep clear of zero.

    >>> tf.keras.backend.epsilon()
    1e-07
    """
    return EPSILON


def get_value(x: Any) -> Any:
    """The value of a variable, for NumPy.

    >>> tf.keras.backend.get_value(tf.Variable(2))
    np.int32(2)
    """
    return x.numpy() if hasattr(x, "numpy") else x


def set_value(x: Any, value: TensorLike) -> None:
    """Give a variable a new value.

    >>> tf.keras.backend.set_value(tf.Variable(2.0), 3)
    """
    x.assign(to_tensor(value, x.dtype))


def int_shape(x: Any) -> tuple[int | None, ...] | None:
    """A shape as a plain tuple.

    >>> tf.keras.backend.int_shape(tf.keras.Input((3,)))
    (None, 3)
    """
    return x.dims if hasattr(x, "dims") else x.shape


def backend() -> str:
    """The library whose ops Keras uses.

    >>> tf.keras.backend.backend()
    'tensorflow'
    """
    return "tensorflow"


def image_data_format() -> str:
    """Where an image has its colours: always on the last axis.

    >>> tf.keras.backend.image_data_format()
    'channels_last'
    """
    return "channels_last"


def dtype_name(dtype: Any) -> str:
    """Keras speaks of dtypes by name."""
    if dtype is None or dtype is float or (isinstance(dtype, str) and dtype == "float"):
        return floatx()
    if dtype is int or (isinstance(dtype, str) and dtype == "int"):
        return "int64"
    if isinstance(dtype, str) and dtype.startswith("mixed_"):
        raise unsupported("mixed precision", "Leave the dtype out.")
    return as_dtype(dtype).name


def to_tensor(x: TensorLike, dtype: Any = None) -> Tensor:
    """Convert a value. Unlike TensorFlow itself, Keras casts it if it has another dtype."""
    if dtype is None:
        return ops.convert_to_tensor(x)
    return ops.cast(ops.convert_to_tensor(x, dtype_hint=dtype), dtype)


def to_floats(x: TensorLike) -> Tensor:
    x = ops.convert_to_tensor(x)
    return x if x.dtype.is_floating else ops.cast(x, floatx())


def same_rank(first: Tensor, second: Tensor) -> tuple[Tensor, Tensor]:
    """Line up (n,) with (n, 1), which would otherwise broadcast to a square."""
    if first.dims is None or second.dims is None:
        return first, second
    extra = len(second.dims) - len(first.dims)
    if extra == -1:
        return same_rank(second, first)[::-1]
    if extra != 1 or second.dims[-1] != 1:
        return first, second
    if len(first.dims) == 1:
        return ops.expand_dims(first, -1), second
    return first, ops.squeeze(second, -1)

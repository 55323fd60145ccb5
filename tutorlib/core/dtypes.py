"""The types of value that a tensor can hold, and the NumPy type behind each."""

import builtins
from functools import cached_property
from typing import Any

import numpy as np

from tutorlib.core.errors import failure
from tutorlib.core.printing import PrintsAsTensorFlow

__all__ = ["DType", "as_dtype", "bfloat16", "bool", "complex64", "complex128", "double", "float16"]
__all__ += ["float32", "float64", "half", "int8", "int16", "int32", "int64", "qint16", "qint32"]
__all__ += ["qint8", "quint8", "quint16", "resource", "string", "uint16", "uint32", "uint64"]
__all__ += ["uint8", "variant"]


class DType(metaclass=PrintsAsTensorFlow, home="tensorflow.python.framework.dtypes"):
    """The type of every element in a tensor. Each exists once, so `is` compares them.

    >>> tf.constant([1.5]).dtype
    tf.float32
    """

    def __init__(self, name: str, number: int, family: str, kernel_name: str = "") -> None:
        self.name = name
        self.as_datatype_enum = number
        # TensorFlow's run-time errors use C++ names, such as "double" for float64.
        self.kernel_name = kernel_name or name
        self.is_floating = family == "floating"
        self.is_complex = family == "complex"
        self.is_integer = family in ("signed", "unsigned")
        self.is_unsigned = family == "unsigned"
        self.is_quantized = family == "quantized"
        self.is_bool = family == "bool"
        self.is_numeric = family not in ("bool", "string", "resource", "variant")
        self.is_numpy_compatible = family not in ("resource", "variant")
        self.differentiable = family in ("floating", "complex", "resource", "variant")
        BY_NAME[name] = self

    @cached_property
    def numpy(self) -> np.dtype:
        """The dtype of the array that holds the values."""
        if self.name == "bfloat16":
            import ml_dtypes  # NumPy lacks this one, and few programs use it

            return np.dtype(ml_dtypes.bfloat16)
        if self.is_quantized:
            return np.dtype([(self.name, self.name[1:])])
        return np.dtype(self.name if self.is_numeric or self.is_bool else object)

    @property
    def as_numpy_dtype(self) -> Any:
        return self.numpy if self.is_quantized else self.numpy.type

    @property
    def size(self) -> int:
        """Bytes in one element."""
        if self is bfloat16:  # an error may list it where ml_dtypes cannot be had
            return 2
        return 0 if self.numpy.hasobject else self.numpy.itemsize

    @property
    def base_dtype(self) -> "DType":
        return self

    @property
    def real_dtype(self) -> "DType":
        return {"complex64": float32, "complex128": float64}.get(self.name, self)

    @property
    def min(self) -> Any:
        return self._limits("minimum").min

    @property
    def max(self) -> Any:
        return self._limits("maximum").max

    def _limits(self, which: str) -> Any:
        if self.is_integer:
            return np.iinfo(self.numpy)
        if self is bfloat16:
            import ml_dtypes

            return ml_dtypes.finfo(self.numpy)
        if self.is_floating:
            return np.finfo(self.numpy)
        raise TypeError(f"Cannot find {which} value of {self} with type {self}.")

    def is_compatible_with(self, other: Any) -> builtins.bool:
        return self is as_dtype(other)

    def __eq__(self, other: object) -> builtins.bool:
        try:
            return self is as_dtype(other)
        except TypeError:
            return False

    __hash__ = object.__hash__

    def __reduce__(self) -> tuple[Any, ...]:
        return as_dtype, (self.name,)

    def __repr__(self) -> str:
        return f"tf.{self.name}"

    def __str__(self) -> str:
        return f"<dtype: {self.name!r}>"


class _ByNumPy(dict[np.dtype, DType]):
    def __missing__(self, key: np.dtype) -> DType:
        if key.kind in "OSUT":
            return string
        found = BY_NAME.get(key.names[0] if key.names else key.name)
        if found is None:
            raise TypeError(f"Unsupported numpy type: {key}")
        self[key] = found
        return found


BY_NAME: dict[str, DType] = {}
BY_NUMPY = _ByNumPy()

float32 = DType("float32", 1, "floating", "float")
float64 = DType("float64", 2, "floating", "double")
int32 = DType("int32", 3, "signed")
uint8 = DType("uint8", 4, "unsigned")
int16 = DType("int16", 5, "signed")
int8 = DType("int8", 6, "signed")
string = DType("string", 7, "string")
complex64 = DType("complex64", 8, "complex")
int64 = DType("int64", 9, "signed")
bool = DType("bool", 10, "bool")
qint8 = DType("qint8", 11, "quantized")
quint8 = DType("quint8", 12, "quantized")
qint32 = DType("qint32", 13, "quantized")
bfloat16 = DType("bfloat16", 14, "floating")
qint16 = DType("qint16", 15, "quantized")
quint16 = DType("quint16", 16, "quantized")
uint16 = DType("uint16", 17, "unsigned")
complex128 = DType("complex128", 18, "complex")
float16 = DType("float16", 19, "floating", "half")
resource = DType("resource", 20, "resource")
variant = DType("variant", 21, "variant")
uint32 = DType("uint32", 22, "unsigned")
uint64 = DType("uint64", 23, "unsigned")
half, double = float16, float64

# The sets from which an op chooses the dtypes it accepts.
ANY = frozenset(BY_NAME.values())
FLOATS = frozenset(dtype for dtype in ANY if dtype.is_floating)
COMPLEX = frozenset({complex64, complex128})
INTEGERS = frozenset(dtype for dtype in ANY if dtype.is_integer)
UNSIGNED = frozenset(dtype for dtype in ANY if dtype.is_unsigned)
INDICES = frozenset({int32, int64})
INEXACT = FLOATS | COMPLEX
REALS = FLOATS | INTEGERS
NUMBERS = REALS | COMPLEX
SIGNED = NUMBERS - UNSIGNED
BOOL = frozenset({bool})

_SPELLINGS: dict[Any, DType] = {
    **BY_NAME,
    **{dtype.kernel_name: dtype for dtype in ANY},
    **{dtype.as_datatype_enum: dtype for dtype in ANY},
    float: float32,
    builtins.bool: bool,
    object: string,
}


def as_dtype(type_value: Any) -> DType:
    """Turn a name or a NumPy dtype into a TensorFlow dtype.

    >>> tf.as_dtype("int64")
    tf.int64
    """
    if type(type_value) is DType:
        return type_value
    if isinstance(type_value, np.dtype):
        return BY_NUMPY[type_value]
    if isinstance(type_value, type) and issubclass(type_value, np.generic):
        return BY_NUMPY[np.dtype(type_value)]
    if isinstance(type_value, str | int | type) and type_value in _SPELLINGS:
        return _SPELLINGS[type_value]
    words = f"Cannot convert the argument `type_value`: {type_value!r} to a TensorFlow DType."
    raise failure(TypeError, words, "A dtype is written like tf.float32, tf.int32 or tf.string.")

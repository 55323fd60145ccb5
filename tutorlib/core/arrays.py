"""Turn Python and NumPy values into the array behind a tensor, by TensorFlow's rules."""

import reprlib
from collections.abc import Sequence
from contextvars import Context
from typing import Any

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.context import current
from tutorlib.core.dtypes import BY_NUMPY, DType
from tutorlib.core.errors import Mistake, failure
from tutorlib.core.shapes import TensorShape
from tutorlib.core.values import Array, TensorBase
from tutorlib.language import tr

# TensorFlow answers 1/0 with inf and no warning. Running NumPy in a copy of this prepared context
# does the same, several times more cheaply than np.errstate.
QUIET = Context()
QUIET.run(np.seterr, all="ignore")
QUIET.run(np.setbufsize, 1024)  # NumPy broadcasts rows shorter than its buffer by copying them

_TEXT = (str, bytes)
_PLAIN = (int, float, complex, str, bytes, np.generic)
_WHENCE_NONE = "None often comes from a missing `return`, or from a gradient that does not exist."

# For a Python number and the dtype asked for: NumPy's code for it, and a size that surely fits.
_Codes = dict[DType | None, tuple[str, int]]
_AS_FLOATS: _Codes = {dtypes.float32: ("f", 2**62), dtypes.float64: ("d", 2**62)}
_AS_INTEGERS: _Codes = {dtypes.int32: ("i", 2**31), dtypes.int64: ("i8", 2**62)}
_PLAIN_NUMBERS = {
    float: {None: _AS_FLOATS[dtypes.float32], **_AS_FLOATS},
    int: {None: _AS_INTEGERS[dtypes.int32], **_AS_INTEGERS, **_AS_FLOATS},
}


class HoldsTensors(Exception):
    """A list has tensors in it, so it needs an op, not an array."""


def to_array(value: Any, dtype: DType | None = None) -> Array:
    """A fresh array with the value in it, of `dtype` or else of the dtype TensorFlow would pick."""
    kind = type(value)
    if kind is float or kind is int:  # most values are one number beside a tensor
        code, limit = _PLAIN_NUMBERS[kind].get(dtype, ("", 0))
        if -limit < value < limit:
            return np.array(value, code)
    return QUIET.copy().run(_to_array, value, dtype)


def _to_array(value: Any, dtype: DType | None) -> Array:
    if hasattr(value, "__array__"):
        array = np.asarray(value)
        natural = _dtype_of_array(array)
    else:
        array, natural = _read_python(value, dtype)
        if dtype is not None and array.size and not _fits(natural, dtype):
            raise _wrong_kind(value, natural, dtype)
        if isinstance(value, TensorShape) and not array.size:
            natural = dtypes.int32
    dtype = dtype or natural
    if array.size and (natural is dtypes.string) != (dtype is dtypes.string):
        raise _wrong_kind(value, natural, dtype)
    if dtype is dtypes.string:
        return as_text(array)
    return array.astype(dtype.numpy, order="C")


def as_array(result: Any) -> Array:
    """NumPy hands back a single piece of text as bare bytes: put it in an array again."""
    return np.array(bytes(result), object) if isinstance(result, bytes) else result


def read_only(array: Array) -> Array:
    """A view through which the values cannot be changed."""
    if type(array) is np.ndarray:
        array = array.view()
        array.setflags(write=False)
    return array


def as_text(array: Array) -> Array:
    """Text is stored as UTF-8 bytes, in an array of objects."""
    array = np.asarray(array, object)
    items = [item.encode() if isinstance(item, str) else bytes(item) for item in array.flat]
    return np.array(items, object).reshape(array.shape)


def _dtype_of_array(array: Array) -> DType:
    if array.dtype.hasobject:
        for item in array.flat:
            if not isinstance(item, _TEXT):
                raise failure(
                    ValueError,
                    "Failed to convert a NumPy array to a Tensor "
                    f"(Unsupported object type {type(item).__name__}).",
                    "The array's dtype is object. For numbers, use array.astype('float32').",
                )
    return BY_NUMPY[array.dtype]


def _read_python(value: Any, dtype: DType | None) -> tuple[Array, DType]:
    kinds = _leaf_kinds(value)
    if any(issubclass(kind, TensorBase) for kind in kinds):
        raise HoldsTensors
    in_graph = _none_in_graph(value, dtype) if type(None) in kinds else {}
    text = [issubclass(kind, _TEXT) for kind in kinds]
    strange = [kind for kind in kinds if not issubclass(kind, _PLAIN)]
    if strange and len(strange) == len(kinds):
        mistake = Mistake(
            f"Attempt to convert a value ({reprlib.repr(value)}) with an unsupported type "
            f"({strange[0]}) to a Tensor.",
            _WHENCE_NONE
            if type(None) in kinds
            else "A tensor is made from numbers, booleans or text, alone or in lists.",
            running=ValueError,
            **in_graph,
        )
        raise current.mode.error(mistake)
    muddled = dtype is None and len(kinds) > 1 and _is_muddled(_first_leaf(value), kinds)
    if strange or any(text) != all(text or [False]) or muddled:
        names = tr(" and ", context="between types").join(sorted(kind.__name__ for kind in kinds))
        mistake = Mistake(
            "Can't convert Python sequence with mixed types to Tensor.",
            tr(
                "Every element of a tensor has the same dtype, and this list mixes {names}.",
                names=names,
            ),
            running=ValueError,
            **in_graph,
        )
        raise current.mode.error(mistake)
    try:
        array = np.array(value)
    except ValueError:
        raise failure(
            ValueError,
            "Can't convert non-rectangular Python sequence to Tensor.",
            "Lists at the same depth must all be equally long. Pad the short ones.",
        ) from None
    if any(text):
        return np.array(value, object), dtypes.string
    if dtype is dtypes.uint64 and kinds == {int} and array.dtype.kind != "i":
        return np.array(value, np.uint64), dtype
    return array, _natural_dtype(array, kinds, value)


def _is_muddled(first: Any, kinds: set[type]) -> bool:
    """The first element picks the kind. Only Python's own booleans can pass for numbers."""
    if isinstance(first, bool) or np.bool_ in kinds:
        return not kinds <= {bool, np.bool_}
    return complex in kinds and not isinstance(first, complex | np.complexfloating)


def _leaf_kinds(value: Any) -> set[type]:
    if isinstance(value, _PLAIN):
        return {type(value)}
    if isinstance(value, TensorShape):
        if not value.is_fully_defined():
            raise ValueError(f"Cannot convert a partially known TensorShape {value} to a Tensor.")
    elif not isinstance(value, list | tuple | Sequence):
        if isinstance(value, TensorBase) or not hasattr(value, "__array__"):
            return {type(value)}
        array = np.asarray(value)
        return set(map(type, array.flat)) if array.dtype.hasobject else {array.dtype.type}
    kinds = set(map(type, value))
    if all(issubclass(kind, _PLAIN) for kind in kinds):
        return kinds
    return set().union(*map(_leaf_kinds, value))


def _first_leaf(value: Any) -> Any:
    while isinstance(value, Sequence) and not isinstance(value, _TEXT) and value:
        value = value[0]
    return value


def _natural_dtype(array: Array, kinds: set[type], value: Any) -> DType:
    if not kinds:
        return dtypes.float32
    if array.dtype.kind == "f" and any(issubclass(kind, float | np.floating) for kind in kinds):
        # The first float decides, and a Python float means float32.
        while not isinstance(value, _PLAIN) and not hasattr(value, "dtype"):
            value = value[0]
        first = np.asarray(value).dtype if hasattr(value, "dtype") else None
        return BY_NUMPY[first] if first is not None and first.kind == "f" else dtypes.float32
    if array.dtype.kind in "bc":
        return BY_NUMPY[array.dtype]
    low, high = (int(array.min()), int(array.max())) if array.size else (0, 0)
    if low < -(2**63) or high >= 2**63:
        raise ValueError("Can't convert Python sequence with out-of-range integer to Tensor.")
    return dtypes.int32 if low >= -(2**31) and high < 2**31 else dtypes.int64


def _fits(natural: DType, dtype: DType) -> bool:
    """Can Python values of one kind go into this dtype without losing their meaning?"""
    if natural.is_complex:
        return dtype.is_complex
    if natural.is_floating:
        return dtype.is_floating or dtype.is_complex
    return natural.is_bool or not dtype.is_bool


def _none_in_graph(value: Any, dtype: DType | None) -> dict[str, Any]:
    """The graph's half of a Mistake about None."""
    advice = tr(
        "x.shape has None for a size that is known only when the graph runs. To use that size,\n"
        "ask for it as a tensor: tf.shape(x)[0]. In tf.reshape, write -1."
    )
    if value is None:
        other = tr(
            "None also comes from a missing `return`, or from a gradient that does not exist."
        )
        return {"graph_words": "None values not supported.", "graph_advice": (advice, other)}
    words = f"Failed to convert elements of {reprlib.repr(value)} to Tensor."
    if dtype is not None:
        words = f"Expected {dtype.name}, but got None of type 'NoneType'."
    return {"graph_words": words, "graph_advice": (advice,), "building": TypeError}


def refuse_gaps(shape: Any) -> None:
    """A list of sizes may not have None in it."""
    if isinstance(shape, list | tuple) and any(size is None for size in shape):
        mistake = Mistake(
            "Attempt to convert a value (None) with an unsupported type (<class 'NoneType'>) "
            "to a Tensor.",
            "A real tensor has every size. In tf.reshape, write -1 to have one worked out.",
            running=ValueError,
            **_none_in_graph(shape, dtypes.int32),
        )
        raise current.mode.error(mistake)


def _wrong_kind(value: Any, natural: DType, dtype: DType) -> Exception:
    advice = tr(
        "The value is of the {kind} kind, and TensorFlow never converts by itself.",
        kind=natural.name,
    )
    if natural.is_floating and dtype.is_integer:
        advice = tr(
            "{dtype} takes no floats, not even 2.0. Make the tensor float: create it from "
            "floats, or use tf.cast(tensor, tf.float32).",
            dtype=dtype.name,
        )
    first = next(iter(np.array(value, object).flat), value)
    mistake = Mistake(
        f"Cannot convert {reprlib.repr(value)} to EagerTensor of dtype {dtype.name}",
        advice,
        graph_words=f"Expected {dtype.name}, but got {first} of type '{type(first).__name__}'.",
        running=TypeError,
        building=TypeError,
    )
    return current.mode.error(mistake)

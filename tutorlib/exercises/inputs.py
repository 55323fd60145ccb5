"""What an answer is given: described by the author, carried as plain data, built by any `tf`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from tutorlib.exercises.values import Data, encode, encode_array, to_array, to_python

_TENSORFLOW_DEFAULTS = {"float64": "float32", "int64": "int32"}


@dataclass(frozen=True)
class Input:
    data: Data


def _input(kind: str, value: Any, dtype: Any) -> Input:
    array = np.asarray(value)
    name = getattr(dtype, "name", dtype) or _TENSORFLOW_DEFAULTS.get(array.dtype.name)
    return Input(encode_array(kind, array.astype(name) if name in np.sctypeDict else array, name))


def as_tensor(value: Any, dtype: Any = None) -> Input:
    """Pass a tensor. NumPy arrays become tensors anyway; this is for scalars and other dtypes."""
    return _input("tensor", value, dtype)


def as_variable(value: Any, dtype: Any = None) -> Input:
    """Pass a fresh Variable. What it holds after the call is checked too."""
    return _input("variable", value, dtype)


def as_numpy(value: Any) -> Input:
    """Pass a NumPy array, keeping its dtype."""
    return Input(encode_array("array", np.asarray(value)))


def as_placeholder(value: Any, dtype: Any = None) -> Input:
    """Pass a placeholder whose first axis is None, and feed it `value` when the graph runs."""
    return _input("placeholder", value, dtype)


def as_feed(value: Any, dtype: Any = None) -> Input:
    """Pass nothing, but feed `value` to the learner's own placeholder of this name."""
    return _input("feed", value, dtype)


def describe_input(value: Any) -> Data:
    if isinstance(value, Input):
        return value.data
    if isinstance(value, np.ndarray):
        return as_tensor(value).data
    if isinstance(value, Mapping):
        return {"kind": "dict", "items": {key: describe_input(v) for key, v in value.items()}}
    if isinstance(value, list | tuple):
        kind = "tuple" if isinstance(value, tuple) else "list"
        return {"kind": kind, "items": [describe_input(item) for item in value]}
    data = encode(value.item() if isinstance(value, np.generic) else value)
    if data["kind"] not in ("none", "number", "text", "dtype"):
        raise TypeError(
            f"`given` returned {type(value).__name__}, which is not plain data. Give NumPy arrays, "
            "numbers, strings, lists and dicts, and build anything else from them in `observe`."
        )
    return data


def build_input(tf: Any, name: str, data: Data, feeds: dict[Any, np.ndarray]) -> Any:
    """Make the object that `data` describes. A placeholder's value is added to `feeds`."""
    kind = data["kind"]
    if kind == "dict":
        return {key: build_input(tf, name, item, feeds) for key, item in data["items"].items()}
    if kind in ("list", "tuple"):
        items = [build_input(tf, name, item, feeds) for item in data["items"]]
        return tuple(items) if kind == "tuple" else items
    if kind == "dtype":
        return tf.as_dtype(data["value"])
    if kind == "text" and data["bytes"]:
        return data["value"].encode("utf-8")
    if kind in ("none", "number", "text"):
        return to_python(data)
    array = to_array(data)
    if kind == "array":
        return array
    dtype = tf.as_dtype(data["dtype"])
    if kind == "placeholder":
        shape = [None, *array.shape[1:]] if array.ndim else []
        placeholder = tf.compat.v1.placeholder(dtype, shape, name=name)
        feeds[placeholder] = array
        return placeholder
    if kind == "variable":
        return tf.Variable(array, dtype=dtype, name=name)
    return tf.constant(array, dtype=dtype)

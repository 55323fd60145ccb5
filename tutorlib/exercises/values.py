"""Answers as plain data that JSON can carry.

Every value becomes a dict with a "kind". Objects are recognised by what they can do, not by their
class, so that real TensorFlow's tensors are read in the same way as ours.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np

from tutorlib.language import phrase, tr

Data = dict[str, Any]

ARRAY_KINDS = ("tensor", "variable", "array")
MAX_NUMBERS = 1_000_000
MAX_DATASET_ELEMENTS = 2_000
MAX_DEPTH = 20
# What a value of the kind "other" may be. The data is compared, so it holds the English.
OTHERS = FUNCTION, _UNKNOWN_SHAPE, _GRAPH_TENSOR = (
    phrase("a function"),
    phrase("a shape of unknown rank"),
    phrase("a graph tensor, which holds no value"),
)


class TooLargeError(ValueError):
    """The answer is far larger than any exercise asks for."""


def _extent(shape: Sequence[int]) -> int:
    """How many items an array makes as nested lists, where even empty ones take room."""
    return math.prod(max(1, length) for length in shape)


def _has(value: Any, *names: str) -> bool:
    return not isinstance(value, type) and all(hasattr(type(value), name) for name in names)


def _is_sparse(value: Any) -> bool:
    return all(hasattr(value, name) for name in ("indices", "values", "dense_shape"))


def _is_tensor(value: Any) -> bool:
    if isinstance(value, type | np.ndarray | np.generic):
        return False
    return hasattr(value, "dtype") and (_has(value, "numpy") or _has(value, "eval"))


def tensors_in(value: Any, depth: int = 0) -> Iterator[Any]:
    """Every tensor and variable inside a nest of lists, tuples and dicts."""
    if depth > MAX_DEPTH:
        return
    if _is_sparse(value):
        value = [value.indices, value.values, value.dense_shape]
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple):
        for item in value:
            yield from tensors_in(item, depth + 1)
    elif _is_tensor(value):
        yield value


def encode(value: Any, fetched: Mapping[int, Any] | None = None) -> Data:
    """Describe `value`. `fetched` holds, by id, what a Session computed for its graph tensors."""
    return _Encoder(fetched or {}).encode(value, 0)


class _Encoder:
    def __init__(self, fetched: Mapping[int, Any]) -> None:
        self.fetched = fetched
        self.room = MAX_NUMBERS

    def spend(self, count: int) -> None:
        self.room -= count
        if self.room < 0:
            raise TooLargeError(tr("the answer holds more than {most:,} values", most=MAX_NUMBERS))

    def read(self, tensor: Any) -> np.ndarray:
        if id(tensor) in self.fetched:
            return np.asarray(self.fetched[id(tensor)])
        return np.asarray(tensor.numpy() if _is_tensor(tensor) else tensor)

    def array(self, kind: str, array: np.ndarray, dtype: str | None = None) -> Data:
        self.spend(_extent(array.shape))
        return encode_array(kind, array, dtype)

    def encode(self, value: Any, depth: int) -> Data:
        if depth > MAX_DEPTH:
            raise TooLargeError(tr("the answer is nested more than {most} deep", most=MAX_DEPTH))
        self.spend(1)
        if value is None:
            return {"kind": "none"}
        if isinstance(value, str | bytes):
            self.spend(len(value))
            return {"kind": "text", "value": _text(value), "bytes": isinstance(value, bytes)}
        if isinstance(value, np.ndarray | np.generic):
            return self.array("array", np.asarray(value))
        if isinstance(value, bool | int | float | complex):
            number = np.asarray(value)
            is_whole = number.dtype.kind == "i"  # NumPy's default for those depends on the platform
            return self.array("number", number.astype(np.int64) if is_whole else number)
        if _is_sparse(value):
            return self.sparse(value)
        if isinstance(value, Mapping):
            items = {str(key): self.encode(item, depth + 1) for key, item in value.items()}
            return {"kind": "dict", "items": items}
        if isinstance(value, list | tuple | range):
            kind = "tuple" if isinstance(value, tuple) else "list"
            return {"kind": kind, "items": [self.encode(item, depth + 1) for item in value]}
        if _is_tensor(value):
            return self.tensor(value)
        if _has(value, "as_list"):
            if value.rank is None:
                return {"kind": "other", "value": _UNKNOWN_SHAPE}
            return {"kind": "shape", "items": [self.encode(n, depth + 1) for n in value.as_list()]}
        if isinstance(value, np.dtype) or hasattr(value, "as_numpy_dtype"):
            return {"kind": "dtype", "value": value.name}
        if isinstance(value, type) and issubclass(value, np.generic):
            return {"kind": "dtype", "value": value.__name__}
        if _has(value, "batch", "take"):
            elements = islice(value, MAX_DATASET_ELEMENTS)  # it may repeat for ever
            return {"kind": "dataset", "items": [self.encode(e, depth + 1) for e in elements]}
        if _has(value, "run") and hasattr(value, "outputs"):
            return {"kind": "operation", "value": value.type}
        if callable(value) and hasattr(value, "__name__"):
            return {"kind": "other", "value": FUNCTION}
        name = type(value).__name__
        article = "an" if name.lower().startswith(tuple("aeio")) else "a"
        return {"kind": "other", "value": f"{article} {name}"}

    def tensor(self, tensor: Any) -> Data:
        try:
            array = self.read(tensor)
        except (AttributeError, NotImplementedError):
            return {"kind": "other", "value": _GRAPH_TENSOR}
        kind = "variable" if _has(tensor, "assign") else "tensor"
        return self.array(kind, array, str(getattr(tensor.dtype, "name", tensor.dtype)))

    def sparse(self, value: Any) -> Data:
        indices, values, shape = map(self.read, (value.indices, value.values, value.dense_shape))
        if type(value).__name__.startswith("IndexedSlices"):  # the gradient of a lookup
            dense = np.zeros(shape, values.dtype)
            np.add.at(dense, indices, values)
            return self.array("tensor", dense)
        order = np.lexsort(indices.T[::-1])  # the same entries in any order are the same tensor
        parts = {"dense_shape": shape, "indices": indices[order], "values": values[order]}
        return {"kind": "sparse", "items": {k: self.array("array", v) for k, v in parts.items()}}


def _text(value: Any) -> str:
    return value.decode("utf-8", "backslashreplace") if isinstance(value, bytes) else str(value)


def encode_array(kind: str, array: np.ndarray, dtype: str | None = None) -> Data:
    flat = array.ravel()
    values: list[Any]
    if array.dtype.kind in "OSU":
        dtype, values = "string", [_text(item) for item in flat]
    elif array.dtype.kind == "c":
        values = np.column_stack([flat.real, flat.imag]).tolist()
    elif array.dtype.kind in "biu":
        values = flat.tolist()
    else:
        values = flat.astype(np.float64).tolist()
    dtype = (dtype or array.dtype.name).removesuffix("_ref")
    return {"kind": kind, "dtype": dtype, "shape": list(array.shape), "values": values}


def to_array(data: Data) -> np.ndarray:
    """The NumPy array that `encode_array` described."""
    dtype, values = data["dtype"], data["values"]
    if _extent(data["shape"]) > MAX_NUMBERS:
        raise TooLargeError(f"an array holds more than {MAX_NUMBERS:,} values")
    if dtype == "string":
        flat = np.array(values, dtype=object)
    elif dtype.startswith("complex"):
        flat = np.array([complex(*pair) for pair in values], dtype)
    else:  # NumPy has no bfloat16 or qint8
        flat = np.array(values, dtype if dtype in np.sctypeDict else None)
    return flat.reshape(data["shape"])


def to_python(data: Data) -> Any:
    """The value as one would type it: numbers, strings, lists and tuples."""
    kind = data["kind"]
    if "shape" in data:
        array = to_array(data)
        if array.dtype.kind == "f":  # 0.1, rather than float32's 0.10000000149
            array = array.astype(str).astype(float)
        return array.tolist()
    if kind in ("dict", "sparse"):
        return {key: to_python(item) for key, item in data["items"].items()}
    if "items" in data:
        items = [to_python(item) for item in data["items"]]
        return tuple(items) if kind in ("tuple", "shape") else items
    return data.get("value")


def leaves(data: Data) -> Iterator[Data]:
    """The parts that hold no others, in order."""
    if "items" not in data:
        yield data
        return
    items = data["items"]
    for item in [items[key] for key in sorted(items)] if isinstance(items, dict) else items:
        yield from leaves(item)


def size(data: Data) -> int:
    """How many values there are, in all."""
    return sum(math.prod(part.get("shape", ())) for part in leaves(data))


def literal(value: Any, decimals: int | None = None) -> str:
    """Python source for something that `to_python` returned."""
    if isinstance(value, list | tuple):
        inside = ", ".join(literal(item, decimals) for item in value)
        if isinstance(value, list):
            return f"[{inside}]"
        return f"({inside},)" if len(value) == 1 else f"({inside})"
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    if isinstance(value, float) and decimals is not None:
        return repr(round(value, decimals))
    return repr(value)

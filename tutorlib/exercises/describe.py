"""Plain data as the short text that feedback shows."""

import textwrap

import numpy as np

from tutorlib.exercises.compare import noun, range_words
from tutorlib.exercises.values import Data, literal, to_array, to_python

MAX_ITEMS = 6
MAX_CHARACTERS = 1_500
_LABELS = {"array": "NumPy array", "variable": "Variable", "feed": "fed value"}


def describe(data: Data) -> str:
    text = _describe(data)
    return text if len(text) <= MAX_CHARACTERS else text[:MAX_CHARACTERS] + " …"


def heading(data: Data) -> str:
    """What a tensor is, apart from its values."""
    label = _LABELS.get(data["kind"], data["kind"])
    return f"{label}, shape {tuple(data['shape'])}, {data['dtype']}"


def _describe(data: Data, is_a_part: bool = False) -> str:
    kind = data["kind"]
    if kind == "range":
        return range_words(data)
    if kind == "number":
        return literal(to_python(data), decimals=6)
    if is_a_part and data.get("shape") == []:  # a list of single numbers should read as one
        value = literal(to_python(data), decimals=6)
        return value if kind == "array" else f"{value} (a {_LABELS.get(kind, kind)})"
    if "shape" in data:
        numbers = np.array2string(to_array(data), 60, 4, True, threshold=60, edgeitems=3)
        return f"{heading(data)}\n{numbers}"
    if kind in ("dict", "sparse"):
        parts = [f"{key}: {_describe(item, True)}" for key, item in data["items"].items()]
        return "\n".join(parts if kind == "dict" else ["SparseTensor", *parts])
    if "items" in data:
        return _sequence(data)
    if data.get("bytes"):
        return f"b{data['value']!r}"
    if kind == "dtype":
        return f"tf.{data['value']}"
    if kind == "operation":
        return f"an Operation of type {data['value']}"
    return noun(data) if kind == "other" else repr(data.get("value"))


def _sequence(data: Data) -> str:
    items = data["items"]
    simple = all(item["kind"] in ("text", "none") or item.get("shape") == [] for item in items)
    shown = items[: MAX_ITEMS * 4 if simple else MAX_ITEMS]
    parts = [_describe(item, True) for item in shown] + ["…"] * (len(shown) < len(items))
    inside = ", ".join(parts)
    if data["kind"] == "dataset":
        return "\n".join([f"Dataset of {len(items)} elements", *parts])
    if "\n" in inside or (len(inside) > 60 and not simple):
        inside = "\n" + textwrap.indent(",\n".join(parts), "  ") + "\n"
    elif len(items) == 1 and data["kind"] != "list":
        inside += ","
    return f"[{inside}]" if data["kind"] == "list" else f"({inside})"

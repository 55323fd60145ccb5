"""Plain data as the short text that feedback shows."""

import textwrap

import numpy as np

from tutorlib.exercises.compare import noun, range_words
from tutorlib.exercises.values import Data, literal, to_array, to_python
from tutorlib.language import phrase, tr, trn

MAX_ITEMS = 6
MAX_CHARACTERS = 1_500
_LABELS = {
    "array": phrase("NumPy array"),
    "feed": phrase("fed value"),
    "placeholder": phrase("placeholder"),
    "tensor": phrase("tensor"),
    "variable": phrase("Variable"),
}


def describe(data: Data) -> str:
    text = _describe(data)
    return text if len(text) <= MAX_CHARACTERS else text[:MAX_CHARACTERS] + " …"


def heading(data: Data) -> str:
    """What a tensor is, apart from its values."""
    return tr(
        "{kind}, shape {shape}, {dtype}",
        kind=_label(data["kind"]),
        shape=tuple(data["shape"]),
        dtype=data["dtype"],
    )


def _label(kind: str) -> str:
    return tr(_LABELS[kind]) if kind in _LABELS else kind


def _describe(data: Data, is_a_part: bool = False) -> str:
    kind = data["kind"]
    if kind == "range":
        return range_words(data)
    if kind == "number":
        return literal(to_python(data), decimals=6)
    if is_a_part and data.get("shape") == []:  # a list of single numbers should read as one
        value = literal(to_python(data), decimals=6)
        return (
            value if kind == "array" else tr("{value} (a {kind})", value=value, kind=_label(kind))
        )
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
        return tr("an Operation of type {op_type}", op_type=data["value"])
    return noun(data) if kind == "other" else repr(data.get("value"))


def _sequence(data: Data) -> str:
    items = data["items"]
    simple = all(item["kind"] in ("text", "none") or item.get("shape") == [] for item in items)
    shown = items[: MAX_ITEMS * 4 if simple else MAX_ITEMS]
    parts = [_describe(item, True) for item in shown] + ["…"] * (len(shown) < len(items))
    inside = ", ".join(parts)
    if data["kind"] == "dataset":
        heading = trn("Dataset of {count} element", "Dataset of {count} elements", len(items))
        return "\n".join([heading, *parts])
    if "\n" in inside or (len(inside) > 60 and not simple):
        inside = "\n" + textwrap.indent(",\n".join(parts), "  ") + "\n"
    elif len(items) == 1 and data["kind"] != "list":
        inside += ","
    return f"[{inside}]" if data["kind"] == "list" else f"({inside})"

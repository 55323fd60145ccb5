"""Printing, formatting and the clock as ops, so that they happen each time a graph runs."""

import pprint
import sys
import time
from functools import partial
from typing import Any

import numpy as np

from tutorlib.core import dtypes, nest
from tutorlib.core.errors import failure, unsupported
from tutorlib.core.op import Op
from tutorlib.core.printing import Unquoted
from tutorlib.core.rules import nothing
from tutorlib.core.values import Array, Spec, Tensor, TensorBase
from tutorlib.engine.tracing.bundles import is_sparse, parts_of

_GAP = "\0"  # marks the place of a tensor in the text; a Python value's repr never has one
_ESCAPES = str.maketrans({'"': '\\"', "'": "\\'", "\\": "\\\\", "\n": "\\n", "\t": "\\t"})


def _element(value: Any) -> str:
    if isinstance(value, bytes):
        return '"' + value.decode(errors="backslashreplace").translate(_ESCAPES) + '"'
    if isinstance(value, np.bool_ | np.integer):
        return str(int(value))
    if isinstance(value, np.complexfloating):
        return "?"
    # A few digits if they give the same number back, and otherwise all of them.
    kind, few, many = (np.float64, 15, 17) if value.itemsize == 8 else (np.float32, 6, 9)
    short = f"{float(value):.{few}g}"
    return short if kind(short) == kind(value) else f"{float(value):.{many}g}"


def _summary(array: Array, edge: int, depth: int = 1) -> str:
    """The values, with only the first and last `edge` along each axis."""
    if not getattr(array, "ndim", 0):
        return _element(array[()] if isinstance(array, np.ndarray) else array)
    text = partial(_summary, edge=edge, depth=depth + 1)
    if 0 <= edge < len(array) / 2:
        parts = [*map(text, array[:edge]), "...", *map(text, array[len(array) - edge :])]
    else:
        parts = list(map(text, array))
    between = "\n" * (array.ndim - 1) + " " * depth if array.ndim > 1 else " "
    return f"[{between.join(parts)}]"


def _print(*arrays: Array, pieces: list[str], edge: int, stream: str, alone: bool) -> None:
    if alone and arrays[0].dtype.hasobject and not arrays[0].ndim:
        values = [arrays[0].item().decode(errors="backslashreplace")]
    else:
        values = [_summary(array, edge) for array in arrays]
    getattr(sys, stream).write(_filled(pieces, values))


def _filled(pieces: list[str], values: list[str]) -> str:
    return "".join(piece + value for piece, value in zip(pieces, [*values, ""], strict=True))


PrintV2 = Op(
    "PrintV2", _print, infer=nothing, takes="*inputs:any",
    outputs=0, stateful=True, checks_shapes=True,
)  # fmt: skip


def print_tensors(
    *inputs: Any,
    output_stream: Any = None,
    summarize: int = 3,
    sep: str = " ",
    end: str = "\n",
    name: str | None = None,
) -> Any:
    """Print the values of tensors, to standard error. In a tf.function it prints in every call.

    >>> import sys
    >>> tf.print("counting:", tf.range(10), output_stream=sys.stdout)
    counting: [0 1 2 ... 7 8 9]
    """
    tensors: list[Any] = []

    def with_gap(leaf: Any) -> Any:
        if is_sparse(leaf):
            values, indices, *rest = parts_of(leaf)
            tensors.extend([indices, values, *rest])
            shape = f", shape={_GAP}" if rest else ""
            return Unquoted(f"'{type(leaf).__name__}(indices={_GAP}, values={_GAP}{shape})'")
        if isinstance(leaf, TensorBase):
            tensors.append(leaf)
            return Unquoted(_GAP)
        return leaf

    pieces = [""]
    for position, x in enumerate(inputs):
        gapped = nest.map_structure(with_gap, x)
        first, *rest = [x] if isinstance(x, str) else pprint.pformat(gapped).split(_GAP)
        pieces[-1] += (sep if position else "") + first
        pieces += rest
    pieces[-1] += end
    alone = len(inputs) == 1 and len(tensors) == 1 and inputs[0] is tensors[0]
    stream = _stream_name(output_stream)
    return PrintV2(*tensors, pieces=pieces, edge=summarize, stream=stream, alone=alone, name=name)


def _stream_name(stream: Any) -> str:
    if stream is None or stream is sys.stderr or stream is sys.__stderr__:
        return "stderr"
    if stream is sys.stdout or stream is sys.__stdout__:
        return "stdout"
    if isinstance(stream, str) and stream.startswith("file://"):
        raise unsupported("tf.print to a file")
    words = f"Unsupported output stream, logging level, or file.{stream}."
    raise failure(ValueError, words, "Give sys.stdout or sys.stderr.")


def _format(*arrays: Array, pieces: list[str], edge: int) -> Array:
    return np.array(_filled(pieces, [_summary(array, edge) for array in arrays]).encode(), object)


StringFormat = Op(
    "StringFormat", _format, infer=lambda *inputs, **attrs: Spec((), dtypes.string),
    takes="*inputs:any", checks_shapes=True,
)  # fmt: skip


def format_tensors(
    template: str, inputs: Any, placeholder: str = "{}", summarize: int = 3, name: str | None = None
) -> Tensor:
    """A string with the values of tensors in its gaps, written as tf.print writes them.

    >>> tf.strings.format("so far: {}", tf.range(3)).numpy()
    b'so far: [0 1 2]'
    """
    inputs = [inputs] if isinstance(inputs, TensorBase) else inputs
    pieces = template.split(placeholder)
    if len(inputs) != len(pieces) - 1:
        raise ValueError(
            f"The template expects {len(pieces) - 1} tensors, "
            f"but the inputs only has {len(inputs)}."
        )
    return StringFormat(*inputs, pieces=pieces, edge=summarize, name=name)


Timestamp = Op(
    "Timestamp", lambda: np.float64(time.time()), infer=lambda: Spec((), dtypes.float64),
    takes="", stateful=True, checks_shapes=True,
)  # fmt: skip


def timestamp(name: str | None = None) -> Tensor:
    """The seconds since 1970 began. In a graph, the clock is read in every run.

    >>> tf.timestamp().dtype
    tf.float64
    """
    return Timestamp(name=name)

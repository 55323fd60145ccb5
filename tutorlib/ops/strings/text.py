"""Tensors of text. Each element is a whole string, stored as UTF-8 bytes."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.dtypes import DType
from tutorlib.core.errors import Mistake, unsupported
from tutorlib.core.op import Op, Rule
from tutorlib.core.rules import broadcast_dims, not_among
from tutorlib.core.shapes import bracketed, compatible, merged
from tutorlib.core.values import Array, Ints, Spec, Tensor, TensorBase, TensorLike
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.reductions.reduce import infer_reduction, reduced_dims
from tutorlib.ops.shape import as_tuple

__all__ = ["join", "length", "lower", "reduce_join", "regex_full_match", "regex_replace", "strip"]
__all__ += ["substr", "upper"]

TEXT = frozenset({dtypes.string})


def each(function: Rule, dtype: DType, *arrays: Array) -> Array:
    """Call a Python function on the elements of arrays, broadcasting as needed."""
    return np.array(np.frompyfunc(function, len(arrays), 1)(*arrays), dtype.numpy)


def _on_each(type: str, function_for: Rule, dtype: DType = dtypes.string) -> Op:
    """An op that calls the function that `function_for(**attrs)` gives on each string."""
    return Op(
        type, lambda x, **attrs: each(function_for(**attrs), dtype, x),
        infer=lambda x, **attrs: Spec(x.dims, dtype), takes="input", dtypes=TEXT,
        checks_shapes=True, fresh=True,
    )  # fmt: skip


def characters(text: bytes) -> str:
    return text.decode(errors="surrogateescape")  # bytes that are not UTF-8 come back unchanged


def utf8(text: str | bytes) -> bytes:
    return text.encode(errors="surrogateescape") if isinstance(text, str) else text


def _counts_characters(unit: str) -> bool:
    if unit not in ("BYTE", "UTF8_CHAR"):
        raise Mistake(not_among("unit", f'"{unit}"', '"BYTE", "UTF8_CHAR"'))
    return unit == "UTF8_CHAR"


StringLength = _on_each(
    "StringLength",
    lambda unit: (lambda text: len(characters(text))) if _counts_characters(unit) else len,
    dtypes.int32,
)


def length(input: TensorLike, unit: str = "BYTE", name: str | None = None) -> Tensor:
    """The length of each string: in bytes, or in characters with `unit="UTF8_CHAR"`.

    >>> tf.strings.length(["tea", "café"]).numpy()
    array([3, 5], dtype=int32)
    """
    return StringLength(input, unit=unit, name=name)


def _changing_case(type: str, method: str) -> Op:
    def in_any_alphabet(text: bytes) -> bytes:
        return utf8(getattr(characters(text), method)())

    return _on_each(type, lambda encoding: in_any_alphabet if encoding else getattr(bytes, method))


StringLower = _changing_case("StringLower", "lower")
StringUpper = _changing_case("StringUpper", "upper")
StringStrip = _on_each("StringStrip", lambda: bytes.strip)


def lower(input: TensorLike, encoding: str = "", name: str | None = None) -> Tensor:
    """Change to lower case: only A to Z, unless `encoding="utf-8"`.

    >>> tf.strings.lower("Tea").numpy()
    b'tea'
    """
    return StringLower(input, encoding=encoding, name=name)


def upper(input: TensorLike, encoding: str = "", name: str | None = None) -> Tensor:
    """Change to upper case: only a to z, unless `encoding="utf-8"`.

    >>> tf.strings.upper("Tea").numpy()
    b'TEA'
    """
    return StringUpper(input, encoding=encoding, name=name)


def strip(input: TensorLike, name: str | None = None) -> Tensor:
    """Take the white space off both ends.

    >>> tf.strings.strip(" tea ").numpy()
    b'tea'
    """
    return StringStrip(input, name=name)


def _pattern(pattern: str | bytes) -> re.Pattern[str]:
    try:
        return re.compile(characters(utf8(pattern)), re.ASCII)
    except re.error as error:
        raise Mistake(f"Invalid pattern: {pattern!r}, error: {error}") from None


def _replacer(pattern: str, rewrite: str, count: int) -> Rule:
    replace = _pattern(pattern).sub
    rewrite = re.sub(r"\\(\d)", r"\\g<\1>", characters(utf8(rewrite)))
    return lambda text: utf8(replace(rewrite, characters(text), count))


def _matcher(pattern: str) -> Rule:
    match = _pattern(pattern).fullmatch
    return lambda text: bool(match(characters(text)))


StaticRegexReplace = _on_each("StaticRegexReplace", _replacer)
StaticRegexFullMatch = _on_each("StaticRegexFullMatch", _matcher, dtypes.bool)


def plain_text(value: Any, label: str) -> bytes:
    if not isinstance(value, TensorBase):
        return utf8(value)
    known = convert_to_tensor(value, dtypes.string).known
    if known is None:
        raise unsupported(f"a `{label}` computed by the graph", "Give a Python string.")
    return known.item()


def _plain_pattern(pattern: Any) -> bytes:
    text = plain_text(pattern, "pattern")
    if re.search(rb"\[:\^?[a-z]+:\]|\\[pP]", text):
        raise unsupported("named classes such as [:alpha:] in a pattern", "Write [A-Za-z].")
    return text


def regex_replace(
    input: TensorLike, pattern: Any, rewrite: Any, replace_global: bool = True, name: Any = None
) -> Tensor:
    """Replace what matches a regular expression.

    >>> tf.strings.regex_replace("tea, please!", "[,!]", "").numpy()
    b'tea please'
    """
    pattern, rewrite = _plain_pattern(pattern), plain_text(rewrite, "rewrite")
    count = 0 if replace_global else 1
    return StaticRegexReplace(input, pattern=pattern, rewrite=rewrite, count=count, name=name)


def regex_full_match(input: TensorLike, pattern: Any, name: str | None = None) -> Tensor:
    """Does the whole of each string match a regular expression?

    >>> tf.strings.regex_full_match(["tea", "team"], "t.a").numpy()
    array([ True, False])
    """
    return StaticRegexFullMatch(input, pattern=_plain_pattern(pattern), name=name)


def _substr(x: Array, starts: Array, lengths: Array, *, unit: str) -> Array:
    def cut(text: bytes, start: int, length: int) -> bytes:
        items = characters(text) if _counts_characters(unit) else text
        if abs(start) > len(items):
            raise Mistake(f"pos {start} out of range for string {text!r}")
        rest = items[start:]
        return utf8(rest if length < 0 else rest[:length])

    return each(cut, dtypes.string, x, starts, lengths)


Substr = Op(
    "Substr", _substr,
    infer=lambda x, at, size, unit: Spec(
        broadcast_dims(x.dims, broadcast_dims(at.dims, size.dims)), x.dtype
    ),
    takes="input pos:index len:index", dtypes=TEXT, checks_shapes=True, fresh=True,
)  # fmt: skip


def substr(
    input: TensorLike, pos: TensorLike, len: TensorLike, unit: str = "BYTE", name: Any = None
) -> Tensor:
    """Cut a piece out of each string, given where it starts and how long it is.

    >>> tf.strings.substr("tensor", 3, 2).numpy()
    b'so'
    """
    return Substr(input, pos, len, unit=unit, name=name)


def _infer_join(*inputs: Spec, separator: bytes) -> Spec:
    dims = None
    for x in (x for x in inputs if x.dims != ()):
        if not compatible(dims, x.dims):
            words = f"Input shapes do not match: {bracketed(dims)} vs. {bracketed(x.dims)}"
            raise Mistake(words, "Each input must be a single string, or have the others' shape.")
        dims = merged(dims, x.dims)
    return Spec(() if all(x.dims == () for x in inputs) else dims, dtypes.string)


StringJoin = Op(
    "StringJoin",
    lambda *inputs, separator: each(lambda *parts: separator.join(parts), dtypes.string, *inputs),
    infer=_infer_join, takes="*inputs", dtypes=TEXT, fresh=True,
)  # fmt: skip


def join(inputs: Sequence[TensorLike], separator: str = "", name: str | None = None) -> Tensor:
    """Join the strings of several tensors, element by element.

    >>> tf.strings.join([["green", "black"], "tea"], separator=" ").numpy()
    array([b'green tea', b'black tea'], dtype=object)
    """
    return StringJoin(*inputs, separator=utf8(separator), name=name)


def _reduce_join(x: Array, axis: Ints = None, *, keepdims: bool, separator: bytes) -> Array:
    dims = reduced_dims(x.shape, axis, keepdims)
    # Of several axes, the one named first varies fastest.
    axes = range(x.ndim) if axis is None else as_tuple(axis)[::-1]
    moved = np.moveaxis(x, axes, range(-len(axes), 0))
    joined = [
        separator.join(moved[(*at, ...)].flat)
        for at in np.ndindex(reduced_dims(x.shape, axis, False))
    ]
    return np.array(joined, object).reshape(dims)


ReduceJoin = Op(
    "ReduceJoin", _reduce_join,
    infer=lambda x, *axis, keepdims, separator: infer_reduction(x, *axis, keepdims=keepdims),
    takes="inputs reduction_indices:axes", dtypes=TEXT, checks_shapes=True, fresh=True,
)  # fmt: skip


def reduce_join(
    inputs: TensorLike,
    axis: Ints = None,
    keepdims: bool = False,
    separator: str = "",
    name: Any = None,
) -> Tensor:
    """Join the strings along an axis, or all of them, into one.

    >>> tf.strings.reduce_join(["green", "tea"], separator=" ").numpy()
    b'green tea'
    """
    return ReduceJoin(inputs, axis, keepdims=keepdims, separator=utf8(separator), name=name)

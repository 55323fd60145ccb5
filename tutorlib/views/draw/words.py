"""Text for pictures: escaping it, measuring it, and writing numbers and shapes briefly."""

import html
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache, reduce
from typing import Any, NamedTuple

import numpy as np

from tutorlib.language import all_of, tr
from tutorlib.language.wrapping import columns, is_wide
from tutorlib.views.draw.numerals import ALL_DIGITS, DIGITS, about, decimal, element, plain
from tutorlib.views.draw.style import MUTED, axis_colour


class Span(NamedTuple):
    """A run of text with a look of its own. What is left as None follows the rest of the line."""

    text: str
    colour: str | None = None
    bold: bool | None = None
    mono: bool | None = None


Words = str | Span | Sequence[str | Span]

SHAPE = re.compile(r"\((?:(?:-?\d+|None|\?), ){1,7}(?:-?\d+|None|\?)\)")  # one that could wrap
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def escape(text: str) -> str:
    """Text made safe for SVG and HTML, between tags or in a quoted attribute."""
    return html.escape(_NOT_XML.sub("\ufffd", text))


def spans(words: Words) -> list[Span]:
    parts = [words] if isinstance(words, str | Span) else words
    return [part if isinstance(part, Span) else Span(part) for part in parts]


@lru_cache(maxsize=4096)
def _ems(text: str, mono: bool, bold: bool) -> float:
    def em(character: str) -> float:
        if is_wide(character) or character in "←→↔—":
            return 1.0
        if mono:
            return 0.602
        return proportional(character) * (1.07 if bold else 1)

    def proportional(character: str) -> float:
        if character in " \xa0.,:;'!|ijlftr()[]/I-":
            return 0.29
        return 0.84 if character in "mwMW%…" else 0.69 if character.isupper() else 0.56

    return sum(map(em, text))


def text_width(words: Words, size: float = 14, *, mono: bool = False, bold: bool = False) -> float:
    """About how many pixels wide a line will be. No font is consulted, so every machine agrees."""
    total = 0.0
    for span in spans(words):
        is_mono = mono if span.mono is None else span.mono
        total += _ems(span.text, is_mono, span.bold or bold)
    return total * size


def shorten(text: str, most: int) -> str:
    """Cut text to the room of `most` letters. A wide character takes the room of two."""
    if columns(text) <= most:
        return text
    kept = text[: most - 1]
    while kept and columns(kept) >= most:
        kept = kept[:-1]
    return kept + "…"


def legible(text: bytes | str) -> bytes | str:
    """Bytes beyond ASCII as the text that they encode, since a cell has no room for escapes."""
    if isinstance(text, bytes) and not text.isascii():
        with suppress(UnicodeDecodeError):
            return text.decode()
    return text


def is_decoded(value: Any) -> bool:
    return isinstance(value, bytes) and isinstance(legible(value), str)


def joined(items: Iterable[str]) -> str:
    """As in "a and b and c", for items that may have commas of their own."""
    return reduce(lambda others, last: all_of([others, last]), items)


def count(amount: int | np.integer, noun: str, plural: str | None = None) -> str:
    """`count(3, "axis", "axes")` is "3 axes". It knows only English: `trn` can be translated."""
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def number(value: Any, digits: int = DIGITS) -> str:
    """One element of any dtype, short enough for a cell. A float always looks like a float."""
    value = element(value)
    match plain(value):
        case float() | complex():
            return decimal(value, digits)
        case bytes() | str() as text:
            return shorten(repr(legible(text)[:16]), 14)
        case tuple([only]):  # a quantized integer is a record with one field
            return number(only, digits)
        case other:
            return shorten(str(other), 20)


def in_full(value: Any) -> str:
    """One element, with nothing rounded away."""
    return number(value, ALL_DIGITS)


def quoted_values(values: Any, digits: int = DIGITS) -> str:
    """A tensor as code in a sentence. It skips the middle of a long one, and admits to rounding."""
    shown = []

    def nested(part: np.ndarray) -> str:
        if not part.ndim:
            shown.append(part)
            return number(part, digits)
        is_long = len(part) > (12 if array.ndim == 1 else 4)
        places = [0, 1, 2, None, -1] if is_long else range(len(part))
        return "[" + " ".join("…" if at is None else nested(part[at, ...]) for at in places) + "]"

    array = np.asarray(values)
    written = nested(array)
    return f"{about(shown, digits)}`{written}`"


def brief(value: Any, most: int = 26) -> str:
    """A whole tensor on one line: its values if they fit, or else its shape."""
    array = np.asarray(value)
    if array.ndim == 0:
        return number(array)

    def nested(part: np.ndarray) -> str:
        return "[" + " ".join(map(number if part.ndim == 1 else nested, part)) + "]"

    if 0 < array.size <= most and columns(written := nested(array)) <= most:
        return written
    return only_the_shape(array)


def only_the_shape(array: np.ndarray) -> str:
    if array.size:
        return tr("{shape} values", shape=array.shape)
    return tr("empty {shape}", shape=array.shape)


def shape_spans(
    shape: Sequence[int | str | None] | None, colours: Sequence[str] = ()
) -> list[Span]:
    """A shape as Python writes it, each length in the colour of its axis."""
    if shape is None:
        return [Span(tr("unknown"), MUTED)]
    parts = [Span("(", mono=True)]
    for axis, length in enumerate(shape):
        colour = colours[axis] if colours else axis_colour(axis)
        parts.append(Span(str(length), colour, bold=True, mono=True))
        parts.append(Span(", ", mono=True))
    ending = ",)" if len(shape) == 1 else ")"
    return [*(parts[:-1] or parts), Span(ending, mono=True)]

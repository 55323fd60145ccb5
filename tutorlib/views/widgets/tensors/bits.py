"""Lesson 03: one number stored in each dtype, down to its bits."""

import math
from decimal import Decimal
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

from tutorlib import tf
from tutorlib.language import phrase, sentences, tr
from tutorlib.views import draw, parse
from tutorlib.views.draw.numerals import about, is_rounded
from tutorlib.views.shell import Choice, Text, Widget
from tutorlib.views.widgets._figures import figure

INTEGERS = ["uint8", "int8", "int16", "int32", "int64"]
EXPONENT_BITS = {"float16": 5, "bfloat16": 8, "float32": 8, "float64": 11}
CLOSE_UPS = ["uint8", "int8", "int32", "float16", "bfloat16", "float32"]
EXAMPLES = ["5", "200", "300", "-1", "2.75", "0.1", "70001", "16777217", "1e-9"]
MOST_WHOLE_DIGITS = 19  # as many as an int64 has
PARTS = {"sign": draw.PINK, "exponent": draw.PURPLE, "digits": draw.OLIVE, "": draw.INK}


class Verdict(StrEnum):
    EXACT = phrase("exact")
    KEPT = phrase("kept")
    ROUNDED = phrase("rounded")
    ZERO = phrase("rounded to zero")
    NOT_ZERO = phrase("not zero")
    OVERFLOWED = phrase("overflowed")
    WRAPPED = phrase("wrapped round")
    CUT = phrase("fraction cut off")
    NO_FIT = phrase("does not fit")


class Stored(NamedTuple):
    """What one dtype made of the number. There are no bits if the result is not defined."""

    name: str
    value: Any
    bits: str
    verdict: Verdict


Typed = int | Decimal  # the number with all its digits, before any dtype has rounded it


def bits(value: Any = 300, dtype: Any = "uint8") -> Widget:
    """Cast one number to each dtype, and see what survives.

    explore.bits()
    explore.bits(0.1, tf.float16)
    """
    name = getattr(dtype, "name", None) or tf.as_dtype(dtype).name
    return Widget(
        phrase("One number, every dtype"),
        paint,
        value=Text(phrase("Number"), str(np.asarray(value)), read, examples=EXAMPLES),
        dtype=Choice(phrase("Look closely at"), CLOSE_UPS, name),
    )


def read(text: str) -> Typed:
    typed = parse.as_typed(text)
    if isinstance(typed, int) and not tf.int64.min <= typed <= tf.int64.max:
        raise parse.InputError(
            tr("That does not fit even in `int64`. Try a float, such as `1e30`.")
        )
    return typed


def store(typed: Typed, name: str) -> Stored:
    dtype = tf.as_dtype(name)
    is_float = isinstance(typed, Decimal)
    value = float(typed) if is_float else typed
    if is_float and dtype.is_integer and not int(dtype.min) - 1 < value < int(dtype.max) + 1:
        return Stored(name, None, "", Verdict.NO_FIT)
    given = tf.constant(value, tf.float64 if is_float else tf.int64)
    if dtype == tf.bfloat16:
        result, width = as_bfloat16(np.asarray(tf.cast(given, tf.float32))), 16
    else:
        result, width = np.asarray(tf.cast(given, dtype)), 8 * dtype.size
    pattern = f"{result.view(f'u{result.itemsize}').item():0{8 * result.itemsize}b}"[:width]
    return Stored(name, result.item(), pattern, verdict(typed, result.item()))


def as_bfloat16(number: np.ndarray) -> np.ndarray:
    """A bfloat16 is a float32 rounded to its first 16 bits. A browser has no such NumPy dtype."""
    first_half = round(number.view(np.uint32).item() / 2**16)
    return np.array(first_half * 2**16, np.uint32).view(np.float32)


def verdict(typed: Typed, kept: int | float) -> Verdict:
    if isinstance(kept, float) and not Decimal(typed).is_finite():
        return Verdict.KEPT
    if Decimal(kept) == typed:
        return Verdict.EXACT
    if isinstance(kept, bool):
        return Verdict.NOT_ZERO if kept else Verdict.ZERO
    if isinstance(kept, float):
        return Verdict.OVERFLOWED if math.isinf(kept) else Verdict.ROUNDED if kept else Verdict.ZERO
    if isinstance(typed, int):
        return Verdict.WRAPPED
    return Verdict.CUT if kept == int(typed) else Verdict.ROUNDED


def paint(value: Typed, dtype: str) -> draw.Picture:
    stored = {name: store(value, name) for name in ["bool", *INTEGERS, *EXPONENT_BITS]}
    titles = tr("dtype"), tr("bits"), tr("holds", context="the value that a dtype stores")
    heading = [draw.text(words, size=12, colour=draw.MUTED) for words in titles]
    rows = [table_row(value, each, each.name == dtype) for each in stored.values()]
    table = draw.grid([heading, *rows], gap=12, row_gap=2, align="start")
    chosen = stored[dtype]
    return draw.Picture(
        draw.column(table, close_up(chosen) if chosen.bits else None, gap=16, align="start"),
        explanation(value, chosen),
    )


def written(typed: Typed, stored: Stored) -> tuple[str, bool]:
    """The stored value, in enough digits to differ from what was typed, and whether that is all."""
    if not isinstance(stored.value, float) or not math.isfinite(stored.value):
        return tr("undefined") if stored.value is None else str(stored.value), True
    held = Decimal(stored.value)
    digits = 18 if stored.name == "float64" else 9
    if held == typed or (abs(held) < 10**MOST_WHOLE_DIGITS and held == int(held)):
        digits = MOST_WHOLE_DIGITS
    while Decimal(text := f"{stored.value:.{digits}g}") == typed != held:
        digits += 1
    return text + ".0" * text.lstrip("-").isdigit(), Decimal(text) == held


def roles(stored: Stored) -> list[str]:
    """The job of each bit. Only a float's bits have different jobs."""
    if stored.name not in EXPONENT_BITS:
        return [""] * len(stored.bits)
    exponent = EXPONENT_BITS[stored.name]
    return ["sign", *["exponent"] * exponent, *["digits"] * (len(stored.bits) - exponent - 1)]


def table_row(typed: Typed, stored: Stored, chosen: bool) -> list[draw.Drawing]:
    strip = draw.Drawing(64 * 4.2, 14)
    left = strip.width - 4.2 * len(stored.bits)  # lined up on the right, as digits are
    for at, (bit, role) in enumerate(zip(stored.bits, roles(stored), strict=True)):
        height = 14 if bit == "1" else 4
        outline = (left + 4.2 * at, 14 - height, 3.2, height)
        strip.rect(
            *outline, fill=PARTS[role], tint=1 if bit == "1" else 0.45, stroke=None, radius=0
        )
    text, is_all = written(typed, stored)
    is_exact = stored.verdict in (Verdict.EXACT, Verdict.KEPT)
    colour = (
        draw.GOOD if is_exact else draw.FOCUS if stored.verdict is Verdict.ROUNDED else draw.BAD
    )
    return [
        draw.code(("▸ " if chosen else "  ") + stored.name, size=13, bold=chosen),
        strip,
        draw.code(draw.shorten("≈ " * (not is_all) + text, 28), size=12, bold=chosen),
        draw.text(tr(stored.verdict.value), size=12, colour=colour, bold=not is_exact),
    ]


def close_up(stored: Stored) -> draw.Drawing:
    """The bits as digits: a byte's under their worth, a float's under their jobs."""
    groups: dict[str, list[draw.Drawing]] = {}
    is_byte = len(stored.bits) == 8
    for at, (bit, role) in enumerate(zip(stored.bits, roles(stored), strict=True)):
        mark = draw.Mark(PARTS[role], 0.18, strong=True) if bit == "1" else draw.FADED
        cell = draw.cell(bit, mark, width=36 if is_byte else 17, height=26)
        if is_byte:
            cell = draw.column(draw.code(str(worths(stored)[at]), size=11), cell, gap=1)
        groups.setdefault(role, []).append(cell)
    titles = {
        "sign": tr("sign", context="bits of a float"),
        "exponent": tr("exponent", context="bits of a float"),
        "digits": tr("digits", context="bits of a float"),
        "": tr("the bits of {dtype}", dtype=stored.name),
    }
    titled = [
        draw.titled(titles[role], draw.row(*cells, gap=2), colour=PARTS[role])
        for role, cells in groups.items()
    ]
    return draw.row(*titled, gap=8)


def worths(stored: Stored) -> list[int]:
    """What each bit of an integer adds. In a signed dtype, the first one subtracts."""
    powers = [2**place for place in reversed(range(len(stored.bits)))]
    return powers if stored.name.startswith("u") else [-powers[0], *powers[1:]]


def explanation(value: Typed, stored: Stored) -> str:
    dtype = tf.as_dtype(stored.name)
    text, is_all = written(value, stored)
    typed = str(value).lower().replace("infinity", "inf").replace("e+", "e")
    held = f"**{text}**" if is_all else tr("about {number}", number=f"**{text}**")

    def opening(value: str) -> str:
        return tr("As `{dtype}`, {typed} is {value}.", dtype=stored.name, typed=typed, value=value)

    if dtype.is_floating:
        return sentences(opening(held), precision(stored))
    span = tr("This dtype runs from {low:,} to {high:,}.", low=dtype.min, high=dtype.max)
    if not stored.bits:
        warning = tr("A float outside that range casts to whatever the machine likes.")
        return sentences(opening(held), span, warning)
    ones = [
        str(worth) for worth, bit in zip(worths(stored), stored.bits, strict=True) if bit == "1"
    ]
    addition = f" = {' + '.join(ones)}" if 1 < len(ones) <= 8 else ""
    lost = tr("Only the last {count} bits are kept.", count=len(stored.bits))
    return sentences(opening(held + addition), span, lost * (stored.verdict is Verdict.WRAPPED))


def precision(stored: Stored) -> str:
    exponent_bits, digits = EXPONENT_BITS[stored.name], roles(stored).count("digits")
    most_exponent = 2 ** (exponent_bits - 1) - 1
    if math.isnan(stored.value):
        return tr("It means “not a number”, and every float dtype has bits for it.")
    if math.isinf(stored.value):
        largest = (2 - 2.0**-digits) * 2.0**most_exponent
        return tr(
            "The largest finite number in this dtype is {number}.",
            number=about(largest) + figure(largest),
        )
    exponent = max(1, int(stored.bits[1 : 1 + exponent_bits], 2)) - most_exponent
    gap = 2.0 ** (exponent - digits)
    if is_rounded(gap):
        message = phrase(
            "Around here, the numbers that this dtype can hold are about **{gap} apart**."
        )
    else:
        message = phrase("Around here, the numbers that this dtype can hold are **{gap} apart**.")
    return tr(message, gap=figure(gap))

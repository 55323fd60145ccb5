"""Lesson 03: one number stored in each dtype, down to its bits."""

import math
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from tutorlib import tf
from tutorlib.views import draw, parse
from tutorlib.views.shell import Choice, Text, Widget

INTEGERS = ["uint8", "int8", "int16", "int32", "int64"]
EXPONENT_BITS = {"float16": 5, "bfloat16": 8, "float32": 8, "float64": 11}
CLOSE_UPS = ["uint8", "int8", "int32", "float16", "bfloat16", "float32"]
EXAMPLES = ["5", "200", "300", "-1", "2.75", "0.1", "70001", "16777217", "1e-9"]
PARTS = {"sign": draw.PINK, "exponent": draw.PURPLE, "digits": draw.OLIVE, "": draw.INK}


class Stored(NamedTuple):
    """What one dtype made of the number. There are no bits if the result is not defined."""

    name: str
    value: Any
    bits: str
    verdict: str


def bits(value: Any = 300, dtype: Any = "uint8") -> Widget:
    """Cast one number to each dtype, and see what survives.

    explore.bits()
    explore.bits(0.1, tf.float16)
    """
    name = getattr(dtype, "name", None) or tf.as_dtype(dtype).name
    return Widget(
        "One number, every dtype",
        paint,
        value=Text("Number", str(np.asarray(value)), read, examples=EXAMPLES),
        dtype=Choice("Look closely at", CLOSE_UPS, name),
    )


def read(text: str) -> int | float:
    value = parse.number(text)
    if isinstance(value, int) and not tf.int64.min <= value <= tf.int64.max:
        raise parse.InputError("That is too large even for `int64`. Try a float, such as `1e30`.")
    return value


def store(value: int | float, name: str) -> Stored:
    dtype = tf.as_dtype(name)
    is_float = isinstance(value, float)
    if is_float and dtype.is_integer and not int(dtype.min) - 1 < value < int(dtype.max) + 1:
        return Stored(name, None, "", "does not fit")
    result = np.asarray(tf.cast(tf.constant(value, tf.float64 if is_float else tf.int64), dtype))
    pattern = f"{result.view(f'u{dtype.size}').item():0{8 * dtype.size}b}"
    kept = float(result) if dtype.is_floating else result.item()
    return Stored(name, kept, pattern, verdict(value, kept))


def verdict(value: int | float, kept: int | float) -> str:
    if isinstance(kept, bool):
        return "exact" if kept == value else "not zero"
    if not math.isfinite(value) or Decimal(kept) == Decimal(repr(value)):
        return "exact"
    if isinstance(kept, int):
        return "wrapped round" if isinstance(value, int) else "fraction cut off"
    return "overflowed" if math.isinf(kept) else "rounded" if kept else "rounded to zero"


def paint(value: int | float, dtype: str) -> draw.Picture:
    stored = {name: store(value, name) for name in ["bool", *INTEGERS, *EXPONENT_BITS]}
    heading = [draw.text(words, size=12, colour=draw.MUTED) for words in ("dtype", "bits", "holds")]
    rows = [table_row(each, each.name == dtype) for each in stored.values()]
    table = draw.grid([heading, *rows], gap=12, row_gap=2, align="start")
    chosen = stored[dtype]
    return draw.Picture(
        draw.column(table, close_up(chosen) if chosen.bits else None, gap=16, align="start"),
        explanation(value, chosen),
    )


def written(stored: Stored) -> str:
    """The value, with enough digits to show what rounding did to it."""
    if not isinstance(stored.value, float):
        return "undefined" if stored.value is None else str(stored.value)
    if stored.verdict == "exact":
        return repr(stored.value)
    text = f"{stored.value:.{18 if stored.name == 'float64' else 9}g}"
    return text + ".0" * text.lstrip("-").isdigit()


def roles(stored: Stored) -> list[str]:
    """The job of each bit. Only a float's bits have different jobs."""
    if stored.name not in EXPONENT_BITS:
        return [""] * len(stored.bits)
    exponent = EXPONENT_BITS[stored.name]
    return ["sign", *["exponent"] * exponent, *["digits"] * (len(stored.bits) - exponent - 1)]


def table_row(stored: Stored, chosen: bool) -> list[draw.Drawing]:
    strip = draw.Drawing(64 * 4.2, 14)
    left = strip.width - 4.2 * len(stored.bits)  # lined up on the right, as digits are
    for at, (bit, role) in enumerate(zip(stored.bits, roles(stored), strict=True)):
        height = 14 if bit == "1" else 4
        outline = (left + 4.2 * at, 14 - height, 3.2, height)
        strip.rect(
            *outline, fill=PARTS[role], tint=1 if bit == "1" else 0.45, stroke=None, radius=0
        )
    is_exact = stored.verdict == "exact"
    colour = draw.GOOD if is_exact else draw.FOCUS if stored.verdict == "rounded" else draw.BAD
    return [
        draw.code(("▸ " if chosen else "  ") + stored.name, size=13, bold=chosen),
        strip,
        draw.code(written(stored), size=12, bold=chosen),
        draw.text(stored.verdict, size=12, colour=colour, bold=not is_exact),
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
    titled = [
        draw.titled(
            role or f"the bits of {stored.name}", draw.row(*cells, gap=2), colour=PARTS[role]
        )
        for role, cells in groups.items()
    ]
    return draw.row(*titled, gap=8)


def worths(stored: Stored) -> list[int]:
    """What each bit of an integer adds. In a signed dtype, the first one subtracts."""
    powers = [2**place for place in reversed(range(len(stored.bits)))]
    return powers if stored.name.startswith("u") else [-powers[0], *powers[1:]]


def explanation(value: int | float, stored: Stored) -> str:
    dtype = tf.as_dtype(stored.name)
    opening = f"As `{stored.name}`, {value} is **{written(stored)}**"
    if dtype.is_floating:
        return f"{opening}. {precision(stored, dtype)}"
    span = f"This dtype runs from {dtype.min:,} to {dtype.max:,}."
    if not stored.bits:
        return f"{opening}. {span} A float outside that range casts to whatever the machine likes."
    ones = [
        str(worth) for worth, bit in zip(worths(stored), stored.bits, strict=True) if bit == "1"
    ]
    addition = f" = {' + '.join(ones)}" if 1 < len(ones) <= 8 else ""
    lost = f" Only the last {len(stored.bits)} bits are kept." * (stored.verdict == "wrapped round")
    return f"{opening}{addition}. {span}{lost}"


def precision(stored: Stored, dtype: Any) -> str:
    if not math.isfinite(stored.value):
        return f"The largest number that this dtype holds is {float(dtype.max):.6g}."
    exponent_bits = EXPONENT_BITS[stored.name]
    exponent = max(1, int(stored.bits[1 : 1 + exponent_bits], 2)) - (2 ** (exponent_bits - 1) - 1)
    gap = 2.0 ** (exponent - roles(stored).count("digits"))
    return f"Around here, the numbers that this dtype can hold are **{gap:.3g} apart**."

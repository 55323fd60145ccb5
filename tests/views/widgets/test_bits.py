import struct

import pytest

from tests.views.reading import words
from tutorlib import explore, tf


def row(widget, dtype):
    lines = [line.lstrip("▸ ") for line in words(widget)]
    return tuple(lines[lines.index(dtype) + 1 :][:2])


@pytest.mark.parametrize(
    ("typed", "dtype", "holds", "verdict"),
    [
        ("300", "uint8", "44", "wrapped round"),
        ("300", "int16", "300", "exact"),
        ("200", "int8", "-56", "wrapped round"),
        ("-2.75", "int32", "-2", "fraction cut off"),
        ("2.75", "float16", "2.75", "exact"),
        ("0.1", "float32", "≈ 0.100000001", "rounded"),
        ("0.1", "float64", "≈ 0.100000000000000006", "rounded"),
        ("1e23", "float64", "≈ 9.99999999999999916e+22", "rounded"),
        ("70001", "float16", "inf", "overflowed"),
        ("70001", "bfloat16", "70144.0", "rounded"),
        ("16777217", "float32", "16777216.0", "rounded"),
        ("1e-9", "float16", "0.0", "rounded to zero"),
        ("300.5", "uint8", "undefined", "does not fit"),
        ("nan", "int32", "undefined", "does not fit"),
        ("1e400", "float64", "inf", "overflowed"),
        ("1e-400", "float64", "0.0", "rounded to zero"),
        ("inf", "float16", "inf", "kept"),
        ("9007199254740993.0", "int64", "9007199254740992", "rounded"),
        ("0.100000001", "float32", "≈ 0.1000000015", "rounded"),
        ("4611686018427387904", "float32", "4611686018427387904.0", "exact"),
        ("5", "bool", "True", "not zero"),
    ],
)
def test_what_each_dtype_keeps(typed, dtype, holds, verdict):
    assert row(explore.bits().set(value=typed), dtype) == (holds, verdict)


def test_the_same_byte_is_read_two_ways():
    widget = explore.bits(200)
    assert "**200** = 128 + 64 + 8." in widget.picture.caption
    assert "**-56** = -128 + 64 + 8." in widget.set(dtype="int8").picture.caption


def test_a_floats_bits_are_those_of_ieee_754():
    lines = words(explore.bits(-0.1, tf.float32))
    drawn = "".join(line for line in lines[lines.index("sign") :] if line in "01")
    assert int(drawn, 2).to_bytes(4) == struct.pack(">f", -0.1)


@pytest.mark.parametrize(("value", "gap"), [(2**24, "2"), (2**24 - 1, "1"), (1, "1.19e-7")])
def test_the_gap_between_floats(value, gap):
    assert f"**{gap} apart**" in explore.bits(value, "float32").picture.caption

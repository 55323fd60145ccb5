"""Lesson 05: each cell of a result comes from the two cells in the same place."""

import math
from functools import partial
from typing import Any

from tutorlib import tf
from tutorlib.language import phrase, tr
from tutorlib.views import draw
from tutorlib.views.draw.numerals import ALL_DIGITS, telling_digits
from tutorlib.views.draw.words import in_full
from tutorlib.views.shell import Choice, Slider, Widget
from tutorlib.views.widgets._operands import index_at, numeric, operand, same_dtype, shape_of, sign
from tutorlib.views.widgets._tensors import captioned

FUNCTIONS = {
    "+": "add",
    "-": "subtract",
    "*": "multiply",
    "/": "divide",
    "**": "pow",
    "==": "equal",
    ">": "greater",
}


def pairing(
    a: Any = ((6, 8, 9), (2, 5, 4)), b: Any = ((3, 2, 1), (2, 0, 5)), operator: str = "*"
) -> Widget:
    """Combine two tensors of one shape, and follow one cell of the result.

    explore.pairing()
    explore.pairing(prices, counts, "*")
    """
    a, b = numeric(a, range(4)), numeric(b, range(4))
    same_dtype(a, b)
    if a.shape != b.shape:
        raise ValueError(
            tr(
                "These shapes differ: {first} and {second}. Try explore.broadcasting(a, b).",
                first=a.shape,
                second=b.shape,
            )
        )
    last = math.prod(shape_of(a)) - 1
    return Widget(
        phrase("Pair up the cells"),
        partial(paint, a, b),
        operator=Choice(phrase("Operator"), list(FUNCTIONS), operator),
        cell=Slider(phrase("Cell"), min(1, last), 0, last),
    )


def paint(a: Any, b: Any, operator: str, cell: int) -> draw.Picture:
    function = FUNCTIONS[operator]
    result = getattr(tf, function)(a, b)
    index = index_at(cell, shape_of(a))
    digits = telling_digits(a.numpy()[index], b.numpy()[index])
    first, second, third = (
        draw.tensor(each, {index: draw.PICKED}, title=title, shape=True, most=4, digits=digits)
        for each, title in [(a, "a"), (b, "b"), (result, f"tf.{function}(a, b)")]
    )
    left, right = (operand(each.numpy()[index], ALL_DIGITS) for each in (a, b))
    return captioned(
        draw.flow(first, draw.row(sign(operator), second), draw.row(draw.arrow(), third)),
        tr(
            "At `{index}`, `{working}` gives **{value}**. No other cell has a say in it.\n"
            "The result keeps the shape, and its dtype is `{dtype}`.",
            index=list(index),
            working=f"{left} {operator} {right}",
            value=in_full(result.numpy()[index]),
            dtype=result.dtype.name,
        ),
    )

"""Lesson 26: compare a column of positions with a row of them, to cut a pattern."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.language import phrase, tr
from tutorlib.views import draw, parse
from tutorlib.views.shell import Choice, Text, Widget

SIZE = 7
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}
SLOPE = phrase("slope")
PATTERNS: dict[str, Callable[[Any, Any], Any]] = {
    phrase("cliff"): lambda row, column: column + 0 * row < 3,
    SLOPE: lambda row, column: row + column >= 6,
    phrase("path"): lambda row, column: abs(row - column) <= 1,
    phrase("mountain"): lambda row, column: abs(column - 3) <= row - 2,
    phrase("crossroads"): lambda row, column: abs(row - 3) == abs(column - 3),
    phrase("lake"): lambda row, column: (row - 3) ** 2 + (column - 3) ** 2 <= 5,
}


def stencil() -> Widget:
    """Find the comparison of `row` and `column` that makes each pattern.

    explore.stencil()
    """
    formula = partial(parse.formula, variables=("row", "column"))
    return Widget(
        phrase("Cut the pattern"),
        paint,
        pattern=Choice(phrase("Pattern"), PATTERNS, SLOPE),
        left=Text(phrase("Left side"), "row", formula, examples=["row + column", "abs(row - 3)"]),
        compare=Choice(phrase("Comparison"), COMPARISONS, ">"),
        right=Text(phrase("Right side"), "column", formula, examples=["2", "6 - column"]),
    )


def paint(pattern: Any, left: parse.Formula, compare: Any, right: parse.Formula) -> draw.Picture:
    column = tf.range(float(SIZE))
    row = column[:, tf.newaxis]
    expected = pattern(row, column).numpy()
    yours = compare(left(row, column), right(row, column)).numpy()
    differing = int(np.sum(expected != yours))
    verdict = (
        tr(
            "Cells that differ: **{differing} of {total}**. Each is marked ✗.",
            differing=differing,
            total=expected.size,
        )
        if differing
        else tr("**Every cell matches.** Try another pattern.")
    )
    shapes = tr(
        "`row` has shape ({size}, 1) and `column` has shape ({size},), so together they broadcast "
        "to every cell.",
        size=SIZE,
    )
    both = draw.row(
        _mask(tr("expected"), expected, expected), _mask(tr("yours"), yours, expected), gap=40
    )
    return draw.Picture(both, f"{verdict}\n{shapes}")


def _mask(title: str, mask: np.ndarray, expected: np.ndarray) -> draw.Drawing:
    def mark(at: tuple[int, ...]) -> draw.Mark:
        look: dict[str, Any] = {"tint": 0.4 * mask[at], "label": "T" if mask[at] else ""}
        if mask[at] != expected[at]:
            return draw.Mark(draw.BAD, strong=True, badge="✗", **look)
        return draw.Mark(draw.BLUE if mask[at] else None, **look)

    return draw.tensor(mask, mark, title=title)

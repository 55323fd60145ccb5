"""Lesson 26: compare a column of positions with a row of them, to cut a pattern."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from tutorlib import tf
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
PATTERNS: dict[str, Callable[[Any, Any], Any]] = {
    "cliff": lambda row, column: column + 0 * row < 3,
    "slope": lambda row, column: row + column >= 6,
    "path": lambda row, column: abs(row - column) <= 1,
    "mountain": lambda row, column: abs(column - 3) <= row - 2,
    "crossroads": lambda row, column: abs(row - 3) == abs(column - 3),
    "lake": lambda row, column: (row - 3) ** 2 + (column - 3) ** 2 <= 5,
}


def stencil() -> Widget:
    """Find the comparison of `row` and `column` that makes each pattern.

    explore.stencil()
    """
    formula = partial(parse.formula, variables=("row", "column"))
    return Widget(
        "Cut the pattern",
        paint,
        pattern=Choice("Pattern", PATTERNS, "slope"),
        left=Text("Left side", "row", formula, examples=["row + column", "abs(row - 3)"]),
        compare=Choice("Comparison", COMPARISONS, ">"),
        right=Text("Right side", "column", formula, examples=["2", "6 - column"]),
    )


def paint(pattern: Any, left: parse.Formula, compare: Any, right: parse.Formula) -> draw.Picture:
    column = tf.range(float(SIZE))
    row = column[:, tf.newaxis]
    expected = pattern(row, column).numpy()
    yours = compare(left(row, column), right(row, column)).numpy()
    differing = int(np.sum(expected != yours))
    verdict = (
        f"Cells that differ: **{differing} of {expected.size}**. Each is marked ✗."
        if differing
        else "**Every cell matches.** Try another pattern."
    )
    return draw.Picture(
        draw.row(_mask("expected", expected, expected), _mask("yours", yours, expected), gap=40),
        f"{verdict}\n`row` has shape ({SIZE}, 1) and `column` has shape ({SIZE},), so together "
        "they broadcast to every cell.",
    )


def _mask(title: str, mask: np.ndarray, expected: np.ndarray) -> draw.Drawing:
    def mark(at: tuple[int, ...]) -> draw.Mark:
        look: dict[str, Any] = {"tint": 0.4 * mask[at], "label": "T" if mask[at] else ""}
        if mask[at] != expected[at]:
            return draw.Mark(draw.BAD, strong=True, badge="✗", **look)
        return draw.Mark(draw.BLUE if mask[at] else None, **look)

    return draw.tensor(mask, mark, title=title)

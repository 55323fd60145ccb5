"""Lesson 07: a matrix moves every point of a drawing, and the order of two moves matters."""

from functools import partial
from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.language import phrase, tr
from tutorlib.views import draw, parse
from tutorlib.views.draw.numerals import about, telling_digits
from tutorlib.views.draw.words import quoted_values
from tutorlib.views.shell import Text, Toggle, Widget
from tutorlib.views.widgets._operands import numeric

# The outline of a cup, with a straw that leans to the right.
CUP = (
    *((2.0, 3.0), (0.8, 2.7), (0.5, 1.0), (1.2, 1.0), (0.8, -2.0)),
    *((-0.8, -2.0), (-1.2, 1.0), (0.2, 1.0), (0.5, 3.0), (1.9, 3.3)),
)
MOVES = {
    phrase("leave alone"): "[[1, 0], [0, 1]]",
    phrase("widen"): "[[2, 0], [0, 1]]",
    phrase("quarter turn"): "[[0, 1], [-1, 0]]",
    phrase("mirror"): "[[-1, 0], [0, 1]]",
    phrase("lean"): "[[1, 0], [0.5, 1]]",
    phrase("flatten"): "[[1, 0], [0, 0]]",
}
LARGEST = 1000
FURTHEST = 1e30  # two moves cannot take a point from here past the largest float32


def turning(points: Any = CUP) -> Widget:
    """Multiply the corners of an outline by one 2 × 2 matrix, and then by another.

    explore.turning()
    explore.turning([[0, 0], [2, 0], [0, 1]])   # a row (x, y) for each corner
    """
    tensor = numeric(points, [2])
    if tensor.shape[1] != 2:
        raise ValueError(
            tr("Give a row (x, y) for each point. This has shape {shape}.", shape=tensor.shape)
        )
    if not (np.abs(tensor.numpy().astype(float)) <= FURTHEST).all():
        raise ValueError(
            tr(
                "Every coordinate must be a number between -{furthest} and {furthest}.",
                furthest=FURTHEST,
            )
        )
    return Widget(
        phrase("Two moves, in either order"),
        partial(paint, tensor),
        a=Text(phrase("Matrix a"), MOVES["widen"], read_matrix, examples=MOVES),
        b=Text(phrase("Matrix b"), MOVES["quarter turn"], read_matrix, examples=MOVES),
        swap=Toggle(phrase("Swap: b first")),
    )


def read_matrix(text: str) -> Any:
    match parse.nested(text):
        case [[p, q], [r, s]] if all(
            type(each) in (int, float) and abs(each) <= LARGEST for each in (p, q, r, s)
        ):
            return tf.constant([[p, q], [r, s]], tf.float32)
    raise parse.InputError(
        tr(
            "Give two rows of two numbers, none beyond ±{largest:,}, such as `[[2, 0], [0, 1]]`.",
            largest=LARGEST,
        )
    )


def paint(points: Any, a: Any, b: Any, swap: bool) -> draw.Picture:
    (first_name, first), (second_name, second) = [("a", a), ("b", b)][:: -1 if swap else 1]
    start = tf.cast(points, tf.float32)
    stages = {
        "points": start,
        f"points @ {first_name}": start @ first,
        f"points @ {first_name} @ {second_name}": start @ first @ second,
    }
    reach = 1.15 * max(float(np.abs(stage).max()) for stage in stages.values()) or 1.0
    panels = [outline(title, stage.numpy(), reach) for title, stage in stages.items()]
    both, comparison = both_orders(first, second)
    together = tr(
        "The two moves together are one matrix: `{first} @ {second}` is {matrix}.",
        first=first_name,
        second=second_name,
        matrix=both,
    )
    return draw.Picture(draw.flow(*panels, gap=14), f"{together}\n{comparison}")


def both_orders(first: Any, second: Any) -> tuple[str, str]:
    """The product written out, and how the other order compares with it."""
    both, other_way = (first @ second).numpy(), (second @ first).numpy()
    # Rounding can move a sum by a few parts in 2**24 of the sizes of its terms.
    sizes = (abs(first) @ abs(second) + abs(second) @ abs(first)).numpy()
    differs = abs(both - other_way) > 2 * np.finfo(np.float32).eps * sizes
    if np.array_equal(both, other_way):
        return quoted_values(both), tr(
            "For this pair, the other order happens to give **the same** matrix."
        )
    if not differs.any():
        return quoted_values(both), tr(
            "For this pair, the other order happens to give **the same** matrix, "
            "apart from `float32`'s rounding."
        )
    digits = max(map(telling_digits, both[differs], other_way[differs]))
    other = quoted_values(other_way, digits)
    return quoted_values(both, digits), tr(
        "The other order gives **a different** matrix, {matrix}.", matrix=other
    )


def outline(title: str, points: np.ndarray, reach: float) -> draw.Drawing:
    side = 200
    sheet = draw.Drawing(side, side).rect(0, 0, side, side)
    sheet.line([(0, side / 2), (side, side / 2)], colour=draw.RULE, weight=1)
    sheet.line([(side / 2, 0), (side / 2, side)], colour=draw.RULE, weight=1)
    sheet.text(side - 8, side / 2 + 9, "x", size=12, colour=draw.MUTED)
    sheet.text(side / 2 - 9, 9, "y", size=12, colour=draw.MUTED)
    spots = side / 2 * (1 + points * [1, -1] / reach)
    route = "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in spots) + "Z"
    sheet.path(route, stroke=draw.PINK, weight=2, fill=draw.PINK, tint=0.2)
    sheet.circle(spots[0, 0], spots[0, 1], 4.5, fill=draw.GLOW, stroke=draw.INK)
    dot = points[0] + 0  # never -0.0
    whereabouts = tr("the dot, row 0,\nis at {point}", point=about(dot) + draw.brief(dot, 40))
    reading = draw.column(*(draw.text(line, size=12) for line in whereabouts.split("\n")), gap=0)
    return draw.column(draw.titled(title, sheet, mono=True), reading, gap=4)

"""Random ingredients, wordings and small drawings that several topics share."""

import math
from collections.abc import Collection, Sequence
from random import Random
from typing import Any

from tutorlib.exercises.drills.answers import figures
from tutorlib.exercises.drills.question import Shape
from tutorlib.language import phrase, tr
from tutorlib.views import draw

WHAT_SHAPE = phrase("What is the **shape** of the result?")
WHAT_VALUE = phrase("What is the **value** of the result?")
WHAT_VALUES = phrase("What are the **values** of the result?")


def nested(rng: Random, shape: Shape, low: int = 0, high: int = 9) -> Any:
    if not shape:
        return rng.randint(low, high)
    return [nested(rng, shape[1:], low, high) for _ in range(shape[0])]


def all_different(rng: Random, shape: tuple[int, int]) -> list[list[int]]:
    """A table with no number twice, so that there are no ties and each can be followed."""
    values = rng.sample(range(1, max(10, math.prod(shape) + 1)), math.prod(shape))
    return [values[at : at + shape[1]] for at in range(0, len(values), shape[1])]


def sizes(rng: Random, rank: int) -> Shape:
    """Lengths that all differ, so that each axis can be told by its length."""
    return tuple(rng.sample(range(2, 10), rank))


def plus(number: float) -> str:
    """A term as it follows another: `+ 3` or `- 3`."""
    return f"{'-' if number < 0 else '+'} {abs(number):g}"


def factor(number: float) -> str:
    return f"({number:g})" if number < 0 else f"{number + 0:g}"


def lengths(
    shape: Sequence[Any], axes: Sequence[int | None] = (), notes: Sequence[str] = ()
) -> draw.Drawing:
    """A shape as a row of cells. `axes` gives each the colour of the axis that it came from."""
    cells: list[Any] = []
    for length, axis in zip(shape, axes or range(len(shape)), strict=True):
        mark = draw.PICKED if axis is None else draw.Mark(draw.axis_colour(axis), strong=True)
        cells.append(draw.cell(str(length), mark, width=50))
    under = [draw.text(note, size=12, colour=draw.MUTED) for note in notes]
    return draw.grid([cells, under], gap=8, row_gap=2) if cells else draw.code("()", size=18)


def axis_names(shape: Sequence[Any]) -> list[str]:
    return [tr("axis {axis}", axis=axis) for axis in range(len(shape))]


def becomes(before: Any, label: str, after: Any) -> draw.Drawing:
    return draw.flow(before, draw.row(draw.arrow(label), after))


def chain(start: str, *steps: tuple[str, str]) -> draw.Drawing:
    """A value passed along labelled arrows. The last one is the answer."""
    links = [
        draw.row(draw.arrow(label), draw.cell(value, draw.PLAIN if at else draw.PICKED), gap=6)
        for at, (label, value) in enumerate(steps, 1 - len(steps))
    ]
    return draw.flow(draw.cell(start), *links, gap=6)


def table(rows: dict[str, Sequence[Any]], picked: Collection[int] = ()) -> draw.Drawing:
    """Named rows of numbers, with the cells of some columns picked out."""
    lines = [
        [
            draw.code(name),
            *(
                draw.cell(figures(value), draw.PICKED if at in picked else draw.PLAIN, width=52)
                for at, value in enumerate(values)
            ),
        ]
        for name, values in rows.items()
    ]
    return draw.grid(lines, gap=6, align="end")

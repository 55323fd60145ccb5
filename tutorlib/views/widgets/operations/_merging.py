"""Lesson 06: a tensor drawn with each line of cells flowing into the value that it becomes."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from tutorlib.language import all_of, tr
from tutorlib.views import draw
from tutorlib.views.draw.cells import value_cell
from tutorlib.views.draw.numerals import telling_digits
from tutorlib.views.widgets._operands import Index
from tutorlib.views.widgets._tensors import axis_name

MARKS = ((7.0, 9.0, 4.0, 8.0), (5.0, 6.0, 8.0, 3.0), (9.0, 3.0, 6.0, 4.0))
REACH = 26  # the length of an arrow

Look = Callable[[Index], draw.Mark]


def without(index: Index, axis: int | None) -> Index:
    return () if axis is None else index[:axis] + index[axis + 1 :]


def stripe(group: Index, axis: int | None) -> draw.Mark:
    """Neighbouring groups differ in shade, so the stripes run the way the axis does."""
    colour = draw.MUTED if axis is None else draw.axis_colour(axis)
    return draw.Mark(colour, 0.3 if sum(group) % 2 else 0.08)


def contest_digits(group: np.ndarray, extreme: str) -> int:
    """Enough digits to tell the least or greatest of a group from the runner-up."""
    ranked = np.unique(group[np.isfinite(group)])
    return telling_digits(ranked[:2] if extreme == "min" else ranked[-2:])


def merging(
    values: Any,
    merged: Any,
    axis: int | None,
    cell_look: Look,
    merged_look: Look,
    keep: Index,
    digits: int,
) -> draw.Drawing:
    """`merged` is `values` without `axis`. The cell at `keep` is never elided."""
    colours = [draw.axis_colour(each) for each in range(values.ndim)]
    if axis is None or values.ndim - axis > 2:
        before = draw.tensor(
            values, cell_look, keep=[keep], most=4 if values.ndim > 2 else 8, digits=digits
        )
        left = [] if axis is None else colours[1:]
        after = draw.tensor(
            merged, merged_look, colours=left, keep=[without(keep, axis)], most=4, digits=digits
        )
        arrow = draw.arrow(colour=draw.MUTED if axis is None else colours[axis])
        return draw.flow(before, draw.row(arrow, after))

    def sheet(prefix: Index) -> draw.Drawing:
        table = draw.tensor(
            values[prefix],
            lambda index: cell_look(prefix + index),
            colours=colours[len(prefix) :],
            name="cell",
            keep=[keep[len(prefix) :]],
            most=4 if prefix else 8,
            width=480,
            digits=digits,
            size=34 if prefix else 40,
        )
        ends = {}  # the last cell drawn in each group
        for key, area in table.anchors.items():
            if isinstance(key, tuple):
                ends[without(prefix + key[1], axis)] = area
        results = [
            (area, partial(value_cell, merged[group], merged_look(group), digits))
            for group, area in ends.items()
        ]
        return with_margin(table, results, colours[axis], across=axis == values.ndim - 1)

    if values.ndim < 3:
        return sheet(())
    shown = sorted({*range(min(len(values), 3)), keep[0]})
    frames = [
        draw.box(
            draw.column(
                draw.code(f"[{at}]", size=11, colour=colours[0], bold=True),
                sheet((at,)),
                gap=0,
                align="start",
            ),
            colour=colours[0],
            tint=0.04,
            pad=6,
        )
        for at in shown
    ]
    hidden = len(values) - len(shown)
    more = draw.note(tr("and {count:,} more", count=hidden)) if hidden else None
    return draw.flow(*frames, more, gap=8)


def with_margin(
    table: draw.Drawing,
    results: Sequence[tuple[draw.Area, Callable[..., draw.Drawing]]],
    colour: str,
    across: bool,
) -> draw.Drawing:
    """Write each result in the margin, at the end of an arrow from its row or column."""
    width = max(make_cell().width for _, make_cell in results)
    pitch, height = results[0][0].width, results[0][0].height
    # Results wider than their columns take turns on two or more lines.
    lines = 1 if across or width - 10 <= pitch else int(np.ceil((width + 2) / (pitch + 2)))
    width = pitch if lines == 1 and not across else width
    right, below = (
        (REACH + width + 4, 0) if across else (width - pitch, REACH + 2 + (height + 2) * lines)
    )
    left = max(0.0, (width - pitch) / 2 - results[0][0].x) * (not across)
    whole = draw.Drawing(table.width + left + right, table.height + below).place(table, left)
    for turn, (area, make_cell) in enumerate(results):
        x, y = area.centre[0] + left, area.centre[1]
        cell = make_cell(width=width, height=height)
        if across:
            whole.arrow((table.width + 3, y), (table.width + REACH, y), colour=colour, weight=2)
            whole.place(cell, table.width + REACH + 3, area.y)
        else:
            top = table.height + REACH + 3 + (height + 2) * (turn % lines)
            whole.arrow((x, table.height + 3), (x, table.height + REACH), colour=colour, weight=2)
            whole.place(cell, x - width / 2, top)
    return whole


def struck_shape(
    shape: Index, axis: int | None, keepdims: bool, names: Sequence[str]
) -> draw.Drawing:
    """The lengths of the axes in a row, with those that are merged away crossed out."""
    columns = []
    for at, length in enumerate(shape):
        colour, gone = draw.axis_colour(at), axis in (at, None)
        mark = draw.Mark(colour, 0 if gone else 0.16, strong=not gone, dashed=gone)
        cell = draw.cell(str(length) + "→1" * (gone and keepdims), mark, width=56, height=26)
        if gone and not keepdims:
            cell.line([(14, 22), (42, 4)], colour=colour, weight=1.5)
        heading = draw.text(axis_name(at), size=12, colour=colour, bold=True)
        name = draw.text(draw.shorten(names[at], 14), size=12, colour=colour) if names else None
        columns.append(draw.column(heading, cell, name, gap=2))
    return draw.row(*columns, gap=6)


def checked_names(names: Sequence[str], rank: int) -> Sequence[str]:
    if names and len(names) != rank:
        raise ValueError(
            tr(
                "Give one name for each of the {rank} axes, not {given}.",
                rank=rank,
                given=len(names),
            )
        )
    return names


def what_is_left(axis: int | None, rank: int, names: Sequence[str]) -> str:
    left = [
        tr("each {name}", name=names[at]) if names else tr("each position on axis {axis}", axis=at)
        for at in range(rank)
        if at != axis
    ]
    if axis is None or not left:
        return tr("one number for the whole tensor")
    return tr("one number for {each_of_them}", each_of_them=all_of(left))

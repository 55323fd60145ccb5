"""Lesson 08: a reshape keeps the values in one line, and only changes where the line is cut."""

import math
from functools import partial
from typing import Any

from tutorlib import tf
from tutorlib.language import phrase, sentences, tr, trn
from tutorlib.views import draw, parse
from tutorlib.views.draw.cells import value_cell
from tutorlib.views.shell import Slider, Text, Widget
from tutorlib.views.widgets._operands import Index, filled, from_origin, index_at, shape_of
from tutorlib.views.widgets._tensors import captioned

EXAMPLE = ((1, 2, 3, 4), (5, 6, 7, 8), (9, 10, 11, 12))
THREAD_WIDTH = 540


def reshaping(values: Any = EXAMPLE, shape: Any = (2, -1)) -> Widget:
    """Type a new shape, and follow the values into it.

    explore.reshaping()
    explore.reshaping(tf.range(24), [2, 3, 4])
    """
    tensor = filled(values, range(5))
    size = math.prod(shape_of(tensor))
    factors = [rows for rows in range(2, 7) if size % rows == 0 and rows < size]
    examples = [
        "[-1]",
        *(f"[{rows}, {size // rows}]" for rows in factors),
        *[f"[2, -1, {2 if size % 3 else 3}]"] * (size % 4 == 0 or size % 6 == 0),
        "[1, -1]",
    ]
    return Widget(
        phrase("One thread, cut in new places"),
        partial(paint, tensor),
        shape=Text(
            phrase("New shape"), str(list(shape)), partial(read_shape, size), examples=examples
        ),
        follow=Slider(phrase("Follow cell"), size // 3, 0, size - 1),
    )


def read_shape(size: int, text: str) -> Index:
    shape = parse.shape(text, most_elements=max(10_000, 10 * size), unknown=-1)
    known = math.prod(length for length in shape if length != -1)
    if shape.count(-1) > 1:
        raise parse.InputError(tr("Only one length may be `-1`, or there could be many answers."))
    if -1 in shape and known and size % known:
        raise parse.InputError(
            trn(
                "{count:,} value cannot be shared out evenly in {each}s.",
                "{count:,} values cannot be shared out evenly in {each}s.",
                size,
                each=known,
            )
        )
    if not known or (-1 not in shape and known != size):
        raise parse.InputError(
            sentences(
                trn(
                    "That shape has room for {count:,} value, and the tensor has {size}.",
                    "That shape has room for {count:,} values, and the tensor has {size}.",
                    known,
                    size=size,
                ),
                tr("A reshape can neither add values nor drop them."),
            )
        )
    return shape


def paint(tensor: Any, shape: Index, follow: int) -> draw.Picture:
    result = tf.reshape(tensor, shape)
    old, new = shape_of(tensor), shape_of(result)

    def look(position: int) -> draw.Mark:
        return draw.PICKED if position == follow else from_origin(position // row_length(old))

    def folded(values: Any, title: str) -> draw.Drawing:
        lengths = shape_of(values)
        return draw.tensor(
            values,
            lambda index: look(position_of(index, lengths)),
            title=title,
            shape=True,
            keep=[index_at(follow, lengths)],
            most=12 if len(lengths) < 3 else 4,
            width=590,
        )

    after = draw.row(draw.arrow(), folded(result, f"tf.reshape(x, {list(shape)})"))
    flat = tf.reshape(tensor, [-1]).numpy()
    drawing = draw.column(
        draw.flow(folded(tensor, "x"), after), thread(flat, look, old, new), gap=18, align="start"
    )
    change = sentences(
        tr(
            "`{old}` becomes `{new}`. **The order never changes**, only the cuts.", old=old, new=new
        ),
        tr("The `-1` works out as {length}.", length=new[shape.index(-1)]) if -1 in shape else "",
    )
    journey = tr(
        "The highlighted cell was at `{old}` and is now at `{new}`, "
        "with {cells} before it in both.",
        old=list(index_at(follow, old)),
        new=list(index_at(follow, new)),
        cells=trn("{count:,} cell", "{count:,} cells", follow),
    )
    return captioned(drawing, f"{change}\n{journey}")


def row_length(shape: Index) -> int:
    return shape[-1] if shape else 1


def position_of(index: Index, shape: Index) -> int:
    return sum(at * math.prod(shape[axis + 1 :]) for axis, at in enumerate(index))


def thread(flat: Any, look: Any, old: Index, new: Index) -> draw.Drawing:
    """The values in reading order, bracketed into the old rows above and the new rows below."""
    width = max(value_cell(value).width for value in flat[:24])
    pitch, margin = width + 6, 74
    shown = min(len(flat), int(THREAD_WIDTH // pitch))
    sheet = draw.Drawing(margin + shown * pitch + 24, 78)
    for at in range(shown):
        x = margin + at * pitch
        sheet.place(value_cell(flat[at], look(at), width=width), x, 24)
        if at < len(flat) - 1:
            sheet.line([(x + width, 39), (x + pitch, 39)], weight=2)
    if shown < len(flat):
        sheet.text(margin + shown * pitch + 12, 39, "⋯", colour=draw.MUTED)
    sheet.text(0, 39, tr("the thread"), size=12, bold=True, align="start")
    for label, shape, y, tips in ((tr("old rows"), old, 10, 19), (tr("new rows"), new, 68, 59)):
        sheet.text(0, y, label, size=12, colour=draw.MUTED, align="start")
        for first in range(0, shown, row_length(shape)):
            end = first + row_length(shape)
            left, right = margin + first * pitch + 2, margin + min(end, shown) * pitch - 8
            closing = [(right, tips)] * (end <= shown)
            sheet.line([(left, tips), (left, y), (right, y), *closing], weight=2)
    return sheet

"""Lesson 17: each label becomes a row with a single 1, if there is a column for it."""

from functools import reduce
from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.language import one_of, phrase, tr
from tutorlib.views import draw
from tutorlib.views.shell import Slider, Text, Widget
from tutorlib.views.widgets.learning._ids import as_text, whole_numbers


def one_hot_rows(labels: Any = (1, 2, 3, 4), depth: int = 4) -> Widget:
    """Turn up to eight labels into one-hot rows.

    explore.one_hot_rows([2, 0, 2], depth=3)
    """
    if not 1 <= depth <= 12:
        raise ValueError(tr("This picture has room for a depth from 1 to 12."))
    examples = ["0, 1, 2, 3", "2, 2, 0, 2, 1", "0, -1, 1"]
    return Widget(
        phrase("From labels to rows"),
        paint,
        labels=Text(phrase("Labels"), as_text(labels), whole_numbers, examples=examples),
        depth=Slider(phrase("Depth"), int(depth), 1, 8),
    )


def paint(labels: list[int], depth: int) -> draw.Picture:
    rows = tf.one_hot(labels, depth).numpy()
    lost = ~rows.any(axis=1)

    def mark(index: tuple[int, ...]) -> draw.Mark | None:
        if lost[index[0]]:
            return draw.Mark(draw.BAD, 0.08, dashed=True)
        return draw.PICKED if rows[index] else draw.FADED

    def tag(at: int) -> draw.Drawing:
        return draw.cell(str(labels[at]), draw.WRONG if lost[at] else draw.PLAIN, width=56)

    table = draw.tensor(rows.astype(int), mark, title=f"tf.one_hot(labels, {depth})", name="rows")
    sheet = draw.Drawing(table.width + 110, table.height).place(table, 110, 0)
    sheet.text(28, 9, "labels", size=13, bold=True, mono=True)
    for at in range(len(labels)):
        y = table.anchors["rows", (at, 0)].centre[1]
        sheet.centre(tag(at), 28, y).arrow((64, y), (102, y))
    shape = tr(
        "The result has shape `{shape}`, with columns numbered 0 to {last}.",
        shape=rows.shape,
        last=depth - 1,
    )
    if lost.any():
        missing = reduce(lambda *pair: one_of(pair), map(str, np.unique(np.array(labels)[lost])))
        verdict = tr(
            "**There is no column {missing}**, so each ✗ gets a row of zeros, and no error.",
            missing=missing,
        )
    else:
        verdict = tr("Every row has exactly one 1, in the column that its label names.")
    return draw.Picture(sheet, f"{shape}\n{verdict}")

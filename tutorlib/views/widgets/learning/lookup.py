"""Lesson 19: each id fetches its row of an embedding table."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.language import phrase, tr
from tutorlib.views import draw, parse
from tutorlib.views.draw.style import SERIES
from tutorlib.views.shell import Text, Toggle, Widget
from tutorlib.views.widgets._operands import numeric
from tutorlib.views.widgets.learning._ids import as_text, whole_numbers

TABLE = ((1, 0), (-1, 0), (0, 1), (0, -1), (0.1, 1.2))
_COLOURS = (*SERIES, draw.FOCUS, draw.INK)  # one for each row that there is room for


def lookup(table: Any = TABLE, ids: Any = (1, 3, 1), words: Sequence[str] | None = None) -> Widget:
    """Look up rows of a small table by their ids.

    explore.lookup([[0.5, 1.0], [2.0, -1.0]], [1, 1, 0], words=["yes", "no"])
    """
    table = tf.cast(numeric(table, [2]), tf.float32)
    if not np.isfinite(table).all():
        raise ValueError(tr("The table holds nan or inf."))
    if len(table) > len(_COLOURS):
        raise ValueError(
            tr(
                "This picture has room for {most} rows. Try a slice of the table.",
                most=len(_COLOURS),
            )
        )
    if words is not None and len(words) != len(table):
        raise ValueError(
            tr(
                "Give one word for each of the {rows} rows, not {words}.",
                rows=len(table),
                words=len(words),
            )
        )
    names = [""] * len(table) if words is None else [draw.shorten(str(word), 8) for word in words]
    examples = ["0", f"{len(table) - 1}, 0, 0, 0"]
    return Widget(
        phrase("Look up the rows"),
        partial(paint, table, names),
        ids=Text(phrase("Ids"), as_text(ids), whole_numbers, examples=examples),
        product=Toggle(phrase("As a matrix product")),
    )


def paint(table: Any, names: list[str], ids: list[int], product: bool) -> draw.Picture:
    if strays := [at for at in ids if not 0 <= at < len(table)]:
        raise parse.InputError(
            tr(
                "There is no row {row}: ids run from 0 to {last}.",
                row=strays[0],
                last=len(table) - 1,
            )
        )

    def mark(row: int) -> draw.Mark:
        return draw.Mark(_COLOURS[row], 0.25) if row in ids else draw.FADED

    look: dict[str, Any] = {"width": 190, "most": 8}
    source = draw.tensor(
        table,
        lambda at: mark(at[0]),
        title=tr("table", context="of embeddings"),
        name="table",
        **look,
    )
    if product:
        rows = tf.one_hot(ids, len(table))
        hot = rows.numpy().astype(int)
        picks = draw.tensor(
            hot, lambda at: mark(at[1]) if hot[at] else draw.FADED, title="one_hot(ids)", most=8
        )
        found = rows @ table
        result = draw.tensor(found, lambda at: mark(ids[at[0]]), title=tr("result"), **look)
        drawing = draw.flow(picks, "@", source, draw.row("=", result))
        how = tr(
            "Each 1 picks out a row, and the 0s wipe out the rest: the same result, more slowly."
        )
    else:
        found = tf.nn.embedding_lookup(table, ids)
        result = draw.tensor(
            found, lambda at: mark(ids[at[0]]), title=tr("result"), name="out", **look
        )
        margin = draw.Drawing(max(map(draw.text_width, names)))
        drawing = draw.row(margin, source, draw.Drawing(100), result, margin)
        last = table.shape[1] - 1
        for row, name in enumerate(names):
            cell = drawing.anchors["table", (row, 0)]
            drawing.text(cell.x - 22, cell.centre[1], name, align="end")
        for at, row in enumerate(ids):
            start, end = drawing.anchors["table", (row, last)], drawing.anchors["out", (at, 0)]
            ends = (start.x + start.width + 4, start.centre[1]), (end.x - 18, end.centre[1])
            drawing.arrow(*ends, colour=_COLOURS[row])
            edge = drawing.anchors["out", (at, last)]
            drawing.text(edge.x + edge.width + 10, edge.centre[1], names[row], align="start")
        how = tr("Each id is replaced by a copy of its row.")
    shapes = tr(
        "Ids of shape `({count},)` give a result of shape `{shape}`.",
        count=len(ids),
        shape=found.shape,
    )
    return draw.Picture(drawing, f"{shapes}\n{how}")

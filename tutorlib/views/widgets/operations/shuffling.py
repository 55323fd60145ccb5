"""Lesson 08: a shuffle moves whole rows, and two shuffles part the rows from their labels."""

from functools import partial
from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.views import draw
from tutorlib.views.shell import Buttons, Choice, Widget
from tutorlib.views.widgets._operands import filled, from_origin

ROWS = ((1, 2, 3), (4, 5, 6), (7, 8, 9), (10, 11, 12))


def shuffling(rows: Any = ROWS, labels: Any = (15, 25, 35, 45)) -> Widget:
    """Shuffle the rows of a matrix and their labels, apart or together.

    explore.shuffling()
    explore.shuffling(bracelets, prices)   # one label for each row
    """
    rows, labels = filled(rows, [2]), filled(labels, [1])
    if len(rows) != len(labels):
        raise ValueError(f"Give one label for each of the {len(rows)} rows, not {len(labels)}.")
    return Widget(
        "Keep each row with its label",
        partial(paint, rows, labels),
        together=Choice("Use", {"two shuffles": False, "one order for both": True}),
        presses=Buttons("", ["Shuffle again"]),
    )


def paint(rows: Any, labels: Any, together: bool, presses: list[str]) -> draw.Picture:
    tf.random.set_seed(len(presses))
    start = tf.range(len(rows))
    row_order = tf.random.shuffle(start).numpy()
    label_order = row_order if together else tf.random.shuffle(start).numpy()

    def panel(title: str, of_rows: np.ndarray, of_labels: np.ndarray) -> draw.Drawing:
        def mark(order: np.ndarray, badges: bool, index: tuple[int, ...]) -> draw.Mark:
            parted = badges and of_rows[index[0]] != of_labels[index[0]]
            return from_origin(order[index[0]], badge="✗" * bool(parted))

        look: dict[str, Any] = {"indices": False, "most": 6, "width": 180, "size": 34}
        table = draw.tensor(tf.gather(rows, of_rows), partial(mark, of_rows, False), **look)
        column = tf.gather(labels, of_labels)[:, tf.newaxis]
        tags = draw.tensor(column, partial(mark, of_labels, True), **look)
        return draw.titled(title, draw.row(table, tags, gap=14))

    before = panel("rows and labels", start.numpy(), start.numpy())
    after = panel("shuffled", row_order, label_order)
    parted = np.count_nonzero(row_order != label_order)
    verdict = (
        f"**{parted} of the {len(rows)} labels now stand beside the wrong row** (✗)."
        if parted
        else "**Every label is still beside its own row**" + ("." if together else ", by luck.")
    )
    return draw.Picture(
        draw.flow(before, draw.row(draw.arrow(), after)),
        f"The rows came out in the order `{draw.brief(row_order)}` and the labels in the order "
        f"`{draw.brief(label_order)}`.\n{verdict}",
    )

"""Lesson 08: a shuffle moves whole rows, and two shuffles part the rows from their labels."""

from functools import partial
from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.views import draw
from tutorlib.views.draw.numerals import telling_digits
from tutorlib.views.draw.words import quoted_values
from tutorlib.views.shell import Buttons, Choice, Widget
from tutorlib.views.widgets._operands import filled, from_origin
from tutorlib.views.widgets._tensors import captioned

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

    kinds = np.unique(labels, return_inverse=True)[1]  # equal labels can swap with no harm done

    def panel(title: str, of_rows: np.ndarray, of_labels: np.ndarray) -> draw.Drawing:
        def mark(order: np.ndarray, badges: bool, index: tuple[int, ...]) -> draw.Mark:
            parted = badges and kinds[of_rows[index[0]]] != kinds[of_labels[index[0]]]
            return from_origin(order[index[0]], badge="✗" * bool(parted))

        look: dict[str, Any] = {"indices": False, "most": 6, "width": 180, "size": 34}
        table = draw.tensor(tf.gather(rows, of_rows), partial(mark, of_rows, False), **look)
        column = tf.gather(labels, of_labels)[:, tf.newaxis]
        tags = draw.tensor(
            column, partial(mark, of_labels, True), digits=telling_digits(labels), **look
        )
        return draw.titled(title, draw.row(table, tags, gap=14))

    before = panel("rows and labels", start.numpy(), start.numpy())
    after = panel("shuffled", row_order, label_order)
    parted = np.count_nonzero(kinds[row_order] != kinds[label_order])
    verdict = (
        f"**{parted} of the {len(rows)} labels now stand beside the wrong row** (✗)."
        if parted
        else "**Every row still has the right label**" + ("." if together else ", by luck.")
    )
    return captioned(
        draw.flow(before, draw.row(draw.arrow(), after)),
        f"The rows came out in the order {quoted_values(row_order)} and the labels in the order "
        f"{quoted_values(label_order)}.\n{verdict}",
    )

"""Lesson 08: a shuffle moves whole rows, and two shuffles part the rows from their labels."""

from functools import partial
from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.language import phrase, tr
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
        raise ValueError(
            tr(
                "Give one label for each of the {rows} rows, not {labels}.",
                rows=len(rows),
                labels=len(labels),
            )
        )
    return Widget(
        phrase("Keep each row with its label"),
        partial(paint, rows, labels),
        together=Choice(
            phrase("Use"), {phrase("two shuffles"): False, phrase("one order for both"): True}
        ),
        presses=Buttons("", [phrase("Shuffle again")]),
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

    before = panel(tr("rows and labels"), start.numpy(), start.numpy())
    after = panel(tr("shuffled"), row_order, label_order)
    parted = np.count_nonzero(kinds[row_order] != kinds[label_order])
    if parted:
        verdict = tr(
            "**{parted} of the {count} labels now stand beside the wrong row** (✗).",
            parted=parted,
            count=len(rows),
        )
    elif together:
        verdict = tr("**Every row still has the right label**.")
    else:
        verdict = tr("**Every row still has the right label**, by luck.")
    orders = tr(
        "The rows came out in the order {rows} and the labels in the order {labels}.",
        rows=quoted_values(row_order),
        labels=quoted_values(label_order),
    )
    return captioned(draw.flow(before, draw.row(draw.arrow(), after)), f"{orders}\n{verdict}")

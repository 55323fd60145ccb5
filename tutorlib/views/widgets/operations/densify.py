"""Lesson 08: a sparse tensor's list of positions and values, written into a dense tensor."""

import math
from functools import partial
from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.language import phrase, sentences, tr, trn
from tutorlib.views import draw
from tutorlib.views.draw.words import in_full
from tutorlib.views.shell import Stepper, Widget
from tutorlib.views.widgets._tensors import captioned

MOST_CELLS = 2_000_000


def densify(sparse: Any = None) -> Widget:
    """Write the entries of a SparseTensor into a dense tensor, one at a time.

    explore.densify()
    explore.densify(tf.SparseTensor([[0, 1], [2, 0]], [7, 9], dense_shape=[3, 2]))
    """
    if sparse is None:
        sparse = tf.SparseTensor([[0, 4], [1, 1], [3, 2]], [7, 5, 9], dense_shape=[4, 6])
    if not hasattr(sparse, "dense_shape") or len(sparse.indices.shape) != 2:
        raise TypeError(tr("This widget needs a SparseTensor. tf.sparse.from_dense(x) makes one."))
    indices, values, shape = map(np.asarray, (sparse.indices, sparse.values, sparse.dense_shape))
    if math.prod(shape.tolist()) > MOST_CELLS:
        raise ValueError(
            tr(
                "There is room here for a dense tensor of {most_cells:,} values.",
                most_cells=MOST_CELLS,
            )
        )
    return Widget(
        phrase("From sparse to dense"),
        partial(paint, indices, values, tuple(shape.tolist())),
        step=Stepper(len(values), -1, label=phrase("Entries")),
    )


def paint(
    indices: np.ndarray, values: np.ndarray, shape: tuple[int, ...], step: int
) -> draw.Picture:
    so_far = tf.SparseTensor(indices[:step], values[:step], shape)
    dense = tf.sparse.to_dense(tf.sparse.reorder(so_far))
    entry_at = {tuple(index): entry for entry, index in enumerate(indices[:step].tolist())}

    def look(entry: int) -> draw.Mark:
        if entry >= step:
            return draw.FADED
        return draw.PICKED if entry == step - 1 else draw.Mark(draw.PURPLE, 0.2)

    def listing(title: str, table: np.ndarray) -> draw.Drawing:
        return draw.tensor(
            table, lambda at: look(at[0]), title=title, indices=False, keep=[(step - 1, 0)], most=8
        )

    entries = draw.column(
        draw.row(listing("indices", indices), listing("values", values[:, None]), align="start"),
        draw.code([draw.Span("dense_shape ", bold=True), *draw.shape_spans(shape)], size=13),
    )
    cells = draw.tensor(
        dense,
        lambda index: look(entry_at.get(index, step)),
        title="tf.sparse.to_dense",
        keep=reversed(entry_at),
        most=8,
        width=400,
    )
    said = (
        tr(
            "Entry {number} puts **{value}** at `{index}`.",
            number=step - 1,
            value=in_full(values[step - 1]),
            index=indices[step - 1].tolist(),
        )
        if step
        else tr("No entry has been written yet.")
    )
    if step < len(values):
        faint = tr("The faint entries are still to be written.")
    else:
        faint = tr("The faint cells are not stored at all.") * (len(entry_at) < math.prod(shape))
    tally = trn(
        "The list has {count:,} entry for {cells}.",
        "The list has {count:,} entries for {cells}.",
        len(values),
        cells=trn("{count:,} cell", "{count:,} cells", math.prod(shape)),
    )
    return captioned(
        draw.flow(entries, draw.row(draw.arrow(), cells)), sentences(said, tally, faint)
    )

"""The picture that `show` makes of one tensor."""

import math

import numpy as np

from tutorlib.views.draw import cells, layout
from tutorlib.views.draw.canvas import Drawing
from tutorlib.views.draw.images import image
from tutorlib.views.draw.picture import Picture
from tutorlib.views.draw.style import MUTED, axis_colour
from tutorlib.views.draw.words import Span, brief, count, number, shape_spans, shorten
from tutorlib.views.snapshot.tensor import SparseValues, TensorSnapshot

_NO_VALUE = cells.Mark(MUTED, 0, dashed=True, faded=True, label="?")
_NOT_STORED = cells.Mark(faded=True, label="·")


def portrait(tensor: TensorSnapshot) -> Picture:
    name = f" {shorten(tensor.name, 40)!r}" if tensor.name else ""
    shape = "unknown" if tensor.shape is None else tensor.shape
    title = f"{tensor.kind}{name} of shape {shape} and dtype {tensor.dtype}"
    if tensor.values is None:
        body, caption = _symbolic(tensor)
    elif isinstance(tensor.values, SparseValues):
        body, caption = _sparse(tensor.values)
    else:
        body, caption = _dense(tensor.values)
    facts: list[list[str | Span]] = [
        [Span(tensor.kind, bold=True), Span(name, mono=True)],
        [Span("rank ", MUTED), "unknown" if tensor.shape is None else str(len(tensor.shape))],
        [Span("shape ", MUTED), *shape_spans(tensor.shape)],
        [Span("dtype ", MUTED), Span(tensor.dtype, mono=True)],
    ]
    heading = layout.flow(*(layout.text(fact, size=13) for fact in facts), gap=14)
    values = f": {brief(tensor.values, 200)}" if isinstance(tensor.values, np.ndarray) else ""
    whole = layout.column(heading, body, gap=12, align="start")
    return Picture(whole, caption, alt=title + values, title=title)


def _dense(values: np.ndarray) -> tuple[Drawing, str]:
    pictures = _as_pictures(values)
    most = None if pictures is None else 8 if values.ndim == 2 else 4
    grid = cells.tensor(values, axes=True, most=most, name="")
    if len(grid.anchors) > values.size:  # one anchor for each visible cell, and one for the whole
        return layout.column(grid, pictures, gap=14, align="start"), ""
    caption = f"{count(values.size, 'element')}, of which {len(grid.anchors) - 1} are shown."
    if values.dtype.kind in "iuf":
        caption += f" They run from {number(values.min())} to {number(values.max())}."
    return layout.column(grid, pictures, gap=14, align="start"), caption


def _as_pictures(values: np.ndarray) -> Drawing | None:
    """Thumbnails, if the shape is that of an image or of a batch of them."""
    has_channels = values.ndim >= 3 and values.shape[-1] in (1, 3)
    batch_axes = values.ndim - 2 - has_channels
    if values.dtype.kind not in "biuf" or batch_axes not in (0, 1) or not values.size:
        return None
    shorter, longer = sorted(values.shape[batch_axes:][:2])
    if shorter < 8 or longer > 4 * shorter:
        return None
    if batch_axes:
        labelled = [
            layout.column(
                image(each), layout.code(f"[{at}]", size=11, colour=axis_colour(0)), gap=2
            )
            for at, each in enumerate(values[:8])
        ]
        strip = layout.row(*labelled, "⋯" if len(values) > 8 else None, gap=8)
    else:
        strip = image(values, size=128)
    explanation = layout.note("As pixels, from the least value (black) to the greatest (white):")
    return layout.column(explanation, strip, gap=4, align="start")


def _sparse(sparse: SparseValues) -> tuple[Drawing, str]:
    grid = cells.tensor(
        sparse,
        lambda index: _NOT_STORED if sparse[index] is None else cells.PICKED,
        keep=map(tuple, sparse.indices[:50].tolist()),
        axes=True,
    )
    total = count(math.prod(sparse.shape), "element")
    return grid, f"It stores {len(sparse.values):,} of its {total}. A dot is one that is left out."


def _symbolic(tensor: TensorSnapshot) -> tuple[Drawing, str]:
    caption = "It belongs to a graph, so it has no values here. They appear when the graph is run."
    if tensor.shape is None:
        return cells.cell("?", _NO_VALUE), caption
    if None in tensor.shape:
        caption += " An axis of length `None` can be any length, and is drawn here as 2."
    blanks = np.broadcast_to(0, [2 if length is None else length for length in tensor.shape])
    return cells.tensor(blanks, lambda _: _NO_VALUE, axes=True, most=6), caption

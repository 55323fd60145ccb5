"""The picture that `show` makes of one tensor."""

import math

import numpy as np

from tutorlib.language import phrase, sentences, tr, trn
from tutorlib.views.draw import cells, layout
from tutorlib.views.draw.canvas import Drawing
from tutorlib.views.draw.images import image, levels
from tutorlib.views.draw.numerals import DIGITS, element, plain, telling_digits
from tutorlib.views.draw.picture import Picture
from tutorlib.views.draw.style import MUTED, axis_colour
from tutorlib.views.draw.words import Span, brief, in_full, is_decoded, shape_spans, shorten
from tutorlib.views.snapshot.tensor import SparseValues, TensorSnapshot

_FEW = 24  # values, which have room for enough digits to tell them apart
_NO_VALUE = cells.Mark(MUTED, 0, dashed=True, faded=True, label="?")
_NOT_STORED = cells.Mark(faded=True, label="·")


def portrait(tensor: TensorSnapshot) -> Picture:
    name = f" {shorten(tensor.name, 40)!r}" if tensor.name else ""
    shape = tr("unknown") if tensor.shape is None else tensor.shape
    title = tr(
        "{tensor} of shape {shape} and dtype {dtype}",
        tensor=tr(tensor.kind) + name,
        shape=shape,
        dtype=tensor.dtype,
    )
    if tensor.values is None:
        body, caption = _symbolic(tensor)
    elif isinstance(tensor.values, SparseValues):
        body, caption = _sparse(tensor.values)
    else:
        body, caption = _dense(tensor.values)
    rank = tr("unknown") if tensor.shape is None else str(len(tensor.shape))
    facts: list[list[str | Span]] = [
        [Span(tr(tensor.kind), bold=True), Span(name, mono=True)],
        [Span(f"{tr('rank')} ", MUTED), rank],
        [Span(f"{tr('shape')} ", MUTED), *shape_spans(tensor.shape)],
        [Span(f"{tr('dtype')} ", MUTED), Span(tensor.dtype, mono=True)],
    ]
    heading = layout.flow(*(layout.text(fact, size=13) for fact in facts), gap=14)
    values = f": {brief(tensor.values, 200)}" if isinstance(tensor.values, np.ndarray) else ""
    whole = layout.column(heading, body, gap=12, align="start")
    caption = (caption + cells.rounding_note(body)).strip()
    return Picture(whole, caption, alt=title + values, title=title)


def _dense(values: np.ndarray) -> tuple[Drawing, str]:
    pictures = _as_pictures(values)
    most = None if pictures is None else 8 if values.ndim == 2 else 4
    digits = telling_digits(values) if values.size <= _FEW else DIGITS
    grid = cells.tensor(values, axes=True, most=most, name="", digits=digits)
    body = layout.column(grid, pictures, gap=14, align="start")
    shown = [values[anchor[1]] for anchor in grid.anchors if isinstance(anchor, tuple)]
    decoding = tr("Strings are held as UTF-8 bytes. Those with no `b` are decoded here.")
    decoding *= any(map(is_decoded, shown))
    if len(shown) == values.size:
        return body, decoding
    share = tr(
        "{count:,} elements, of which {shown} are shown.", count=values.size, shown=len(shown)
    )
    return body, sentences(share, _range(values), decoding)


def _is_real(values: np.ndarray) -> bool:
    return (
        bool(values.size)
        and values.dtype != object
        and (isinstance(plain(element(values.flat[0])), int | float))
    )


def _range(values: np.ndarray) -> str:
    if not _is_real(values) or values.dtype == bool:
        return ""
    numbers = values if values.dtype.kind in "iu" else values[~np.isnan(values)]
    if not numbers.size:
        return tr("They are all `nan`.")
    low, high = in_full(numbers.min()), in_full(numbers.max())
    if missing := values.size - numbers.size:
        alike = phrase("Apart from {missing:,} `nan`, they are all {low}.")
        spread = phrase("Apart from {missing:,} `nan`, they run from {low} to {high}.")
    else:
        alike, spread = phrase("They are all {low}."), phrase("They run from {low} to {high}.")
    return tr(alike if low == high else spread, missing=missing, low=low, high=high)


def _as_pictures(values: np.ndarray) -> Drawing | None:
    """Thumbnails, if the shape is that of an image or of a batch of them."""
    has_channels = values.ndim >= 3 and values.shape[-1] in (1, 3)
    batch_axes = values.ndim - 2 - has_channels
    if not _is_real(values) or batch_axes not in (0, 1):
        return None
    shorter, longer = sorted(values.shape[batch_axes:][:2])
    if shorter < 8 or longer > 4 * shorter:
        return None
    scale = levels(values[:8] if batch_axes else values)
    if batch_axes:
        labelled = [
            layout.column(
                image(each, **scale), layout.code(f"[{at}]", size=11, colour=axis_colour(0)), gap=2
            )
            for at, each in enumerate(values[:8])
        ]
        strip = layout.row(*labelled, "⋯" if len(values) > 8 else None, gap=8)
    else:
        strip = image(values, size=128, **scale)
    is_colour = has_channels and values.shape[-1] == 3
    explanation = layout.note(
        tr("As pixels, in red, green and blue. The greater a value, the brighter it is:")
        if is_colour
        else tr("As pixels, in shades of grey. The greater a value, the brighter it is:")
    )
    return layout.column(explanation, strip, gap=4, align="start")


def _sparse(sparse: SparseValues) -> tuple[Drawing, str]:
    grid = cells.tensor(
        sparse,
        lambda index: _NOT_STORED if sparse[index] is None else cells.PICKED,
        keep=map(tuple, sparse.indices[:50].tolist()),
        axes=True,
    )
    inside = ((sparse.indices >= 0) & (sparse.indices < sparse.shape)).all(axis=1)
    stored = len(np.unique(sparse.indices[inside], axis=0))
    caption = trn(
        "It stores {stored:,} of its {count:,} element. A dot is one that is left out.",
        "It stores {stored:,} of its {count:,} elements. A dot is one that is left out.",
        math.prod(sparse.shape),
        stored=stored,
    )
    if faulty := len(sparse.values) - stored:
        undrawn = trn(
            "Not drawn: {count:,} more entry, at a repeated position or outside the shape.",
            "Not drawn: {count:,} more entries, at a repeated position or outside the shape.",
            faulty,
        )
        caption = sentences(caption, undrawn)
    return grid, caption


def _symbolic(tensor: TensorSnapshot) -> tuple[Drawing, str]:
    caption = tr(
        "It belongs to a graph, so it has no values here. They appear when the graph is run."
    )
    if tensor.shape is None:
        return cells.cell("?", _NO_VALUE), caption
    if None in tensor.shape:
        caption = sentences(
            caption, tr("An axis of length `None` can be any length, and is drawn here as 2.")
        )
    blanks = np.broadcast_to(0, [2 if length is None else length for length in tensor.shape])
    return cells.tensor(blanks, lambda _: _NO_VALUE, axes=True, most=6), caption

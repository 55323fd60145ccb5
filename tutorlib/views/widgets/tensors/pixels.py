"""Lesson 02: three numbers find one pixel in a batch of pictures."""

from functools import partial
from typing import Any

from tutorlib.language import phrase, tr
from tutorlib.views import draw
from tutorlib.views.draw.images import levels
from tutorlib.views.draw.words import in_full
from tutorlib.views.shell import Slider, Widget
from tutorlib.views.widgets._tensors import captioned, own_copy, shape_label

SIDE = 200
STRIP = 9


def pixels(images: Any = None) -> Widget:
    """Move along each axis of a batch of grey pictures, of shape (pictures, rows, columns).

    explore.pixels()
    explore.pixels(tf.random.uniform([5, 8, 8]))
    """
    if images is None:
        from tutorlib import datasets

        images, _ = datasets.digits()
    batch = own_copy(images)
    if batch.ndim == 4 and batch.shape[-1] == 1:
        batch = own_copy(batch.numpy()[..., 0])
    is_real = batch.dtype.is_floating or batch.dtype.is_integer
    if batch.ndim != 3 or 0 in batch.shape.as_list() or not is_real:
        raise ValueError(
            tr(
                "A batch of grey pictures holds numbers and has shape (pictures, rows, columns), "
                "but "
                "this has dtype {dtype} and shape {shape}.",
                dtype=batch.dtype.name,
                shape=batch.shape,
            )
        )
    pictures, rows, columns = batch.shape.as_list()
    return Widget(
        phrase("Find a pixel"),
        partial(paint, batch, levels(batch)),
        picture=Slider(phrase("Picture (axis 0)"), min(3, pictures - 1), 0, pictures - 1),
        row=Slider(phrase("Row (axis 1)"), rows // 8, 0, rows - 1),
        column=Slider(phrase("Column (axis 2)"), columns * 5 // 8, 0, columns - 1),
    )


def paint(batch: Any, scale: dict[str, float], picture: int, row: int, column: int) -> draw.Picture:
    one = batch[picture]
    value = in_full(one[row, column])
    large = draw.image(one, size=SIDE, **scale)
    side = large.width / one.shape[1]
    large.rect(column * side, row * side, side, side, stroke=draw.GLOW, weight=3, radius=0)
    marks = {(row, column): draw.PICKED}
    colours = [draw.axis_colour(1), draw.axis_colour(2)]
    numbers = draw.tensor(one, marks, colours=colours, size=24, most=8, width=400, digits=2)
    address = [draw.Span("images[")]
    for axis, at in enumerate((picture, row, column)):
        address += [draw.Span(str(at), draw.axis_colour(axis), bold=True), draw.Span(", ")]
    heading = draw.code(
        [*address[:-1], "] ", tr("is {value}", context="after an expression", value=value)], size=16
    )
    return captioned(
        draw.column(
            draw.row(strip(batch, scale, picture), shape_label(batch.shape.as_list(), 13)),
            draw.row(large, numbers, gap=24, align="end"),
            heading,
            gap=12,
            align="start",
        ),
        tr(
            "Picture {picture}, row {row} from the top, column {column} from the left: "
            "**{value}**. The greater the number, the brighter the pixel.",
            picture=picture,
            row=row,
            column=column,
            value=value,
        ),
    )


def strip(batch: Any, scale: dict[str, float], chosen: int) -> draw.Drawing:
    """The chosen picture among its neighbours."""
    first = max(0, min(chosen - STRIP // 2, len(batch) - STRIP))
    frames = []
    for at in range(first, min(first + STRIP, len(batch))):
        thumbnail = draw.image(batch[at], size=40, **scale)
        if at == chosen:
            thumbnail.rect(0, 0, thumbnail.width, thumbnail.height, stroke=draw.GLOW, weight=4)
        label = draw.code(str(at), size=11, colour=draw.axis_colour(0), bold=at == chosen)
        frames.append(draw.column(thumbnail, label, gap=3))
    return draw.row(*frames, gap=8)

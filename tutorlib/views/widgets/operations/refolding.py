"""Lesson 08: what a reshape does to a picture, and what a transpose does."""

from functools import partial
from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.views import draw
from tutorlib.views.draw.images import levels
from tutorlib.views.shell import Choice, Widget
from tutorlib.views.widgets._operands import shape_of
from tutorlib.views.widgets._tensors import is_picture, own_copy

FISH = """
..................
........###.....o.
.......####.......
#....###o####...o.
##..###oo##o*#....
###.##oo###**##...
######oo########..
###.##oo#######...
##..###oo#####....
#....###o####.....
.......##.........
~~~~~~~~~~~~~~~~~~
"""
BEADS = {
    ".": (24, 86, 140),
    "#": (255, 150, 40),
    "o": (255, 255, 255),
    "*": (0, 0, 0),
    "~": (225, 205, 140),
}


def refolding(picture: Any = None) -> Widget:
    """Reshape a picture to another width, beside its transpose.

    explore.refolding()
    explore.refolding(photo)   # (rows, columns), or (rows, columns, 3)
    """
    fish = np.array([[BEADS[bead] for bead in row] for row in FISH.split()], np.uint8)
    tensor = own_copy(fish if picture is None else picture)
    if not is_picture(tensor):
        raise ValueError(
            "A picture holds numbers and has shape (rows, columns) or (rows, columns, 3), but "
            f"this has dtype {tensor.dtype.name} and shape {tensor.shape}."
        )
    rows, columns = shape_of(tensor)[:2]
    near = range(max(1, min(rows, columns) // 2), 2 * max(rows, columns) + 1)
    widths = [width for width in near if rows * columns % width == 0]
    return Widget(
        "Reshape a picture", partial(paint, tensor), width=Choice("Row length", widths, rows)
    )


def paint(picture: Any, width: int) -> draw.Picture:
    rows, columns, *channels = shape_of(picture)
    reshaped = tf.reshape(picture, [-1, width, *channels])
    transposed = tf.transpose(picture, [1, 0, 2][: picture.ndim])
    scale = 180 / max(rows, columns)

    def panel(title: str, image: Any) -> draw.Drawing:
        pixels = draw.image(
            image, size=min(270, scale * max(shape_of(image)[:2])), **levels(picture)
        )
        shape = draw.text(draw.shape_spans(shape_of(image)), size=12)
        return draw.column(draw.titled(title, pixels), shape, gap=4)

    if width == columns:
        said = "The rows are cut where they were before, so **nothing moves**."
    elif width % columns == 0:
        said = f"Each new row is **{width // columns} old rows side by side**."
    elif columns % width == 0:
        said = f"Each old row is **cut into {columns // width} new rows**, one above another."
    else:
        said = (
            f"Rows of {columns} are cut into rows of {width}, so cells that stood one above "
            "another **drift apart**."
        )
    panels = panel("the picture", picture), panel("reshaped", reshaped)
    return draw.Picture(
        draw.flow(*panels, panel("transposed", transposed), gap=24, align="start"),
        f"{said} The transpose keeps every cell beside its neighbours.",
    )

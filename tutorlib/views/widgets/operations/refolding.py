"""Lesson 08: what a reshape does to a picture, and what a transpose does."""

from functools import partial
from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.language import phrase, sentences, tr
from tutorlib.views import draw
from tutorlib.views.draw.images import levels
from tutorlib.views.shell import Choice, Widget
from tutorlib.views.widgets._operands import shape_of
from tutorlib.views.widgets._tensors import own_copy, require_picture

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
    require_picture(tensor)
    rows, columns = shape_of(tensor)[:2]
    near = range(max(1, min(rows, columns) // 2), 2 * max(rows, columns) + 1)
    widths = [width for width in near if rows * columns % width == 0]
    return Widget(
        phrase("Reshape a picture"),
        partial(paint, tensor),
        width=Choice(phrase("Row length"), widths, rows),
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
        said = tr("The rows are cut where they were before, so **nothing moves**.")
    elif width % columns == 0:
        said = tr("Each new row is **{count} old rows side by side**.", count=width // columns)
    elif columns % width == 0:
        said = tr(
            "Each old row is **cut into {count} new rows**, one above another.",
            count=columns // width,
        )
    else:
        said = tr(
            "Rows of {old} are cut into rows of {new}, so cells that stood one above "
            "another **drift apart**.",
            old=columns,
            new=width,
        )
    panels = panel(tr("the picture"), picture), panel(tr("reshaped"), reshaped)
    return draw.Picture(
        draw.flow(*panels, panel(tr("transposed"), transposed), gap=24, align="start"),
        sentences(said, tr("The transpose keeps every cell beside its neighbours.")),
    )

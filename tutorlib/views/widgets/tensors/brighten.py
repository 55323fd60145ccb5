"""Lesson 03: what overflow does to a photograph."""

from functools import partial
from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.language import phrase, sentences, tr, trn
from tutorlib.views import draw
from tutorlib.views.shell import Slider, Widget
from tutorlib.views.widgets._tensors import is_picture, own_copy


def brighten(photo: Any = None) -> Widget:
    """Add to every pixel of a uint8 photograph, with and without room for the result.

    explore.brighten()
    explore.brighten(tf.constant([[0, 100], [200, 250]], tf.uint8))
    """
    tensor = own_copy(bird_at_sunrise() if photo is None else photo)
    if tensor.dtype != tf.uint8 or not is_picture(tensor):
        raise ValueError(
            tr(
                "A photograph has dtype uint8 and shape (rows, columns) or (rows, columns, 3), but "
                "this has dtype {dtype} and shape {shape}.",
                dtype=tensor.dtype.name,
                shape=tensor.shape,
            )
        )
    return Widget(
        phrase("Brighten a photo"),
        partial(paint, tensor),
        amount=Slider(phrase("Add"), 70, 0, 255, 5),
    )


def bird_at_sunrise() -> np.ndarray:
    y, x = np.mgrid[0:0.75:96j, 0:1:128j]

    def oval(across: float, down: float, wide: float, tall: float) -> np.ndarray:
        return np.hypot((x - across) / wide, (y - down) / tall)

    scene = 105 + 135 * np.exp(-(oval(0.78, 0.2, 0.3, 0.3) ** 2))
    scene[abs(y - 0.66 + 0.06 * x) < 0.015] = 45  # the branch
    legs = (abs(abs(x - 0.35) - 0.025) < 0.006) & (y > 0.5) & (y < 0.64)
    tail = (abs(y - 0.6 + 0.5 * x) < 0.025) & (x > 0.07) & (x < 0.3)
    beak = (x > 0.5) & (abs(y - 0.33) < 0.35 * (0.59 - x))
    scene[legs | tail | beak | (oval(0.34, 0.46, 0.14, 0.11) < 1)] = 20
    scene[oval(0.45, 0.33, 0.075, 0.075) < 1] = 20
    scene[oval(0.475, 0.315, 0.012, 0.012) < 1] = 170
    return scene.astype(np.uint8)


def paint(photo: Any, amount: int) -> draw.Picture:
    wrapped = photo + amount
    roomy = tf.cast(photo, tf.int32) + amount
    capped = tf.cast(tf.minimum(roomy, 255), tf.uint8)
    spot = np.unravel_index(np.argmax(photo), photo.shape.as_list())
    panels = [
        panel(tr("the photo"), photo, spot),
        panel(tr("+ {amount} in uint8", amount=amount), wrapped, spot),
        panel(tr("+ {amount} in int32, capped at 255", amount=amount), capped, spot),
    ]
    if spoilt := np.count_nonzero(roomy > 255):
        caption = sentences(
            trn(
                "**{count:,} value** went past 255.",
                "**{count:,} values** went past 255.",
                int(spoilt),
            ),
            tr(
                "In `uint8` the count starts again from 0, "
                "so the brightest value, {before}, falls to {after}.",
                before=photo.numpy()[spot],
                after=wrapped.numpy()[spot],
            ),
        )
    else:
        caption = tr("Nothing has gone past 255 yet, so the two results are the same.")
    return draw.Picture(draw.row(*panels, gap=14), caption)


def panel(title: str, photo: Any, spot: tuple[Any, ...]) -> draw.Drawing:
    image = draw.image(photo, size=200, low=0, high=255)
    side = image.width / photo.shape[1]
    centre = (side * (spot[1] + 0.5), side * (spot[0] + 0.5))
    image.circle(*centre, 5, fill=None, stroke=draw.BAD, weight=2)
    value = draw.brief(photo.numpy()[spot[:2]])
    reading = draw.text(tr("the circled pixel holds {value}", value=value), size=12)
    return draw.column(draw.titled(title, image), reading, gap=4)

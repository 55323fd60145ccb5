"""Lesson 24: when a digit moves, its feature map moves too, but the map's maximum stays."""

import numpy as np

from tutorlib import datasets, tf
from tutorlib.language import phrase, tr
from tutorlib.views import draw
from tutorlib.views.shell import Choice, Slider, Widget
from tutorlib.views.widgets.real_work._boxes import in_boxes, movers
from tutorlib.views.widgets.real_work._filters import FILTERS, convolved


def pooling() -> Widget:
    """Move a digit about in its box, and see what changes after each kind of pooling.

    explore.pooling()
    """
    images, _ = datasets.digits()  # the first ten are 0 to 9

    def paint(weights: list[list[int]], digit: int, right: int, down: int) -> draw.Picture:
        centred = _stages(in_boxes(images[[digit]])[0], weights)
        box, found, pooled = _stages(in_boxes(images[[digit]], down, right)[0], weights)
        return _picture(box, found, pooled, *centred[1:])

    return Widget(
        phrase("What stays the same when the digit moves?"),
        paint,
        weights=Choice(phrase("Filter for"), FILTERS),
        digit=Slider(phrase("Digit"), 7, 0, 9),
        **movers(),
    ).set(right=1)


def _stages(box: np.ndarray, weights: list[list[int]]) -> tuple[np.ndarray, ...]:
    found = tf.nn.relu(convolved(box, weights, "SAME"))
    pooled = tf.nn.max_pool2d(found[tf.newaxis, :, :, tf.newaxis], 2, 2, "VALID")
    return box, found.numpy().astype(int), pooled.numpy()[0, :, :, 0].astype(int)


def _picture(
    box: np.ndarray,
    found: np.ndarray,
    pooled: np.ndarray,
    centred_found: np.ndarray,
    centred_pooled: np.ndarray,
) -> draw.Picture:
    def shade(at: tuple[int, ...]) -> draw.Mark:
        share = pooled[at] / max(1, pooled.max())
        return draw.PICKED if share == 1 else draw.Mark(draw.BLUE, 0.5 * share)

    feature_map = draw.image(found, size=156, low=0)
    for row, column in np.ndindex(pooled.shape):
        feature_map.rect(26 * column, 26 * row, 26, 26, stroke=draw.BLUE, weight=0.7, radius=0)
    drawing = draw.row(
        draw.titled(tr("picture"), draw.image(box, size=156)),
        draw.titled(tr("feature map, after relu"), feature_map),
        draw.titled(tr("each 2 × 2 maximum"), draw.tensor(pooled, shade, indices=False, size=24.4)),
        draw.titled(tr("global maximum"), draw.cell(str(found.max()), draw.PICKED)),
        align="start",
    )
    return draw.Picture(
        drawing,
        tr(
            "Compared with a centred digit, **{changed} of the {size}** numbers in the feature "
            "map differ, and **{pooled_changed} of the {pooled_size}** after 2 × 2 pooling.\n"
            "The global maximum is **{maximum}**. For a centred digit it is **{centred_maximum}**.",
            changed=np.sum(found != centred_found),
            size=found.size,
            pooled_changed=np.sum(pooled != centred_pooled),
            pooled_size=pooled.size,
            maximum=found.max(),
            centred_maximum=centred_found.max(),
        ),
    )

"""Lesson 26: a search with no loop, in three moves: spread, mask and reduce."""

from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.language import phrase, tr
from tutorlib.views import draw
from tutorlib.views.shell import Choice, Slider, Widget

HUTS = (4, 9, 15, 20)
OTHER_WALKERS = (2, 16)
FILLERS = (0, 3, 99)


def next_hut() -> Widget:
    """See the table of every walker and every hut, and what a mask leaves for the minimum.

    explore.next_hut()
    """
    return Widget(
        phrase("How far is it to the next hut?"),
        paint,
        place=Slider(phrase("Walker 0 is at km"), 10, 0, HUTS[-1]),
        filler=Choice(phrase("Filler"), FILLERS, 99),
    )


def paint(place: int, filler: int) -> draw.Picture:
    walkers = tf.constant([place, *OTHER_WALKERS])
    gaps = tf.constant(HUTS) - walkers[:, tf.newaxis]
    ahead = gaps >= 0
    masked = tf.where(ahead, gaps, filler)
    yours = tf.reduce_min(masked, axis=1).numpy()
    expected = np.array([min(gap for gap in row if gap >= 0) for row in gaps.numpy()])
    wrong = yours != expected

    def down(title: str, values: Any, marks: Any = None) -> draw.Drawing:
        return draw.titled(title, draw.tensor(values[:, np.newaxis], marks, indices=False))

    fillers = draw.where(ahead, draw.PLAIN, draw.Mark(draw.ORANGE, dashed=True))
    working = draw.row(
        draw.titled(tr("1. spread"), draw.tensor(gaps, indices=False)),
        draw.arrow("where"),
        draw.titled(tr("2. mask"), draw.tensor(masked, fillers, indices=False)),
        draw.arrow("min"),
        down(tr("3. reduce"), yours, draw.where(wrong[:, np.newaxis], draw.WRONG, draw.RIGHT)),
        down(tr("expected"), expected),
        gap=10,
    )
    verdict = (
        tr(
            "A filler of {filler} **wins the minimum** in {wrong} of the {rows} rows, and the "
            "answer there is wrong.",
            filler=filler,
            wrong=wrong.sum(),
            rows=len(wrong),
        )
        if wrong.any()
        else tr(
            "With a filler of {filler} and the walkers here, **every row is right**.", filler=filler
        )
    )
    key = tr(
        "A row for each walker, and a column for each hut. A negative gap is a hut that is behind "
        "them."
    )
    return draw.Picture(draw.column(_trail(walkers.numpy()), working, gap=16), f"{key}\n{verdict}")


def _trail(walkers: np.ndarray) -> draw.Drawing:
    sheet = draw.Drawing(560, 100)

    def across(km: int) -> float:
        return 40 + 24 * km

    sheet.line([(across(0), 24), (across(HUTS[-1]), 24)], colour=draw.MUTED)
    for hut in HUTS:
        sheet.rect(across(hut) - 6, 18, 12, 12, fill=draw.TEAL, stroke=None, radius=1)
        sheet.text(across(hut), 7, tr("hut at {km}", km=hut), size=12, colour=draw.TEAL)
    for number, km in enumerate(walkers):
        label = 46 + 20 * number
        sheet.line([(across(km), 24), (across(km), label - 8)], weight=0.6, dashed=True)
        sheet.circle(across(km), 24, 4)
        sheet.text(
            across(km),
            label,
            tr("walker {number}, at {km}", number=number, km=km),
            size=12,
            halo=True,
        )
    return sheet

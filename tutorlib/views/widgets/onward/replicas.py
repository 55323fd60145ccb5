"""Lesson 21: share a batch between machines, and add up their gradients."""

from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.language import phrase, sentences, tr, trn
from tutorlib.views import draw
from tutorlib.views.shell import Slider, Widget
from tutorlib.views.widgets._figures import hundredths

_MOST_MACHINES, _MOST_EXAMPLES = 5, 24


def replicas(
    xs: Any = (1, 4, 2, 3, 5, 1, 2, 6, 3, 4, 2, 3),
    ys: Any = (2, 7, 3, 5, 8, 2, 4, 9, 4, 6, 3, 5),
    *,
    w: float = 1.0,
) -> Widget:
    """Split one step of fitting `w * x` to `y` between pretend machines, as tf.distribute would.

    explore.replicas()
    explore.replicas([1, 2, 3, 4], [2, 4, 7, 8], w=0.5)
    """
    xs, ys = np.asarray(xs, np.float32), np.asarray(ys, np.float32)
    if xs.ndim != 1 or xs.shape != ys.shape or not 2 <= len(xs) <= _MOST_EXAMPLES:
        raise ValueError(
            tr("Give two vectors of the same length, from 2 to {most}.", most=_MOST_EXAMPLES)
        )
    if not np.isfinite([*xs, *ys, w]).all():
        raise ValueError(tr("The examples or `w` hold nan or inf."))

    def gradient(examples: Any) -> float:
        copy = tf.Variable(float(w))
        with tf.GradientTape() as tape:
            # Dividing by the whole batch's size makes the shares add up, even if they are uneven.
            loss = tf.reduce_sum(tf.square(copy * xs[examples] - ys[examples])) / len(xs)
        return float(tape.gradient(loss, copy))

    def paint(machines: int) -> draw.Picture:
        shards = np.array_split(np.arange(len(xs)), machines)
        shares = list(map(gradient, shards))
        added, whole = hundredths(tf.add_n(list(map(tf.constant, shares)))), gradient(slice(None))
        dealt, cards = [], []
        for at, (shard, share) in enumerate(zip(shards, shares, strict=True)):
            colour = draw.series_colour(at)
            cells = [draw.cell(draw.number(x), draw.Mark(colour)) for x in xs[shard]]
            dealt.append(
                draw.flow(*cells, gap=1, width=draw.WIDTH / machines - 10).named(("shard", at))
            )
            facts = draw.column(
                draw.text(tr("machine {number}", number=at + 1), size=13, bold=True),
                draw.text(trn("{count:,} example", "{count:,} examples", len(shard)), size=12),
                draw.code(f"w = {w:g}", size=12),
                draw.text(
                    tr("share {share}", share=hundredths(share)),
                    size=13,
                    colour=draw.GRADIENT,
                    bold=True,
                ),
                gap=1,
            )
            cards.append(draw.box(facts, colour=colour).named(("machine", at)))
        total = draw.text(
            tr("gradient {gradient}", gradient=added), colour=draw.GRADIENT, bold=True
        )
        sheet = draw.column(
            draw.titled(tr("One batch"), draw.row(*dealt, gap=10, align="start")),
            draw.row(*cards, gap=14),
            draw.box(total, colour=draw.GRADIENT).named("total"),
            gap=40,
        )
        links: list[Any] = [(("shard", at), ("machine", at)) for at in range(machines)]
        links += [(("machine", at), "total") for at in range(machines)]
        for source, target in links:
            start, end = sheet.anchors[source], sheet.anchors[target]
            lean = (start.centre[0] - end.centre[0]) / 6
            foot = (start.centre[0], start.y + start.height + 2)
            sheet.arrow(foot, (end.centre[0] + lean, end.y - 3))
        written = sum(float(hundredths(share)) for share in shares)
        exact = hundredths(written) == added == hundredths(whole)
        return draw.Picture(
            sheet,
            sentences(
                tr(
                    "The shares add up to **{added}**. One machine with the whole batch finds "
                    "**{whole}**.",
                    added=added,
                    whole=hundredths(whole),
                ),
                None if exact else tr("Any difference comes from rounding."),
                tr(
                    "No machine here handles more than {examples}.\n"
                    "The machines are pretend: this computer works out each share in turn.",
                    examples=trn("{count:,} example", "{count:,} examples", len(shards[0])),
                ),
            ),
        )

    most = min(_MOST_MACHINES, len(xs))
    return Widget(
        phrase("One batch, several machines"),
        paint,
        machines=Slider(phrase("Machines"), min(3, most), 1, most),
    )

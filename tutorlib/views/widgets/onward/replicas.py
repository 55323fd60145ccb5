"""Lesson 21: share a batch between machines, and add up their gradients."""

from typing import Any

import numpy as np

from tutorlib import tf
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
        raise ValueError(f"Give two vectors of the same length, from 2 to {_MOST_EXAMPLES}.")
    if not np.isfinite([*xs, *ys, w]).all():
        raise ValueError("The examples or `w` hold nan or inf.")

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
                draw.text(f"machine {at + 1}", size=13, bold=True),
                draw.text(draw.count(len(shard), "example"), size=12),
                draw.code(f"w = {w:g}", size=12),
                draw.text(f"share {hundredths(share)}", size=13, colour=draw.GRADIENT, bold=True),
                gap=1,
            )
            cards.append(draw.box(facts, colour=colour).named(("machine", at)))
        total = draw.text(f"gradient {added}", colour=draw.GRADIENT, bold=True)
        sheet = draw.column(
            draw.titled("One batch", draw.row(*dealt, gap=10, align="start")),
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
            f"The shares add up to **{added}**. One machine with the whole batch finds "
            f"**{hundredths(whole)}**. {'' if exact else 'Any difference comes from rounding. '}"
            f"No machine here handles more than {draw.count(len(shards[0]), 'example')}.\n"
            "The machines are pretend: this computer works out each share in turn.",
        )

    most = min(_MOST_MACHINES, len(xs))
    return Widget(
        "One batch, several machines", paint, machines=Slider("Machines", min(3, most), 1, most)
    )

"""Lesson 04: histograms of uniform, normal and truncated normal draws."""

import math
from functools import partial
from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.views import draw
from tutorlib.views.shell import Buttons, Choice, Slider, Widget

BINS = 60
COUNTS = {f"{count:,}": count for count in (10, 100, 1_000, 10_000, 100_000)}


def distributions(mean: float = 0.0, stddev: float = 1.0) -> Widget:
    """Draw from the three random functions side by side, and count where the numbers land.

    The uniform draws cover the same range as the truncated ones.

    explore.distributions()
    explore.distributions(mean=170, stddev=8)
    """
    mean, stddev = float(mean), float(stddev)
    if not (math.isfinite(mean) and 0 < stddev < math.inf):
        raise ValueError("mean must be an ordinary number, and stddev must be more than 0.")
    window = (mean - 6 * stddev, mean + 6 * stddev)  # it holds still while the sliders move
    return Widget(
        "Three kinds of random",
        partial(paint, window),
        mean=Slider("mean", mean, mean - 2 * stddev, mean + 2 * stddev, stddev / 2),
        stddev=Slider("stddev", stddev, stddev / 2, 2 * stddev, stddev / 10),
        count=Choice("Draws", COUNTS, 10_000),
        again=Buttons("", ["Draw again"]),
    )


def paint(
    window: tuple[float, float], mean: float, stddev: float, count: int, again: list[str]
) -> draw.Picture:
    tf.random.set_seed(len(again))
    fences = low, high = mean - 2 * stddev, mean + 2 * stddev
    bell = f"mean={mean:g}, stddev={stddev:g}"
    samples = {
        f"uniform(minval={low:g}, maxval={high:g})": tf.random.uniform([count], low, high),
        f"normal({bell})": tf.random.normal([count], mean, stddev),
        f"truncated_normal({bell})": tf.random.truncated_normal([count], mean, stddev),
    }
    edges = np.linspace(*window, BINS + 1)
    tallies = [np.histogram(sample, edges)[0] for sample in samples.values()]
    tallest = max(1, *(tally.max() for tally in tallies))
    rows = [
        [histogram(call, tally, edges, tallest, fences), summary(sample)]
        for (call, sample), tally in zip(samples.items(), tallies, strict=True)
    ]
    normal = list(samples.values())[1].numpy()
    outside = np.count_nonzero((normal < low) | (normal > high))
    return draw.Picture(
        draw.grid(rows, gap=10, row_gap=2, align="start"),
        f"The dashed lines are two standard deviations from the mean. `normal` put "
        f"**{outside:,} of {count:,}** draws ({outside / count:.1%}) beyond them. "
        "The other two never go there.",
    )


def histogram(
    call: str, tally: np.ndarray, edges: np.ndarray, tallest: int, fences: tuple[float, float]
) -> draw.Drawing:
    chart = draw.Chart(
        (edges[0], edges[-1]),
        (0, 1.08 * tallest),
        width=460,
        height=72,
        title=draw.Span(call, mono=True),
        y_ticks={0: "0", tallest: str(tallest)},
    )
    step = edges[1] - edges[0]
    middles, hair = edges[:-1] + step / 2, step / 100
    is_beyond = (edges[1:] <= fences[0] + hair) | (edges[:-1] >= fences[1] - hair)
    colours = [draw.ORANGE if beyond else draw.BLUE for beyond in is_beyond]
    chart.bars(middles, tally, colour=colours, width=0.9 * step)
    return chart.vline(fences[0]).vline(fences[1]).drawing()


def summary(sample: Any) -> draw.Drawing:
    facts = {"lowest": tf.reduce_min, "average": tf.reduce_mean, "highest": tf.reduce_max}
    rows = [
        [
            draw.text(name, size=12, colour=draw.MUTED),
            draw.code(draw.number(fact(sample), 7), size=12),
        ]
        for name, fact in facts.items()
    ]
    return draw.grid(rows, gap=8, row_gap=1, align="start")

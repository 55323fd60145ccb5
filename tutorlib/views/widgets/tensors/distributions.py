"""Lesson 04: histograms of uniform, normal and truncated normal draws."""

import math
from functools import partial
from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.language import phrase, tr
from tutorlib.views import draw
from tutorlib.views.draw.words import in_full
from tutorlib.views.shell import Buttons, Choice, Slider, Widget, as_is

BINS_TO_A_STDDEV = 5  # of the first stddev. Each notch of the slider then moves by whole bins
TAIL = 5  # standard deviations: fewer than one normal draw in a million goes further
COUNTS = {f"{count:,}": count for count in (10, 100, 1_000, 10_000, 100_000)}


def distributions(mean: float = 0.0, stddev: float = 1.0) -> Widget:
    """Draw from the three random functions side by side, and count where the numbers land.

    The uniform draws cover the same range as the truncated ones.

    explore.distributions()
    explore.distributions(mean=170, stddev=8)
    """
    mean, stddev = float(mean), float(stddev)
    if not (math.isfinite(mean) and 0 < stddev < math.inf):
        raise ValueError(tr("mean must be an ordinary number, and stddev must be more than 0."))
    if not (1e-30 < stddev < 1e30 and abs(mean) <= 10_000 * stddev):
        raise ValueError(
            tr(
                "float32 cannot spread these numbers finely enough to draw. "
                "Keep stddev between 1e-30 "
                "and 1e30, and mean within 10,000 times stddev."
            )
        )
    return Widget(
        phrase("Three kinds of random"),
        partial(paint, (mean, stddev)),
        mean=Slider(as_is("mean"), mean, mean - 2 * stddev, mean + 2 * stddev, stddev / 2),
        stddev=Slider(as_is("stddev"), stddev, stddev / 2, 2 * stddev, stddev / 10),
        count=Choice(phrase("Draws"), COUNTS, 10_000),
        again=Buttons("", [phrase("Draw again")]),
    )


def paint(
    first: tuple[float, float], mean: float, stddev: float, count: int, again: list[str]
) -> draw.Picture:
    tf.random.set_seed(len(again))
    fences = low, high = mean - 2 * stddev, mean + 2 * stddev
    bell = f"mean={mean:.10g}, stddev={stddev:.10g}"
    samples = {
        f"uniform(minval={low:.10g}, maxval={high:.10g})": tf.random.uniform([count], low, high),
        f"normal({bell})": tf.random.normal([count], mean, stddev),
        f"truncated_normal({bell})": tf.random.truncated_normal([count], mean, stddev),
    }
    _, normal, _ = samples.values()
    edges = bin_edges(first, mean, stddev, normal.numpy())
    beyond = [(sample < low) | (sample > high) for sample in samples.values()]
    tallies = [
        tally_of(sample.numpy(), is_beyond.numpy(), edges, fences)
        for sample, is_beyond in zip(samples.values(), beyond, strict=True)
    ]
    tallest = max(1, *(tally.max() for tally in tallies))
    rows = [
        [histogram(call, tally, edges, tallest, fences), summary(sample)]
        for (call, sample), tally in zip(samples.items(), tallies, strict=True)
    ]
    outside = np.count_nonzero(beyond[1])
    share = f"{outside / count:.1%}"
    if 1000 * outside % count:
        share = tr("about {number}", number=share)
    return draw.Picture(
        draw.grid(rows, gap=10, row_gap=2, align="start"),
        tr(
            "The dashed lines are two standard deviations from the mean. `normal` put "
            "**{outside:,} of {count:,}** draws ({share}) beyond them. "
            "The other two never go there.",
            outside=outside,
            count=count,
            share=share,
        ),
    )


def bin_edges(
    first: tuple[float, float], mean: float, stddev: float, normal: np.ndarray
) -> np.ndarray:
    """Bins that hold every draw. They hold still as the mean moves, and grow to fit a wide bell."""
    first_mean, first_stddev = first
    still, step = (2 + TAIL) * first_stddev, first_stddev / BINS_TO_A_STDDEV
    left = min(first_mean - still, mean - TAIL * stddev, float(normal.min()) - step)
    right = max(first_mean + still, mean + TAIL * stddev, float(normal.max()) + step)
    return mean + step * np.arange(round((left - mean) / step), round((right - mean) / step) + 1)


def tally_of(
    sample: np.ndarray, is_beyond: np.ndarray, edges: np.ndarray, fences: tuple[float, float]
) -> np.ndarray:
    """How many draws are in each bin. One that lies on a fence counts as inside it."""
    hair = (edges[1] - edges[0]) / 100
    inside = np.clip(sample.astype(float), fences[0] + hair, fences[1] - hair)
    return np.histogram(np.where(is_beyond, sample, inside), edges)[0]


def histogram(
    call: str, tally: np.ndarray, edges: np.ndarray, tallest: int, fences: tuple[float, float]
) -> draw.Drawing:
    chart = draw.Chart(
        (edges[0], edges[-1]),
        (0, 1.08 * tallest),
        width=460,
        height=72,
        y_ticks={0: "0", tallest: str(tallest)},
    )
    step = edges[1] - edges[0]
    middles, hair = edges[:-1] + step / 2, step / 100
    is_beyond = (edges[1:] <= fences[0] + hair) | (edges[:-1] >= fences[1] - hair)
    colours = [draw.ORANGE if beyond else draw.BLUE for beyond in is_beyond]
    chart.bars(middles, tally, colour=colours, width=0.9 * step)
    return draw.titled(call, chart.vline(fences[0]).vline(fences[1]), mono=True)


def summary(sample: Any) -> draw.Drawing:
    facts = {
        tr("lowest"): tf.reduce_min,
        tr("average"): tf.reduce_mean,
        tr("highest"): tf.reduce_max,
    }
    rows = [
        [
            draw.text(name, size=12, colour=draw.MUTED),
            draw.code(in_full(fact(sample)), size=12),
        ]
        for name, fact in facts.items()
    ]
    return draw.grid(rows, gap=8, row_gap=1, align="start")

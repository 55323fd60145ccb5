"""Lesson 22: a gradient rule, held against slopes that were measured."""

from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from tutorlib.language import phrase, sentences, tr
from tutorlib.views import draw, parse
from tutorlib.views.shell import Slider, Text, Widget
from tutorlib.views.widgets._figures import apart, figure
from tutorlib.views.widgets._landscape import CURVE, Landscape, passed, typed

KERNEL = replace(CURVE, label=phrase("Kernel"), spellings=(("x",),), dtype=np.float32)
RULES = {
    phrase("right for x**3"): "upstream * 3 * x**2",
    phrase("a factor missing"): "upstream * x**2",
    phrase("upstream forgotten"): "3 * x**2",
    phrase("right for x**2"): "upstream * 2 * x",
}
NUDGE = Slider(phrase("Nudge"), 0.01, 1e-7, 1, 0.5, log=True)
NUDGES = np.array(NUDGE.stops())
AGREEMENT = 2e-3  # float32 can measure an ordinary slope at least this well


def gradient_check(
    function: Any = "x**3", rule: Any = None, *, low: float = -2, high: float = 2
) -> Widget:
    """Compare a gradient with finite differences. With no `rule`, a tape supplies the gradient.

    explore.gradient_check("x**2", "upstream * 2 * x")
    explore.gradient_check(my_kernel, my_rule)    # my_rule(upstream, x)
    explore.gradient_check(lambda x: MyOp(x))
    """
    painter = partial(paint, ends=(low, high))
    controls: dict[str, Any] = {}
    if isinstance(rule, str):
        read = partial(typed, spellings=(("upstream", "x"),))
        controls["rule"] = Text(phrase("Rule"), rule, read, examples=RULES)
    elif rule is not None:
        painter = partial(painter, rule=passed(rule, {2}))
    return KERNEL.widget(
        phrase("Check a gradient"),
        painter,
        function,
        **controls,
        upstream=Slider(phrase("Upstream"), 2, 0.5, 3, 0.5),
        nudge=NUDGE,
    )


@lru_cache(maxsize=64)
def differences(function: Landscape, ends: tuple[float, float], nudge: float) -> np.ndarray:
    xs = spots(ends)
    return (function.heights(xs + nudge) - function.heights(xs - nudge)) / (2 * nudge)


def spots(ends: tuple[float, float]) -> np.ndarray:
    """Points that miss the round numbers, which is where corners usually are."""
    return ends[0] + (np.arange(20) + 0.47) * (ends[1] - ends[0]) / 20


def yardstick(slopes: np.ndarray) -> np.ndarray:
    """What a disagreement is a share of: the slope there, or a typical one if that is larger."""
    sizes = np.nan_to_num(np.abs(slopes))
    return np.maximum(sizes, sizes.mean())


def gaps(claimed: np.ndarray, measured: np.ndarray) -> np.ndarray:
    with np.errstate(all="ignore"):
        shares = np.abs(claimed - measured) / yardstick(measured)
    return np.where(claimed == measured, 0, np.nan_to_num(shares, nan=1e9, posinf=1e9))


def doubts(table: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """How far out each slope may be, in a table with a row for each nudge.

    One that can be trusted is much the same at the next nudge, up and down.
    """
    drift = np.abs(np.diff(table, axis=0, prepend=np.nan, append=np.nan))
    rounding = np.finfo(np.float32).eps * np.abs(heights) / NUDGES[:, None]
    doubt = np.maximum(drift[:-1], drift[1:]) + rounding
    rounded_away = (table == 0) & (table != 0).any(axis=0)
    return np.where(rounded_away | np.isnan(doubt), np.inf, doubt)


def objection(xs: np.ndarray, claimed: np.ndarray, table: np.ndarray, doubt: np.ndarray) -> str:
    """The clearest evidence against a rule that no nudge confirms, if there is any."""
    best = doubt.argmin(axis=0)
    measured, doubt = table[best, np.arange(len(xs))], doubt.min(axis=0)
    misses = np.nan_to_num(np.abs(claimed - measured), nan=1e300, posinf=1e300)
    steady = (doubt <= np.abs(measured) / 10) | (measured == 0)
    sure = steady & (misses > 3 * doubt + AGREEMENT * yardstick(measured))
    if not sure.any():
        return tr(
            "**? This check cannot tell.** No nudge measures the slopes well enough in float32 to "
            "confirm the rule, or to fault it."
        )
    at = np.where(sure, misses, -1).argmax()
    return tr(
        "**✗ They disagree**, whatever the nudge. At x = {x} the rule gives {claimed}, but "
        "upstream × the measured slope is {measured}, at the nudge that measures it best.",
        x=figure(xs[at]),
        claimed=apart(claimed[at], measured[at]),
        measured=apart(measured[at], claimed[at]),
    )


def paint(
    function: Landscape,
    upstream: float,
    nudge: float,
    ends: tuple[float, float],
    rule: Landscape | None = None,
) -> draw.Picture:
    defined = np.isfinite(differences(function, ends, NUDGES[0]))
    if not defined.any():
        raise parse.InputError(
            tr("The function has no values from {low} to {high}.", low=ends[0], high=ends[1])
        )
    xs = spots(ends)[defined]
    if rule is None:
        claimed = function.slopes(xs, upstream)
    else:
        claimed = rule.heights(np.full_like(xs, upstream), xs)

    def measured(size: float) -> np.ndarray:
        return upstream * differences(function, ends, size)[defined]

    table, now = np.array([measured(size) for size in NUDGES]), measured(nudge)
    worst = np.array([gaps(claimed, row).max() for row in table])
    agrees = worst.min() < AGREEMENT

    slopes = draw.Chart(ends, draw.extent(claimed, now), title=tr("The gradient"), x_label="x")
    slopes.line(xs, claimed, colour=draw.GRADIENT, weight=3, label=tr("by the rule"))
    slopes.points(xs, now, radius=3.5, label=tr("by finite differences"))
    errors = draw.Chart(
        (-7.4, 0.4),
        (5e-8, 20),
        width=250,
        title=tr("The worst gap, as a share of the slope"),
        x_label=tr("nudge"),
        x_ticks={-6: "1e-6", -4: "1e-4", -2: "0.01", 0: "1"},
        y_ticks={1e-7: "≤ 1e-7", 1e-5: "1e-5", 1e-3: "0.001", 0.1: "0.1", 10: "≥ 10"},
        log_y=True,
    )
    errors.hline(AGREEMENT, colour=draw.GOOD, label=tr("close enough"))
    errors.line(np.log10(NUDGES), worst.clip(1e-7, 10), colour=draw.INK)
    gap = gaps(claimed, now).max()
    errors.points(np.log10(nudge), gap.clip(1e-7, 10), colour=draw.FOCUS, radius=6)

    if not agrees:
        caption = objection(xs, claimed, table, doubts(table, upstream * function.heights(xs)))
    else:
        caption = tr(
            "**✓ The rule agrees** with the measured slopes, at all {count} points.", count=len(xs)
        )
        if gap >= AGREEMENT:
            caption = sentences(
                caption,
                tr("But this nudge is too small to show it: float32 rounds the difference away.")
                if nudge < NUDGES[worst.argmin()]
                else tr(
                    "But this nudge is too large to show it: the curve bends or ends within it."
                ),
            )
    return draw.Picture(draw.row(slopes, errors, align="start"), caption)

"""Lesson 23: where early stopping ends a run, and which epoch's weights it keeps."""

from typing import Any

import numpy as np

from tutorlib.views import draw
from tutorlib.views.shell import Slider, Toggle, Widget
from tutorlib.views.widgets._figures import apart

# Made up, with two bumps on the way down that a short patience takes for the bottom.
BUMPY = (2.0, 1.62, 1.41, 1.46, 1.3, 1.21, 1.27, 1.33, 1.25, 1.14, 1.08, 1.12, 1.19, 1.16)
RISING = (1.26, 1.35, 1.31, 1.44, 1.52, 1.6)
_MOST_EPOCHS = 1000


def patience(losses: Any = BUMPY + RISING) -> Widget:
    """See what Keras's EarlyStopping does with these validation losses, one for each epoch.

    explore.patience(history.history["val_loss"])
    """
    losses = np.asarray(losses)
    is_a_list = losses.ndim == 1 and losses.dtype.kind in "fiu"
    if not (is_a_list and 2 <= len(losses) <= _MOST_EPOCHS and np.isfinite(losses).all()):
        raise ValueError(
            f'Give a list of 2 to {_MOST_EPOCHS} finite losses, as in history.history["val_loss"].'
        )

    def paint(wait: int, restore: bool) -> draw.Picture:
        last, best = _last_and_best(losses, wait)
        kept = best if restore else last
        ending = (
            f"Training stops after **epoch {last}**: the last new low was at epoch {best}."
            if last - best == wait
            else f"The patience never runs out, so training goes on to **epoch {last}**."
        )
        words = (
            f"{ending} The model keeps the weights of **epoch {kept}**, with a validation loss of "
            f"{apart(losses[kept - 1], losses.min())}."
        )
        if losses.argmin() >= last:
            words += (
                f"\nIt never reaches epoch {losses.argmin() + 1}, where the loss would have been "
                f"{apart(losses.min(), losses[kept - 1])}."
            )
        return draw.Picture(_chart(losses, last, best, kept), words)

    return Widget(
        "How long should it wait?",
        paint,
        wait=Slider("patience", 2, 1, 12),
        restore=Toggle("restore_best_weights"),
    )


def _last_and_best(losses: np.ndarray, wait: int) -> tuple[int, int]:
    """The last epoch that is run, and the best up to there, counting from 1."""
    best = 1
    for epoch, loss in enumerate(losses, start=1):
        if loss < losses[best - 1]:
            best = epoch
        if epoch - best == wait:
            break
    return epoch, best


def _chart(losses: np.ndarray, last: int, best: int, kept: int) -> draw.Chart:
    epochs = np.arange(1, len(losses) + 1)
    chart = draw.Chart(
        (0, len(losses) + 1),
        draw.extent(losses, margin=0.15),
        width=560,
        x_label="epoch",
        y_label="validation loss",
        x_ticks=epochs[:: 1 + len(losses) // 25].tolist(),
    )
    chart.line(epochs, losses, colour=draw.MUTED, weight=1, dashed=True, label="not run")
    chart.line(epochs[:last], losses[:last], colour=draw.PINK, label="run")
    waiting = slice(best, last)
    chart.points(epochs[waiting], losses[waiting], colour=draw.INK, marker="cross", label="waiting")
    chart.plot.circle(*chart.at(kept, losses[kept - 1]), 9, fill=None, stroke=draw.FOCUS, weight=3)
    return chart.text(kept, losses[kept - 1], "kept", colour=draw.FOCUS, dy=-20)

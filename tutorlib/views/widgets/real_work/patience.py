"""Lesson 23: where early stopping ends a run, and which epoch's weights it keeps."""

from typing import Any

import numpy as np

from tutorlib.language import phrase, sentences, tr
from tutorlib.views import draw
from tutorlib.views.shell import Slider, Toggle, Widget, as_is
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
            tr(
                'Give a list of 2 to {most} finite losses, as in history.history["val_loss"].',
                most=_MOST_EPOCHS,
            )
        )

    def paint(wait: int, restore: bool) -> draw.Picture:
        last, best = _last_and_best(losses, wait)
        kept = best if restore else last
        ending = (
            tr(
                "Training stops after **epoch {last}**: the last new low was at epoch {best}.",
                last=last,
                best=best,
            )
            if last - best == wait
            else tr(
                "The patience never runs out, so training goes on to **epoch {last}**.", last=last
            )
        )
        words = sentences(
            ending,
            tr(
                "The model keeps the weights of **epoch {kept}**, with a validation loss of "
                "{loss}.",
                kept=kept,
                loss=apart(losses[kept - 1], losses.min()),
            ),
        )
        if losses.argmin() >= last:
            words += "\n" + (
                tr(
                    "It never reaches epoch {epoch}, where the loss would have been {loss}.",
                    epoch=losses.argmin() + 1,
                    loss=apart(losses.min(), losses[kept - 1]),
                )
            )
        return draw.Picture(_chart(losses, last, best, kept), words)

    return Widget(
        phrase("How long should it wait?"),
        paint,
        wait=Slider(as_is("patience"), 2, 1, 12),
        restore=Toggle(as_is("restore_best_weights")),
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
        x_label=tr("epoch"),
        y_label=tr("validation loss"),
        x_ticks=epochs[:: 1 + len(losses) // 25].tolist(),
    )
    chart.line(
        epochs,
        losses,
        colour=draw.MUTED,
        weight=1,
        dashed=True,
        label=tr("not run", context="of epochs"),
    )
    chart.line(epochs[:last], losses[:last], colour=draw.PINK, label=tr("run", context="of epochs"))
    waiting = slice(best, last)
    chart.points(
        epochs[waiting],
        losses[waiting],
        colour=draw.INK,
        marker="cross",
        label=tr("waiting", context="of epochs"),
    )
    chart.plot.circle(*chart.at(kept, losses[kept - 1]), 9, fill=None, stroke=draw.FOCUS, weight=3)
    return chart.text(
        kept,
        losses[kept - 1],
        tr("kept", context="of an epoch's weights"),
        colour=draw.FOCUS,
        dy=-20,
    )

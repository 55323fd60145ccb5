"""Lesson 25: a confusion matrix, read by cell, by row and by column."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.language import phrase, tr
from tutorlib.views import draw
from tutorlib.views.shell import Choice, Widget, as_is
from tutorlib.views.widgets.real_work._penguins import measured

_MOST_CLASSES = 10
_ROOM = 440  # pixels across, for the columns of all the classes


def confusion(
    labels: Any = None, answers: Any = None, classes: Sequence[str] | None = None
) -> Widget:
    """Count how often each true class gets each answer.

    `labels` and `answers` hold a class number for each example. `classes` names up to ten classes.

    explore.confusion([0, 0, 1, 1], [0, 1, 1, 1], classes=["cat", "dog"])
    explore.confusion(labels, model.predict(rows).argmax(axis=1))
    """
    if labels is None:
        labels, answers, classes = _by_flipper_alone()
    labels, answers = np.asarray(labels), np.asarray(answers)
    if labels.ndim != 1 or answers.shape != labels.shape or not labels.size:
        raise ValueError(
            tr(
                "Give one label and one answer for each example, each a class number. Their "
                "shapes are {labels} and {answers}. `argmax(axis=1)` turns rows of scores into "
                "class numbers.",
                labels=labels.shape,
                answers=answers.shape,
            )
        )
    both = np.stack([labels, answers])
    if (
        both.dtype.kind not in "biuf"
        or not (np.isfinite(both) & (both >= 0) & (both % 1 == 0)).all()
    ):
        raise ValueError(tr("Labels and answers are class numbers: whole numbers, counted from 0."))
    count = max(2, int(both.max()) + 1) if classes is None else len(classes)
    if count > _MOST_CLASSES:
        raise ValueError(
            tr(
                "There is room for {most} classes, and this has {count}.",
                most=_MOST_CLASSES,
                count=count,
            )
        )
    names = [str(name) for name in (range(count) if classes is None else classes)]
    if len(set(names)) < count:
        raise ValueError(tr("Give each class a different name."))
    if both.max() >= count:
        raise ValueError(
            tr(
                "With {count} classes, labels and answers run from 0 to {last}.",
                count=count,
                last=count - 1,
            )
        )
    labels, answers = both.astype(np.int32)
    counts = tf.math.confusion_matrix(labels, answers, count).numpy()
    mistakes = counts * (1 - np.eye(count, dtype=int))
    truth, answer = divmod(int(mistakes.argmax()), count)
    options = {as_is(name): at for at, name in enumerate(names)}
    return Widget(
        phrase("Which classes does it confuse?"),
        partial(paint, counts, names),
        truth=Choice(phrase("Really"), options, truth),
        answer=Choice(phrase("The model says"), options, answer),
    )


def _by_flipper_alone() -> tuple[np.ndarray, np.ndarray, list[str]]:
    """Take each penguin for the species whose mean flipper length is nearest to its own."""
    names, labels = np.unique(measured()["species"], return_inverse=True)
    flippers = measured()["flipper_length_mm"]
    means = np.bincount(labels, flippers) / np.bincount(labels)
    return labels, np.abs(flippers[:, None] - means).argmin(axis=1), names.tolist()


def paint(counts: np.ndarray, names: list[str], truth: int, answer: int) -> draw.Picture:
    hits, really, said = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    lines = [
        tr(
            "Really {truth}, and called {answer}: **{count}**.",
            truth=names[truth],
            answer=names[answer],
            count=counts[truth, answer],
        ),
        tr(
            "Along the row: it finds {found} of the {really} that really are {truth}. That is a "
            "**recall** of {recall}.",
            found=hits[truth],
            really=really[truth],
            truth=names[truth],
            recall=_share(hits[truth], really[truth]),
        )
        if really[truth]
        else tr("No example really is {truth}, so that class has no recall.", truth=names[truth]),
        tr(
            "Down the column: it says {answer} for {said}, and is right for {right}. That is a "
            "**precision** of {precision}.",
            answer=names[answer],
            said=said[answer],
            right=hits[answer],
            precision=_share(hits[answer], said[answer]),
        )
        if said[answer]
        else tr("It never says {answer}, so that class has no precision.", answer=names[answer]),
        tr(
            "The diagonal holds {hits} of {total}: an accuracy of {accuracy}.",
            hits=hits.sum(),
            total=counts.sum(),
            accuracy=_share(hits.sum(), counts.sum()),
        ),
    ]
    return draw.Picture(
        draw.titled(tr("the model says"), _table(counts, names, truth, answer)), "\n".join(lines)
    )


def _share(part: int, whole: int) -> str:
    """A percentage that is 0% only for none, and 100% only for all."""
    if not whole:
        return "–"
    percent = 100 * part / whole
    if 0 < percent < 1:
        return "<1%"
    return ">99%" if 99 < percent < 100 else f"{percent:.0f}%"


def _table(counts: np.ndarray, names: list[str], truth: int, answer: int) -> draw.Drawing:
    width = min(96, _ROOM // len(names))
    classes = range(len(names))

    def label(words: str, chosen: bool = False) -> draw.Drawing:
        return draw.text(words, size=12, bold=chosen, colour=draw.INK if chosen else draw.MUTED)

    def cell(row: int, column: int) -> draw.Drawing:
        count, is_right = counts[row, column], row == column
        mark = draw.Mark(
            (draw.GOOD if is_right else draw.BAD) if count else None,
            tint=0.08 + 0.2 * count / counts.max(),
            strong=(row, column) == (truth, answer),
            faded=row != truth and column != answer,
            badge=("✓" if is_right else "✗") if count else "",
        )
        return draw.cell(str(count), mark, width=width, height=40 if len(names) < 6 else 28)

    heads = [label(draw.shorten(names[at], width // 9), at == answer) for at in classes]
    rows = [
        [
            label(draw.shorten(names[row], 10), row == truth),
            *(cell(row, column) for column in classes),
            label(_share(counts[row, row], counts[row].sum()), row == truth),
        ]
        for row in classes
    ]
    feet = [label(_share(counts[at, at], counts[:, at].sum()), at == answer) for at in classes]
    corner = draw.text(tr("really"), size=13, bold=True)
    top = [corner, *heads, label(tr("recall"))]
    bottom = [label(tr("precision", context="of a classifier")), *feet, draw.Drawing()]
    return draw.grid([top, *rows, bottom], gap=4)

"""Lesson 20: the pictures that a model gets wrong, and what it took them for."""

from typing import Any

import numpy as np

from tutorlib.language import phrase, sentences, tr
from tutorlib.views import draw
from tutorlib.views.shell import Choice, Slider, Widget
from tutorlib.views.widgets._figures import apart, hundredths
from tutorlib.views.widgets.learning._classifying import (
    belief_chart,
    beliefs_of,
    class_numbers,
    sample_reader,
    square_pictures,
)

UNMOVED = phrase("not at all")
MOVES = {
    UNMOVED: (0, 0),
    phrase("left"): (0, -1),
    phrase("right"): (0, 1),
    phrase("up"): (-1, 0),
    phrase("down"): (1, 0),
}
PAGE = 20


def misread(model: Any = None, pixels: Any = None, labels: Any = None) -> Widget:
    """Show the pictures that a model gets wrong, starting with those it is surest about.

    `model` is anything that turns rows of pixels into logits or probabilities.

    explore.misread(keras_model, test_pixels, test_labels)
    explore.misread(lambda rows: network(rows, weights), test_pixels, test_labels)
    """
    if model is None:
        model, pixels, labels = sample_reader()
    originals = square_pictures(pixels)
    pictures = {name: _moved(originals, *move) for name, move in MOVES.items()}
    beliefs = {
        name: beliefs_of(model, each.reshape(len(each), -1)) for name, each in pictures.items()
    }
    labels = class_numbers(labels, *beliefs[UNMOVED].shape)

    def mistakes(moved: str) -> list[int]:
        surest_first = np.argsort(-beliefs[moved].max(axis=1), kind="stable")
        return [at for at in surest_first.tolist() if beliefs[moved][at].argmax() != labels[at]]

    def paint(moved: str, mistake: int) -> draw.Picture:
        wrong, total = mistakes(moved), len(labels)
        score = tr(
            "**{right} of {total}** are read correctly ({percent}%).",
            right=total - len(wrong),
            total=total,
            percent=apart(100 - 100 * len(wrong) / total, 100),
        )
        if not wrong:
            return draw.Picture(draw.text(tr("No mistakes to show"), colour=draw.GOOD), score)
        chosen, first = wrong[mistake - 1], (mistake - 1) // PAGE * PAGE
        belief, label = beliefs[moved][chosen], int(labels[chosen])
        gallery = [
            _card(pictures[moved][at], labels[at], beliefs[moved][at].argmax(), at == chosen)
            for at in wrong[first : first + PAGE]
        ]
        heading = tr(
            "Mistakes {first} to {last} of {total} (label → answer)",
            first=first + 1,
            last=first + len(gallery),
            total=len(wrong),
        )
        close_up = draw.row(
            draw.image(pictures[moved][chosen], size=140), belief_chart(belief, label, 300), gap=30
        )
        return draw.Picture(
            draw.column(draw.titled(heading, draw.flow(*gallery, gap=8, width=600)), close_up),
            sentences(
                score,
                tr(
                    "Picture {number} is labelled **{label}**, and the model answers **{answer}** "
                    "with probability {probability}. The true class gets {true_probability}.",
                    number=chosen,
                    label=label,
                    answer=belief.argmax(),
                    probability=hundredths(belief.max(), 1),
                    true_probability=hundredths(belief[label]),
                ),
            ),
        )

    return Widget(
        phrase("Which does it get wrong?"),
        paint,
        moved=Choice(phrase("Move by a pixel"), list(MOVES)),
        mistake=lambda moved: Slider(phrase("Mistake"), 1, 1, max(1, len(mistakes(moved)))),
    )


def _moved(pictures: np.ndarray, down: int, right: int) -> np.ndarray:
    side, framed = pictures.shape[1], np.pad(pictures, [(0, 0), (1, 1), (1, 1)])
    return framed[:, 1 - down : 1 - down + side, 1 - right : 1 - right + side]


def _card(picture: np.ndarray, label: int, answer: int, chosen: bool) -> draw.Drawing:
    thumbnail = draw.image(picture, size=52)
    if chosen:
        thumbnail.rect(0, 0, thumbnail.width, thumbnail.height, stroke=draw.GLOW, weight=4)
    words = [draw.Span(f"{label} → "), draw.Span(str(answer), draw.BAD)]
    return draw.column(thumbnail, draw.text(words, size=13, bold=chosen), gap=3)

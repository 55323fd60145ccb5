"""Lesson 23: the best of many validation scores is partly luck, and the test score is not."""

import numpy as np

from tutorlib.language import phrase, tr
from tutorlib.views import draw
from tutorlib.views.shell import Choice, Slider, Widget
from tutorlib.views.widgets._figures import figure

SKILL = 0.75
MODELS, EXAMPLES = (1, 5, 25, 200), (20, 100, 1000)


def lucky_winner() -> Widget:
    """Pick the best of several models that are all equally good, and then test the winner.

    explore.lucky_winner()
    """
    return Widget(
        phrase("Is the winner as good as it looks?"),
        paint,
        models=Choice(phrase("Models tried"), MODELS, 25),
        examples=Choice(phrase("Examples in each set"), EXAMPLES, 100),
        contest=Slider(phrase("Contest"), 1, 1, 20),
    )


def scores(models: int, examples: int, contest: int) -> np.ndarray:
    """Each model's percentages on the validation set and on the test set."""
    right = np.random.RandomState(contest).binomial(examples, SKILL, (models, 2))
    return 100 * right / examples


def paint(models: int, examples: int, contest: int) -> draw.Picture:
    validation, test = scores(models, examples, contest).T
    winner = validation.argmax()
    chart = draw.Chart(
        (30, 104),
        (30, 104),
        width=340,
        height=260,
        x_label=tr("validation %"),
        y_label=tr("test %"),
    )
    chart.hline(100 * SKILL, label=tr("true skill")).vline(100 * SKILL)
    chart.points(validation, test, colour=draw.MUTED, radius=3, label=tr("a model"))
    spot = validation[winner], test[winner]
    chart.points(*spot, colour=draw.PINK, marker="diamond", radius=6, label=tr("the winner"))
    return draw.Picture(
        chart,
        tr(
            "Each model has a {skill:.0%} chance of reading any digit correctly. The winner "
            "scores **{validation}%** on the validation set, which chose it, and **{test}%** on "
            "the test set, which did not.",
            skill=SKILL,
            validation=figure(spot[0]),
            test=figure(spot[1]),
        ),
    )

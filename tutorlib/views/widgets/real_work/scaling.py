"""Lesson 25: the same descent on columns as they were measured, and on standardised ones."""

from typing import NamedTuple

import numpy as np

from tutorlib.language import phrase, tr
from tutorlib.views import draw
from tutorlib.views.shell import Choice, Slider, Widget
from tutorlib.views.widgets._figures import figure
from tutorlib.views.widgets.real_work._penguins import measured

_MOST_STEPS = 40
_NEAR = 1.01  # a loss within 1% of the least has arrived
_ENDINGS = {
    "arrived": phrase("{name}: it **has arrived**, at a loss of {loss}."),
    "runaway": phrase("{name}: it **runs away**. The loss is higher than at the start."),
    "short": phrase(
        "{name}: it **has not arrived**. The loss is {loss}. The weight for mass is at {mass} of "
        "its best value, and the weight for bill depth at {depth}."
    ),
}


class _Descent(NamedTuple):
    """Weights are kept as shares of their best values, so that any two descents compare."""

    shares: np.ndarray
    losses: np.ndarray


class _Problem:
    """Predict `target` as `columns @ weights`. Both are centred, so no bias is needed."""

    def __init__(self, columns: np.ndarray, target: np.ndarray) -> None:
        self.best, (squares,), *_ = np.linalg.lstsq(columns, target)
        self.least = squares / len(target)
        self.curvature = columns.T @ columns / len(target)

    def loss(self, shares: np.ndarray) -> np.ndarray:
        """The mean squared error, which is a bowl around the best weights."""
        away = (shares - 1) * self.best
        return self.least + (away @ self.curvature * away).sum(axis=-1)

    def descend(self, rate: float, steps: int) -> _Descent:
        path = [np.zeros(2)]
        for _ in range(steps):
            slope = 2 * self.curvature @ (path[-1] - self.best)
            path.append(np.clip(path[-1] - rate * slope, -1e30, 1e30))  # a runaway stays finite
        shares = np.array(path) / self.best
        return _Descent(shares, self.loss(shares))


def scaling() -> Widget:
    """Predict a penguin's sex from its mass and bill depth, with and without scaling.

    explore.scaling()
    """
    return Widget(
        phrase("One descent, two sets of units"),
        paint,
        grams=Choice(phrase("Mass in"), {phrase("grams"): 1, phrase("kilograms"): 1000}),
        raw_rate=Slider(phrase("Rate as measured"), 1e-6, 1e-7, 1, 0.25, log=True),
        scaled_rate=Slider(phrase("Rate standardised"), 0.1, 1e-7, 1, 0.25, log=True),
        steps=Slider(phrase("Steps"), 30, 1, _MOST_STEPS),
    )


def paint(grams: int, raw_rate: float, scaled_rate: float, steps: int) -> draw.Picture:
    birds = measured()
    columns = np.column_stack([birds["body_mass_g"] / grams, birds["bill_depth_mm"]])
    columns -= columns.mean(axis=0)
    is_male = birds["sex"] == "male"
    target = is_male - is_male.mean()
    runs = [
        (tr("As measured"), columns, raw_rate, draw.ORANGE, "square"),
        (tr("Standardised"), columns / columns.std(axis=0), scaled_rate, draw.BLUE, "circle"),
    ]
    falls = draw.Chart(
        (0, _MOST_STEPS), (0, 0.3), width=540, height=100, x_label=tr("steps"), y_label=tr("loss")
    )
    maps, lines = [], []
    for name, inputs, rate, colour, marker in runs:
        problem = _Problem(inputs, target)
        descent = problem.descend(rate, steps)
        mass, depth = map(figure, inputs.std(axis=0))
        note = tr("spreads: mass {mass}, bill depth {depth}", mass=mass, depth=depth)
        land = _map(name, problem, descent, colour, marker)
        maps.append(draw.column(land, draw.text(note, size=12, colour=draw.MUTED), gap=2))
        dashed = marker == "square"
        falls.line(range(steps + 1), descent.losses, colour=colour, dashed=dashed, label=name)
        lines.append(_ending(name, problem, descent))
    lines.append(tr("The least possible loss is {loss:.3f} for both.", loss=problem.least))
    return draw.Picture(draw.column(draw.row(*maps, align="start"), falls), "\n".join(lines))


def _map(name: str, problem: _Problem, descent: _Descent, colour: str, marker: str) -> draw.Chart:
    ticks = {0.0: "0", 1.0: tr("best", context="of a weight")}
    land = draw.Chart(
        (-0.3, 2.2),
        (-0.3, 2.2),
        width=240,
        height=170,
        title=name,
        x_label=tr("weight for mass"),
        y_label=tr("weight for bill depth"),
        x_ticks=ticks,
        y_ticks=ticks,
    )
    land.contours(np.sqrt(problem.loss(np.dstack(land.mesh(30)))), 8)
    land.line(*descent.shares.T, colour=colour, weight=1.2)
    land.points(*descent.shares.T, colour=colour, marker=marker, radius=3)
    return land.points([1], [1], colour=draw.INK, marker="cross")


def _ending(name: str, problem: _Problem, descent: _Descent) -> str:
    first, last = descent.losses[[0, -1]]
    ending = "runaway" if last > first else "arrived" if last <= _NEAR * problem.least else "short"
    mass, depth = (f"{round(100 * share)}%" for share in descent.shares[-1])
    return tr(_ENDINGS[ending], name=name, loss=f"{last:.3f}", mass=mass, depth=depth)

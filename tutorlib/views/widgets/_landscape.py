"""A function of one or two numbers, typed or passed in, with its heights and its slopes."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from types import ModuleType
from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.language import listed, one_of, phrase, sentences, tr
from tutorlib.views import draw, parse
from tutorlib.views.shell import Text, Widget
from tutorlib.views.widgets._figures import apart, figure

Names = tuple[str, ...]

_TOO_LARGE = 1e30  # to draw: a chart's range must stay finite
_BAD_VALUE = (
    phrase("At {point}, the value that TensorFlow gives is too large to draw: {numbers}."),
    phrase("At {point}, the value that TensorFlow gives is not a finite number: {numbers}."),
)
_BAD_SLOPE = (
    phrase("At {point}, the slope that TensorFlow gives is too large to draw: {numbers}."),
    phrase("At {point}, the slope that TensorFlow gives is not a finite number: {numbers}."),
)


def drawable(values: np.ndarray) -> np.ndarray:
    return np.where(np.abs(values) < _TOO_LARGE, values, np.nan)


def across(ends: Any) -> np.ndarray:
    """Where to measure a curve: at the round numbers too, which is where its gaps usually are."""
    return (ends[0] * np.arange(120, -1, -1) + ends[1] * np.arange(121)) / 120


@dataclass(eq=False)
class Landscape:
    """`library` is the `tf` that the function is written in, whose tape can follow it."""

    function: Callable[..., Any]
    names: Names
    library: Any = tf
    dtype: Any = np.float32
    elementwise: bool = False

    def _tensors(self, values: Sequence[Any]) -> list[Any]:
        with np.errstate(over="ignore"):
            return [self.library.constant(np.asarray(value, self.dtype)) for value in values]

    def _one_number(self, result: Any) -> float:
        if result is None or result is ...:
            raise parse.InputError(tr("The function gives nothing back. Does it lack a `return`?"))
        array = np.asarray(result)
        if array.size != 1:
            raise parse.InputError(
                tr(
                    "The function must return one number, not a tensor of shape `{shape}`. "
                    "`tf.reduce_mean` turns many into one.",
                    shape=array.shape,
                )
            )
        return float(array.item())

    def height(self, *point: float) -> float:
        return self._one_number(self.function(*self._tensors(point)))

    def heights(self, *coordinates: Any) -> np.ndarray:
        """The height at many points; nan where there is none that can be drawn."""
        if self.elementwise:
            found = np.asarray(self.function(*self._tensors(coordinates)), dtype=float)
        else:  # it may reduce over data of its own, so it must see one point at a time
            with np.errstate(all="ignore"):
                found = np.vectorize(self.height, otypes=[float])(*coordinates)
        return drawable(found)

    def survey(self, *point: float, upstream: float = 1) -> tuple[float, np.ndarray]:
        """The height at a point, and the gradient that a tape finds there."""
        inputs = self._tensors(point)
        with self.library.GradientTape() as tape:
            tape.watch(inputs)
            result = self.function(*inputs)
        height = self._one_number(result)
        found = [None] * len(inputs)
        if self.library.is_tensor(result) and result.dtype.is_floating:
            found = tape.gradient(result, inputs, upstream * self.library.ones_like(result))
        for at, slope in enumerate(found):
            if slope is None:
                self._refuse_if_it_matters(point, at, height)
        return height, np.array([0.0 if slope is None else float(slope) for slope in found])

    def _refuse_if_it_matters(self, point: Sequence[float], at: int, height: float) -> None:
        """None may stand for a slope of zero only if the function ignores that input."""
        moved = [value + (index == at) for index, value in enumerate(point)]
        if abs(self.height(*moved) - height) > 0:
            raise parse.InputError(
                tr(
                    "The gradient for `{name}` is `None`. Keep to floats and to `tf` "
                    "functions that have a slope: a tape cannot follow NumPy, `math` or `float()`.",
                    name=self.names[at],
                )
            )

    def refuse_if_partly_unseen(self, point: Sequence[float], gradient: np.ndarray) -> None:
        """A function that leaves TensorFlow for just one term gets a wrong slope, and no None."""
        height = self.height(*point)
        for at, slope in enumerate(gradient):
            nudges = np.array([-0.01, -0.0025, 0.0025, 0.01]) * max(1, abs(point[at]))
            moved = np.asarray(point) + np.outer(nudges, np.eye(len(point))[at])
            heights, gradients = zip(*(self.survey(*near) for near in moved), strict=True)
            measured = (np.array(heights) - height) / nudges
            # A nudge cannot be trusted at a corner, on fine ripples, or when it drowns in the
            # rounding of a large height.
            spread = np.ptp(measured) + np.ptp([slope, *(each[at] for each in gradients)])
            doubt = 3 * spread + 1e-5 * abs(height) / nudges[2] + 1e-3 * abs(slope)
            found = measured.mean()
            if abs(found - slope) > doubt:
                raise parse.InputError(
                    tr(
                        "The tape finds a slope of {taped} for `{name}`, but "
                        "a nudge finds {nudged}. Part of the function is hidden from "
                        "the tape: it cannot follow NumPy, `math`, `float()` or integers.",
                        taped=apart(slope, found),
                        name=self.names[at],
                        nudged=apart(found, slope),
                    )
                )

    def slopes(self, xs: np.ndarray, upstream: float = 1) -> np.ndarray:
        """The slope of a function of one number, at many points."""
        if not self.elementwise:
            return np.array([self.survey(x, upstream=upstream)[1][0] for x in xs])
        (inputs,) = self._tensors([xs])
        with tf.GradientTape() as tape:
            tape.watch(inputs)
            heights = self.function(inputs)
        found = tape.gradient(
            heights, inputs, upstream * tf.ones_like(heights), unconnected_gradients="zero"
        )
        return np.asarray(found, dtype=float)


@lru_cache(maxsize=32)
def typed(text: str, spellings: tuple[Names, ...], dtype: Any = np.float32) -> Landscape:
    """A formula, read with the first set of variable names that fits it best."""
    used = set(re.findall(r"\b[a-z]\w*", text))
    names = max(spellings, key=lambda names: len(used.intersection(names)))
    return Landscape(parse.formula(text, names), names, dtype=dtype, elementwise=True)


def passed(function: Any, sizes: set[int]) -> Landscape:
    """A learner's Python function, whose number of arguments must be one of `sizes`."""
    advice = tr(
        "Give a formula in quotes, or a function with {count} required argument(s).",
        count=one_of(sorted(sizes)),
    )
    if not callable(function):
        raise TypeError(
            sentences(advice, tr("This is of type {kind}.", kind=type(function).__name__))
        )
    names = tuple(
        name
        for name, each in inspect.signature(function).parameters.items()
        if each.default is each.empty and each.kind is not each.VAR_KEYWORD
    )
    if len(names) not in sizes:
        raise TypeError(sentences(advice, tr("This one has {count}.", count=len(names))))
    return Landscape(function, names, _library_of(function))


def _library_of(function: Any) -> Any:
    """Real TensorFlow if the function's notebook has imported it, and otherwise ours."""
    for value in getattr(inspect.unwrap(function), "__globals__", {}).values():
        is_real = isinstance(value, ModuleType) and value.__name__.startswith("tensorflow")
        if is_real and hasattr(value, "GradientTape"):
            return value
    return tf


@dataclass
class FunctionBox:
    """How a widget asks for its function: a box to type in, unless one is passed."""

    label: str
    spellings: tuple[Names, ...]
    examples: Mapping[str, str]
    dtype: Any = np.float64

    def read(self, function: Any) -> Landscape:
        if isinstance(function, str):
            return typed(function, self.spellings, self.dtype)
        return passed(function, set(map(len, self.spellings)))

    def widget(
        self, title: str, paint: Callable[..., draw.Picture], function: Any, **controls: Any
    ) -> Widget:
        """A widget whose `paint` receives the Landscape as `function`."""
        if isinstance(function, str):
            box = Text(self.label, function, self.read, examples=self.examples)
            return Widget(title, paint, function=box, **controls)
        return Widget(title, partial(paint, function=self.read(function)), **controls)


def survey_or_refuse(function: Landscape, *point: float) -> tuple[float, np.ndarray]:
    height, gradient = function.survey(*point)
    for (too_large, not_finite), values in ((_BAD_VALUE, [height]), (_BAD_SLOPE, gradient)):
        if not (np.abs(values) < _TOO_LARGE).all():
            fault = tr(
                too_large if np.isfinite(values).all() else not_finite,
                point=place(function.names, point),
                numbers=listed(map(figure, values)),
            )
            raise parse.InputError(sentences(fault, tr("Try another point.")))
    if not function.elementwise:  # a typed formula is all tf ops
        function.refuse_if_partly_unseen(point, gradient)
    return height, gradient


def place(names: Names, point: Any) -> str:
    def sign(x: float) -> str:
        return "≈" if np.isfinite(x) and abs(float(figure(x)) - x) > 1e-6 * abs(x) else "="

    return ", ".join(f"{name} {sign(x)} {figure(x)}" for name, x in zip(names, point, strict=True))


def contour_map(chart: draw.Chart, heights: np.ndarray, *, bowl: bool = False) -> draw.Chart:
    """Shade a chart and draw its contours. A `bowl` gets closer levels near its floor."""
    if not np.isfinite(heights).any():
        return chart
    shown = np.sqrt(heights - np.nanmin(heights)) if bowl else heights
    return chart.heat(np.nan_to_num(shown, nan=np.nanmin(shown))).contours(shown, 11)


CURVE = FunctionBox(
    phrase("Curve"),
    (("x",), ("t",)),
    {
        phrase("a square"): "x**2",
        phrase("a straight line"): "3*x + 1",
        phrase("a cube"): "x**3",
        phrase("a hump"): "4*x - x**2",
        phrase("a wave"): "sin(2*x)",
        phrase("a corner"): "abs(x - 1)",
    },
)

"""The two ends of a walk back: the gradients that it starts from, and those that it hands over."""

from enum import Enum
from typing import Any

from tutorlib.core import nest
from tutorlib.core.values import Tensor
from tutorlib.engine.variable import as_step_input
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.elementwise.complex_numbers import conj
from tutorlib.ops.fill import ones_like, zeros_like


class UnconnectedGradients(Enum):
    """What to give for a source that the target does not depend on: None, or zeros."""

    NONE = "none"
    ZERO = "zero"


def starting_gradients(
    targets: Any, given: Any, known_as: Any = as_step_input
) -> list[tuple[Any, Tensor]]:
    """Pair each target with its gradient with respect to itself: ones, unless another is given."""
    targets = nest.flatten(targets)
    given = [None] * len(targets) if given is None else nest.flatten(given)
    if len(given) != len(targets):
        raise ValueError(f"Expected {len(targets)} output gradients, but got {len(given)}.")
    pairs = [(y, seed) for y, seed in zip(targets, given, strict=True) if y.dtype.differentiable]
    return [
        (known_as(y), ones_like(y) if x is None else _conjugate(convert_to_tensor(x, y.dtype)))
        for y, x in pairs
    ]


def fill_unconnected(gradients: list[Any], sources: list[Any], choice: Any) -> list[Any]:
    gradients = list(map(_conjugate, gradients))
    if choice is UnconnectedGradients.NONE or UnconnectedGradients(choice).value == "none":
        return gradients
    return [zeros_like(x) if g is None else g for g, x in zip(gradients, sources, strict=True)]


def _conjugate(gradient: Any) -> Any:
    """For complex numbers, TensorFlow's gradient is the conjugate of the derivative."""
    return conj(gradient) if gradient is not None and gradient.dtype.is_complex else gradient

"""The global step, which counts updates, and learning rates that fall as it grows."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from tutorlib import tf as v2
from tutorlib.core.context import current
from tutorlib.core.errors import failure
from tutorlib.core.values import Tensor, TensorLike
from tutorlib.engine.graphs.settings import GraphKeys
from tutorlib.engine.modes import get_default_graph
from tutorlib.ops.elementwise.rounding import ceil
from tutorlib.tf.compat.v1._variables import get_variable

Name = str | None


def get_global_step(graph: Any = None) -> Any:
    """The graph's counter of training steps, or None if it has none."""
    graph = graph or get_default_graph()
    found = graph.get_collection(GraphKeys.GLOBAL_STEP)
    found = found or graph.get_collection(GraphKeys.GLOBAL_VARIABLES, "global_step:0")
    return found[0] if found else None


def create_global_step(graph: Any = None) -> Any:
    """Make the counter of training steps. Pass it to `minimize`, which adds 1 at each."""
    if graph is not None and graph is not current.mode:
        with graph.as_default():
            return create_global_step()
    if get_global_step() is not None:
        raise ValueError('"global_step" already exists.')
    step = get_variable(GraphKeys.GLOBAL_STEP, [], v2.int64, v2.zeros, trainable=False)
    get_default_graph().add_to_collection(GraphKeys.GLOBAL_STEP, step)
    return step


def get_or_create_global_step(graph: Any = None) -> Any:
    """The graph's counter of training steps, which is made if need be.

    >>> with tf.Graph().as_default():
    ...     tf.compat.v1.train.get_or_create_global_step()
    <tf.Variable 'global_step:0' shape=() dtype=int64>
    """
    step = get_global_step(graph)
    return create_global_step(graph) if step is None else step


def global_step(sess: Any, global_step_tensor: Any) -> int:
    """The counter's value in a session."""
    return int(global_step_tensor if current.mode.eager else sess.run(global_step_tensor))


def _scheduled(name: str, build: Callable[[], Tensor]) -> Any:
    """In a graph, a tensor. Eagerly, a function that gives the rate at the moment it is called."""
    if current.mode.eager:
        return build
    with current.mode.name_scope(name) as scope:
        return v2.identity(build(), scope)


def _decayed(name: str, formula: Callable[..., Tensor], rate: Any, step: Any, *rest: Any) -> Any:
    """Apply a formula to the starting rate, the step and its other numbers, all in one dtype."""
    if step is None:
        words = "global_step is required for a learning rate that decays."
        raise failure(ValueError, words, "Make one: tf.train.get_or_create_global_step().")

    def build() -> Tensor:
        start = v2.convert_to_tensor(rate, name="initial_learning_rate")
        return formula(start, *(v2.cast(x, start.dtype) for x in (step, *rest)))

    return _scheduled(name, build)


def _periods(step: Tensor, length: Tensor, staircase: bool) -> Tensor:
    return v2.floor(step / length) if staircase else step / length


def exponential_decay(
    learning_rate: TensorLike,
    global_step: Any,
    decay_steps: TensorLike,
    decay_rate: TensorLike,
    staircase: bool = False,
    name: Name = None,
) -> Any:
    """A rate that is multiplied by `decay_rate` every `decay_steps` steps.

    >>> with tf.Graph().as_default():
    ...     tf.compat.v1.Session().run(tf.compat.v1.train.exponential_decay(1.0, 20, 10, 0.5))
    np.float32(0.25)
    """

    def formula(rate: Tensor, step: Tensor, length: Tensor, factor: Tensor) -> Tensor:
        return rate * factor ** _periods(step, length, staircase)

    numbers = learning_rate, global_step, decay_steps, decay_rate
    return _decayed(name or "ExponentialDecay", formula, *numbers)


def natural_exp_decay(
    learning_rate: TensorLike,
    global_step: Any,
    decay_steps: TensorLike,
    decay_rate: TensorLike,
    staircase: bool = False,
    name: Name = None,
) -> Any:
    """A rate that is multiplied by exp(-decay_rate) every `decay_steps` steps."""
    factor = v2.exp(v2.negative(decay_rate))
    return exponential_decay(learning_rate, global_step, decay_steps, factor, staircase, name)


def inverse_time_decay(
    learning_rate: TensorLike,
    global_step: Any,
    decay_steps: TensorLike,
    decay_rate: TensorLike,
    staircase: bool = False,
    name: Name = None,
) -> Any:
    """The first rate, over a number that grows from 1 by `decay_rate` every `decay_steps` steps."""

    def formula(rate: Tensor, step: Tensor, length: Tensor, growth: Tensor) -> Tensor:
        return rate / (1 + growth * _periods(step, length, staircase))

    numbers = learning_rate, global_step, decay_steps, decay_rate
    return _decayed(name or "InverseTimeDecay", formula, *numbers)


def polynomial_decay(
    learning_rate: TensorLike,
    global_step: Any,
    decay_steps: TensorLike,
    end_learning_rate: TensorLike = 0.0001,
    power: TensorLike = 1.0,
    cycle: bool = False,
    name: Name = None,
) -> Any:
    """A rate that falls to `end_learning_rate` in `decay_steps` steps: a line, if `power` is 1."""

    def formula(rate: Tensor, step: Tensor, length: Tensor, end: Tensor, power: Tensor) -> Tensor:
        if cycle:
            length *= v2.maximum(ceil(step / length), 1)
        return (rate - end) * (1 - v2.minimum(step, length) / length) ** power + end

    numbers = learning_rate, global_step, decay_steps, end_learning_rate, power
    return _decayed(name or "PolynomialDecay", formula, *numbers)


def cosine_decay(
    learning_rate: TensorLike,
    global_step: Any,
    decay_steps: TensorLike,
    alpha: TensorLike = 0.0,
    name: Name = None,
) -> Any:
    """A rate that falls along half a cosine wave, to `alpha` times what it was at first."""

    def formula(rate: Tensor, step: Tensor, length: Tensor, floor: Tensor) -> Tensor:
        left = (1 + v2.cos(math.pi * v2.minimum(step, length) / length)) / 2
        return rate * ((1 - floor) * left + floor)

    return _decayed(name or "CosineDecay", formula, learning_rate, global_step, decay_steps, alpha)


def piecewise_constant(
    x: TensorLike, boundaries: Sequence[Any], values: Sequence[Any], name: Name = None
) -> Any:
    """`values[0]` until the step `x` passes `boundaries[0]`, then `values[1]`, and so on."""
    if len(boundaries) != len(values) - 1:
        raise ValueError("The length of boundaries should be 1 less than the length of values")

    def build() -> Tensor:
        step = v2.convert_to_tensor(x)
        passed = step > v2.cast(boundaries, step.dtype)
        return v2.gather(values, v2.reduce_sum(v2.cast(passed, v2.int32)))

    return _scheduled(name or "PiecewiseConstant", build)

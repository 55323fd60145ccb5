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
from tutorlib.tf.compat.v1._arguments import parameters_of, taking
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


def _decay(usual_name: str) -> Callable[[Callable[..., Tensor]], Any]:
    """Make a schedule from a formula, which gets all its numbers in the dtype of the rate."""

    def decorate(formula: Callable[..., Tensor]) -> Any:
        def schedule(learning_rate: TensorLike, name: Name, **given: Any) -> Any:
            if given["global_step"] is None:
                words = "global_step is required for a learning rate that decays."
                raise failure(ValueError, words, "Make one: tf.train.get_or_create_global_step().")

            def build() -> Tensor:
                rate = v2.convert_to_tensor(learning_rate, name="initial_learning_rate")
                numbers = [x for x in given if x not in ("staircase", "cycle")]
                return formula(rate, **given | {x: v2.cast(given[x], rate.dtype) for x in numbers})

            return _scheduled(name or usual_name, build)

        return taking(", ".join([*parameters_of(formula), "name=None"]), formula, schedule)

    return decorate


def _periods(step: Tensor, length: Tensor, staircase: bool) -> Tensor:
    return v2.floor(step / length) if staircase else step / length


@_decay("ExponentialDecay")
def exponential_decay(
    learning_rate: Any, global_step: Any, decay_steps: Any, decay_rate: Any, staircase: bool = False
) -> Any:
    """A rate that is multiplied by `decay_rate` every `decay_steps` steps.

    >>> with tf.Graph().as_default():
    ...     tf.compat.v1.Session().run(tf.compat.v1.train.exponential_decay(1.0, 20, 10, 0.5))
    np.float32(0.25)
    """
    return learning_rate * decay_rate ** _periods(global_step, decay_steps, staircase)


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


@_decay("InverseTimeDecay")
def inverse_time_decay(
    learning_rate: Any, global_step: Any, decay_steps: Any, decay_rate: Any, staircase: bool = False
) -> Any:
    """The first rate, over a number that grows from 1 by `decay_rate` every `decay_steps` steps."""
    return learning_rate / (1 + decay_rate * _periods(global_step, decay_steps, staircase))


@_decay("PolynomialDecay")
def polynomial_decay(
    learning_rate: Any,
    global_step: Any,
    decay_steps: Any,
    end_learning_rate: Any = 0.0001,
    power: Any = 1.0,
    cycle: bool = False,
) -> Any:
    """A rate that falls to `end_learning_rate` in `decay_steps` steps: a line, if `power` is 1."""
    if cycle:
        decay_steps *= v2.maximum(ceil(global_step / decay_steps), 1)
    fall = learning_rate - end_learning_rate
    left = 1 - v2.minimum(global_step, decay_steps) / decay_steps
    return fall * left**power + end_learning_rate


@_decay("CosineDecay")
def cosine_decay(learning_rate: Any, global_step: Any, decay_steps: Any, alpha: Any = 0.0) -> Any:
    """A rate that falls along half a cosine wave, to `alpha` times what it was at first."""
    left = (1 + v2.cos(math.pi * v2.minimum(global_step, decay_steps) / decay_steps)) / 2
    return learning_rate * ((1 - alpha) * left + alpha)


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

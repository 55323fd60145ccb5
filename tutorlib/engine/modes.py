"""Choose between eager execution and graph building, and find the default graph."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from tutorlib.core import context
from tutorlib.core.context import current
from tutorlib.engine.eager import EAGER
from tutorlib.engine.graph import Graph
from tutorlib.engine.graphs.devices import device_parts
from tutorlib.ops.random.seeds import private_randomness

_global_graph = Graph()


def executing_eagerly() -> bool:
    """Do ops run as soon as they are called?

    >>> tf.executing_eagerly()
    True
    """
    return current.mode.eager


def disable_eager_execution() -> None:
    """From now on, build a graph instead of computing, as TensorFlow 1 did."""
    context.set_default_mode(_global_graph)


def enable_eager_execution() -> None:
    """Run ops as soon as they are called, which is how TensorFlow 2 starts."""
    context.set_default_mode(EAGER)


def eager_mode() -> AbstractContextManager[None]:
    """Compute at once inside the block, unseen by any graph or tape around it."""
    return context.switched_to(EAGER, tapes=())


@contextmanager
def sandbox(seed: int | None = None) -> Iterator[None]:
    """As `eager_mode`, and away from the learner's session, name scope and random numbers too."""
    no_session = context.temporarily(current, session=None)
    with no_session, eager_mode(), EAGER.name_scope(None), private_randomness(seed):
        yield


def get_default_graph() -> Graph:
    """The graph to which ops are added now."""
    mode = current.mode
    return mode if isinstance(mode, Graph) else _global_graph


def reset_default_graph() -> None:
    """Start again with an empty default graph. Tensors of the old one cannot join it."""
    global _global_graph
    if isinstance(context.switched_mode(), Graph):
        raise AssertionError(
            "Do not use tf.reset_default_graph() to clear nested graphs. "
            "If you need a cleared graph, exit the nesting and create a new graph."
        )
    _global_graph = Graph()
    if not context.default_mode().eager:
        context.set_default_mode(_global_graph)


@contextmanager
def fresh_default_graph() -> Iterator[None]:
    """Build in a new graph inside the block. It is not a nested one, so it can be reset."""
    global _global_graph
    outer_graph, outer_mode = _global_graph, context.default_mode()
    try:
        _global_graph = Graph()
        context.set_default_mode(_global_graph)
        with context.switched_to(None):
            yield
    finally:
        _global_graph = outer_graph
        context.set_default_mode(outer_mode)


def name_scope(name: str) -> AbstractContextManager[str]:
    """Put "name/" before the names of the nodes and variables made inside the block.

    >>> with tf.name_scope("layer"):
    ...     tf.Variable(0.0, name="bias").name
    'layer/bias:0'
    """
    return current.mode.name_scope(name)


def device(device_name: str | None) -> AbstractContextManager[None]:
    """Say where the ops inside the block should run. Here, all of them run on this CPU.

    >>> with tf.device("/cpu:0"):
    ...     tf.constant(1).numpy()
    np.int32(1)
    """
    if not current.mode.eager:
        return get_default_graph().device(device_name)
    device_parts(device_name or "")
    return nullcontext()


def control_dependencies(control_inputs: Any) -> AbstractContextManager[None]:
    """In a graph, run these before any node made inside the block. Eager code is in order anyway.

    >>> counter = tf.Variable(0)
    >>> with tf.control_dependencies([counter.assign_add(1)]):
    ...     counter.numpy()
    np.int32(1)
    """
    if current.mode.eager:
        return nullcontext()
    return get_default_graph().control_dependencies(control_inputs)

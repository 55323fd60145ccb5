"""The functions that make sense only in a graph: placeholders, groups and gradient nodes."""

from typing import Any

from tutorlib.core import nest
from tutorlib.core.context import current
from tutorlib.core.dtypes import as_dtype
from tutorlib.core.errors import failure, unsupported
from tutorlib.core.shapes import as_dims, element_count
from tutorlib.core.values import Tensor
from tutorlib.engine.backprop import backpropagate
from tutorlib.engine.gradients import ends
from tutorlib.engine.modes import control_dependencies, get_default_graph
from tutorlib.engine.variable import Variable, as_step_input
from tutorlib.engine.wording.graph_errors import TO_BUILD_A_GRAPH
from tutorlib.ops.names import primitives as ops
from tutorlib.ops.sources import NoOp, Placeholder


def placeholder(dtype: Any, shape: Any = None, name: str | None = None) -> Tensor:
    """A gap in the graph, to be filled by `feed_dict` in each run. None in a shape means any size.

    >>> with tf.Graph().as_default():
    ...     tf.compat.v1.placeholder(tf.float32, [None, 3], name="marks")
    <tf.Tensor 'marks:0' shape=(None, 3) dtype=float32>
    """
    if current.mode.eager:
        raise failure(
            RuntimeError,
            "tf.placeholder() is not compatible with eager execution.",
            "In eager code, use a function's argument. A placeholder is a gap in a graph.",
            *TO_BUILD_A_GRAPH,
        )
    return Placeholder(dtype=as_dtype(dtype), shape=as_dims(shape), name=name)


def no_op(name: str | None = None) -> Any:
    """A node that does nothing, except wait for its control dependencies.

    >>> tf.no_op() is None
    True
    """
    return NoOp(name=name)


def group(*inputs: Any, name: str | None = None) -> Any:
    """One node that runs all of these, and gives nothing back.

    >>> tf.group(tf.Variable(0).assign(1)) is None
    True
    """
    with control_dependencies(nest.flatten(inputs)):
        return NoOp(name=name or "group_deps")


def gradients(
    ys: Any,
    xs: Any,
    grad_ys: Any = None,
    name: str = "gradients",
    gate_gradients: bool = False,
    aggregation_method: Any = None,
    stop_gradients: Any = None,
    unconnected_gradients: Any = ends.UnconnectedGradients.NONE,
) -> list[Any]:
    """Add nodes that compute the gradient of the sum of `ys` with respect to each of `xs`.

    >>> with tf.Graph().as_default():
    ...     side = tf.constant(3.0)
    ...     tf.compat.v1.Session().run(tf.gradients(side * side, [side]))
    [np.float32(6.0)]
    """
    if current.mode.eager:
        raise RuntimeError(
            "tf.gradients is not supported when eager execution is enabled. "
            "Use tf.GradientTape instead."
        )
    graph = get_default_graph()._home_of(tuple(nest.flatten(ys)))
    stopped = [] if stop_gradients is None else nest.flatten(stop_gradients)
    stops = {x.op for x in stopped if not isinstance(x, Variable)}
    with graph.as_default(), graph.name_scope(name):
        sources = [
            x if isinstance(x, Variable) else ops.convert_to_tensor(x) for x in nest.flatten(xs)
        ]
        seeds = ends.starting_gradients(nest.map_structure(ops.convert_to_tensor, ys), grad_ys)
        steps = [node for node in graph.nodes if node not in stops]
        found = backpropagate(steps, seeds, [as_step_input(x) for x in sources])
        return ends.fill_unconnected(found, sources, unconnected_gradients)


def hessians(ys: Any, xs: Any, name: str = "hessians") -> list[Tensor]:
    """Add nodes that compute the second derivatives of the sum of `ys`, for each of `xs`.

    >>> with tf.Graph().as_default():
    ...     point = tf.constant([1.0, 2.0])
    ...     tf.compat.v1.Session().run(tf.hessians(point * point * point, point))[0].tolist()
    [[6.0, 0.0], [0.0, 12.0]]
    """
    results = []
    for x, slopes in zip(nest.flatten(xs), gradients(ys, xs, name=name), strict=True):
        count = element_count(x.dims)
        if count is None:
            raise unsupported("`hessians` for a tensor of unknown shape")
        flat = ops.reshape(slopes, [count])
        rows = [gradients(flat[i], x, name=name)[0] for i in range(count)]
        results.append(ops.reshape(ops.stack(rows), x.dims * 2))
    return results

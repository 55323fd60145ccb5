"""Functions that work on the default graph: its collections, its initializers and its scopes."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Any

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.context import current
from tutorlib.core.errors import Mistake
from tutorlib.core.op import Op
from tutorlib.core.shapes import Dims, as_dims, bracketed, compatible, fully_known
from tutorlib.core.values import Spec, Tensor, TensorLike
from tutorlib.engine import modes
from tutorlib.engine.graphs import functions as graph_functions
from tutorlib.engine.graphs.settings import GraphKeys
from tutorlib.engine.modes import get_default_graph
from tutorlib.ops.names import primitives as ops
from tutorlib.ops.sparse.tensor import SparseTensor
from tutorlib.ops.state import VarIsInitializedOp
from tutorlib.tf.compat.v1._arguments import adapted


def get_default_session() -> Any:
    """The session that `tensor.eval()` would use, or None.

    >>> tf.compat.v1.get_default_session() is None
    True
    """
    return current.session


def name_scope(
    name: str | None, default_name: str | None = None, values: Any = None
) -> AbstractContextManager[str]:
    """Put "name/" before the names of the nodes made inside the block.

    >>> with tf.Graph().as_default(), tf.compat.v1.name_scope("layer"):
    ...     tf.constant(1, name="size").name
    'layer/size:0'
    """
    if not isinstance(default_name, str | None):
        raise TypeError(
            f"`default_name` type ({type(default_name)}) is not a string type. You likely meant to "
            "pass this into the `values` kwarg."
        )
    return current.mode.name_scope(default_name if name is None else name)


device = adapted(modes.device, "device_name_or_function")
gradients = adapted(
    graph_functions.gradients,
    "ys, xs, grad_ys=None, name='gradients', colocate_gradients_with_ops=False, "
    "gate_gradients=False, aggregation_method=None, stop_gradients=None, "
    "unconnected_gradients='none'",
)


def _infer_default(default: Spec, *, shape: Dims) -> Spec:
    if not compatible(default.dims, shape):
        raise Mistake(f"Shapes must be equal, but are {bracketed(default.dims)} and {shape}")
    return Spec(shape, default.dtype)


# Stateful, so that nothing is worked out in advance from a default that a feed may replace.
PlaceholderWithDefault = Op(
    "PlaceholderWithDefault", lambda default, shape: default,
    infer=_infer_default, takes="input", stateful=True,
).gradient(lambda upstream, out, default, shape: upstream)  # fmt: skip


def sparse_placeholder(dtype: Any, shape: Any = None, name: str | None = None) -> SparseTensor:
    """A gap for a sparse tensor. Feed it a SparseTensorValue.

    >>> with tf.Graph().as_default():
    ...     tf.compat.v1.sparse_placeholder(tf.float32, [None, 3]).shape
    TensorShape([None, 3])
    """
    gap, dims = graph_functions.placeholder, as_dims(shape)
    rank = None if dims is None else len(dims)
    if fully_known(dims):
        sizes = placeholder_with_default(np.array(dims, np.int64), [rank], name and f"{name}/shape")
    else:
        sizes = gap(dtypes.int64, [rank], name and f"{name}/shape")
    values = gap(dtype, [None], name and f"{name}/values")
    indices = gap(dtypes.int64, [None, rank], name and f"{name}/indices")
    result = SparseTensor(indices, values, sizes)
    result.dims = dims
    return result


def placeholder_with_default(input: TensorLike, shape: Any, name: str | None = None) -> Tensor:
    """A placeholder that has the value `input` in the runs that do not feed it.

    >>> with tf.Graph().as_default(), tf.compat.v1.Session() as session:
    ...     rate = tf.compat.v1.placeholder_with_default(0.5, [])
    ...     session.run(rate), session.run(rate, {rate: 2})
    (np.float32(0.5), array(2., dtype=float32))
    """
    return PlaceholderWithDefault(input, shape=as_dims(shape), name=name)


# Collections


def add_to_collection(name: Any, value: Any) -> None:
    """Keep a value in a named list that belongs to the default graph.

    >>> with tf.Graph().as_default():
    ...     tf.compat.v1.add_to_collection("sizes", 3)
    ...     tf.compat.v1.get_collection("sizes")
    [3]
    """
    get_default_graph().add_to_collection(name, value)


def add_to_collections(names: str | Iterable[str], value: Any) -> None:
    """As `add_to_collection`, for several lists at once."""
    for name in [names] if isinstance(names, str) else dict.fromkeys(names):
        add_to_collection(name, value)


def get_collection(key: Any, scope: str | None = None) -> list[Any]:
    """A copy of one of the default graph's lists, or of the items whose names start with `scope`.

    >>> with tf.Graph().as_default():
    ...     tf.compat.v1.get_collection("never used")
    []
    """
    return get_default_graph().get_collection(key, scope)


def get_collection_ref(key: Any) -> list[Any]:
    """One of the default graph's lists itself: changing it changes the graph's."""
    return get_default_graph().get_collection_ref(key)


def global_variables(scope: str | None = None) -> list[Any]:
    """The variables of the default graph, which an initializer sets and a Saver saves.

    >>> with tf.Graph().as_default():
    ...     steps = tf.Variable(0, trainable=False, name="steps")
    ...     tf.compat.v1.global_variables()
    [<tf.Variable 'steps:0' shape=() dtype=int32>]
    """
    return get_collection(GraphKeys.GLOBAL_VARIABLES, scope)


def trainable_variables(scope: str | None = None) -> list[Any]:
    """The variables of the default graph that an optimizer adjusts.

    >>> with tf.Graph().as_default():
    ...     weight, steps = tf.Variable(1.0, name="weight"), tf.Variable(0, trainable=False)
    ...     tf.compat.v1.trainable_variables()
    [<tf.Variable 'weight:0' shape=() dtype=float32>]
    """
    return get_collection(GraphKeys.TRAINABLE_VARIABLES, scope)


def local_variables(scope: str | None = None) -> list[Any]:
    """The variables that are not saved, such as the running totals of a metric."""
    return get_collection(GraphKeys.LOCAL_VARIABLES, scope)


# Initialising


def variables_initializer(var_list: Iterable[Any], name: str = "init") -> Any:
    """A node that gives these variables their first values."""
    return graph_functions.group([variable.initializer for variable in var_list], name=name)


def global_variables_initializer() -> Any:
    """A node that gives every variable made so far its first value. Run it once in each session.

    >>> with tf.Graph().as_default(), tf.compat.v1.Session() as session:
    ...     weight = tf.Variable(3.0)
    ...     session.run(tf.compat.v1.global_variables_initializer())
    ...     session.run(weight)
    np.float32(3.0)
    """
    return variables_initializer(global_variables())


def local_variables_initializer() -> Any:
    """A node that sets the local variables, such as a metric's totals, to their first values."""
    return variables_initializer(local_variables())


def tables_initializer(name: str = "init_all_tables") -> Any:
    """A node that fills the lookup tables. Tutorlib has none, so it has nothing to do."""
    return graph_functions.no_op(name)


def is_variable_initialized(variable: Any) -> Tensor:
    """A tensor that is true once the variable has a value in the session."""
    return VarIsInitializedOp(variable)


def report_uninitialized_variables(
    var_list: Iterable[Any] | None = None, name: str = "report_uninitialized_variables"
) -> Tensor:
    """A tensor of the names of the variables that have no value yet.

    >>> with tf.Graph().as_default(), tf.compat.v1.Session() as session:
    ...     weight = tf.Variable(3.0, name="weight")
    ...     session.run(tf.compat.v1.report_uninitialized_variables())
    array([b'weight'], dtype=object)
    """
    variables = global_variables() + local_variables() if var_list is None else list(var_list)
    with current.mode.name_scope(name):
        names = ops.constant([v.name.removesuffix(":0") for v in variables], dtypes.string)
        lacking = [~is_variable_initialized(variable) for variable in variables]
        return ops.boolean_mask(names, lacking or np.zeros(0, bool))

"""TensorFlow 1's ways to make variables, and to find them again by name."""

import inspect
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from tutorlib.core import dtypes
from tutorlib.core.context import current
from tutorlib.core.errors import failure, unsupported
from tutorlib.core.printing import PrintsAsTensorFlow
from tutorlib.core.shapes import TensorShape, as_dims, fully_known
from tutorlib.core.tracebacks import public
from tutorlib.core.values import Tensor, TensorBase
from tutorlib.engine import variable
from tutorlib.engine.graphs.settings import GraphKeys
from tutorlib.engine.graphs.variable_scopes import scopes, variable_scope
from tutorlib.engine.modes import get_default_graph
from tutorlib.engine.tracing.func_graph import init_scope
from tutorlib.tf.compat.v1._initializers import GlorotUniform, Zeros


class _OlderKind(PrintsAsTensorFlow):
    def __instancecheck__(cls, instance: Any) -> bool:
        """In TensorFlow, only a variable made with `use_resource=False` is of this class."""
        in_graph = isinstance(instance, variable.Variable) and instance.graph is not None
        return in_graph and instance._fetched.op.runs_last


class Variable(variable.Variable, metaclass=_OlderKind):
    """A tensor that can be given a new value. `collections` names the graph's lists for it.

    >>> with tf.Graph().as_default():
    ...     tf.compat.v1.Variable([1.0, 2.0], name="weights")
    <tf.Variable 'weights:0' shape=(2,) dtype=float32>
    """

    @public
    def __new__(
        cls,
        initial_value: Any = None,
        trainable: bool | None = None,
        collections: Iterable[str] | None = None,
        validate_shape: bool = True,
        caching_device: Any = None,
        name: str | None = None,
        variable_def: Any = None,
        dtype: Any = None,
        expected_shape: Any = None,
        import_scope: Any = None,
        constraint: Any = None,
        use_resource: bool | None = None,
        synchronization: Any = None,
        aggregation: Any = None,
        shape: Any = None,
    ) -> Any:
        if collections is not None and not isinstance(collections, list | tuple | set):
            raise ValueError(
                "collections argument to Variable constructor must be a list, tuple, or set. "
                f"Got {collections} of type {type(collections)}"
            )
        made = variable.Variable(
            initial_value, trainable, validate_shape, name=name, variable_def=variable_def,
            dtype=dtype, constraint=constraint, shape=... if shape is None else shape,
        )  # fmt: skip
        use_resource = scopes().innermost.use_resource if use_resource is None else use_resource
        if not use_resource and made.graph is not None:
            made._fetched.op.runs_last = True
        if collections is not None and made.graph is not None:
            made.graph.get_collection_ref(GraphKeys.GLOBAL_VARIABLES).pop()
            for key in dict.fromkeys(collections):
                if key != GraphKeys.TRAINABLE_VARIABLES or not made.trainable:
                    made.graph.add_to_collection(key, made)
        return made


@public
def get_variable(
    name: str,
    shape: Any = None,
    dtype: Any = None,
    initializer: Any = None,
    regularizer: Callable[[Any], Tensor] | None = None,
    trainable: bool | None = None,
    collections: Iterable[str] | None = None,
    caching_device: Any = None,
    partitioner: Any = None,
    validate_shape: bool = True,
    use_resource: bool | None = None,
    custom_getter: Any = None,
    constraint: Any = None,
    synchronization: Any = None,
    aggregation: Any = None,
) -> Any:
    """Make a variable of this name or, in a scope with `reuse`, find the one that was made before.

    >>> with tf.Graph().as_default(), tf.compat.v1.variable_scope("layer"):
    ...     tf.compat.v1.get_variable("weights", [3, 2])
    <tf.Variable 'layer/weights:0' shape=(3, 2) dtype=float32>
    """
    if partitioner is not None or custom_getter is not None:
        raise unsupported("`partitioner` and `custom_getter`")
    state = scopes()
    scope, known = state.innermost, {} if current.mode.eager else state.variables
    name, dtype = scope.full_name(name), None if dtype is None else dtypes.as_dtype(dtype)
    initializer = scope.initializer if initializer is None else initializer
    if initializer is not None and not callable(initializer):
        _check_constant(initializer, shape, dtype)
        dtype = initializer.dtype if isinstance(initializer, TensorBase) else dtype
    if name in known:
        return _shared(known[name], name, scope.reuse, shape, dtype or scope.dtype)
    if scope.reuse is True and not current.mode.eager:
        raise failure(
            ValueError,
            f"Variable {name} does not exist, or was not created with tf.get_variable(). "
            "Did you mean to set reuse=tf.AUTO_REUSE in VarScope?",
            "With reuse=True, get_variable only finds variables. Make this one first.",
        )

    first_value, dtype = _first_value(name, initializer, as_dims(shape), dtype or scope.dtype)
    # Neither a name scope nor a branch of a cond has any say in the name of a shared variable.
    with init_scope(), current.mode.name_scope(None):
        known[name] = made = Variable(
            first_value, trainable, collections, name=name, dtype=dtype,
            constraint=constraint or scope.constraint, use_resource=use_resource,
        )  # fmt: skip
    if regularizer := regularizer or scope.regularizer:
        with current.mode.name_scope(f"{name}/Regularizer/"):
            penalty = regularizer(made)
        if penalty is not None and not current.mode.eager:
            get_default_graph().add_to_collection(GraphKeys.REGULARIZATION_LOSSES, penalty)
    return made


def get_local_variable(name: str, *args: Any, **options: Any) -> Any:
    """As `get_variable`, for a counter or a total that is neither trained nor saved.

    >>> with tf.Graph().as_default():
    ...     tf.compat.v1.get_local_variable("seen", []).trainable
    False
    """
    collections = [*(options.get("collections") or ()), GraphKeys.LOCAL_VARIABLES]
    return get_variable(name, *args, **{**options, "trainable": False, "collections": collections})


def make_template(name_: str, func_: Callable[..., Any], **kwargs: Any) -> Callable[..., Any]:
    """Wrap a function, so that its first call makes its variables and later calls share them."""
    scope = None

    def template(*args: Any, **more: Any) -> Any:
        nonlocal scope
        if current.mode.eager:
            raise unsupported("templates that run eagerly", "Keep the variables in a tf.Module.")
        with variable_scope(scope, name_, reuse=scope is not None) as scope:
            return func_(*args, **{**kwargs, **more})

    return template


def _check_constant(initializer: Any, shape: Any, dtype: Any) -> None:
    if shape is not None:
        raise failure(
            ValueError,
            "If initializer is a constant, do not specify shape.",
            "The value has its own shape. To fill one, use tf.constant_initializer(value).",
        )
    if isinstance(initializer, TensorBase) and dtype not in (None, initializer.dtype):
        raise ValueError(
            f"Initializer type '{initializer.dtype}' and explicit dtype '{dtype}' don't match."
        )


def _shared(found: Any, name: str, reuse: Any, shape: Any, dtype: Any) -> Any:
    if not reuse:
        raise failure(
            ValueError,
            f"Variable {name} already exists, disallowed. "
            "Did you mean to set reuse=True or reuse=tf.AUTO_REUSE in VarScope?",
            "To share it, or to keep it when its cell is run again, ask for it under\n"
            'tf.variable_scope(name, reuse=tf.AUTO_REUSE). The name "" adds no prefix.',
            "For a separate variable, choose another name.",
        )
    words = f"Trying to share variable {name}, but specified"
    advice = "A shared variable stays as it was made. For a different one, choose another name."
    if not found.shape.is_compatible_with(shape):
        words += f" shape {TensorShape(shape)} and found shape {found.shape}."
        raise failure(ValueError, words, advice)
    if dtype is not found.dtype:
        words += f" dtype {dtype.name} and found dtype {found.dtype.name}."
        raise failure(ValueError, words, advice)
    return found


def _first_value(name: str, initializer: Any, dims: Any, dtype: Any) -> tuple[Any, Any]:
    """What to give Variable as its initial value, and as its dtype."""
    if initializer is None:
        if dims is None:
            raise failure(
                ValueError,
                f"Variable {name} did not get an initializer, so its `shape` argument must be "
                "specified.",
                "It is new, so give it a shape. To get one that exists, use reuse=True.",
            )
        initializer = GlorotUniform if dtype.is_floating else Zeros
    if not callable(initializer):
        return initializer, None
    if isinstance(initializer, type):
        initializer = initializer()
    if fully_known(dims):
        return partial(initializer, list(dims), dtype=dtype), dtype
    try:
        inspect.signature(initializer).bind()
    except TypeError:
        raise failure(
            ValueError,
            "The initializer passed is not valid. It should be a callable with no arguments "
            "and the shape should not be provided or an instance of "
            "`tf.keras.initializers.*' and `shape` should be fully defined.",
            f"Variable {name} needs every size of its shape, and got {TensorShape(dims)}.",
        ) from None
    return initializer, None

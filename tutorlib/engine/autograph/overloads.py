"""What Python's built-in functions mean for tensors and datasets inside a tf.function."""

from collections.abc import Callable
from typing import Any

from tutorlib.core import dtypes
from tutorlib.core.context import current
from tutorlib.engine.operators import Operand
from tutorlib.engine.tracing.bundles import Bundle
from tutorlib.ops.names import primitives as ops


def is_traced(value: Any) -> bool:
    """Is this a tensor or a variable, whose value will be known only when the graph runs?"""
    return isinstance(value, Operand) and not current.mode.eager


def is_dataset(value: Any) -> bool:
    return isinstance(value, Bundle) and hasattr(value, "cardinality")


def length_of(x: Any) -> Any:
    """The size of the first axis: a number if it is known, and otherwise a tensor."""
    if x.dims == ():
        raise ValueError("len requires a non-scalar tensor, got one of shape ()")
    return x.dims[0] if x.dims and x.dims[0] is not None else ops.shape(x)[0]


def _len(value: Any) -> Any:
    if is_dataset(value):
        return value.cardinality()
    if isinstance(value, Bundle) and hasattr(value, "size"):
        return value.size()
    return length_of(value) if is_traced(value) else len(value)


def _overload(builtin: Any, applies: Callable[[Any], bool], instead: Any) -> Any:
    def call(*args: Any, **kwargs: Any) -> Any:
        return (instead if any(map(applies, args)) else builtin)(*args, **kwargs)

    return call


OVERLOADS: dict[Any, Callable[..., Any]] = {
    len: _len,
    range: _overload(range, is_traced, ops.range),
    int: _overload(int, is_traced, lambda x: ops.cast(x, dtypes.int32)),
    float: _overload(float, is_traced, lambda x: ops.cast(x, dtypes.float32)),
    enumerate: _overload(enumerate, is_dataset, lambda dataset, start=0: dataset.enumerate(start)),
    zip: _overload(zip, is_dataset, lambda *datasets: datasets[0].zip(datasets)),
    map: _overload(map, is_dataset, lambda call, *datasets: datasets[0].zip(datasets).map(call)),
    filter: _overload(filter, is_dataset, lambda function, dataset: dataset.filter(function)),
}

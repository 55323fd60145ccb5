"""A Metric keeps running totals in variables, and works out its result from them."""

from collections.abc import Callable
from typing import Any

from tutorlib.core import nest
from tutorlib.core.tracebacks import ExplainsMissing
from tutorlib.core.values import Tensor, TensorLike
from tutorlib.keras.backend import dtype_name, to_tensor
from tutorlib.keras.lookup import Configurable
from tutorlib.keras.state import auto_name
from tutorlib.keras.variable import Variable, add_to, each_once
from tutorlib.ops.names import primitives as ops


class Metric(Configurable, ExplainsMissing):
    """A number gathered over many batches. Subclass it, and write `update_state` and `result`.

    >>> class Rows(tf.keras.metrics.Metric):
    ...     def __init__(self):
    ...         super().__init__()
    ...         self.seen = self.add_weight(initializer="zeros")
    ...     def update_state(self, batch):
    ...         self.seen.assign_add(len(batch))
    ...     def result(self):
    ...         return self.seen + 0
    >>> Rows()(tf.zeros([3, 2])).numpy()
    np.float32(3.0)
    """

    _instead = {"reset_states": "Keras 3 spells it reset_state()."}  # noqa: RUF012 (only read)
    _direction: str | None = None  # "up" if more is better, "down" if less is

    def __init__(self, dtype: Any = None, name: str | None = None) -> None:
        self.name, self.dtype = name or auto_name(type(self).__name__), dtype_name(dtype)
        self._own: list[Variable] = []

    def add_variable(
        self, shape: Any = (), initializer: Any = None, dtype: Any = None, name: str | None = None
    ) -> Variable:
        """Make a variable to keep a running total in: a scalar zero, unless told otherwise."""
        variable = Variable(initializer or "zeros", shape, dtype, False, name=name, owner=self.name)
        self._own.append(variable)
        return variable

    add_weight = add_variable

    @property
    def variables(self) -> list[Variable]:
        """The running totals, with those of any metrics inside this one."""
        held = nest.flatten([x for x in vars(self).values() if not isinstance(x, dict)])
        found = [x for x in held if isinstance(x, Variable)]
        found += [x for inner in held if isinstance(inner, Metric) for x in inner.variables]
        return each_once(found)

    def update_state(self, *args: Any, **kwargs: Any) -> Any:
        """Take in one more batch."""
        raise NotImplementedError("A Metric needs an `update_state` method.")

    def result(self) -> Any:
        """The value over all the batches since the last reset."""
        raise NotImplementedError("A Metric needs a `result` method.")

    def reset_state(self) -> None:
        """Forget every batch, as at the start of an epoch."""
        for variable in self.variables:
            variable.assign(ops.zeros(variable.dims, variable.dtype))

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        self.update_state(*args, **kwargs)
        return self.result()

    def get_config(self) -> dict[str, Any]:
        config = super().get_config()
        return {key: config[key] for key in ("name", "dtype") if key in config} | config

    def _checkpoint_parts(self) -> dict[str, Any]:
        return {"variables": self.variables}

    def __repr__(self) -> str:
        return f"<{type(self).__name__} name={self.name}>"


class Sum(Metric):
    """The sum of all the values seen so far.

    >>> total = tf.keras.metrics.Sum()
    >>> total.update_state([1, 2])
    >>> total(4).numpy()
    np.float32(7.0)
    """

    def __init__(self, name: str = "sum", dtype: Any = None) -> None:
        super().__init__(dtype, name)
        self.total = self.add_variable((), "zeros", self.dtype, "total")

    def update_state(self, values: TensorLike, sample_weight: TensorLike | None = None) -> None:
        values = to_tensor(values, self.total.dtype)
        if sample_weight is not None:
            values = values * lined_up(sample_weight, values)
        add_to(self.total, ops.reduce_sum(values))

    def result(self) -> Tensor:
        return ops.convert_to_tensor(self.total)


def lined_up(sample_weight: TensorLike, values: Tensor) -> Tensor:
    """Weights go with the first axes of the values: one for each example."""
    weights = to_tensor(sample_weight, values.dtype)
    if len(weights.dims) == len(values.dims) + 1 and weights.dims[-1] == 1:
        weights = ops.squeeze(weights, -1)
    while 0 < len(weights.dims) < len(values.dims):
        weights = ops.expand_dims(weights, -1)
    return weights


class Mean(Metric):
    """The average of all the values seen so far.

    >>> mean = tf.keras.metrics.Mean()
    >>> mean.update_state([1, 2])
    >>> mean(6).numpy()
    np.float32(3.0)
    """

    def __init__(self, name: str | None = "mean", dtype: Any = None) -> None:
        super().__init__(dtype, name)
        self.total = self.add_variable((), "zeros", self.dtype, "total")
        self.count = self.add_variable((), "zeros", self.dtype, "count")

    def update_state(self, values: TensorLike, sample_weight: TensorLike | None = None) -> None:
        values = to_tensor(values, self.total.dtype)
        if sample_weight is None:
            weights, values = None, _one_each(values)
        else:
            weights = lined_up(sample_weight, values)
            if weights.dims == ():  # one weight makes the whole batch a single value
                values = ops.reduce_mean(values) if values.dims else values
            else:
                weights = ops.broadcast_to(weights, ops.shape_of(values))
            values, weights = _one_each(values * weights), _one_each(weights)
        add_to(self.total, values if values.dims == () else ops.reduce_sum(values))
        add_to(self.count, ops.size(values) if weights is None else ops.reduce_sum(weights))

    def result(self) -> Tensor:
        return ops.divide_no_nan(self.total, self.count)


def _one_each(values: Tensor) -> Tensor:
    """One value for each example: the average of its values, if it has several."""
    rank = len(values.dims or ())
    if rank < 2 or set(values.dims[1:]) == {1}:
        return values
    return ops.reduce_mean(values, tuple(range(1, rank)))


class MeanMetricWrapper(Mean):
    """The average of a function of the right answers and the predictions.

    >>> gap = tf.keras.metrics.MeanMetricWrapper(lambda y_true, y_pred: y_pred - y_true, "gap")
    >>> gap(tf.constant([1.0, 2.0]), tf.constant([1.0, 5.0])).numpy()
    np.float32(1.5)
    """

    def __init__(
        self, fn: Callable[..., Tensor], name: str | None = None, dtype: Any = None, **options: Any
    ) -> None:
        super().__init__(name, dtype)
        self._fn, self._options = fn, options
        vars(self).update(options)

    def update_state(  # type: ignore[override]
        self, y_true: TensorLike, y_pred: TensorLike, sample_weight: TensorLike | None = None
    ) -> None:
        super().update_state(self._fn(y_true, y_pred, **self._options), sample_weight)

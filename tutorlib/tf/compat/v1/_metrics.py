"""TensorFlow 1's metrics, which keep running totals in local variables."""

from functools import partial
from typing import Any

from tutorlib import tf as v2
from tutorlib.core.context import current
from tutorlib.core.values import Tensor, TensorLike
from tutorlib.engine.graphs.settings import GraphKeys
from tutorlib.engine.graphs.variable_scopes import variable_scope
from tutorlib.ops.shape import without_last_one
from tutorlib.tf import math
from tutorlib.tf.compat.v1._graphs import add_to_collections
from tutorlib.tf.compat.v1._variables import Variable

_COLLECTIONS = [GraphKeys.LOCAL_VARIABLES, "metric_variables"]


def mean(
    values: TensorLike,
    weights: TensorLike | None = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> tuple[Tensor, Tensor]:
    """Two tensors: the mean so far, and one that first takes in the latest values.

    Before either, run tf.local_variables_initializer(), which sets the totals to zero.
    """
    if current.mode.eager:
        raise RuntimeError("tf.metrics.mean is not supported when eager execution is enabled.")
    with variable_scope(name, "mean"):
        total, count = [
            Variable(partial(v2.zeros, []), False, _COLLECTIONS, name=label)
            for label in ("total", "count")
        ]
        values = v2.cast(values, v2.float32)
        weights = without_last_one(1.0 if weights is None else weights, values.shape.rank)
        weights = v2.broadcast_to(v2.cast(weights, v2.float32), v2.shape(values))
        so_far = math.divide_no_nan(total, count, "value")
        update = math.divide_no_nan(
            total.assign_add(v2.reduce_sum(values * weights)),
            count.assign_add(v2.reduce_sum(weights)),
            "update_op",
        )
    add_to_collections(metrics_collections or (), so_far)
    add_to_collections(updates_collections or (), update)
    return so_far, update


def _alike(labels: TensorLike, predictions: TensorLike) -> tuple[Tensor, Tensor]:
    labels, predictions = v2.convert_to_tensor(labels), v2.convert_to_tensor(predictions)
    labels = without_last_one(labels, predictions.shape.rank)
    predictions = without_last_one(predictions, labels.shape.rank)
    predictions.shape.assert_is_compatible_with(labels.shape)
    return labels, predictions


def mean_squared_error(
    labels: TensorLike,
    predictions: TensorLike,
    weights: TensorLike | None = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> tuple[Tensor, Tensor]:
    """As `mean`, for the squares of the errors."""
    squares = math.squared_difference(*_alike(labels, predictions))
    name = name or "mean_squared_error"
    return mean(squares, weights, metrics_collections, updates_collections, name)


def accuracy(
    labels: TensorLike,
    predictions: TensorLike,
    weights: TensorLike | None = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> tuple[Tensor, Tensor]:
    """Two tensors: the share of right predictions so far, and one that first takes in the latest.

    >>> with tf.Graph().as_default(), tf.compat.v1.Session() as session:
    ...     so_far, update = tf.compat.v1.metrics.accuracy([1, 2], [1, 0])
    ...     session.run(tf.compat.v1.local_variables_initializer())
    ...     session.run(update)
    np.float32(0.5)
    """
    labels, predictions = _alike(labels, predictions)
    right = v2.equal(v2.cast(predictions, labels.dtype), labels)
    return mean(right, weights, metrics_collections, updates_collections, name or "accuracy")

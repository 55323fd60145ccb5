"""Losses as functions. Each gives one number for each example, and does not average them."""

import math

from tutorlib.core.values import Tensor, TensorLike
from tutorlib.keras.backend import EPSILON, same_rank, to_floats, to_tensor
from tutorlib.ops.names import primitives as ops


def _pair(y_true: TensorLike, y_pred: TensorLike) -> tuple[Tensor, Tensor]:
    y_pred = to_floats(y_pred)
    return same_rank(to_tensor(y_true, y_pred.dtype), y_pred)


def _each(values: Tensor) -> Tensor:
    """The average over the last axis."""
    return ops.reduce_mean(values, -1)


def mean_squared_error(y_true: TensorLike, y_pred: TensorLike) -> Tensor:
    """The average of the squared errors, along the last axis.

    >>> tf.keras.losses.mse([[0.0, 0.0], [1.0, 1.0]], [[0.0, 2.0], [1.0, 1.0]]).numpy()
    array([2., 0.], dtype=float32)
    """
    y_true, y_pred = _pair(y_true, y_pred)
    return _each(ops.square(y_true - y_pred))


def mean_absolute_error(y_true: TensorLike, y_pred: TensorLike) -> Tensor:
    """The average size of the errors, along the last axis.

    >>> tf.keras.losses.mae([[0.0, 0.0]], [[-1.0, 2.0]]).numpy()
    array([1.5], dtype=float32)
    """
    y_true, y_pred = _pair(y_true, y_pred)
    return _each(ops.abs(y_true - y_pred))


def mean_absolute_percentage_error(y_true: TensorLike, y_pred: TensorLike) -> Tensor:
    """The average size of the errors, as a percentage of the right answers.

    >>> tf.keras.losses.mape([[4.0]], [[5.0]]).numpy()
    array([25.], dtype=float32)
    """
    y_true, y_pred = _pair(y_true, y_pred)
    return 100 * _each(ops.abs((y_true - y_pred) / ops.maximum(ops.abs(y_true), EPSILON)))


def mean_squared_logarithmic_error(y_true: TensorLike, y_pred: TensorLike) -> Tensor:
    """The mean squared error between log(1 + y_true) and log(1 + y_pred).

    >>> tf.keras.losses.msle([[3.0]], [[3.0]]).numpy()
    array([0.], dtype=float32)
    """
    logs = (ops.log(ops.maximum(y, EPSILON) + 1) for y in _pair(y_true, y_pred))
    return mean_squared_error(*logs)


def huber(y_true: TensorLike, y_pred: TensorLike, delta: float = 1.0) -> Tensor:
    """Half the squared error up to `delta`, and a straight line beyond, so outliers count less.

    >>> tf.keras.losses.huber([[0.0], [0.0]], [[1.0], [10.0]]).numpy()
    array([0.5, 9.5], dtype=float32)
    """
    y_true, y_pred = _pair(y_true, y_pred)
    size = ops.abs(y_pred - y_true)
    return _each(ops.where(size <= delta, 0.5 * ops.square(size), delta * size - 0.5 * delta**2))


def log_cosh(y_true: TensorLike, y_pred: TensorLike) -> Tensor:
    """The average of log(cosh(error)): a smooth relative of the Huber loss.

    >>> tf.keras.losses.logcosh([[1.0]], [[1.0]]).numpy()
    array([0.], dtype=float32)
    """
    y_true, y_pred = _pair(y_true, y_pred)
    error = y_pred - y_true
    return _each(error + ops.softplus(error * -2) - math.log(2))


def cosine_similarity(y_true: TensorLike, y_pred: TensorLike, axis: int = -1) -> Tensor:
    """Minus the cosine of the angle between two vectors: -1 if they point the same way.

    >>> tf.keras.losses.cosine_similarity([[1.0, 0.0]], [[4.0, 0.0]]).numpy()
    array([-1.], dtype=float32)
    """
    y_true, y_pred = (ops.l2_normalize(y, axis, EPSILON**2) for y in _pair(y_true, y_pred))
    return -ops.reduce_sum(y_true * y_pred, axis)


def _margins(y_true: TensorLike, y_pred: TensorLike) -> Tensor:
    y_true, y_pred = _pair(y_true, y_pred)
    zeros_and_ones = ops.reduce_all(ops.equal(y_true, 0) | ops.equal(y_true, 1))
    return ops.maximum(1 - ops.where(zeros_and_ones, 2 * y_true - 1, y_true) * y_pred, 0)


def hinge(y_true: TensorLike, y_pred: TensorLike) -> Tensor:
    """How far a score falls short of 1 on the right side of zero. Labels are ±1, or 0 and 1.

    >>> tf.keras.losses.hinge([[1.0], [-1.0]], [[2.0], [2.0]]).numpy()
    array([0., 3.], dtype=float32)
    """
    return _each(_margins(y_true, y_pred))


def squared_hinge(y_true: TensorLike, y_pred: TensorLike) -> Tensor:
    """The hinge loss, squared.

    >>> tf.keras.losses.squared_hinge([[-1.0]], [[2.0]]).numpy()
    array([9.], dtype=float32)
    """
    return _each(ops.square(_margins(y_true, y_pred)))


def kl_divergence(y_true: TensorLike, y_pred: TensorLike) -> Tensor:
    """How far one set of chances is from another: sum(y_true × log(y_true / y_pred)).

    >>> tf.keras.losses.kld([[0.5, 0.5]], [[0.5, 0.5]]).numpy()
    array([0.], dtype=float32)
    """
    y_true, y_pred = (ops.clip_by_value(y, EPSILON, 1) for y in _pair(y_true, y_pred))
    return ops.reduce_sum(y_true * ops.log(y_true / y_pred), -1)


def poisson(y_true: TensorLike, y_pred: TensorLike) -> Tensor:
    """The loss for predicting counts: the average of y_pred - y_true × log(y_pred).

    >>> tf.keras.losses.poisson([[0.0]], [[2.0]]).numpy()
    array([2.], dtype=float32)
    """
    y_true, y_pred = _pair(y_true, y_pred)
    return _each(y_pred - y_true * ops.log(y_pred + EPSILON))

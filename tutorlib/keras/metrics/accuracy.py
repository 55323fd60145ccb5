"""How often a classifier is right. The kinds differ in how labels and predictions are written."""

from typing import Any

from tutorlib.core import dtypes
from tutorlib.core.values import Tensor, TensorLike
from tutorlib.keras.backend import same_rank, to_tensor
from tutorlib.keras.metrics.base import MeanMetricWrapper
from tutorlib.ops.names import primitives as ops


def _matches(y_true: TensorLike, guesses: Tensor) -> Tensor:
    y_true, guesses = same_rank(to_tensor(y_true, guesses.dtype), guesses)
    return ops.cast(ops.equal(y_true, guesses), dtypes.float32)


def _equal(y_true: TensorLike, y_pred: TensorLike) -> Tensor:
    return _matches(y_true, ops.convert_to_tensor(y_pred))


def binary_accuracy(y_true: TensorLike, y_pred: TensorLike, threshold: float = 0.5) -> Tensor:
    """1 where a prediction is on the same side of the threshold as its label, and 0 elsewhere.

    >>> tf.keras.metrics.binary_accuracy([1, 1], [0.9, 0.2]).numpy()
    array([1., 0.], dtype=float32)
    """
    y_true = ops.convert_to_tensor(y_true)
    return _matches(y_true, ops.cast(to_tensor(y_pred, dtypes.float32) > threshold, y_true.dtype))


def categorical_accuracy(y_true: TensorLike, y_pred: TensorLike) -> Tensor:
    """1 for each row whose highest score is where its one-hot label has its 1.

    >>> tf.keras.metrics.categorical_accuracy([[0, 1], [0, 1]], [[0.1, 0.9], [0.8, 0.2]]).numpy()
    array([1., 0.], dtype=float32)
    """
    return _matches(ops.argmax(y_true, -1), ops.argmax(y_pred, -1))


def sparse_categorical_accuracy(y_true: TensorLike, y_pred: TensorLike) -> Tensor:
    """1 for each row whose highest score is at the position that its label names.

    >>> tf.keras.metrics.sparse_categorical_accuracy([1, 1], [[0.1, 0.9], [0.8, 0.2]]).numpy()
    array([1., 0.], dtype=float32)
    """
    y_pred, y_true = ops.convert_to_tensor(y_pred), ops.convert_to_tensor(y_true)
    if y_true.dims and len(y_true.dims) == len(y_pred.dims) and y_true.dims[-1] == 1:
        y_true = ops.squeeze(y_true, -1)
    return ops.cast(ops.equal(ops.cast(y_true, dtypes.int64), ops.argmax(y_pred, -1)), "float32")


def sparse_top_k_categorical_accuracy(y_true: TensorLike, y_pred: TensorLike, k: int = 5) -> Tensor:
    """1 for each row whose label is among the k classes with the highest scores.

    >>> tf.keras.metrics.sparse_top_k_categorical_accuracy([1], [[0.5, 0.3, 0.2]], k=2).numpy()
    array([1.], dtype=float32)
    """
    y_pred = ops.convert_to_tensor(y_pred)
    y_true = to_tensor(y_true, dtypes.int32)
    found = ops.in_top_k(ops.reshape(y_true, (-1,)), ops.reshape(y_pred, (-1, y_pred.dims[-1])), k)
    return ops.reshape(ops.cast(found, dtypes.float32), ops.shape_of(y_true))


def top_k_categorical_accuracy(y_true: TensorLike, y_pred: TensorLike, k: int = 5) -> Tensor:
    """The same as `sparse_top_k_categorical_accuracy`, for one-hot labels.

    >>> tf.keras.metrics.top_k_categorical_accuracy([[0, 1, 0]], [[0.5, 0.3, 0.2]], k=1).numpy()
    array([0.], dtype=float32)
    """
    return sparse_top_k_categorical_accuracy(ops.argmax(y_true, -1), y_pred, k)


class _Accuracy(MeanMetricWrapper):
    _direction = "up"


class Accuracy(_Accuracy):
    """How often predictions equal labels exactly. It does not pick a class from scores.

    >>> tf.keras.metrics.Accuracy()([1, 2, 3, 4], [1, 2, 3, 0]).numpy()
    np.float32(0.75)
    """

    def __init__(self, name: str = "accuracy", dtype: Any = None) -> None:
        super().__init__(_equal, name, dtype)


class BinaryAccuracy(_Accuracy):
    """How often a yes-or-no prediction is on the right side of the threshold.

    >>> tf.keras.metrics.BinaryAccuracy()([1, 1], [0.9, 0.2]).numpy()
    np.float32(0.5)
    """

    def __init__(
        self, name: str = "binary_accuracy", dtype: Any = None, threshold: float = 0.5
    ) -> None:
        super().__init__(binary_accuracy, name, dtype, threshold=threshold)


class CategoricalAccuracy(_Accuracy):
    """How often the highest score is the right class, for one-hot labels.

    >>> tf.keras.metrics.CategoricalAccuracy()([[0, 1], [0, 1]], [[0.1, 0.9], [0.8, 0.2]]).numpy()
    np.float32(0.5)
    """

    def __init__(self, name: str = "categorical_accuracy", dtype: Any = None) -> None:
        super().__init__(categorical_accuracy, name, dtype)


class SparseCategoricalAccuracy(_Accuracy):
    """How often the highest score is the right class, for labels that are class numbers.

    >>> tf.keras.metrics.SparseCategoricalAccuracy()([1, 1], [[0.1, 0.9], [0.8, 0.2]]).numpy()
    np.float32(0.5)
    """

    def __init__(self, name: str = "sparse_categorical_accuracy", dtype: Any = None) -> None:
        super().__init__(sparse_categorical_accuracy, name, dtype)


class TopKCategoricalAccuracy(_Accuracy):
    """How often the right class is among the k highest scores, for one-hot labels.

    >>> tf.keras.metrics.TopKCategoricalAccuracy(2)([[0, 1, 0]], [[0.5, 0.3, 0.2]]).numpy()
    np.float32(1.0)
    """

    def __init__(
        self, k: int = 5, name: str = "top_k_categorical_accuracy", dtype: Any = None
    ) -> None:
        super().__init__(top_k_categorical_accuracy, name, dtype, k=k)


class SparseTopKCategoricalAccuracy(_Accuracy):
    """How often the right class is among the k highest scores, for class numbers.

    >>> tf.keras.metrics.SparseTopKCategoricalAccuracy(2)([1], [[0.5, 0.3, 0.2]]).numpy()
    np.float32(1.0)
    """

    def __init__(
        self, k: int = 5, name: str = "sparse_top_k_categorical_accuracy", dtype: Any = None
    ) -> None:
        super().__init__(sparse_top_k_categorical_accuracy, name, dtype, k=k)

"""The losses as metrics: the same numbers, averaged over many batches."""

from collections.abc import Callable
from typing import Any

from tutorlib.core.values import Tensor, TensorLike
from tutorlib.keras import primitives as ops
from tutorlib.keras.backend import same_rank, to_tensor
from tutorlib.keras.losses import cross_entropy, functions
from tutorlib.keras.metrics.base import Mean, MeanMetricWrapper


class _OfLoss(MeanMetricWrapper):
    _direction = "down"
    _function: Callable[..., Tensor]

    def __init__(self, name: str | None = None, dtype: Any = None, **options: Any) -> None:
        function = type(self)._function
        super().__init__(function, name or function.__name__, dtype, **options)


class MeanSquaredError(_OfLoss):
    """The average of the squared errors.

    >>> tf.keras.metrics.MeanSquaredError()([1.0, 2.0], [1.0, 4.0]).numpy()
    np.float32(2.0)
    """

    _function = functions.mean_squared_error


class MeanAbsoluteError(_OfLoss):
    """The average size of the errors.

    >>> tf.keras.metrics.MeanAbsoluteError()([1.0, 2.0], [1.0, 4.0]).numpy()
    np.float32(1.0)
    """

    _function = functions.mean_absolute_error


class MeanAbsolutePercentageError(_OfLoss):
    """The average size of the errors, as a percentage of the right answers.

    >>> tf.keras.metrics.MeanAbsolutePercentageError()([4.0], [5.0]).numpy()
    np.float32(25.0)
    """

    _function = functions.mean_absolute_percentage_error


class MeanSquaredLogarithmicError(_OfLoss):
    """The mean squared error between log(1 + y_true) and log(1 + y_pred).

    >>> tf.keras.metrics.MeanSquaredLogarithmicError()([3.0], [3.0]).numpy()
    np.float32(0.0)
    """

    _function = functions.mean_squared_logarithmic_error


class BinaryCrossentropy(_OfLoss):
    """The average cross entropy of yes-or-no answers. It takes `from_logits`, as the loss does.

    >>> tf.keras.metrics.BinaryCrossentropy()([[1]], [[0.5]]).numpy()
    np.float32(0.6931472)
    """

    _function = cross_entropy.binary_crossentropy


class CategoricalCrossentropy(_OfLoss):
    """The average cross entropy for one-hot labels. It takes `from_logits`, as the loss does.

    >>> tf.keras.metrics.CategoricalCrossentropy()([[0, 1]], [[0.5, 0.5]]).numpy()
    np.float32(0.6931472)
    """

    _function = cross_entropy.categorical_crossentropy


class SparseCategoricalCrossentropy(_OfLoss):
    """The average cross entropy for class numbers. It takes `from_logits`, as the loss does.

    >>> tf.keras.metrics.SparseCategoricalCrossentropy()(tf.constant([1]), tf.ones([1, 2])).numpy()
    np.float32(0.6931472)
    """

    _function = cross_entropy.sparse_categorical_crossentropy


class CosineSimilarity(MeanMetricWrapper):
    """The average cosine of the angle between vectors. The loss of this name is minus this.

    >>> tf.keras.metrics.CosineSimilarity()([[1.0, 0.0]], [[4.0, 0.0]]).numpy()
    np.float32(1.0)
    """

    _direction = "up"

    def __init__(self, name: str = "cosine_similarity", dtype: Any = None, axis: int = -1) -> None:
        super().__init__(lambda x, y: -functions.cosine_similarity(x, y, axis), name, dtype)
        self.axis = axis


class RootMeanSquaredError(Mean):
    """The square root of the mean squared error, which is in the units of the answers.

    >>> tf.keras.metrics.RootMeanSquaredError()([0.0, 0.0], [3.0, 3.0]).numpy()
    np.float32(3.0)
    """

    _direction = "down"

    def __init__(self, name: str = "root_mean_squared_error", dtype: Any = None) -> None:
        super().__init__(name, dtype)

    def update_state(  # type: ignore[override]
        self, y_true: TensorLike, y_pred: TensorLike, sample_weight: TensorLike = None
    ) -> None:
        y_true, y_pred = same_rank(to_tensor(y_true, self.dtype), to_tensor(y_pred, self.dtype))
        super().update_state(ops.square(y_pred - y_true), sample_weight)

    def result(self) -> Tensor:
        return ops.sqrt(super().result())

"""The losses as metrics: the same numbers, averaged over many batches."""

from collections.abc import Callable
from typing import Any

from tutorlib.core.values import Tensor, TensorLike
from tutorlib.keras.backend import same_rank, to_tensor
from tutorlib.keras.losses import classes, functions
from tutorlib.keras.metrics.base import Mean, MeanMetricWrapper
from tutorlib.ops.names import primitives as ops


class _OfLoss(MeanMetricWrapper):
    _direction = "down"
    _function: Callable[..., Tensor]

    def __init__(self, name: str | None = None, dtype: Any = None, **options: Any) -> None:
        function = type(self)._function
        super().__init__(function, name or function.__name__, dtype, **options)


def _as_metric(loss: Any) -> type[_OfLoss]:
    """The metric that has a loss's name and function. On one batch, the two give the same."""
    help = (loss.__doc__ or "").replace("tf.keras.losses.", "tf.keras.metrics.")
    return type(loss.__name__, (_OfLoss,), {"__doc__": help, "_function": loss().fn})


MeanSquaredError = _as_metric(classes.MeanSquaredError)
MeanAbsoluteError = _as_metric(classes.MeanAbsoluteError)
MeanAbsolutePercentageError = _as_metric(classes.MeanAbsolutePercentageError)
MeanSquaredLogarithmicError = _as_metric(classes.MeanSquaredLogarithmicError)
BinaryCrossentropy = _as_metric(classes.BinaryCrossentropy)
CategoricalCrossentropy = _as_metric(classes.CategoricalCrossentropy)
SparseCategoricalCrossentropy = _as_metric(classes.SparseCategoricalCrossentropy)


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
        self, y_true: TensorLike, y_pred: TensorLike, sample_weight: TensorLike | None = None
    ) -> None:
        y_true, y_pred = same_rank(to_tensor(y_true, self.dtype), to_tensor(y_pred, self.dtype))
        super().update_state(ops.square(y_pred - y_true), sample_weight)

    def result(self) -> Tensor:
        return ops.sqrt(super().result())

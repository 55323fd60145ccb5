"""A Loss object weighs the losses of the examples, and reduces them to one number."""

from collections.abc import Callable
from typing import Any

from tutorlib.core.dtypes import as_dtype
from tutorlib.core.errors import failure
from tutorlib.core.values import Tensor, TensorLike
from tutorlib.keras.backend import dtype_name, same_rank, to_tensor
from tutorlib.keras.lookup import Configurable
from tutorlib.keras.state import auto_name
from tutorlib.ops.names import primitives as ops

AVERAGE = "sum_over_batch_size"
_REDUCTIONS = (AVERAGE, "sum", "none", None, "mean", "mean_with_sample_weight")


class Reduction:
    """The names of the ways to reduce a loss.

    >>> tf.keras.losses.Reduction.NONE
    'none'
    """

    NONE, SUM, SUM_OVER_BATCH_SIZE = "none", "sum", AVERAGE


class Loss(Configurable):
    """A loss for a whole batch. Subclass it, and write `call` to give one for each example.

    >>> class Gap(tf.keras.losses.Loss):
    ...     def call(self, y_true, y_pred):
    ...         return abs(y_true - y_pred)
    >>> Gap()(tf.constant([1.0, 2.0]), tf.constant([1.0, 5.0])).numpy()
    np.float32(1.5)
    """

    def __init__(
        self, name: str | None = None, reduction: str | None = AVERAGE, dtype: Any = None
    ) -> None:
        if reduction not in _REDUCTIONS:
            raise ValueError(
                f"Invalid value for argument `reduction`. Expected one of {_REDUCTIONS}. "
                f"Received: reduction={reduction}"
            )
        self.name = name or auto_name(type(self).__name__)
        self.reduction, self.dtype = reduction, dtype_name(dtype)

    def get_config(self) -> dict[str, Any]:
        """The arguments that would make this loss again."""
        config = {"name": self.name, "reduction": self.reduction} | super().get_config()
        if config.get("dtype") == dtype_name(None):
            del config["dtype"]
        return config

    def call(self, y_true: Tensor, y_pred: Tensor) -> Tensor:
        """The loss of each example."""
        raise NotImplementedError("A Loss needs a `call(self, y_true, y_pred)` method.")

    def __call__(self, y_true: TensorLike, y_pred: TensorLike, sample_weight: Any = None) -> Tensor:
        dtype = as_dtype(self.dtype)
        values = self.call(to_tensor(y_true, dtype), to_tensor(y_pred, dtype))
        counted = getattr(values, "__dict__", {}).get("_keras_mask")
        values = to_tensor(values, dtype)
        if sample_weight is not None:
            values, sample_weight = same_rank(values, to_tensor(sample_weight, dtype))
            values = values * sample_weight
        if self.reduction in (None, "none") or values.dims in ((), (0,)):
            return values
        if self.reduction == "sum":
            return ops.reduce_sum(values)
        if self.reduction == "mean_with_sample_weight" and sample_weight is not None:
            return ops.divide_no_nan(ops.reduce_sum(values), ops.reduce_sum(sample_weight))
        if counted is not None:
            return ops.divide_no_nan(
                ops.reduce_sum(values), ops.reduce_sum(ops.cast(counted, dtype))
            )
        return ops.reduce_mean(values)


class LossFunctionWrapper(Loss):
    """A Loss made from a function, which gets any other arguments."""

    def __init__(
        self,
        fn: Callable[..., Tensor],
        reduction: Any = AVERAGE,
        name: str | None = None,
        dtype: Any = None,
        **options: Any,
    ) -> None:
        if not isinstance(reduction, str | None):
            kind = type(self).__name__
            words = "Invalid value for argument `reduction`."
            advice = f"Make the loss first, and then call it: {kind}()(y_true, y_pred)."
            raise failure(ValueError, words, advice)
        super().__init__(name or getattr(fn, "__name__", None), reduction, dtype)
        self.fn, self._options = fn, options
        vars(self).update(options)

    def call(self, y_true: Tensor, y_pred: Tensor) -> Tensor:
        return self.fn(*same_rank(y_true, y_pred), **self._options)

    def __repr__(self) -> str:
        return f"<LossFunctionWrapper({self.fn}, kwargs={self._options})>"

"""The loss functions as Loss objects, which average over the batch, and their names."""

from collections.abc import Callable
from typing import Any

from tutorlib.core.values import Tensor
from tutorlib.keras.lookup import find, refuse
from tutorlib.keras.losses import cross_entropy, functions
from tutorlib.keras.losses.base import AVERAGE, LossFunctionWrapper


class _Plain(LossFunctionWrapper):
    """A loss whose function takes no options."""

    _function: Callable[..., Tensor]

    def __init__(
        self, reduction: str | None = AVERAGE, name: str | None = None, dtype: Any = None
    ) -> None:
        super().__init__(type(self)._function, reduction, name, dtype)


class MeanSquaredError(_Plain):
    """The average of the squared errors: the usual loss for predicting a number.

    >>> tf.keras.losses.MeanSquaredError()([1.0, 2.0], [1.0, 4.0]).numpy()
    np.float32(2.0)
    """

    _function = functions.mean_squared_error


class MeanAbsoluteError(_Plain):
    """The average size of the errors.

    >>> tf.keras.losses.MeanAbsoluteError()([1.0, 2.0], [1.0, 4.0]).numpy()
    np.float32(1.0)
    """

    _function = functions.mean_absolute_error


def _averaging(name: str, function: Callable[..., Tensor]) -> type[_Plain]:
    """The Loss for one of the rarer functions, which lends it its sentence."""
    sentence = f"{function.__doc__}".partition("\n")[0]
    example = f">>> tf.keras.losses.{name}()([[1.0], [1.0]], [[0.5], [1.0]]).shape\nTensorShape([])"
    help = f"{sentence} It gives one number for the whole batch.\n\n{example}"
    return type(name, (_Plain,), {"__doc__": help, "_function": function})


MeanAbsolutePercentageError = _averaging(
    "MeanAbsolutePercentageError", functions.mean_absolute_percentage_error
)
MeanSquaredLogarithmicError = _averaging(
    "MeanSquaredLogarithmicError", functions.mean_squared_logarithmic_error
)
LogCosh = _averaging("LogCosh", functions.log_cosh)
Hinge = _averaging("Hinge", functions.hinge)
SquaredHinge = _averaging("SquaredHinge", functions.squared_hinge)
KLDivergence = _averaging("KLDivergence", functions.kl_divergence)
Poisson = _averaging("Poisson", functions.poisson)


class Huber(LossFunctionWrapper):
    """Half the squared error up to `delta`, and a straight line beyond, so outliers count less.

    >>> tf.keras.losses.Huber()([0.0, 0.0], [1.0, 10.0]).numpy()
    np.float32(5.0)
    """

    def __init__(
        self,
        delta: float = 1.0,
        reduction: str | None = AVERAGE,
        name: str = "huber_loss",
        dtype: Any = None,
    ) -> None:
        super().__init__(functions.huber, reduction, name, dtype, delta=delta)


class CosineSimilarity(LossFunctionWrapper):
    """Minus the cosine of the angle between the right vector and the predicted one.

    >>> tf.keras.losses.CosineSimilarity()([[1.0, 0.0]], [[4.0, 0.0]]).numpy()
    np.float32(-1.0)
    """

    def __init__(
        self,
        axis: int = -1,
        reduction: str | None = AVERAGE,
        name: str | None = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(functions.cosine_similarity, reduction, name, dtype, axis=axis)


class _Crossentropy(LossFunctionWrapper):
    _function: Callable[..., Tensor]

    def __init__(
        self,
        from_logits: bool = False,
        label_smoothing: float = 0.0,
        axis: int = -1,
        reduction: str | None = AVERAGE,
        name: str | None = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(
            type(self)._function, reduction, name, dtype,
            from_logits=from_logits, label_smoothing=label_smoothing, axis=axis,
        )  # fmt: skip


class BinaryCrossentropy(_Crossentropy):
    """The loss for yes-or-no answers. Say `from_logits=True` if the model ends without a sigmoid.

    >>> tf.keras.losses.BinaryCrossentropy(from_logits=True)([[1]], [[0.0]]).numpy()
    np.float32(0.6931472)
    """

    _function = cross_entropy.binary_crossentropy


class CategoricalCrossentropy(_Crossentropy):
    """The loss for one-hot labels. Say `from_logits=True` if the model ends without a softmax.

    >>> tf.keras.losses.CategoricalCrossentropy()([[0, 1]], [[0.5, 0.5]]).numpy()
    np.float32(0.6931472)
    """

    _function = cross_entropy.categorical_crossentropy


class SparseCategoricalCrossentropy(LossFunctionWrapper):
    """The loss for class numbers. Say `from_logits=True` if the model ends without a softmax.

    >>> loss = tf.keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    >>> loss(tf.constant([1]), tf.constant([[3.0, 3.0]])).numpy()
    np.float32(0.6931472)
    """

    def __init__(
        self,
        from_logits: bool = False,
        ignore_class: int | None = None,
        reduction: str | None = AVERAGE,
        axis: int = -1,
        name: str | None = None,
        dtype: Any = None,
        label_smoothing: float = 0.0,
    ) -> None:
        refuse("SparseCategoricalCrossentropy", label_smoothing=label_smoothing != 0)
        super().__init__(
            cross_entropy.sparse_categorical_crossentropy, reduction, name, dtype,
            from_logits=from_logits, ignore_class=ignore_class, axis=axis,
        )  # fmt: skip


_CLASSES = (
    *(*_Plain.__subclasses__(), *_Crossentropy.__subclasses__()),
    *(Huber, CosineSimilarity, SparseCategoricalCrossentropy),
)
_SHORT = {
    "mse": functions.mean_squared_error,
    "mae": functions.mean_absolute_error,
    "mape": functions.mean_absolute_percentage_error,
    "msle": functions.mean_squared_logarithmic_error,
    "kld": functions.kl_divergence,
    "bce": cross_entropy.binary_crossentropy,
}
FUNCTIONS = {
    **{cls().fn.__name__: cls().fn for cls in _CLASSES},
    **_SHORT,
    **{name.upper(): function for name, function in _SHORT.items()},
}
_LACKING = """binary_focal_crossentropy categorical_focal_crossentropy categorical_hinge circle ctc
    dice tversky"""


def get(identifier: Any) -> Any:
    """The loss that a name stands for.

    >>> tf.keras.losses.get("mse").__name__
    'mean_squared_error'
    """
    known = FUNCTIONS | {cls.__name__: cls for cls in _CLASSES}
    return find("loss", identifier, known, _LACKING)

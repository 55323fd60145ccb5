"""The losses for classifiers: how surprised the model is by the right answer."""

from tutorlib.core import dtypes
from tutorlib.core.errors import failure
from tutorlib.core.shapes import compatible
from tutorlib.core.values import Tensor, TensorLike
from tutorlib.keras.backend import EPSILON, to_floats, to_tensor
from tutorlib.keras.lookup import warn
from tutorlib.language import tr
from tutorlib.ops.names import primitives as ops


def _logits_of(y_pred: Tensor, from_logits: bool, activation: str) -> Tensor | None:
    """The scores before the activation, if they can be had: a loss from them is more exact."""
    behind = vars(y_pred).get("_keras_logits")
    node = vars(y_pred).get("op")
    if behind is None and node is not None and node.type == activation:
        behind = node.inputs[0]
    if behind is None:
        return y_pred if from_logits else None
    if from_logits:
        warn(
            f"The loss received `from_logits=True`, but the `output` argument was produced by a "
            f"{activation} activation and thus does not represent logits. Was this intended?"
        )
    return behind


def _clipped(chances: Tensor) -> Tensor:
    return ops.clip_by_value(chances, EPSILON, 1 - EPSILON)


def _check_alike(y_true: Tensor, y_pred: Tensor, *advice: str) -> None:
    if not compatible(y_true.dims, y_pred.dims):
        what = "shape" if len(y_true.dims) == len(y_pred.dims) else "rank (ndim)"
        words = (
            f"Arguments `target` and `output` must have the same {what}. "
            f"Received: target.shape={y_true.shape}, output.shape={y_pred.shape}"
        )
        raise failure(ValueError, words, *advice)


def categorical_crossentropy(
    y_true: TensorLike,
    y_pred: TensorLike,
    from_logits: bool = False,
    label_smoothing: float = 0.0,
    axis: int = -1,
) -> Tensor:
    """The loss for one class among several, when each label is a one-hot row.

    >>> tf.keras.losses.categorical_crossentropy([[0, 1]], [[0.5, 0.5]]).numpy()
    array([0.6931472], dtype=float32)
    """
    y_pred = to_floats(y_pred)
    y_true = to_tensor(y_true, y_pred.dtype)
    _check_alike(
        y_true, y_pred,
        tr(
            "This loss takes one-hot labels, each as long as the model's output. If yours are "
            "class\nnumbers, use sparse_categorical_crossentropy, or convert them with "
            "to_categorical."
        ),
    )  # fmt: skip
    if y_pred.dims and y_pred.dims[axis] == 1:
        words = "In loss categorical_crossentropy, expected y_pred.shape to be (batch_size, "
        words += "num_classes) with num_classes > 1. For one output, use 'binary_crossentropy'."
        warn(words, SyntaxWarning)
    if label_smoothing:
        classes = to_tensor(ops.size_along(y_pred, axis), y_pred.dtype)
        y_true = y_true * (1 - label_smoothing) + label_smoothing / classes
    logits = _logits_of(y_pred, from_logits, "Softmax")
    if logits is not None:
        return ops.softmax_cross_entropy_with_logits(y_true, logits, axis)
    chances = _clipped(y_pred / ops.reduce_sum(y_pred, axis, keepdims=True))
    return -ops.reduce_sum(y_true * ops.log(chances), axis)


def sparse_categorical_crossentropy(
    y_true: TensorLike,
    y_pred: TensorLike,
    from_logits: bool = False,
    ignore_class: int | None = None,
    axis: int = -1,
) -> Tensor:
    """The loss for one class among several, when each label is the number of its class.

    >>> tf.keras.losses.sparse_categorical_crossentropy(tf.constant([1]), tf.ones([1, 2])).numpy()
    array([0.6931472], dtype=float32)
    """
    y_pred, y_true = to_floats(y_pred), ops.convert_to_tensor(y_true)
    if y_true.dtype not in dtypes.INDICES:
        y_true = ops.cast(y_true, dtypes.int64)
    if y_pred.dims is not None and y_true.dims is not None:
        if axis not in (-1, len(y_pred.dims) - 1):
            raise ValueError(f"Only axis=-1 is currently supported. Received: axis={axis}")
        if len(y_true.dims) == len(y_pred.dims) and y_true.dims[-1:] == (1,):
            y_true = ops.squeeze(y_true, -1)
        _check_one_label_a_row(y_true, y_pred)
    logits = _logits_of(y_pred, from_logits, "Softmax")
    if logits is None:
        logits = ops.log(_clipped(y_pred))
    if ignore_class is None:
        return ops.sparse_softmax_cross_entropy_with_logits(y_true, logits)
    counted = ops.not_equal(y_true, ignore_class)
    losses = ops.sparse_softmax_cross_entropy_with_logits(ops.where(counted, y_true, 0), logits)
    losses = ops.where(counted, losses, 0)
    losses._keras_mask = counted  # type: ignore[attr-defined]  # so that an average leaves the others out
    return losses


def _check_one_label_a_row(y_true: Tensor, y_pred: Tensor) -> None:
    if y_pred.dims and compatible(y_true.dims, y_pred.dims[:-1]):
        return
    words = "Argument `output` must have rank (ndim) `target.ndim - 1`. Received:"
    if len(y_true.dims) == len(y_pred.dims) - 1:
        words = (
            "Arguments `target` and `output` must have the same shape up until the last dimension:"
        )
    raise failure(
        ValueError,
        f"{words} target.shape={y_true.shape}, output.shape={y_pred.shape}",
        "This loss takes one class number for each row of the model's output. For one-hot\n"
        "labels use categorical_crossentropy. If the output has extra axes, add Flatten().",
    )


def binary_crossentropy(
    y_true: TensorLike,
    y_pred: TensorLike,
    from_logits: bool = False,
    label_smoothing: float = 0.0,
    axis: int = -1,
) -> Tensor:
    """The loss for yes-or-no answers, whose labels are 1 and 0.

    >>> tf.keras.losses.binary_crossentropy([[1]], [[0.5]]).numpy()
    array([0.6931472], dtype=float32)
    """
    y_pred = to_floats(y_pred)
    y_true = to_tensor(y_true, y_pred.dtype)
    _check_alike(
        y_true, y_pred,
        tr("This loss takes one label for each output. For a single yes or no, end with Dense(1)."),
    )  # fmt: skip
    if label_smoothing:
        y_true = y_true * (1 - label_smoothing) + 0.5 * label_smoothing
    logits = _logits_of(y_pred, from_logits, "Sigmoid")
    if logits is not None:
        losses = ops.sigmoid_cross_entropy_with_logits(y_true, logits)
    else:
        chances = _clipped(y_pred)
        losses = -(y_true * ops.log(chances) + (1 - y_true) * ops.log(1 - chances))
    return ops.reduce_mean(losses, axis)

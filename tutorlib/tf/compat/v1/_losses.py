"""TensorFlow 1's losses. Each is one number for a batch, and joins the graph's list of losses."""

from collections.abc import Callable
from typing import Any

from tutorlib import tf as v2
from tutorlib.core.context import current
from tutorlib.core.errors import failure
from tutorlib.core.values import Tensor, TensorLike
from tutorlib.engine.graphs.settings import GraphKeys
from tutorlib.ops.shape import without_last_one
from tutorlib.tf import math, nn
from tutorlib.tf.compat.v1._arguments import parameters_of, taking
from tutorlib.tf.compat.v1._graphs import add_to_collection, get_collection

Name = str | None


class Reduction:
    """The ways to turn the loss of each example into one number."""

    NONE = "none"
    SUM = "weighted_sum"
    MEAN = "weighted_mean"
    SUM_OVER_BATCH_SIZE = "weighted_sum_over_batch_size"
    SUM_BY_NONZERO_WEIGHTS = SUM_OVER_NONZERO_WEIGHTS = "weighted_sum_by_nonzero_weights"


_LOSSES, _USUAL = GraphKeys.LOSSES, Reduction.SUM_BY_NONZERO_WEIGHTS

# How much each example counts, given its weight, towards the number that divides the total.
_COUNTS: dict[str, Callable[[Tensor], Tensor]] = {
    Reduction.MEAN: lambda weights: weights,
    Reduction.SUM_OVER_BATCH_SIZE: v2.ones_like,
    _USUAL: lambda weights: v2.cast(v2.not_equal(weights, 0), v2.float32),
}


def compute_weighted_loss(
    losses: TensorLike,
    weights: TensorLike = 1.0,
    scope: Name = None,
    loss_collection: Name = _LOSSES,
    reduction: str = _USUAL,
) -> Tensor:
    """Weigh the loss of each example, then reduce them: by default, to their mean."""
    if reduction not in (Reduction.NONE, Reduction.SUM, *_COUNTS):
        raise ValueError(f"Invalid Reduction Key {reduction}.")
    with current.mode.name_scope(scope or "weighted_loss"):
        losses, weights = v2.convert_to_tensor(losses), v2.cast(weights, v2.float32)
        if weights.dims and losses.dims is not None and len(weights.dims) != len(losses.dims):
            raise ValueError(
                "weights can not be broadcast to values. "
                f"values.shape={losses.shape}. weights.shape={weights.shape}."
            )
        loss = v2.cast(losses, v2.float32) * weights
        if reduction != Reduction.NONE:
            loss = v2.reduce_sum(loss)
        if reduction in _COUNTS:
            count = v2.reduce_sum(_COUNTS[reduction](v2.broadcast_to(weights, v2.shape(losses))))
            loss = math.divide_no_nan(loss, count, "value")
        loss = v2.cast(loss, losses.dtype)
    add_loss(loss, loss_collection)
    return loss


def _weighted(usual_scope: str) -> Callable[[Callable[..., Tensor]], Any]:
    """Make a loss for a batch, from a function that gives the loss of each example."""

    def decorate(each: Callable[..., Tensor]) -> Any:
        def loss(
            weights: Any, scope: Name, loss_collection: Name, reduction: str, **given: Any
        ) -> Any:
            with current.mode.name_scope(scope or usual_scope) as scope:
                losses = each(**given)
            return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)

        own = parameters_of(each)
        shared = f"scope=None, loss_collection={_LOSSES!r}, reduction={_USUAL!r}"
        return taking(", ".join([*own[:2], "weights=1.0", *own[2:], shared]), each, loss)

    return decorate


def _alike(labels: TensorLike, predictions: TensorLike, dtype: Any = None) -> tuple[Tensor, Tensor]:
    if labels is None or predictions is None:
        raise ValueError("Arguments `labels` and `predictions` must not be None.")
    predictions = (
        v2.convert_to_tensor(predictions) if dtype is None else v2.cast(predictions, dtype)
    )
    labels = v2.cast(labels, predictions.dtype)
    if not predictions.shape.is_compatible_with(labels.shape):
        words = f"Shapes {predictions.shape} and {labels.shape} are incompatible"
        raise failure(ValueError, words, "The predictions and the labels must have one shape.")
    return labels, predictions


@_weighted("mean_squared_error")
def mean_squared_error(labels: TensorLike, predictions: TensorLike) -> Tensor:
    """The mean of the squares of the errors.

    >>> tf.compat.v1.losses.mean_squared_error([1.0, 2.0], [1.0, 4.0]).numpy()
    np.float32(2.0)
    """
    return math.squared_difference(*_alike(labels, predictions, v2.float32))


@_weighted("absolute_difference")
def absolute_difference(labels: TensorLike, predictions: TensorLike) -> Tensor:
    """The mean size of the errors."""
    return v2.abs(v2.subtract(*_alike(labels, predictions, v2.float32)))


@_weighted("huber_loss")
def huber_loss(labels: TensorLike, predictions: TensorLike, delta: float = 1.0) -> Tensor:
    """Half the square of an error up to `delta`, and beyond that a straight line."""
    error = v2.abs(v2.subtract(*_alike(labels, predictions, v2.float32)))
    near = v2.minimum(error, delta)
    return near * (error - near / 2)


@_weighted("log_loss")
def log_loss(labels: TensorLike, predictions: TensorLike, epsilon: float = 1e-7) -> Tensor:
    """The cross-entropy of yes-or-no labels and predicted chances."""
    yes, chance = _alike(labels, predictions, v2.float32)
    return -yes * math.log(chance + epsilon) - (1 - yes) * math.log(1 - chance + epsilon)


@_weighted("hinge_loss")
def hinge_loss(labels: TensorLike, logits: TensorLike) -> Tensor:
    """How far each logit falls short of 1 for a label of 1, or of -1 for a label of 0."""
    labels, logits = _alike(labels, logits, v2.float32)
    return nn.relu(1 - (2 * labels - 1) * logits)


@_weighted("sigmoid_cross_entropy_loss")
def sigmoid_cross_entropy(
    multi_class_labels: TensorLike, logits: TensorLike, label_smoothing: float = 0
) -> Tensor:
    """The mean cross-entropy of logits that each answer their own yes-or-no question."""
    labels, logits = _alike(multi_class_labels, logits)
    if label_smoothing:
        labels = labels * (1 - label_smoothing) + label_smoothing / 2
    return nn.sigmoid_cross_entropy_with_logits(labels, logits, "xentropy")


@_weighted("softmax_cross_entropy_loss")
def softmax_cross_entropy(
    onehot_labels: TensorLike, logits: TensorLike, label_smoothing: float = 0
) -> Tensor:
    """The mean cross-entropy of rows of logits, given one-hot labels.

    >>> tf.compat.v1.losses.softmax_cross_entropy([[0, 1], [1, 0]], [[90.0, 0.0]] * 2).numpy()
    np.float32(45.0)
    """
    labels, logits = _alike(onehot_labels, logits)
    if label_smoothing:
        classes = v2.cast(v2.shape(labels)[-1], labels.dtype)
        labels = labels * (1 - label_smoothing) + label_smoothing / classes
    return nn.softmax_cross_entropy_with_logits(v2.stop_gradient(labels), logits, -1, "xentropy")


def sparse_softmax_cross_entropy(
    labels: TensorLike,
    logits: TensorLike,
    weights: TensorLike = 1.0,
    scope: Name = None,
    loss_collection: Name = _LOSSES,
    reduction: str = _USUAL,
) -> Tensor:
    """The mean cross-entropy of rows of logits, given the number of each right class.

    >>> tf.compat.v1.losses.sparse_softmax_cross_entropy([1, 0], [[90.0, 0.0]] * 2).numpy()
    np.float32(45.0)
    """
    with current.mode.name_scope(scope or "sparse_softmax_cross_entropy_loss") as scope:
        logits = v2.convert_to_tensor(logits)
        rank = None if logits.dims is None else len(logits.dims) - 1
        labels, weights = without_last_one(labels, rank), without_last_one(weights, rank)
        each = nn.sparse_softmax_cross_entropy_with_logits(labels, logits, "xentropy")
    return compute_weighted_loss(each, weights, scope, loss_collection, reduction)


def add_loss(loss: Tensor, loss_collection: Name = _LOSSES) -> None:
    """Count a loss of your own in `get_total_loss`."""
    if loss_collection and not current.mode.eager:
        add_to_collection(loss_collection, loss)


def get_losses(scope: Name = None, loss_collection: str = _LOSSES) -> list[Tensor]:
    """The losses made so far."""
    return get_collection(loss_collection, scope)


def get_regularization_losses(scope: Name = None) -> list[Tensor]:
    """The penalty of each variable that has a regularizer."""
    return get_collection(GraphKeys.REGULARIZATION_LOSSES, scope)


def get_regularization_loss(scope: Name = None, name: str = "total_regularization_loss") -> Tensor:
    """The sum of the variables' penalties."""
    penalties = get_regularization_losses(scope)
    return v2.add_n(penalties, name) if penalties else v2.constant(0.0)


def get_total_loss(
    add_regularization_losses: bool = True, name: str = "total_loss", scope: Name = None
) -> Tensor:
    """The sum of the losses made so far, and of the variables' penalties."""
    penalties = get_regularization_losses(scope) if add_regularization_losses else []
    return v2.add_n(get_losses(scope) + penalties, name)

"""How surprised a classifier is by the right answer, computed safely from its raw scores."""

from typing import Any

import numpy as np

from tutorlib.core.dtypes import FLOATS
from tutorlib.core.errors import Mistake, failure
from tutorlib.core.op import Op
from tutorlib.core.rules import broadcast_dims
from tutorlib.core.shapes import bracketed, compatible, merged
from tutorlib.core.values import Array, Spec, Tensor, TensorLike
from tutorlib.language import tr
from tutorlib.ops.axes import without
from tutorlib.ops.composite import composite
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.elementwise.arithmetic import Mul
from tutorlib.ops.identity import cast
from tutorlib.ops.nn.activations import Softplus
from tutorlib.ops.nn.softmax import LogSoftmax, Softmax, exponentials, shifted, through_softmax
from tutorlib.ops.shape import ExpandDims
from tutorlib.ops.sums import add_along


def _infer_sparse(logits: Spec, labels: Spec) -> list[Spec]:
    if logits.dims == ():
        raise Mistake("`logits` cannot be a scalar.", running=ValueError)
    rows = None if logits.dims is None else logits.dims[:-1]
    if not compatible(rows, labels.dims):
        rule = "`labels.shape` must equal `logits.shape` except for the last dimension."
        if len(logits.dims) - 1 != len(labels.dims):
            rule = "`labels.shape.rank` must equal `logits.shape.rank - 1`."
        raise Mistake(
            f"{rule} Received: labels.shape={labels.dims} and logits.shape={logits.dims}",
            "The sparse loss takes one class number for each row of logits. For one-hot labels,\n"
            "use tf.nn.softmax_cross_entropy_with_logits.",
            running=ValueError,
        )
    return [Spec(merged(rows, labels.dims), logits.dtype), Spec(logits.dims, logits.dtype)]


def _sparse(logits: Array, labels: Array) -> tuple[Array, Array]:
    """The losses, and their gradient too: it comes almost free once the chances are known."""
    if logits.shape[:-1] != labels.shape:
        raise ValueError("shapes differ")
    classes = logits.shape[-1]
    scores = shifted(logits.reshape(labels.size, classes))
    try:
        places = np.ravel_multi_index((np.arange(labels.size), labels.ravel()), scores.shape)
    except ValueError:
        wrong = labels[(labels < 0) | (labels >= classes)].flat[0]
        raise Mistake(
            f"Received a label value of {wrong} which is outside the valid range of "
            f"[0, {classes}).",
            tr(
                "Classes count from 0, so {classes} logits in a row allow labels 0 to {last}.",
                classes=classes,
                last=classes - 1,
            ),
        ) from None
    chances = exponentials(scores)
    total = add_along(chances, -1, True)
    losses = np.log(total.ravel()) - scores.take(places)
    chances /= total
    chances.ravel()[places] -= 1
    return losses.reshape(labels.shape), chances.reshape(logits.shape)


def _logits_gradient(
    upstreams: list[Any], outs: list[Tensor], logits: Tensor, labels: Tensor, axis: int = -1
) -> Tensor | None:
    of_losses, of_slopes = upstreams
    first = None if of_losses is None else ExpandDims(of_losses, axis) * outs[1]
    if of_slopes is None:
        return first
    second = through_softmax(of_slopes, Softmax(logits, axis=axis), axis)
    return second if first is None else first + second


SparseSoftmaxCrossEntropyWithLogits = Op(
    "SparseSoftmaxCrossEntropyWithLogits", _sparse, infer=_infer_sparse,
    takes="features labels:index", dtypes=FLOATS, outputs=2,
    checks_shapes=True, fresh=True, skips_unused=True,
).gradient(_logits_gradient)  # fmt: skip


def _infer_dense(logits: Spec, labels: Spec, *, axis: int) -> list[Spec]:
    try:
        dims = broadcast_dims(logits.dims, labels.dims)
        if not compatible(dims, logits.dims):  # the labels may stretch, and the logits may not
            raise Mistake(f"Shapes {logits.dims} and {labels.dims} are incompatible")
    except Mistake as clash:
        raise Mistake(
            f"logits and labels must be broadcastable: logits_size={bracketed(logits.dims)} "
            f"labels_size={bracketed(labels.dims)}",
            "Each label must be a row as long as its row of logits. Make one with tf.one_hot, or\n"
            "give class numbers to tf.nn.sparse_softmax_cross_entropy_with_logits.",
            graph_words=clash.graph_words,
        ) from None
    dims = merged(Softmax.infer(logits, axis=axis).dims, dims)
    return [Spec(dims and without(dims, axis % len(dims)), logits.dtype), Spec(dims, logits.dtype)]


def _dense(logits: Array, labels: Array, *, axis: int) -> tuple[Array, Array]:
    """As in TensorFlow, the gradient takes it on trust that each label adds up to 1."""
    scores = shifted(logits, axis)
    chances = exponentials(scores)
    total = add_along(chances, axis, True)
    losses = add_along(labels * (np.log(total) - scores), axis, False)
    chances /= total
    chances -= labels
    return losses, chances


def _labels_gradient(
    upstreams: list[Any], outs: list[Tensor], logits: Tensor, labels: Tensor, axis: int
) -> Tensor:
    of_losses, of_slopes = upstreams
    if of_losses is None:
        return -of_slopes
    first = -ExpandDims(of_losses, axis) * LogSoftmax(logits, axis=axis)
    return first if of_slopes is None else first - of_slopes


SoftmaxCrossEntropyWithLogits = Op(
    "SoftmaxCrossEntropyWithLogits", _dense, infer=_infer_dense, takes="features labels",
    dtypes=FLOATS, outputs=2, broadcasts=True, checks_shapes=True, fresh=True, skips_unused=True,
).gradient(_logits_gradient, _labels_gradient)  # fmt: skip


def _check_given(labels: Any, logits: Any) -> None:
    if labels is None or logits is None:
        raise ValueError(
            f"Both `labels` and `logits` must be provided. Received: labels={labels} and "
            f"logits={logits}"
        )


@composite("SparseSoftmaxCrossEntropyWithLogits", names_result=False)
def sparse_softmax_cross_entropy_with_logits(
    labels: TensorLike, logits: TensorLike, name: str | None = None
) -> Tensor:
    """One loss for each row of logits, given the number of the right class.

    >>> tf.nn.sparse_softmax_cross_entropy_with_logits([0, 1], [[90.0, 0.0], [90.0, 0.0]]).numpy()
    array([ 0., 90.], dtype=float32)
    """
    _check_given(labels, logits)
    return SparseSoftmaxCrossEntropyWithLogits(logits, labels)[0]


@composite("softmax_cross_entropy_with_logits")
def softmax_cross_entropy_with_logits(
    labels: TensorLike, logits: TensorLike, axis: int = -1, name: str | None = None
) -> Tensor:
    """One loss for each row of logits, given a one-hot row, or a row of chances, as its label.

    >>> tf.nn.softmax_cross_entropy_with_logits([[0.0, 1.0]], [[90.0, 0.0]]).numpy()
    array([90.], dtype=float32)
    """
    _check_given(labels, logits)
    logits = convert_to_tensor(logits, name="logits")
    labels = cast(convert_to_tensor(labels, name="labels"), logits.dtype)
    return SoftmaxCrossEntropyWithLogits(logits, labels, axis=axis)[0]


@composite("logistic_loss")
def sigmoid_cross_entropy_with_logits(
    labels: Any = None, logits: Any = None, name: str | None = None
) -> Tensor:
    """One loss for each logit, when each answers its own yes-or-no question.

    >>> tf.nn.sigmoid_cross_entropy_with_logits([1.0, 0.0], [200.0, 200.0]).numpy()
    array([  0., 200.], dtype=float32)
    """
    _check_given(labels, logits)
    logits = convert_to_tensor(logits, name="logits")
    labels = convert_to_tensor(labels, name="labels")
    if not compatible(logits.dims, labels.dims):
        raise failure(
            ValueError,
            "`logits` and `labels` must have the same shape, received "
            f"({logits.shape} vs {labels.shape}).",
            "Give one label for each logit. A column of shape (n, 1) is not a vector (n,).",
        )
    # Weighing the two cases apart, rather than subtracting, keeps a tiny loss exact.
    return Mul(Softplus(-logits), labels) + Softplus(logits) * (1 - labels)


@composite("logistic_loss")
def weighted_cross_entropy_with_logits(
    labels: TensorLike,
    logits: TensorLike,
    pos_weight: Tensor | Array | float,
    name: str | None = None,
) -> Tensor:
    """`sigmoid_cross_entropy_with_logits`, in which a missed "yes" costs `pos_weight` times more.

    >>> tf.nn.weighted_cross_entropy_with_logits([1.0], [-200.0], pos_weight=2.0).numpy()
    array([400.], dtype=float32)
    """
    logits, labels = convert_to_tensor(logits), convert_to_tensor(labels)
    extra = Softplus(-logits) * labels * (pos_weight - 1)
    return sigmoid_cross_entropy_with_logits(labels, logits) + extra

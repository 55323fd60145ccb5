"""How surprised a classifier is by the right answer, computed safely from its raw scores."""

from typing import Any

import numpy as np

from tutorlib.core.dtypes import FLOATS
from tutorlib.core.errors import Mistake, explained
from tutorlib.core.op import Op
from tutorlib.core.shapes import bracketed, compatible, merged
from tutorlib.core.values import Array, Spec, Tensor, TensorLike
from tutorlib.ops.activations import Softplus
from tutorlib.ops.composite import composite
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.identity import cast
from tutorlib.ops.reduce import Sum
from tutorlib.ops.shape import ExpandDims
from tutorlib.ops.softmax import LogSoftmax, Softmax, shifted, through_softmax, totals


def _infer_sparse(logits: Spec, labels: Spec) -> list[Spec]:
    if logits.dims == ():
        raise Mistake("`logits` cannot be a scalar.", running=ValueError)
    rows = None if logits.dims is None else logits.dims[:-1]
    if not compatible(rows, labels.dims):
        rule = "`labels.shape` must equal `logits.shape` except for the last dimension."
        if len(rows) != len(labels.dims):
            rule = "`labels.shape.rank` must equal `logits.shape.rank - 1`."
        raise Mistake(
            f"{rule} Received: labels.shape={labels.dims} and logits.shape={logits.dims}",
            "The sparse loss takes one class number for each row of logits. For one-hot labels,",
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
            f"Classes count from 0, so {classes} logits in a row allow labels 0 to {classes - 1}.",
        ) from None
    chances = np.exp(scores, order="C")
    total = totals(chances)
    losses = np.log(total.ravel()) - scores.take(places)
    chances /= total
    chances.ravel()[places] -= 1
    return losses.reshape(labels.shape), chances.reshape(logits.shape)


def _sparse_gradient(upstreams: list[Any], outs: list[Tensor], logits: Tensor, _: Tensor) -> Tensor:
    of_losses, of_slopes = upstreams
    first = None if of_losses is None else ExpandDims(of_losses, -1) * outs[1]
    if of_slopes is None:
        return first
    second = through_softmax(of_slopes, Softmax(logits, axis=-1))
    return second if first is None else first + second


SparseSoftmaxCrossEntropyWithLogits = Op(
    "SparseSoftmaxCrossEntropyWithLogits", _sparse, infer=_infer_sparse,
    takes="features labels:index", dtypes=FLOATS, outputs=2,
    checks_shapes=True, fresh=True, skips_unused=True,
).gradient(_sparse_gradient)  # fmt: skip


def _check_given(labels: Any, logits: Any) -> None:
    if labels is None or logits is None:
        raise ValueError(
            f"Both `labels` and `logits` must be provided. Received: labels={labels} and "
            f"logits={logits}"
        )


@composite("SparseSoftmaxCrossEntropyWithLogits")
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
    ours, theirs = logits.dims, labels.dims
    if (
        ours
        and theirs
        and axis == -1
        and not compatible(ours[-1:], theirs[-1:])
        and theirs[-1] != 1
    ):
        raise Mistake(
            f"logits and labels must be broadcastable: logits_size={bracketed(ours)} "
            f"labels_size={bracketed(theirs)}",
            "Each label must be a row as long as its row of logits. Make one with tf.one_hot, or",
            "give class numbers to tf.nn.sparse_softmax_cross_entropy_with_logits.",
            graph_words=f"Dimensions must be equal, but are {ours[-1]} and {theirs[-1]}",
        ).raised_now("SoftmaxCrossEntropyWithLogits")
    return 0 - Sum(labels * LogSoftmax(logits, axis=axis), axis, keepdims=False)


@composite("logistic_loss")
def sigmoid_cross_entropy_with_logits(
    labels: TensorLike = None, logits: TensorLike = None, name: str | None = None
) -> Tensor:
    """One loss for each logit, when each answers its own yes-or-no question.

    >>> tf.nn.sigmoid_cross_entropy_with_logits([1.0, 0.0], [200.0, 200.0]).numpy()
    array([  0., 200.], dtype=float32)
    """
    _check_given(labels, logits)
    logits = convert_to_tensor(logits, name="logits")
    labels = convert_to_tensor(labels, name="labels")
    if not compatible(logits.dims, labels.dims):
        raise ValueError(
            explained(
                "`logits` and `labels` must have the same shape, received "
                f"({logits.shape} vs {labels.shape}).",
                "Give one label for each logit. A column of shape (n, 1) is not a vector (n,).",
            )
        )
    # Weighing the two cases apart, rather than subtracting, keeps a tiny loss exact.
    return Softplus(-logits) * labels + Softplus(logits) * (1 - labels)

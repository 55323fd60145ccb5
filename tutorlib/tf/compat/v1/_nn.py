"""The neural-network functions whose arguments or meaning were different in TensorFlow 1."""

from typing import Any

from tutorlib import tf as v2
from tutorlib.core.errors import failure
from tutorlib.core.values import Tensor, TensorLike
from tutorlib.ops.composite import composite
from tutorlib.tf import nn
from tutorlib.tf.compat.v1._arguments import adapted, either

Name = str | None

softmax = adapted(nn.softmax, "logits, axis=None, name=None, dim=None")
log_softmax = adapted(nn.log_softmax, "logits, axis=None, name=None, dim=None")
softmax_cross_entropy_with_logits_v2 = adapted(
    nn.softmax_cross_entropy_with_logits,
    "labels, logits, axis=None, name=None, dim=None",
    "softmax_cross_entropy_with_logits_v2",
)
sparse_softmax_cross_entropy_with_logits = adapted(
    nn.sparse_softmax_cross_entropy_with_logits, "labels=None, logits=None, name=None"
)
moments = adapted(nn.moments, "x, axes, shift=None, name=None, keep_dims=None, keepdims=None")
embedding_lookup = adapted(
    nn.embedding_lookup,
    "params, ids, partition_strategy='mod', name=None, validate_indices=True, max_norm=None",
)
conv1d = adapted(
    nn.conv1d,
    "value=None, filters=None, stride=None, padding=None, use_cudnn_on_gpu=None, "
    "data_format=None, name=None, input=None, dilations=None",
)
conv2d = adapted(
    nn.conv2d,
    "input, filter=None, strides=None, padding=None, use_cudnn_on_gpu=True, "
    "data_format='NHWC', dilations=None, name=None, filters=None",
)
conv2d_transpose = adapted(
    nn.conv2d_transpose,
    "value=None, filter=None, output_shape=None, strides=None, padding='SAME', "
    "data_format='NHWC', name=None, input=None, filters=None, dilations=None",
)

_POOLING = "value, ksize, strides, padding, data_format='NHWC', name=None, input=None"
max_pool = adapted(nn.max_pool, _POOLING)
avg_pool = avg_pool2d = adapted(nn.avg_pool, _POOLING)


def dropout(
    x: TensorLike,
    keep_prob: Tensor | float | None = None,
    noise_shape: Any = None,
    seed: int | None = None,
    name: Name = None,
    rate: TensorLike | None = None,
) -> Tensor:
    """Keep each value with chance `keep_prob`, and scale those up. Today's `rate` is the opposite.

    >>> set(tf.compat.v1.nn.dropout(tf.ones([100]), keep_prob=0.25).numpy().tolist())
    {0.0, 4.0}
    """
    rate = either("rate", rate, "keep_prob", None if keep_prob is None else 1.0 - keep_prob)
    if rate is None:
        raise ValueError("`rate` must be provided. Received: rate=None")
    if isinstance(keep_prob, int | float) and not 0 < keep_prob <= 1:
        words = f"`rate` must be a scalar tensor or a float in the range [0, 1). Received: {rate=}"
        advice = f"keep_prob is the share that is kept: above 0, and at most 1. It is {keep_prob}."
        raise failure(ValueError, words, advice)
    return nn.dropout(x, rate, noise_shape, seed, name)


def softmax_cross_entropy_with_logits(
    labels: TensorLike | None = None,
    logits: Any = None,
    dim: int = -1,
    name: Name = None,
    axis: int | None = None,
) -> Tensor:
    """As `softmax_cross_entropy_with_logits_v2`, but no gradient flows into the labels.

    >>> tf.compat.v1.nn.softmax_cross_entropy_with_logits(labels=[0, 1.0], logits=[90, 0.0]).numpy()
    np.float32(90.0)
    """
    fixed: Any = None if labels is None else v2.stop_gradient(labels, "labels_stop_gradient")
    name = name or "softmax_cross_entropy_with_logits_sg"
    return nn.softmax_cross_entropy_with_logits(fixed, logits, dim if axis is None else axis, name)


def in_top_k(predictions: TensorLike, targets: TensorLike, k: int, name: Name = None) -> Tensor:
    """Is each target among the k highest predictions? Today the targets come first."""
    return nn.in_top_k(targets, predictions, k, name)


@composite("xw_plus_b")
def xw_plus_b(x: TensorLike, weights: TensorLike, biases: TensorLike, name: Name = None) -> Tensor:
    """A whole layer without its activation: x @ weights + biases."""
    return nn.bias_add(v2.matmul(x, weights), biases)

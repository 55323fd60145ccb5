"""The neural-network functions whose arguments or meaning were different in TensorFlow 1."""

from typing import Any

from tutorlib import tf as v2
from tutorlib.core.errors import explained
from tutorlib.core.values import Tensor, TensorLike
from tutorlib.ops.composite import composite
from tutorlib.tf import nn, random
from tutorlib.tf.compat.v1._arguments import either

Name = str | None


def dropout(
    x: TensorLike,
    keep_prob: TensorLike = None,
    noise_shape: Any = None,
    seed: int | None = None,
    name: Name = None,
    rate: TensorLike = None,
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
        raise ValueError(explained(words, advice))
    return nn.dropout(x, rate, noise_shape, seed, name)


def softmax(logits: TensorLike, axis: Any = None, name: Name = None, dim: Any = None) -> Tensor:
    """Turn scores into chances that add up to 1. `dim` is the old name for `axis`.

    >>> tf.compat.v1.nn.softmax([0.0, 0.0]).numpy()
    array([0.5, 0.5], dtype=float32)
    """
    return nn.softmax(logits, either("axis", axis, "dim", dim), name)


def log_softmax(logits: TensorLike, axis: Any = None, name: Name = None, dim: Any = None) -> Tensor:
    """The logarithm of softmax. `dim` is the old name for `axis`."""
    return nn.log_softmax(logits, either("axis", axis, "dim", dim), name)


def softmax_cross_entropy_with_logits_v2(
    labels: TensorLike, logits: TensorLike, axis: Any = None, name: Name = None, dim: Any = None
) -> Tensor:
    """One loss for each row of logits, given a one-hot row, or a row of chances, as its label.

    >>> tf.compat.v1.nn.softmax_cross_entropy_with_logits_v2([[0.0, 1.0]], [[90.0, 0.0]]).numpy()
    array([90.], dtype=float32)
    """
    axis = either("axis", axis, "dim", dim)
    return nn.softmax_cross_entropy_with_logits(labels, logits, -1 if axis is None else axis, name)


def softmax_cross_entropy_with_logits(
    labels: TensorLike = None,
    logits: TensorLike = None,
    dim: int = -1,
    name: Name = None,
    axis: int | None = None,
) -> Tensor:
    """As `softmax_cross_entropy_with_logits_v2`, but no gradient flows into the labels.

    >>> tf.compat.v1.nn.softmax_cross_entropy_with_logits(labels=[0, 1.0], logits=[90, 0.0]).numpy()
    np.float32(90.0)
    """
    fixed = None if labels is None else v2.stop_gradient(labels, "labels_stop_gradient")
    name = name or "softmax_cross_entropy_with_logits_sg"
    return nn.softmax_cross_entropy_with_logits(fixed, logits, dim if axis is None else axis, name)


def sparse_softmax_cross_entropy_with_logits(
    labels: TensorLike = None, logits: TensorLike = None, name: Name = None
) -> Tensor:
    """One loss for each row of logits, given the number of the right class as its label."""
    return nn.sparse_softmax_cross_entropy_with_logits(labels, logits, name)


def conv2d(
    input: TensorLike,
    filter: TensorLike = None,
    strides: Any = None,
    padding: Any = None,
    use_cudnn_on_gpu: bool = True,
    data_format: str = "NHWC",
    dilations: Any = None,
    name: Name = None,
    filters: TensorLike = None,
) -> Tensor:
    """Slide filters over a batch of images. `filter` is the old name for `filters`.

    >>> images, filters = tf.ones([1, 5, 5, 1]), tf.ones([3, 3, 1, 8])
    >>> tf.compat.v1.nn.conv2d(images, filters, [1, 1, 1, 1], "VALID").shape
    TensorShape([1, 3, 3, 8])
    """
    filters = either("filters", filters, "filter", filter)
    return nn.conv2d(input, filters, strides, padding, data_format, dilations, name)


def conv1d(
    value: TensorLike = None,
    filters: TensorLike = None,
    stride: Any = None,
    padding: Any = None,
    use_cudnn_on_gpu: bool | None = None,
    data_format: str | None = None,
    name: Name = None,
    input: TensorLike = None,
    dilations: Any = None,
) -> Tensor:
    """Slide filters along a batch of sequences."""
    input = either("input", input, "value", value)
    return nn.conv1d(input, filters, stride, padding, data_format or "NWC", dilations, name)


def conv2d_transpose(
    value: TensorLike = None,
    filter: TensorLike = None,
    output_shape: Any = None,
    strides: Any = None,
    padding: Any = "SAME",
    data_format: str = "NHWC",
    name: Name = None,
    input: TensorLike = None,
    filters: TensorLike = None,
    dilations: Any = None,
) -> Tensor:
    """Run a convolution backwards, which makes images larger."""
    given = either("input", input, "value", value), either("filters", filters, "filter", filter)
    return nn.conv2d_transpose(*given, output_shape, strides, padding, data_format, dilations, name)


def max_pool(
    value: TensorLike,
    ksize: Any,
    strides: Any,
    padding: Any,
    data_format: str = "NHWC",
    name: Name = None,
    input: TensorLike = None,
) -> Tensor:
    """Keep the largest value of each window of an image.

    >>> tf.compat.v1.nn.max_pool(tf.ones([1, 4, 4, 1]), [1, 2, 2, 1], [1, 2, 2, 1], "SAME").shape
    TensorShape([1, 2, 2, 1])
    """
    value = either("input", input, "value", value)
    return nn.max_pool2d(value, ksize, strides, padding, data_format, name or "MaxPool")


def avg_pool(
    value: TensorLike,
    ksize: Any,
    strides: Any,
    padding: Any,
    data_format: str = "NHWC",
    name: Name = None,
    input: TensorLike = None,
) -> Tensor:
    """Keep the average of each window of an image."""
    value = either("input", input, "value", value)
    return nn.avg_pool2d(value, ksize, strides, padding, data_format, name or "AvgPool")


def embedding_lookup(
    params: TensorLike,
    ids: TensorLike,
    partition_strategy: str = "mod",
    name: Name = None,
    validate_indices: bool = True,
    max_norm: Any = None,
) -> Tensor:
    """The row of a table for each id."""
    return nn.embedding_lookup(params, ids, max_norm, name)


def in_top_k(predictions: TensorLike, targets: TensorLike, k: int, name: Name = None) -> Tensor:
    """Is each target among the k highest predictions? Today the targets come first."""
    return nn.in_top_k(targets, predictions, k, name)


def moments(
    x: TensorLike,
    axes: Any,
    shift: Any = None,
    name: Name = None,
    keep_dims: bool | None = None,
    keepdims: bool | None = None,
) -> Any:
    """The mean and the variance along some axes."""
    return nn.moments(
        x, axes, shift, bool(either("keepdims", keepdims, "keep_dims", keep_dims)), name
    )


@composite("xw_plus_b")
def xw_plus_b(x: TensorLike, weights: TensorLike, biases: TensorLike, name: Name = None) -> Tensor:
    """A whole layer without its activation: x @ weights + biases."""
    return nn.bias_add(v2.matmul(x, weights), biases)


def multinomial(
    logits: TensorLike,
    num_samples: TensorLike,
    seed: int | None = None,
    name: Name = None,
    output_dtype: Any = None,
) -> Tensor:
    """The old name for tf.random.categorical."""
    return random.categorical(logits, num_samples, output_dtype, seed, name)

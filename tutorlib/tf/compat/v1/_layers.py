"""Functions that each make a layer's variables and its nodes, as they did in TensorFlow 1.15."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from tutorlib import tf as v2
from tutorlib.core.context import current
from tutorlib.core.errors import failure
from tutorlib.core.values import Tensor, TensorLike
from tutorlib.engine.graphs.settings import GraphKeys
from tutorlib.engine.graphs.variable_scopes import variable_scope
from tutorlib.ops.shape import shape_of
from tutorlib.tf import nn
from tutorlib.tf.compat.v1._graphs import add_to_collection
from tutorlib.tf.compat.v1._initializers import Ones, Zeros
from tutorlib.tf.compat.v1._variables import get_variable

Name = str | None
Activation = Callable[[Tensor], Tensor] | None


def _scope(name: Name, kind: str, reuse: Any) -> AbstractContextManager[Any]:
    """Unnamed layers are numbered: dense, dense_1. With `reuse`, the first of them is meant."""
    return variable_scope(name or (kind if reuse else None), kind, reuse=reuse)


def _checked(inputs: TensorLike, kind: str, least_rank: int, most_rank: float = math.inf) -> Tensor:
    inputs = v2.convert_to_tensor(inputs)
    rank = inputs.shape.rank
    if rank is None or not least_rank <= rank <= most_rank:
        wanted = f"{'ndim' if most_rank == least_rank else 'min_ndim'}={least_rank}"
        raise failure(
            ValueError,
            f"Input 0 of layer {kind} is incompatible with the layer: expected {wanted}, "
            f"found ndim={rank}. Full shape received: {inputs.shape}",
            "The first axis counts the examples. Give a placeholder a shape like [None, 3].",
        )
    return inputs


def _width(inputs: Tensor, kind: str, axis: int = -1) -> int:
    if inputs.dims[axis] is None:
        words = f"The last dimension of the inputs to `{kind}` should be defined. Found `None`."
        raise failure(ValueError, words, "It sets the size of the layer's variables.")
    return inputs.dims[axis]


def _activated(outputs: Tensor, activation: Any, regularizer: Any) -> Tensor:
    if isinstance(activation, str):
        from tutorlib.keras import activations

        activation = activations.get(activation)
    outputs = outputs if activation is None else activation(outputs)
    if regularizer is not None:
        penalty = regularizer(outputs) / v2.cast(v2.shape(outputs)[0], outputs.dtype)
        add_to_collection(GraphKeys.REGULARIZATION_LOSSES, penalty)
    return outputs


def dense(
    inputs: TensorLike,
    units: int,
    activation: Activation = None,
    use_bias: bool = True,
    kernel_initializer: Any = None,
    bias_initializer: Any = Zeros,
    kernel_regularizer: Any = None,
    bias_regularizer: Any = None,
    activity_regularizer: Any = None,
    kernel_constraint: Any = None,
    bias_constraint: Any = None,
    trainable: bool = True,
    name: Name = None,
    reuse: Any = None,
) -> Tensor:
    """A fully connected layer: activation(inputs @ kernel + bias).

    >>> with tf.Graph().as_default():
    ...     tf.compat.v1.layers.dense(tf.ones([5, 3]), 2, tf.nn.relu)
    <tf.Tensor 'dense/Relu:0' shape=(5, 2) dtype=float32>
    """
    with _scope(name, "dense", reuse):
        x = _checked(inputs, "dense", 2)
        kernel = get_variable(
            "kernel", [_width(x, "Dense"), int(units)], x.dtype, kernel_initializer,
            kernel_regularizer, trainable, constraint=kernel_constraint,
        )  # fmt: skip
        bias = use_bias and get_variable(
            "bias", [int(units)], x.dtype, bias_initializer,
            bias_regularizer, trainable, constraint=bias_constraint,
        )  # fmt: skip
        y = v2.matmul(x, kernel)
        return _activated(nn.bias_add(y, bias) if use_bias else y, activation, activity_regularizer)


def _pair(size: Any) -> list[int]:
    return list(size) if isinstance(size, list | tuple) else [size, size]


def _layout(data_format: str) -> str:
    layouts = {"channels_last": "NHWC", "channels_first": "NCHW"}
    if data_format not in layouts:
        raise ValueError(f"`data_format` must be one of {list(layouts)}. Received: {data_format}")
    return layouts[data_format]


def conv2d(
    inputs: TensorLike,
    filters: int,
    kernel_size: Any,
    strides: Any = (1, 1),
    padding: str = "valid",
    data_format: str = "channels_last",
    dilation_rate: Any = (1, 1),
    activation: Activation = None,
    use_bias: bool = True,
    kernel_initializer: Any = None,
    bias_initializer: Any = Zeros,
    kernel_regularizer: Any = None,
    bias_regularizer: Any = None,
    activity_regularizer: Any = None,
    kernel_constraint: Any = None,
    bias_constraint: Any = None,
    trainable: bool = True,
    name: Name = None,
    reuse: Any = None,
) -> Tensor:
    """A layer that slides `filters` small windows of weights over a batch of images.

    >>> with tf.Graph().as_default():
    ...     tf.compat.v1.layers.conv2d(tf.ones([1, 5, 5, 1]), filters=8, kernel_size=3).shape
    TensorShape([1, 3, 3, 8])
    """
    with _scope(name, "conv2d", reuse):
        x, layout = _checked(inputs, "conv2d", 4, 4), _layout(data_format)
        shape = [*_pair(kernel_size), _width(x, "Conv2D", layout.index("C")), filters]
        kernel = get_variable(
            "kernel", shape, x.dtype, kernel_initializer,
            kernel_regularizer, trainable, constraint=kernel_constraint,
        )  # fmt: skip
        bias = use_bias and get_variable(
            "bias", [filters], x.dtype, bias_initializer,
            bias_regularizer, trainable, constraint=bias_constraint,
        )  # fmt: skip
        y = nn.conv2d(x, kernel, _pair(strides), padding.upper(), layout, _pair(dilation_rate))
        y = nn.bias_add(y, bias, layout) if use_bias else y
        return _activated(y, activation, activity_regularizer)


def _pooling(kind: str, pool: Callable[..., Tensor], node: str, doc: str) -> Callable[..., Tensor]:
    def layer(
        inputs: TensorLike,
        pool_size: Any,
        strides: Any,
        padding: str = "valid",
        data_format: str = "channels_last",
        name: Name = None,
    ) -> Tensor:
        with current.mode.name_scope(name or kind):
            x, layout = _checked(inputs, kind, 4, 4), _layout(data_format)
            return pool(x, _pair(pool_size), _pair(strides), padding.upper(), layout, node)

    layer.__name__, layer.__qualname__, layer.__doc__ = kind, kind, doc
    return layer


max_pooling2d = _pooling(
    "max_pooling2d", nn.max_pool2d, "MaxPool", "Keep the largest value of each window of an image."
)
average_pooling2d = _pooling(
    "average_pooling2d", nn.avg_pool2d, "AvgPool", "Keep the average of each window of an image."
)


def flatten(inputs: TensorLike, name: Name = None) -> Tensor:
    """Make each example one row.

    >>> tf.compat.v1.layers.flatten(tf.ones([5, 2, 3])).shape
    TensorShape([5, 6])
    """
    with current.mode.name_scope(name or "flatten"):
        x = v2.convert_to_tensor(inputs)
        known = x.dims is not None and None not in x.dims[1:]
        return v2.reshape(x, [-1, math.prod(x.dims[1:])] if known else [shape_of(x)[0], -1])


def _by_phase(training: Any, learning: Callable[[], Any], predicting: Callable[[], Any]) -> Any:
    if v2.is_tensor(training):
        return v2.cond(training, learning, predicting)
    return learning() if training else predicting()


def dropout(
    inputs: TensorLike,
    rate: TensorLike = 0.5,
    noise_shape: Any = None,
    seed: int | None = None,
    training: Any = False,
    name: Name = None,
) -> Tensor:
    """Drop a share `rate` of the values while `training`, a boolean or a placeholder, is true.

    >>> tf.compat.v1.layers.dropout([1.0, 2.0], training=False).numpy()
    array([1., 2.], dtype=float32)
    """
    with current.mode.name_scope(name or "dropout"):
        x = v2.convert_to_tensor(inputs)
        return _by_phase(
            training, lambda: nn.dropout(x, rate, noise_shape, seed), lambda: v2.identity(x)
        )


def batch_normalization(
    inputs: TensorLike,
    axis: int = -1,
    momentum: float = 0.99,
    epsilon: float = 1e-3,
    center: bool = True,
    scale: bool = True,
    beta_initializer: Any = Zeros,
    gamma_initializer: Any = Ones,
    moving_mean_initializer: Any = Zeros,
    moving_variance_initializer: Any = Ones,
    beta_regularizer: Any = None,
    gamma_regularizer: Any = None,
    *,
    training: Any = False,
    trainable: bool = True,
    name: Name = None,
    reuse: Any = None,
    fused: bool | None = None,
) -> Tensor:
    """Give each feature a mean of 0 and a variance of 1, and then a learned scale and offset.

    Predictions use running averages. To keep them up to date, run the nodes in
    tf.get_collection(tf.GraphKeys.UPDATE_OPS) with each training step.
    """
    with _scope(name, "batch_normalization", reuse):
        x = _checked(inputs, "batch_normalization", 2)
        size, rank = _width(x, "BatchNormalization", axis), len(x.dims)
        others = [other for other in range(rank) if other != axis % rank]

        def make(
            name: str, initializer: Any, regularizer: Any = None, learned: bool = False
        ) -> Any:
            return get_variable(name, [size], x.dtype, initializer, regularizer, learned)

        def aligned(values: Any) -> Any:
            shape = [1 if other in others else size for other in range(rank)]
            return None if values is None else v2.reshape(values, shape)

        gamma = make("gamma", gamma_initializer, gamma_regularizer, trainable) if scale else None
        beta = make("beta", beta_initializer, beta_regularizer, trainable) if center else None
        running = [
            make("moving_mean", moving_mean_initializer),
            make("moving_variance", moving_variance_initializer),
        ]
        used = _by_phase(
            training, lambda: list(nn.moments(x, others)), lambda: [v.value() for v in running]
        )
        if v2.is_tensor(training) or training:
            for average, latest in zip(running, used, strict=True):
                update = average.assign_sub((average - latest) * (1 - momentum), read_value=False)
                add_to_collection(GraphKeys.UPDATE_OPS, update)
        mean, variance, beta, gamma = map(aligned, [*used, beta, gamma])
        return nn.batch_normalization(x, mean, variance, beta, gamma, epsilon)

"""The bends that a network puts between its matrix products."""

import math

import numpy as np

from tutorlib.core.dtypes import FLOATS, INEXACT, REALS
from tutorlib.core.loops.formulas import Formula
from tutorlib.core.op import Op
from tutorlib.core.rules import broadcast
from tutorlib.core.values import Array, Tensor, TensorLike
from tutorlib.ops.composite import composite
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.elementwise.compare import SelectV2
from tutorlib.ops.elementwise.elementary import Erf
from tutorlib.ops.identity import cast
from tutorlib.ops.shortcuts import choose

__all__ = ["elu", "gelu", "leaky_relu", "log_sigmoid", "relu", "relu6", "selu", "sigmoid", "silu"]
__all__ += ["softplus", "softsign", "tanh"]

_MANY = 2**14  # values; on more, NumPy's clip is quicker than its maximum


def _relu(x: Array, out: Array | None = None) -> Array:
    if x.size < _MANY or x.dtype.char not in "fd" or type(x) is Formula:
        return np.maximum(x, x.dtype.type(0), out=out)
    result = x.clip(0, np.inf, out)
    return np.add(result, 0, result)  # -0 becomes 0


Relu = Op(
    "Relu", _relu,
    takes="features", dtypes=REALS, by_rows=True, writes_out=True,
).gradient(lambda upstream, out, x: ReluGrad(upstream, out))  # fmt: skip

ReluGrad: Op = Op(
    "ReluGrad", lambda upstream, x, out=None: np.multiply(upstream, x > x.dtype.type(0), out),
    infer=lambda *pair: broadcast(*pair), takes="gradients features", by_rows=True, writes_out=True,
).gradient(
    lambda upstream, out, inner, x: ReluGrad(upstream, x),
    lambda upstream, out, inner, x: upstream * 0,
)  # fmt: skip


def relu(features: TensorLike, name: str | None = None) -> Tensor:
    """Keep the positive values, and make the rest 0.

    >>> tf.nn.relu([-1.0, 2.0]).numpy()
    array([0., 2.], dtype=float32)
    """
    return Relu(features, name=name)


Relu6 = Op(
    "Relu6", lambda x: x.clip(0, 6).astype(x.dtype, copy=False),
    takes="features", dtypes=REALS, by_rows=True,
).gradient(lambda upstream, out, x: ReluGrad(ReluGrad(upstream, x), 6 - x))  # fmt: skip


def relu6(features: TensorLike, name: str | None = None) -> Tensor:
    """`relu`, with a ceiling of 6.

    >>> tf.nn.relu6([-1.0, 2.0, 9.0]).numpy()
    array([0., 2., 6.], dtype=float32)
    """
    return Relu6(features, name=name)


@composite("LeakyRelu")
def leaky_relu(features: TensorLike, alpha: float = 0.2, name: str | None = None) -> Tensor:
    """Keep the positive values, and shrink the rest by `alpha`.

    >>> tf.nn.leaky_relu([-10.0, 2.0]).numpy()
    array([-2.,  2.], dtype=float32)
    """
    x = convert_to_tensor(features)
    return LeakyRelu(
        cast(x, "float32") if x.dtype.is_integer else x, alpha=float(np.float32(alpha))
    )


LeakyRelu = Op(
    "LeakyRelu", lambda x, alpha: choose(x > 0, x, x * alpha).astype(x.dtype, copy=False),
    takes="features", dtypes=FLOATS, by_rows=True,
).gradient(lambda upstream, out, x, alpha: SelectV2(x > 0, upstream, upstream * alpha))  # fmt: skip

Elu = Op(
    "Elu", lambda x: _relu(x) + np.expm1(np.minimum(x, 0)),
    takes="features", dtypes=FLOATS, by_rows=True,
).gradient(lambda upstream, out, x: upstream * SelectV2(out < 0, out + 1, 1))  # fmt: skip


def elu(features: TensorLike, name: str | None = None) -> Tensor:
    """Keep the positive values, and bend the rest smoothly towards -1.

    >>> tf.nn.elu([-100.0, 2.0]).numpy()
    array([-1.,  2.], dtype=float32)
    """
    return Elu(features, name=name)


@composite("Selu")
def selu(features: TensorLike, name: str | None = None) -> Tensor:
    """`elu`, scaled so that values keep a mean near 0 and a spread near 1 from layer to layer.

    >>> tf.nn.selu([0.0]).numpy()
    array([0.], dtype=float32)
    """
    above, below = 1.0507009873554805, 1.7580993408473768  # the scale on each side of 0
    return LeakyRelu(-Elu(features), alpha=above / below) * -below


def _sigmoid(x: Array, out: Array | None = None) -> Array:
    below = np.exp(np.negative(x, out), out)
    below += 1
    return np.divide(1, below, out)


Sigmoid = Op("Sigmoid", _sigmoid, dtypes=INEXACT, by_rows=True, writes_out=True).gradient(
    lambda upstream, out, x: upstream * out * (1 - out)
)


def sigmoid(x: TensorLike, name: str | None = None) -> Tensor:
    """Squash each value to between 0 and 1, along an S-shaped curve.

    >>> tf.sigmoid([-1000.0, 0.0, 1000.0]).numpy()
    array([0. , 0.5, 1. ], dtype=float32)
    """
    return Sigmoid(x, name=name)


Tanh = Op("Tanh", np.tanh, dtypes=INEXACT).gradient(
    lambda upstream, out, x: upstream * (1 - out * out)
)


def tanh(x: TensorLike, name: str | None = None) -> Tensor:
    """Squash each value to between -1 and 1, along an S-shaped curve.

    >>> tf.tanh([-1000.0, 0.0, 1000.0]).numpy()
    array([-1.,  0.,  1.], dtype=float32)
    """
    return Tanh(x, name=name)


Softplus = Op(
    "Softplus", lambda x: _relu(x) + np.log1p(np.exp(-np.abs(x))),
    takes="features", dtypes=FLOATS, by_rows=True,
).gradient(lambda upstream, out, x: upstream * Sigmoid(x))  # fmt: skip


def softplus(features: TensorLike, name: str | None = None) -> Tensor:
    """A smooth `relu`: log(1 + exp(x)).

    >>> tf.nn.softplus([-1000.0, 1000.0]).numpy()
    array([   0., 1000.], dtype=float32)
    """
    return Softplus(features, name=name)


@composite("Softsign")
def softsign(features: TensorLike, name: str | None = None) -> Tensor:
    """Squash each value to between -1 and 1, more gently than `tanh`: x / (1 + |x|).

    >>> tf.nn.softsign([-1.0, 3.0]).numpy()
    array([-0.5 ,  0.75], dtype=float32)
    """
    x = convert_to_tensor(features)
    return x / (abs(x) + 1)


def silu(features: TensorLike, beta: float = 1.0) -> Tensor:
    """Each value times its own sigmoid. It is also called swish.

    >>> tf.nn.silu([0.0, 1000.0]).numpy()
    array([   0., 1000.], dtype=float32)
    """
    x = convert_to_tensor(features)
    return x * Sigmoid(x if beta == 1 else x * beta)


@composite("Gelu")
def gelu(features: TensorLike, approximate: bool = False, name: str | None = None) -> Tensor:
    """A smooth `relu`: each value times the chance that a bell curve falls below it.

    >>> tf.nn.gelu([0.0, 1000.0]).numpy()
    array([   0., 1000.], dtype=float32)
    """
    x = convert_to_tensor(features, name="features")
    if not x.dtype.is_floating:
        raise ValueError(f"`features.dtype` must be a floating point tensor. Received: {x.dtype}")
    if approximate:
        return 0.5 * x * (1 + Tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x)))
    return 0.5 * x * (1 + Erf(x * math.sqrt(0.5)))


@composite("LogSigmoid")
def log_sigmoid(x: TensorLike, name: str | None = None) -> Tensor:
    """The logarithm of `sigmoid`, which stays exact where that would round to 0.

    >>> tf.math.log_sigmoid(-1000.0).numpy()
    np.float32(-1000.0)
    """
    return -Softplus(-convert_to_tensor(x, name="x"))

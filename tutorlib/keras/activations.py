"""The functions that bend a layer's output, by the names that Keras gives them."""

import inspect
from collections.abc import Callable
from typing import Any

from tutorlib.core.values import Tensor, TensorLike
from tutorlib.keras.backend import to_floats
from tutorlib.keras.lookup import find
from tutorlib.keras.symbolic import symbolic_too
from tutorlib.ops.names import primitives as ops


def linear(x: Tensor) -> Tensor:
    """No activation: the values stay as they are.

    >>> tf.keras.activations.linear(3)
    3
    """
    return x


@symbolic_too
def relu(
    x: TensorLike, negative_slope: float = 0.0, max_value: Any = None, threshold: float = 0.0
) -> Tensor:
    """Replace negative values with zero.

    >>> tf.keras.activations.relu(tf.constant([-1.0, 2.0])).numpy()
    array([0., 2.], dtype=float32)
    """
    if not (negative_slope or threshold) and max_value is None:
        return ops.relu(x)
    x = to_floats(x)
    above = x if max_value is None else ops.minimum(x, max_value)
    return ops.where(x > threshold, above, (x - threshold) * negative_slope + 0.0)


@symbolic_too
def leaky_relu(x: TensorLike, negative_slope: float = 0.2) -> Tensor:
    """As relu, but a share of each negative value gets through.

    >>> tf.keras.activations.leaky_relu(tf.constant([-1.0, 2.0])).numpy()
    array([-0.2,  2. ], dtype=float32)
    """
    return ops.leaky_relu(x, negative_slope)


@symbolic_too
def elu(x: TensorLike, alpha: float = 1.0) -> Tensor:
    """Keep positive values, and curve negative ones towards -alpha.

    >>> tf.keras.activations.elu(tf.constant([-100.0, 2.0])).numpy()
    array([-1.,  2.], dtype=float32)
    """
    y = ops.elu(x)
    return y if alpha == 1 else ops.where(y > 0, y, y * alpha)


@symbolic_too
def gelu(x: TensorLike, approximate: bool = False) -> Tensor:
    """A smooth relu: each value times the chance that a bell curve falls below it.

    >>> tf.keras.activations.gelu(tf.constant([0.0, 10.0])).numpy()
    array([ 0., 10.], dtype=float32)
    """
    return ops.gelu(x, approximate)


@symbolic_too
def sigmoid(x: TensorLike) -> Tensor:
    """Squash each value between 0 and 1.

    >>> tf.keras.activations.sigmoid(tf.constant(0.0)).numpy()
    np.float32(0.5)
    """
    x = to_floats(x)
    return _remembering(ops.sigmoid(x), x)


@symbolic_too
def hard_sigmoid(x: TensorLike) -> Tensor:
    """A sigmoid made of straight lines, rising from -3 to 3.

    >>> tf.keras.activations.hard_sigmoid(tf.constant([-3.0, 0.0, 3.0])).numpy()
    array([0. , 0.5, 1. ], dtype=float32)
    """
    return ops.relu6(to_floats(x) + 3) / 6


@symbolic_too
def softmax(x: TensorLike, axis: int = -1) -> Tensor:
    """Turn scores into chances that add up to 1.

    >>> tf.keras.activations.softmax(tf.constant([[3.0, 3.0]])).numpy()
    array([[0.5, 0.5]], dtype=float32)
    """
    x = to_floats(x)
    return _remembering(ops.softmax(x, axis), x)


@symbolic_too
def log_softmax(x: TensorLike, axis: int = -1) -> Tensor:
    """The logarithm of softmax, computed safely.

    >>> tf.keras.activations.log_softmax(tf.constant([0.0, 500.0])).numpy()
    array([-500.,    0.], dtype=float32)
    """
    return ops.log_softmax(x, axis)


@symbolic_too
def tanh(x: TensorLike) -> Tensor:
    """Squash each value between -1 and 1.

    >>> tf.keras.activations.tanh(tf.constant([0.0, 50.0])).numpy()
    array([0., 1.], dtype=float32)
    """
    return ops.tanh(to_floats(x))


@symbolic_too
def exponential(x: TensorLike) -> Tensor:
    """e to the power of each value.

    >>> tf.keras.activations.exponential(tf.constant(0.0)).numpy()
    np.float32(1.0)
    """
    return ops.exp(to_floats(x))


def _same_as(op: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """A function of tf.nn that Keras offers just as it is, with no options."""

    def activation(x: TensorLike) -> Tensor:
        return op(x)

    activation.__name__ = activation.__qualname__ = op.__name__
    activation.__doc__ = (op.__doc__ or "").replace("tf.nn.", "tf.keras.activations.")
    return symbolic_too(activation)


relu6, selu, silu = _same_as(ops.relu6), _same_as(ops.selu), _same_as(ops.silu)
softplus, softsign = _same_as(ops.softplus), _same_as(ops.softsign)


def _remembering(chances: Any, logits: Tensor) -> Tensor:
    """A cross entropy is more exact if it can go back to the scores behind the chances."""
    chances._keras_logits = logits
    return chances


_FUNCTIONS = (
    *(linear, relu, leaky_relu, relu6, elu, selu, gelu, silu, sigmoid, hard_sigmoid, softmax),
    *(log_softmax, tanh, softplus, softsign, exponential),
)
_BY_NAME = {function.__name__: function for function in _FUNCTIONS} | {"swish": silu}
_LACKING = """celu glu hard_shrink hard_silu hard_swish hard_tanh log_sigmoid mish soft_shrink
    sparse_plus sparse_sigmoid sparsemax squareplus tanh_shrink threshold"""


def get(identifier: Any) -> Any:
    """The activation that a name stands for. None stands for `linear`.

    >>> tf.keras.activations.get("relu").__name__
    'relu'
    """
    return find("activation function", identifier, _BY_NAME, _LACKING) or linear


def serialize(activation: Any) -> Any:
    """An activation as a config should hold it: by name if it is Keras's own, or else itself.

    >>> tf.keras.activations.serialize(tf.keras.activations.relu)
    'relu'
    """
    name = getattr(activation, "__name__", "")
    is_own = name in _BY_NAME and inspect.unwrap(activation) is inspect.unwrap(_BY_NAME[name])
    return name if is_own else activation

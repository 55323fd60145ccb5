"""The layers that hold a matrix: Dense multiplies by it, and Embedding looks up its rows."""

from typing import Any

from tutorlib.core import dtypes
from tutorlib.core.errors import failure
from tutorlib.core.values import Tensor
from tutorlib.keras import activations
from tutorlib.keras.layers.base import Layer
from tutorlib.keras.layers.input_spec import InputSpec
from tutorlib.keras.layers.mistakes import positive_int
from tutorlib.keras.lookup import refuse, warn
from tutorlib.ops.names import primitives as ops


class KernelAndBias(Layer):
    """A layer that multiplies by a kernel in some way, adds a bias and applies an activation."""

    def __init__(
        self,
        activation: Any = None,
        use_bias: bool = True,
        kernel_initializer: Any = "glorot_uniform",
        bias_initializer: Any = "zeros",
        kernel_regularizer: Any = None,
        bias_regularizer: Any = None,
        activity_regularizer: Any = None,
        kernel_constraint: Any = None,
        bias_constraint: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(activity_regularizer=activity_regularizer, **kwargs)
        self.activation, self.use_bias = activations.get(activation), use_bias
        self._plan_weight("kernel", kernel_initializer, kernel_regularizer, kernel_constraint)
        self._plan_weight("bias", bias_initializer, bias_regularizer, bias_constraint)

    def _add_kernel_and_bias(self, kernel_shape: tuple[int, ...], outputs: int) -> None:
        self.kernel = self._add_planned("kernel", kernel_shape)
        self.bias = self._add_planned("bias", (outputs,)) if self.use_bias else None

    def _finish(self, product: Tensor) -> Tensor:
        total = product if self.bias is None else product + self.bias
        return total if self.activation is None else self.activation(total)

    def __getattr__(self, name: str) -> Any:
        if name in ("kernel", "bias"):
            raise failure(
                AttributeError,
                f"You must build the layer before accessing `{name}`.",
                "A layer makes its weights when it first sees an input. Call it once.",
            )
        return super().__getattr__(name)  # type: ignore[misc]


class Dense(KernelAndBias):
    """Connect every input to every unit: activation(inputs @ kernel + bias).

    >>> layer = tf.keras.layers.Dense(1, kernel_initializer="ones")
    >>> layer(tf.constant([[1.0, 2.0]])).numpy()
    array([[3.]], dtype=float32)
    """

    def __init__(
        self,
        units: int,
        activation: Any = None,
        use_bias: bool = True,
        kernel_initializer: Any = "glorot_uniform",
        bias_initializer: Any = "zeros",
        kernel_regularizer: Any = None,
        bias_regularizer: Any = None,
        activity_regularizer: Any = None,
        kernel_constraint: Any = None,
        bias_constraint: Any = None,
        **kwargs: Any,
    ) -> None:
        self.units = positive_int("units", units)
        super().__init__(
            activation, use_bias, kernel_initializer, bias_initializer, kernel_regularizer,
            bias_regularizer, activity_regularizer, kernel_constraint, bias_constraint, **kwargs,
        )  # fmt: skip
        self.input_spec = InputSpec(min_ndim=2)

    def build(self, input_shape: Any) -> None:
        self._add_kernel_and_bias((input_shape[-1], self.units), self.units)
        self.input_spec = InputSpec(min_ndim=2, axes={-1: input_shape[-1]})

    def call(self, inputs: Tensor, training: Any = None) -> Tensor:
        if inputs.dtype is not self._dtype:
            inputs = ops.cast(inputs, self._dtype)
        if inputs.dims is None or len(inputs.dims) == 2:
            return self._finish(ops.matmul(inputs, self.kernel))
        # One large product is much quicker than a stack of small ones.
        product = ops.matmul(ops.reshape(inputs, (-1, self.kernel.dims[0])), self.kernel)
        leading = [ops.size_along(inputs, axis) for axis in range(len(inputs.dims) - 1)]
        return self._finish(ops.reshape(product, [*leading, self.units]))


class Embedding(Layer):
    """Turn whole numbers below `input_dim`, such as the ids of words, into trainable vectors.

    >>> tf.keras.layers.Embedding(1000, 8)(tf.constant([[4, 20, 4]])).shape
    TensorShape([1, 3, 8])
    """

    def __init__(
        self,
        input_dim: int,
        output_dim: int,
        embeddings_initializer: Any = "uniform",
        embeddings_regularizer: Any = None,
        embeddings_constraint: Any = None,
        mask_zero: bool = False,
        weights: Any = None,
        **kwargs: Any,
    ) -> None:
        refuse("Embedding", mask_zero=mask_zero)
        if kwargs.pop("input_length", None) is not None:
            warn("Argument `input_length` is deprecated. Just remove it.")
        super().__init__(**{**kwargs, "autocast": False})
        self.input_dim = positive_int("input_dim", input_dim)
        self.output_dim = positive_int("output_dim", output_dim)
        options = embeddings_initializer, embeddings_regularizer, embeddings_constraint
        self._plan_weight("embeddings", *options)
        if weights is not None:
            self.build()
            self.set_weights(weights if isinstance(weights, list) else [weights])

    def build(self, input_shape: Any = None) -> None:
        if not self.built:
            self.embeddings = self._add_planned("embeddings", (self.input_dim, self.output_dim))

    def call(self, inputs: Tensor) -> Tensor:
        ids = inputs if inputs.dtype in dtypes.INDICES else ops.cast(inputs, dtypes.int32)
        return ops.gather(self.embeddings, ops.where(ids < 0, ids + self.input_dim, ids))

    def get_config(self) -> dict[str, Any]:
        return {key: value for key, value in super().get_config().items() if key != "weights"}

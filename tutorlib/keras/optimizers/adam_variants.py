"""Two relatives of Adam, written in ordinary ops as an optimizer of your own would be."""

from collections.abc import Callable, Sequence
from typing import Any

from tutorlib.core.values import Tensor
from tutorlib.keras.backend import to_tensor
from tutorlib.keras.optimizers.base import Optimizer
from tutorlib.keras.variable import Variable
from tutorlib.ops.indexing.indexed_slices import IndexedSlices
from tutorlib.ops.names import primitives as ops


def _each(function: Callable[[Tensor], Tensor], gradient: Any) -> Tensor:
    """In Keras, the rows for an id that comes twice go through the function before they add up."""
    if isinstance(gradient, IndexedSlices):
        return ops.convert_to_tensor(gradient.with_values(function(gradient.values)))
    return function(gradient)


class _AdamLike(Optimizer):
    _takes_sparse = True

    def __init__(
        self,
        learning_rate: Any = 0.001,
        beta_1: float = 0.9,
        beta_2: float = 0.999,
        epsilon: float = 1e-7,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate, **kwargs)
        self.beta_1, self.beta_2, self.epsilon = beta_1, beta_2, epsilon


class Adamax(_AdamLike):
    """Adam that divides by the largest recent gradient, in place of their typical size.

    >>> weight = tf.Variable(1.0)
    >>> _ = tf.keras.optimizers.Adamax(0.1).apply_gradients([(tf.constant(500.0), weight)])
    >>> round(float(weight), 3)
    0.9
    """

    _slot_names = ("momentum", "norm")

    def update_step(self, gradient: Tensor, variable: Any, learning_rate: Any) -> None:
        average, largest = self._slots[self._get_variable_index(variable)]
        step = ops.cast(self.iterations + 1, variable.dtype)
        average.assign_add((1 - self.beta_1) * (ops.convert_to_tensor(gradient) - average))
        largest.assign(ops.maximum(largest * self.beta_2, _each(ops.abs, gradient)))
        rate = to_tensor(learning_rate, variable.dtype) / (1 - self.beta_1**step)
        self.assign_sub(variable, rate * average / (largest + self.epsilon))


class Nadam(_AdamLike):
    """Adam that looks one step ahead along its average, as Nesterov's momentum does.

    >>> weight = tf.Variable(1.0)
    >>> _ = tf.keras.optimizers.Nadam(0.1).apply_gradients([(tf.constant(500.0), weight)])
    >>> round(float(weight), 3)
    0.894
    """

    _slot_names = ("momentum", "velocity")

    def build(self, variables: Sequence[Any]) -> None:
        if not self.built:
            super().build(variables)
            # The product of every momentum so far: the share of the average still at its start.
            self._unfilled = Variable("ones", (), variables[0].dtype if variables else None, False)
            self.variables.append(self._unfilled)

    def _momentum(self, steps_ahead: int, dtype: Any) -> Tensor:
        """It grows from about half of `beta_1` to all of it."""
        return self.beta_1 * (1 - 0.96 ** ops.cast(self.iterations + steps_ahead, dtype) / 2)

    def _update_all(self, grads: Sequence[Tensor], variables: Sequence[Any], rate: Any) -> None:
        self._unfilled.assign(self._unfilled * self._momentum(1, self._unfilled.dtype))
        super()._update_all(grads, variables, rate)

    def update_step(self, gradient: Tensor, variable: Any, learning_rate: Any) -> None:
        average, squares = self._slots[self._get_variable_index(variable)]
        squares.assign_add((1 - self.beta_2) * (_each(ops.square, gradient) - squares))
        gradient = ops.convert_to_tensor(gradient)
        average.assign_add((1 - self.beta_1) * (gradient - average))
        dtype = variable.dtype
        now, soon = self._momentum(1, dtype), self._momentum(2, dtype)
        unfilled, step = ops.cast(self._unfilled, dtype), ops.cast(self.iterations + 1, dtype)
        direction = (1 - now) / (1 - unfilled) * gradient + soon / (1 - unfilled * soon) * average
        size = ops.sqrt(squares / (1 - self.beta_2**step)) + self.epsilon
        self.assign_sub(variable, to_tensor(learning_rate, dtype) * direction / size)

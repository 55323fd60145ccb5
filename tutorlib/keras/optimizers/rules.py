"""The optimizers. Each picks one of the update rules, and says what state and settings it needs."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tutorlib.core.errors import failure
from tutorlib.core.op import Op
from tutorlib.core.values import Array, Tensor
from tutorlib.keras import initializers
from tutorlib.keras.backend import to_tensor
from tutorlib.keras.lookup import find
from tutorlib.keras.optimizers.adam_variants import Adamax, Nadam
from tutorlib.keras.optimizers.base import Optimizer
from tutorlib.ops.nn import updates


class _ByRule(Optimizer):
    _update: updates.Update

    def _settings(self, rate: Tensor) -> Sequence[Any]:
        """What the rule takes after its slots."""
        raise NotImplementedError

    def update_step(self, gradient: Tensor, variable: Any, learning_rate: Any) -> None:
        self._apply_rule([gradient], [variable], learning_rate)

    def _update_all(self, grads: Sequence[Tensor], variables: Sequence[Any], rate: Any) -> None:
        if type(self).update_step is _ByRule.update_step:
            self._apply_rule(grads, variables, rate)
        else:
            super()._update_all(grads, variables, rate)

    def _apply_rule(self, grads: Sequence[Tensor], variables: Sequence[Any], rate: Any) -> None:
        dtype, settings = None, []
        # Averages decay in every row of a table, even in those that a sparse gradient leaves out.
        every_row = self._update not in (updates.descent, updates.adagrad)
        for gradient, variable in zip(grads, variables, strict=True):
            if variable.dtype is not dtype:
                dtype = variable.dtype
                settings = [to_tensor(x, dtype) for x in self._settings(to_tensor(rate, dtype))]
            slots = self._slots[self._get_variable_index(variable)]
            self._update(
                variable, gradient, slots, settings, every_row=every_row, square_first=True
            )


class SGD(_ByRule):
    """Plain gradient descent, or with `momentum`, descent that gathers speed like a rolling ball.

    >>> weight = tf.Variable(1.0)
    >>> _ = tf.keras.optimizers.SGD(0.25).apply_gradients([(tf.constant(2.0), weight)])
    >>> weight.numpy()
    np.float32(0.5)
    """

    def __init__(
        self,
        learning_rate: Any = 0.01,
        momentum: float = 0.0,
        nesterov: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate, **kwargs)
        if not isinstance(momentum, float) or not 0 <= momentum <= 1:
            raise ValueError("`momentum` must be a float between [0, 1].")
        self.momentum, self.nesterov, self._update = momentum, nesterov, updates.descent
        if momentum:
            self._update = updates.nesterov if nesterov else updates.momentum
            self._slot_names = ("momentum",)

    def _settings(self, rate: Tensor) -> Sequence[Any]:
        # Keras keeps the velocity as the change itself, with the rate and the sign already in it.
        return (-1.0, self.momentum, -rate) if self._slot_names else (rate,)


def _adam_rate(rate: Array, steps_taken: Array, *, betas: tuple[float, float]) -> Array:
    first, second = np.array(betas, rate.dtype) ** rate.dtype.type(steps_taken + 1)
    return rate * np.sqrt(1 - second) / (1 - first)


# Adam's averages start at zero, so at first they are too small. This rate makes up for that.
AdamRate = Op("AdamRate", _adam_rate, takes="lr step:index", checks_shapes=True, fresh=True)


class Adam(_ByRule):
    """Descent along a running average of the gradients, with a step size for each weight.

    >>> weight = tf.Variable(1.0)
    >>> _ = tf.keras.optimizers.Adam(0.1).apply_gradients([(tf.constant(500.0), weight)])
    >>> round(float(weight), 3)
    0.9
    """

    def __init__(
        self,
        learning_rate: Any = 0.001,
        beta_1: float = 0.9,
        beta_2: float = 0.999,
        epsilon: float = 1e-7,
        amsgrad: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate, **kwargs)
        self.beta_1, self.beta_2, self.epsilon, self.amsgrad = beta_1, beta_2, epsilon, amsgrad
        self._update = updates.amsgrad if amsgrad else updates.adam
        self._slot_names = ("momentum", "velocity", "velocity_hat")[: 3 if amsgrad else 2]

    def _settings(self, rate: Tensor) -> Sequence[Any]:
        rate = AdamRate(rate, self.iterations, betas=(self.beta_1, self.beta_2))
        return rate, 1 - self.beta_1, 1 - self.beta_2, self.epsilon


class AdamW(Adam):
    """Adam that also shrinks every weight a little at each step.

    >>> tf.keras.optimizers.AdamW().weight_decay
    0.004
    """

    def __init__(
        self, learning_rate: Any = 0.001, weight_decay: float = 0.004, *args: Any, **kwargs: Any
    ) -> None:
        super().__init__(learning_rate, *args, weight_decay=weight_decay, **kwargs)


class RMSprop(_ByRule):
    """Descent in which each gradient is divided by the recent size of that weight's gradients.

    >>> weight = tf.Variable(1.0)
    >>> _ = tf.keras.optimizers.RMSprop(0.1).apply_gradients([(tf.constant(500.0), weight)])
    >>> round(float(weight), 3)
    0.684
    """

    def __init__(
        self,
        learning_rate: Any = 0.001,
        rho: float = 0.9,
        momentum: float = 0.0,
        epsilon: float = 1e-7,
        centered: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate, **kwargs)
        self.rho, self.momentum, self.epsilon, self.centered = rho, momentum, epsilon, centered
        self._slot_names = ("velocity", "average_gradient") if centered else ("velocity",)
        self._update = updates.centered_rmsprop if centered else updates.rmsprop
        if momentum:
            self._slot_names = ("momentum", *self._slot_names)
            self._update = (
                updates.centered_rmsprop_momentum if centered else updates.rmsprop_momentum
            )

    def _settings(self, rate: Tensor) -> Sequence[Any]:
        settings = (rate, 1 - self.rho, self.epsilon)
        return (*settings, self.momentum) if "momentum" in self._slot_names else settings


class Adagrad(_ByRule):
    """Descent whose steps shrink for the weights that have had large gradients so far.

    >>> weight = tf.Variable(1.0)
    >>> _ = tf.keras.optimizers.Adagrad(0.1).apply_gradients([(tf.constant(500.0), weight)])
    >>> round(float(weight), 3)
    0.9
    """

    _update, _slot_names = updates.adagrad, ("accumulator",)

    def __init__(
        self,
        learning_rate: Any = 0.001,
        initial_accumulator_value: float = 0.1,
        epsilon: float = 1e-7,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate, **kwargs)
        self.initial_accumulator_value, self.epsilon = initial_accumulator_value, epsilon
        self._slot_start = initializers.Constant(initial_accumulator_value)

    def _settings(self, rate: Tensor) -> Sequence[Any]:
        return rate, self.epsilon


class Adadelta(_ByRule):
    """As RMSprop, with each step also scaled by the size of that weight's recent steps.

    >>> tf.keras.optimizers.Adadelta().rho
    0.95
    """

    _update, _slot_names = updates.adadelta, ("accumulated_grad", "accumulated_delta_var")

    def __init__(
        self, learning_rate: Any = 0.001, rho: float = 0.95, epsilon: float = 1e-7, **kwargs: Any
    ) -> None:
        super().__init__(learning_rate, **kwargs)
        self.rho, self.epsilon = rho, epsilon

    def _settings(self, rate: Tensor) -> Sequence[Any]:
        return rate, 1 - self.rho, self.epsilon


_BY_NAME = {
    cls.__name__.lower(): cls
    for cls in (SGD, Adam, AdamW, Adamax, Nadam, RMSprop, Adagrad, Adadelta)
}


def get(identifier: Any) -> Any:
    """The optimizer that a name stands for, with its default settings.

    >>> type(tf.keras.optimizers.get("adam")).__name__
    'Adam'
    """
    if isinstance(identifier, type):
        identifier = identifier()
    if identifier is None or isinstance(identifier, Optimizer):
        return identifier
    if not isinstance(identifier, str):
        words = f"Could not interpret optimizer identifier: {identifier}"
        raise failure(ValueError, words, "Give a name such as 'adam', or a Keras optimizer.")
    return find("optimizer", identifier.lower(), _BY_NAME, "adafactor ftrl lamb lion")

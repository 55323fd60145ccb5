"""TensorFlow 1's optimizers. The arithmetic is in ops/nn/updates.py, which Keras's use too."""

from functools import partial
from typing import Any

from tutorlib.core.values import Tensor
from tutorlib.engine.variable import Variable
from tutorlib.ops.elementwise.arithmetic import sqrt
from tutorlib.ops.nn import updates
from tutorlib.tf.compat.v1._optimizer import Optimizer, setting


class GradientDescentOptimizer(Optimizer, home="tensorflow.python.training.gradient_descent"):
    """Subtract the gradient times the learning rate.

    >>> with tf.Graph().as_default(), tf.compat.v1.Session() as session:
    ...     weight = tf.Variable(3.0)
    ...     step = tf.compat.v1.train.GradientDescentOptimizer(0.25).minimize(weight * weight)
    ...     session.run(weight.initializer), session.run(step), session.run(weight)
    (None, None, np.float32(1.5))
    """

    def __init__(
        self, learning_rate: Any, use_locking: bool = False, name: str = "GradientDescent"
    ) -> None:
        super().__init__(use_locking, name)
        self._learning_rate, self._rule = learning_rate, updates.descent

    def _settings(self, variable: Variable) -> list[Tensor]:
        return [setting(self._learning_rate, variable, "learning_rate")]


class MomentumOptimizer(Optimizer, home="tensorflow.python.training.momentum"):
    """Gradient descent that keeps some of its speed from one step to the next.

    >>> weight = tf.Variable(3.0)
    >>> tf.compat.v1.train.MomentumOptimizer(0.25, 0.9).minimize(lambda: weight * weight)
    >>> weight.numpy()
    np.float32(1.5)
    """

    def __init__(
        self,
        learning_rate: Any,
        momentum: Any,
        use_locking: bool = False,
        name: str = "Momentum",
        use_nesterov: bool = False,
    ) -> None:
        super().__init__(use_locking, name)
        self._learning_rate, self._momentum = learning_rate, momentum
        self._rule = updates.nesterov if use_nesterov else updates.momentum
        self._first_slots = {"momentum": 0}

    def _settings(self, variable: Variable) -> list[Tensor]:
        return _tensors(
            variable, learning_rate=self._learning_rate, momentum=self._momentum, push=1
        )


class AdamOptimizer(Optimizer, home="tensorflow.python.training.adam"):
    """Follow a running average of the gradient, in steps of about `learning_rate` for each weight.

    >>> weight = tf.Variable(3.0)
    >>> tf.compat.v1.train.AdamOptimizer(0.5).minimize(lambda: weight * weight)
    >>> round(float(weight), 3)
    2.5
    """

    def __init__(
        self,
        learning_rate: Any = 0.001,
        beta1: Any = 0.9,
        beta2: Any = 0.999,
        epsilon: Any = 1e-8,
        use_locking: bool = False,
        name: str = "Adam",
    ) -> None:
        super().__init__(use_locking, name)
        self._lr, self._epsilon = learning_rate, epsilon
        self._betas = {"beta1_power": beta1, "beta2_power": beta2}
        self._rule, self._first_slots = partial(updates.adam, every_row=True), {"m": 0, "v": 0}

    def _create_slots(self, variables: list[Variable]) -> None:
        for name, beta in self._betas.items():
            if (key := (name, variables[0].graph)) not in self._others:
                self._others[key] = Variable(beta, trainable=False, name=name)
        super()._create_slots(variables)

    def _settings(self, variable: Variable) -> list[Tensor]:
        rate, epsilon = _tensors(variable, learning_rate=self._lr, epsilon=self._epsilon)
        beta1, beta2 = _tensors(variable, **self._betas)
        power1, power2 = [
            setting(self._others[name, variable.graph], variable, name) for name in self._betas
        ]
        # The averages start at zero, so at first they are too small. This makes up for that.
        return [rate * sqrt(1 - power2) / (1 - power1), 1 - beta1, 1 - beta2, epsilon]

    def _finish(self, variable: Variable) -> list[Any]:
        powers = [(self._others[name, variable.graph], beta) for name, beta in self._betas.items()]
        return [x.assign(x * setting(beta, x, "beta"), read_value=False) for x, beta in powers]


class RMSPropOptimizer(Optimizer, home="tensorflow.python.training.rmsprop"):
    """Divide each gradient by its typical size in recent steps.

    >>> weight = tf.Variable(1.0)
    >>> tf.compat.v1.train.RMSPropOptimizer(0.25).minimize(lambda: weight * 1)
    >>> weight.numpy()
    np.float32(0.75)
    """

    def __init__(
        self,
        learning_rate: Any,
        decay: Any = 0.9,
        momentum: Any = 0.0,
        epsilon: Any = 1e-10,
        use_locking: bool = False,
        centered: bool = False,
        name: str = "RMSProp",
    ) -> None:
        super().__init__(use_locking, name)
        self._learning_rate = learning_rate
        self._rest = {"decay": decay, "epsilon": epsilon, "momentum": momentum}
        self._rule = updates.centered_rmsprop_momentum if centered else updates.rmsprop_momentum
        self._first_slots = {"rms": 1, **({"mg": 0} if centered else {}), "momentum": 0}

    def _slot_order(self) -> list[str]:
        return [name for name in ("momentum", "rms", "mg") if name in self._first_slots]

    def _settings(self, variable: Variable) -> list[Tensor]:
        rate, decay, *rest = _tensors(variable, learning_rate=self._learning_rate, **self._rest)
        return [rate, 1 - decay, *rest]


class AdagradOptimizer(Optimizer, home="tensorflow.python.training.adagrad"):
    """Take ever smaller steps for the weights whose gradients have been large."""

    def __init__(
        self,
        learning_rate: Any,
        initial_accumulator_value: float = 0.1,
        use_locking: bool = False,
        name: str = "Adagrad",
    ) -> None:
        if initial_accumulator_value <= 0:
            raise ValueError(
                f"initial_accumulator_value must be positive: {initial_accumulator_value}"
            )
        super().__init__(use_locking, name)
        self._learning_rate, self._rule = learning_rate, updates.adagrad
        self._first_slots = {"accumulator": initial_accumulator_value}

    def _settings(self, variable: Variable) -> list[Tensor]:
        return _tensors(variable, learning_rate=self._learning_rate, epsilon=0)


class AdadeltaOptimizer(Optimizer, home="tensorflow.python.training.adadelta"):
    """As RMSProp, with steps scaled by the size of the recent steps."""

    def __init__(
        self,
        learning_rate: Any = 0.001,
        rho: Any = 0.95,
        epsilon: Any = 1e-8,
        use_locking: bool = False,
        name: str = "Adadelta",
    ) -> None:
        super().__init__(use_locking, name)
        self._lr, self._rho, self._epsilon = learning_rate, rho, epsilon
        self._rule, self._first_slots = updates.adadelta, {"accum": 0, "accum_update": 0}

    def _settings(self, variable: Variable) -> list[Tensor]:
        rate, rho, epsilon = _tensors(variable, lr=self._lr, rho=self._rho, epsilon=self._epsilon)
        return [rate, 1 - rho, epsilon]


def _tensors(variable: Variable, **settings: Any) -> list[Tensor]:
    return [setting(value, variable, name) for name, value in settings.items()]

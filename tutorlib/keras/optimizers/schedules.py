"""Learning rates that change with the number of steps taken."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tutorlib.core.dtypes import float32
from tutorlib.core.values import Tensor, TensorLike
from tutorlib.keras.backend import to_tensor
from tutorlib.keras.lookup import Configurable
from tutorlib.ops.names import primitives as ops


class LearningRateSchedule(Configurable):
    """A function from the step to a learning rate. Subclass it and write `__call__`.

    >>> class Halving(tf.keras.optimizers.schedules.LearningRateSchedule):
    ...     def __call__(self, step):
    ...         return 0.5 ** tf.cast(step, tf.float32)
    >>> tf.keras.optimizers.SGD(Halving()).learning_rate.numpy()
    np.float32(1.0)
    """

    def __call__(self, step: TensorLike) -> Tensor:
        raise NotImplementedError("A schedule needs a `__call__(self, step)` method.")


@dataclass(eq=False, repr=False)
class _Decay(LearningRateSchedule):
    initial_learning_rate: float
    decay_steps: int
    decay_rate: float
    staircase: bool = False
    name: str | None = None

    def _periods(self, step: TensorLike) -> Tensor:
        periods = to_tensor(step, float32) / self.decay_steps
        return ops.floor(periods) if self.staircase else periods


class ExponentialDecay(_Decay):
    """Multiply the rate by `decay_rate` every `decay_steps`: smoothly, or as a staircase.

    >>> tf.keras.optimizers.schedules.ExponentialDecay(1.0, 100, 0.5)(200).numpy()
    np.float32(0.25)
    """

    def __call__(self, step: TensorLike) -> Tensor:
        return self.initial_learning_rate * self.decay_rate ** self._periods(step)


class InverseTimeDecay(_Decay):
    """Divide the rate by 1 + decay_rate × step / decay_steps.

    >>> tf.keras.optimizers.schedules.InverseTimeDecay(1.0, 100, 1.0)(300).numpy()
    np.float32(0.25)
    """

    def __call__(self, step: TensorLike) -> Tensor:
        return self.initial_learning_rate / (1 + self.decay_rate * self._periods(step))


@dataclass(eq=False, repr=False)
class PiecewiseConstantDecay(LearningRateSchedule):
    """Use each of the `values` up to and including its boundary, and the last from then on.

    >>> tf.keras.optimizers.schedules.PiecewiseConstantDecay([10], [1.0, 0.5])(11).numpy()
    np.float32(0.5)
    """

    boundaries: Sequence[int]
    values: Sequence[float]
    name: str | None = None

    def __post_init__(self) -> None:
        if len(self.boundaries) != len(self.values) - 1:
            raise ValueError("The length of boundaries should be 1 less than the length of values.")

    def __call__(self, step: TensorLike) -> Tensor:
        passed = to_tensor(step, "float64") > to_tensor(self.boundaries, "float64")
        position = ops.reduce_sum(ops.cast(passed, "int32"))
        return ops.gather(to_tensor(self.values, float32), position)


@dataclass(eq=False, repr=False)
class PolynomialDecay(LearningRateSchedule):
    """Go from the first rate to the last in `decay_steps`: in a straight line, if `power` is 1.

    >>> tf.keras.optimizers.schedules.PolynomialDecay(1.0, 100, 0.0)(25).numpy()
    np.float32(0.75)
    """

    initial_learning_rate: float
    decay_steps: int
    end_learning_rate: float = 0.0001
    power: float = 1.0
    cycle: bool = False
    name: str | None = None

    def __call__(self, step: TensorLike) -> Tensor:
        done = to_tensor(step, float32) / self.decay_steps
        done = done / ops.maximum(ops.ceil(done), 1) if self.cycle else ops.minimum(done, 1)
        fall = self.initial_learning_rate - self.end_learning_rate
        return fall * (1 - done) ** self.power + self.end_learning_rate


@dataclass(eq=False, repr=False)
class CosineDecay(LearningRateSchedule):
    """Fall along half a cosine wave to `alpha` times the rate, after an optional straight rise.

    >>> tf.keras.optimizers.schedules.CosineDecay(1.0, 100)(100).numpy()
    np.float32(0.0)
    """

    initial_learning_rate: float
    decay_steps: int
    alpha: float = 0.0
    name: str | None = None
    warmup_target: Any = None
    warmup_steps: int = 0

    def __call__(self, step: TensorLike) -> Tensor:
        step, start = to_tensor(step, float32), self.initial_learning_rate
        peak, rising = (
            (start, 0) if self.warmup_target is None else (self.warmup_target, self.warmup_steps)
        )
        done = ops.minimum((step - rising) / self.decay_steps, 1)
        rate = peak * ((1 - self.alpha) * 0.5 * (1 + ops.cos(math.pi * done)) + self.alpha)
        return ops.where(step < rising, start + (peak - start) * step / max(rising, 1), rate)

"""Keras's initializers: the engine's, each with a seed of its own, and the named recipes."""

import math
from typing import Any

import numpy as np

from tutorlib.core.dtypes import DType
from tutorlib.core.values import Ints, Tensor
from tutorlib.engine import initializers as engine
from tutorlib.engine.initializers import Initializer, Ones, Zeros
from tutorlib.engine.modes import eager_mode
from tutorlib.keras.backend import to_tensor
from tutorlib.keras.lookup import find
from tutorlib.keras.state import new_seed, snake_case
from tutorlib.ops.names import primitives as ops


class _Seeded(engine.RandomInitializer):
    """It picks a seed when it is made, so one initializer always gives the same numbers."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._given_seed = self.seed
        if self.seed is None:
            self.seed = new_seed()

    def get_config(self) -> dict[str, Any]:
        names = ["mean", "stddev", "minval", "maxval", "gain"]
        if type(self) is VarianceScaling:
            names = ["scale", "mode", "distribution"]
        return {"seed": self._given_seed} | {x: vars(self)[x] for x in names if x in vars(self)}


class Constant(engine.Constant):
    """Start at a given value, which is repeated to fill the shape.

    >>> tf.keras.initializers.Constant(3)((2,)).numpy()
    array([3., 3.], dtype=float32)
    """

    dtype = Initializer.dtype

    def _make(self, shape: Ints, dtype: DType) -> Tensor:
        return to_tensor(self.value, dtype) * ops.ones(shape, dtype)


class RandomNormal(_Seeded, engine.RandomNormal):
    """Start at random values from a bell curve: `RandomNormal(mean=0.0, stddev=0.05, seed=None)`.

    >>> tf.keras.initializers.RandomNormal(stddev=0.1)((2, 3)).shape
    TensorShape([2, 3])
    """


class TruncatedNormal(_Seeded, engine.RandomNormal):
    """As RandomNormal, but never more than two standard deviations from the mean.

    >>> bool(tf.reduce_max(tf.keras.initializers.TruncatedNormal()((100,))) <= 0.1)
    True
    """

    _kind = "truncated_normal"


class RandomUniform(_Seeded, engine.RandomUniform):
    """Start at evenly spread random values: `RandomUniform(minval=-0.05, maxval=0.05, seed=None)`.

    >>> bool(tf.reduce_min(tf.keras.initializers.RandomUniform(1, 2)((100,))) >= 1)
    True
    """


class VarianceScaling(_Seeded, engine.VarianceScaling):
    """Start at random values whose variance is `scale` over the width of the layer.

    >>> tf.keras.initializers.VarianceScaling(2.0, "fan_in", "uniform")((4, 2)).shape
    TensorShape([4, 2])
    """


class _Recipe(VarianceScaling):
    _recipe: tuple[float, str, str]

    def __init__(self, seed: int | None = None) -> None:
        super().__init__(*self._recipe, seed)


# A recipe's name says whose scale and mode it has, and then which distribution.
_SCALINGS = {"Glorot": (1.0, "fan_avg"), "He": (2.0, "fan_in"), "Lecun": (1.0, "fan_in")}
_DISTRIBUTIONS = {"Uniform": "uniform", "Normal": "truncated_normal"}


def _named(author: str, kind: str, sentence: str) -> type[_Recipe]:
    """The class for one well-known choice of VarianceScaling's settings."""
    name, recipe = author + kind, (*_SCALINGS[author], _DISTRIBUTIONS[kind])
    help = f"{sentence}\n\n>>> tf.keras.initializers.{name}()((3, 2)).shape\nTensorShape([3, 2])"
    return type(name, (_Recipe,), {"__doc__": help, "_recipe": recipe})


GlorotUniform = _named(
    "Glorot", "Uniform", "Keras's default for weights: even between ±√(6 / (inputs + outputs))."
)
GlorotNormal = _named("Glorot", "Normal", "A bell curve with variance 2 / (inputs + outputs).")
HeUniform = _named("He", "Uniform", "Even between ±√(6 / inputs), which suits ReLU.")
HeNormal = _named("He", "Normal", "A bell curve with variance 2 / inputs, which suits ReLU.")
LecunUniform = _named("Lecun", "Uniform", "Even between ±√(3 / inputs).")
LecunNormal = _named("Lecun", "Normal", "A bell curve with variance 1 / inputs.")


class Identity(Initializer):
    """Start a matrix with `gain` on its diagonal and zeros elsewhere.

    >>> tf.keras.initializers.Identity()((2, 2)).numpy().tolist()
    [[1.0, 0.0], [0.0, 1.0]]
    """

    def __init__(self, gain: float = 1.0) -> None:
        self.gain = gain

    def _make(self, shape: Ints, dtype: DType) -> Tensor:
        if len(shape) != 2:
            words = "Identity matrix initializer can only be used for 2D matrices."
            raise ValueError(f"{words} Received: shape={shape} of rank {len(shape)}.")
        return to_tensor(self.gain * np.eye(*shape), dtype)


class Orthogonal(_Seeded):
    """Start at a random matrix whose rows, or columns, are at right angles and of length `gain`.

    >>> round(float(tf.norm(tf.keras.initializers.Orthogonal()((3, 3))[0])), 4)
    1.0
    """

    def __init__(self, gain: float = 1.0, seed: int | None = None) -> None:
        self.gain, self.seed = gain, seed
        super().__init__()

    def _make(self, shape: Ints, dtype: DType) -> Tensor:
        if len(shape) < 2:
            words = "The tensor to initialize must be at least two-dimensional."
            raise ValueError(f"{words} Received: shape={shape} of rank {len(shape)}.")
        rows, columns = math.prod(shape[:-1]), shape[-1]
        with eager_mode():
            tall = self._draw("normal", (max(rows, columns), min(rows, columns)), 0.0, 1.0, dtype)
        q, r = np.linalg.qr(tall.numpy())
        q *= np.sign(np.diag(r)) * self.gain
        return to_tensor((q.T if rows < columns else q).reshape(shape), dtype)


_CLASSES: tuple[Any, ...] = (
    *(Zeros, Ones, Constant, Identity, Orthogonal, RandomNormal, RandomUniform, TruncatedNormal),
    *(VarianceScaling, *_Recipe.__subclasses__()),
)
SPELLINGS = {name: cls for cls in _CLASSES for name in (cls.__name__, snake_case(cls.__name__))}
_BY_NAME = SPELLINGS | {
    "zero": Zeros,
    "one": Ones,
    "normal": RandomNormal,
    "uniform": RandomUniform,
}


def get(identifier: Any) -> Any:
    """The initializer that a name stands for.

    >>> tf.keras.initializers.get("ones")((2,)).numpy()
    array([1., 1.], dtype=float32)
    """
    return find("initializer", identifier, _BY_NAME, "stft")

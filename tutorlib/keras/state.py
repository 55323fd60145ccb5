"""All that Keras remembers between calls: the names so far, its seeds, and its usual dtype."""

import random
import re
from collections import Counter
from contextlib import AbstractContextManager
from contextvars import ContextVar
from functools import cache
from typing import Any

import numpy as np

from tutorlib.core.context import holding
from tutorlib.ops.random.seeds import set_seed


class _State:
    def __init__(self, seeds: Any, seeded: bool) -> None:
        self.names: Counter[str] = Counter()
        self.seeds = seeds  # Python's `random` module, or a private generator like it
        self.seeded = seeded
        self.floatx = "float32"


_state = ContextVar("keras", default=_State(random, False))  # noqa: B039 (all threads share it)


def private_keras_state(seed: int | None = None) -> AbstractContextManager[None]:
    """Make layers inside the block without using up the learner's names or seeds."""
    return holding(_state, _State(random.Random(seed), seed is not None))


@cache
def snake_case(name: str) -> str:
    """ "MaxPooling2D" becomes "max_pooling2d"."""
    return re.sub(r"(?<=.)(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])", "_", re.sub(r"\W", "", name)).lower()


def auto_name(kind: str) -> str:
    """The next free name for a kind of thing: "dense", then "dense_1"."""
    name, names = snake_case(kind), _state.get().names
    names[name] += 1
    return name if names[name] == 1 else f"{name}_{names[name] - 1}"


def new_seed() -> int:
    return _state.get().seeds.randint(1, 10**9)


def is_seeded() -> bool:
    return _state.get().seeded


def floatx() -> str:
    """The dtype in which new layers compute unless they are told otherwise.

    >>> tf.keras.backend.floatx()
    'float32'
    """
    return _state.get().floatx


def set_floatx(value: str) -> None:
    """Choose that dtype. Do it before you make any layer.

    >>> tf.keras.backend.set_floatx("float32")
    """
    if value not in ("bfloat16", "float16", "float32", "float64"):
        raise ValueError(f"Unknown `floatx` value: {value}. Expected 'float32' or 'float64'.")
    _state.get().floatx = value


def set_random_seed(seed: int) -> None:
    """Seed Python, NumPy and TensorFlow at once, so that a model starts the same in every run.

    >>> tf.keras.utils.set_random_seed(1)
    >>> first = tf.keras.initializers.GlorotUniform()([1])
    >>> tf.keras.utils.set_random_seed(1)
    >>> bool(tf.keras.initializers.GlorotUniform()([1]) == first)
    True
    """
    if not isinstance(seed, int):
        raise ValueError(
            "Expected `seed` argument to be an integer. "
            f"Received: seed={seed} (of type {type(seed)})"
        )
    state = _state.get()
    state.seeds.seed(seed)
    state.seeded = True
    np.random.seed(seed)
    set_seed(seed)


def clear_session(free_memory: bool = True) -> None:
    """Start the automatic names again, from "dense" rather than "dense_7".

    >>> tf.keras.backend.clear_session()
    >>> tf.keras.layers.Dense(1).name
    'dense'
    """
    _state.get().names.clear()

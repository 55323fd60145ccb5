"""The questions of each topic."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import Any

import numpy as np

Shape = tuple[int, ...]


@dataclass(frozen=True)
class Question:
    asks: str  # "rank", "shape", "dtype" or "value"
    expression: str
    why: str
    given: dict[str, Shape] = field(default_factory=dict)  # tensors known only by their shape
    may_fail: bool = False

    @property
    def code(self) -> str:
        notes = [f"# {name} has shape {shape}" for name, shape in self.given.items()]
        return "\n".join([*notes, self.expression])

    @property
    def wording(self) -> str:
        return f"What is the **{self.asks}**?" + " If it fails, type `error`." * self.may_fail

    def answer(self) -> Any:
        """Run the code, which is ours: nothing that a learner types comes here."""
        from tutorlib import tf
        from tutorlib.core.errors import InvalidArgumentError
        from tutorlib.engine.modes import sandbox

        with sandbox():
            names = {name: tf.zeros(shape) for name, shape in self.given.items()}
            try:
                result = eval(self.expression, {"tf": tf, "np": np, **names})
            except (InvalidArgumentError, TypeError):
                if not self.may_fail:
                    raise
                return "error"
        shape, value = tuple(result.shape), np.asarray(result).tolist()
        return {"rank": len(shape), "shape": shape, "dtype": result.dtype.name}.get(
            self.asks, value
        )


def _nested(rng: Random, shape: Shape) -> Any:
    return [_nested(rng, shape[1:]) for _ in range(shape[0])] if shape else rng.randrange(10)


def _small_shape(rng: Random) -> Shape:
    rank = rng.choice([0, 1, 1, 2, 2, 2, 3, 3, 3, 4])
    while True:
        shape = tuple(rng.choice([1, 1, 2, 2, 3, 4]) for _ in range(rank))
        if np.prod(shape) <= 12:
            return shape


def _distinct_sizes(rng: Random, rank: int) -> Shape:
    return tuple(rng.sample(range(2, 10), rank))


def rank(rng: Random) -> Question:
    if rng.random() < 0.25:
        why = "The rank is how many numbers the shape has, whatever those numbers are."
        return Question("rank", "x", why, {"x": _distinct_sizes(rng, rng.randrange(5))})
    why = "Count the opening square brackets before the first number: each is one axis."
    return Question("rank", f"tf.constant({_nested(rng, _small_shape(rng))})", why)


def shape(rng: Random) -> Question:
    if rng.random() < 0.65:
        sizes = _small_shape(rng)
        why = "Peel the brackets from the outside in, and count the items in each layer."
        why = why if sizes else "A number with no square brackets has no axes: its shape is empty."
        return Question("shape", f"tf.constant({_nested(rng, sizes)})", why)
    sizes = _distinct_sizes(rng, rng.randint(2, 4))
    parts = [rng.choice(["0", "-1", ":", ":2", "1:"]) for _ in range(rng.randint(1, len(sizes)))]
    why = (
        "A single index removes its axis. A slice keeps it, with as many items as it picks. "
        "An axis that is not mentioned stays whole."
    )
    return Question("shape", f"x[{', '.join(parts)}]", why, {"x": sizes})


def broadcasting(rng: Random) -> Question:
    full = _distinct_sizes(rng, rng.randint(2, 3))
    x, y = ([rng.choice([n, n, 1]) for n in full] for _ in range(2))
    y = y[rng.randrange(len(y)) :]
    if rng.random() < 0.25:  # the commonest slip: a tensor that matches from the left
        x, y = list(full), list(full[:-1])
    shapes = rng.sample([tuple(x), tuple(y)], 2)
    why = (
        "Line the shapes up from the right. Each pair must be equal or hold a 1, which stretches; "
        "a missing axis counts as 1."
    )
    given = dict(zip("xy", shapes, strict=True))
    return Question("shape", f"x {rng.choice('+-*')} y", why, given, may_fail=True)


def axis(rng: Random) -> Question:
    if rng.random() < 0.4:
        table, along = _nested(rng, rng.choice([(2, 3), (3, 2)])), rng.randrange(2)
        op = rng.choice(["reduce_sum", "reduce_max", "reduce_min"])
        why = (
            f"Axis {along} disappears, which leaves one number for each {['column', 'row'][along]}."
        )
        return Question("value", f"tf.{op}({table}, axis={along})", why)
    sizes = _distinct_sizes(rng, rng.randint(2, 4))
    op = rng.choice(["reduce_sum", "reduce_mean", "reduce_max", "argmax"])
    along = rng.choice([*range(len(sizes)), -1])
    keep = op != "argmax" and rng.random() < 0.3
    fate = "`keepdims` leaves a 1 in its place" if keep else "it is the one that disappears"
    why = f"Axis {along} has size {sizes[along]}, and {fate}."
    call = f"tf.{op}(x, axis={along}{', keepdims=True' * keep})"
    return Question("shape", call, why, {"x": sizes})


def dtype(rng: Random) -> Question:
    m, n = rng.sample(range(1, 10), 2)
    named = rng.choice(["float16", "float32", "float64", "int8", "int32", "int64", "uint8"])
    other = rng.choice([named, "float32", "int32"])
    numpy = "A NumPy array keeps its own dtype, and NumPy's defaults have 64 bits."
    expression, why = rng.choice(
        [
            (f"tf.constant([{m}, {n}])", "Python's whole numbers become `int32`."),
            (f"tf.constant({m}.{n})", "Python's decimals become `float32`."),
            (f"tf.constant([{m}, {n}.0])", "One decimal point makes every element `float32`."),
            (f'tf.constant("{m}.{n}")', "Anything in quotes is a `string`, even digits."),
            (f"tf.constant([True, {m > n}])", "`True` and `False` are `bool`."),
            (f"tf.constant({m} + {n}j)", "Python's complex numbers become `complex128`."),
            (f"tf.constant(np.array([{m}, {n}]))", numpy),
            (f"tf.constant(np.array([{m}.5, {n}.0]))", numpy),
            (f"tf.cast(tf.constant({m}.{n}), tf.{named})", "`cast` gives the dtype you ask for."),
            (
                f"tf.constant({m}.{n}, dtype=tf.{named})",
                "`dtype=` can choose any float for a decimal, but an integer takes a `cast`.",
            ),
            (
                f"tf.constant({m}, tf.{named}) + tf.constant({n}, tf.{other})",
                "Two tensors must have the same dtype, and the result has it too.",
            ),
        ]
    )
    return Question("dtype", expression, why, may_fail=True)


TOPICS: dict[str, Callable[[Random], Question]] = {
    topic.__name__: topic for topic in (rank, shape, broadcasting, axis, dtype)
}

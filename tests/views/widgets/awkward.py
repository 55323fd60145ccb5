"""Seeded tensors with what a tidy example leaves out, and a walk through a widget's controls."""

import math
from itertools import islice, product

import numpy as np

from tutorlib import tf

NUMBERS = {
    "small integers, with ties": lambda rng, n: rng.integers(-2, 3, n).astype(np.int32),
    "integers that overflow": lambda rng, n: rng.integers(-(2**31), 2**31, n).astype(np.int32),
    "bytes": lambda rng, n: rng.integers(0, 256, n).astype(np.uint8),
    "prices": lambda rng, n: (rng.integers(0, 400, n) / 4).astype(np.float32),
    "long fractions": lambda rng, n: rng.normal(size=n).astype(np.float32),
    "nearly equal": lambda rng, n: (1 + rng.integers(0, 4, n) * 2.0**-23).astype(np.float32),
    "huge and tiny": lambda rng, n: rng.normal(size=n) * 10.0 ** rng.integers(-30, 30, n),
    "not finite": lambda rng, n: rng.choice(np.float32([np.nan, np.inf, -np.inf, -0.0, 3e38]), n),
    "half": lambda rng, n: (300 * rng.normal(size=n)).astype(np.float16),
    "bfloat16": lambda rng, n: tf.cast(rng.normal(size=n), tf.bfloat16).numpy(),
}
ANYTHING = NUMBERS | {
    "bools": lambda rng, n: rng.random(n) < 0.5,
    "strings": lambda rng, n: rng.choice(np.array([b"", b"<a>", "梨".encode() * 9], object), n),
    "complex": lambda rng, n: (rng.normal(size=n) + 1j / 3).astype(np.complex64),
}


def arrays(kind, *shapes):
    rng = np.random.default_rng(0)
    return [ANYTHING[kind](rng, math.prod(shape)).reshape(shape) for shape in shapes]


def corners(widget, most=12):
    """The widget at combinations of its controls' samples, spread evenly if there are many."""
    names = [name for name in widget.names if widget.controls[name].samples()]
    combinations = list(product(*(widget.controls[name].samples() for name in names)))
    order = np.random.default_rng(0).permutation(len(combinations))
    for at in islice(order, most):
        for name, setting in zip(names, combinations[at], strict=True):
            if widget.controls[name].allows(setting):
                widget.set(**{name: setting})
        yield widget

"""Turn scores into chances that add up to 1."""

from functools import partial

import numpy as np

from tutorlib.core.dtypes import FLOATS
from tutorlib.core.errors import Mistake
from tutorlib.core.loops.formulas import Formula
from tutorlib.core.op import Op
from tutorlib.core.rules import axes_advice
from tutorlib.core.values import Array, Spec, Tensor, TensorLike
from tutorlib.ops.elementwise.arithmetic import Exp
from tutorlib.ops.reductions.reduce import Sum
from tutorlib.ops.shortcuts import best_along
from tutorlib.ops.sums import add_along

_SMALLEST_SCORE = -87.33  # the logarithm of the smallest ordinary float32


def _infer_softmax(x: Spec, *, axis: int) -> Spec:
    if x.dims == ():
        raise Mistake(
            "logits must have >= 1 dimension, got []",
            "Softmax shares a total of 1 among a row of scores, and this is a single number.",
            graph_words="Shape must be at least rank 1 but is rank 0",
        )
    if x.dims is not None and not -len(x.dims) <= axis < len(x.dims):
        rank = len(x.dims)
        words = f"`dim` must be in the range [{-rank}, {rank}) where {rank} is the number of "
        words += f"dimensions in the input. Received: dim={axis}"
        raise Mistake(words, axes_advice(x.dims))
    return Spec(x.dims, x.dtype)


def shifted(x: Array, axis: int = -1, out: Array | None = None) -> Array:
    """Lower each row until its largest score is 0. The chances stay, and exp cannot overflow."""
    if not x.ndim:
        raise ValueError("no axis")
    return np.subtract(x, best_along(np.maximum, x, axis, True) if x.size else x, out)


def exponentials(scores: Array, out: Array | None = None) -> Array:
    """exp, with 0 for results too small for full precision, which TensorFlow drops too.

    Such "denormal" numbers make every later product many times slower. A nan hides the lowest
    score from argmin, so it too leads to a look at them all.
    """
    applies, unseen = scores.itemsize == 4 and scores.size, type(scores) is Formula
    if applies and (unseen or not scores.item(scores.argmin()) >= _SMALLEST_SCORE):
        scores = np.where(scores < _SMALLEST_SCORE, np.float32(-np.inf), scores)
    return np.exp(scores, out, order="C")


def _softmax(x: Array, *, axis: int, out: Array | None = None) -> Array:
    result = shifted(x, axis, out)
    exponentials(result, result)
    return np.divide(result, add_along(result, axis, True), result)


def _log_softmax(x: Array, *, axis: int, out: Array | None = None) -> Array:
    result = shifted(x, axis, out)
    return np.subtract(result, np.log(add_along(np.exp(result), axis, True)), result)


_along_axis = partial(
    Op, infer=_infer_softmax, takes="logits", dtypes=FLOATS, by_rows=True, writes_out=True, passes=2
)


def through_softmax(upstream: Tensor, chances: Tensor, axis: int = -1) -> Tensor:
    """The gradient of the scores, given the gradient of the chances."""
    return (upstream - Sum(upstream * chances, axis, keepdims=True)) * chances


Softmax = _along_axis("Softmax", _softmax).gradient(
    lambda upstream, out, x, axis: through_softmax(upstream, out, axis)
)


def softmax(logits: TensorLike, axis: int | None = None, name: str | None = None) -> Tensor:
    """The exponential of each score, divided by the total of its row.

    >>> tf.nn.softmax([0.0, 0.0, 0.0, 0.0]).numpy()
    array([0.25, 0.25, 0.25, 0.25], dtype=float32)
    """
    return Softmax(logits, axis=-1 if axis is None else int(axis), name=name)


LogSoftmax = _along_axis("LogSoftmax", _log_softmax).gradient(
    lambda upstream, out, x, axis: upstream - Sum(upstream, axis, keepdims=True) * Exp(out)
)


def log_softmax(logits: TensorLike, axis: int | None = None, name: str | None = None) -> Tensor:
    """The logarithm of `softmax`, which stays exact where a chance would round to 0.

    >>> tf.nn.log_softmax([0.0, -1000.0]).numpy()
    array([    0., -1000.], dtype=float32)
    """
    return LogSoftmax(logits, axis=-1 if axis is None else int(axis), name=name)

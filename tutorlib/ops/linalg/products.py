"""Products that multiply elements and add them up along axes of your choosing."""

import re
from functools import lru_cache
from string import ascii_letters
from typing import Any

import numpy as np

from tutorlib.core import cores
from tutorlib.core.context import current
from tutorlib.core.dtypes import NUMBERS
from tutorlib.core.errors import Mistake, failure
from tutorlib.core.memory import check_room
from tutorlib.core.op import Op
from tutorlib.core.rules import axes_advice
from tutorlib.core.shapes import Dims, bracketed, compatible
from tutorlib.core.values import Array, Spec, Tensor, TensorLike
from tutorlib.ops.arrange.order import roll
from tutorlib.ops.axes import known_rank
from tutorlib.ops.broadcasting import SumTo
from tutorlib.ops.composite import composite
from tutorlib.ops.convert import convert_to_tensor, led_by_first
from tutorlib.ops.fill import ones_like
from tutorlib.ops.linalg.matmul import matmul
from tutorlib.ops.sequences import eye
from tutorlib.ops.shape import expand_dims, shape_of, size_along, squeeze
from tutorlib.ops.sums import wide


@lru_cache(maxsize=1024)
def _read(
    equation: str, shapes: tuple[Dims, ...], loose: bool
) -> tuple[list[str], str, dict[str, Any]]:
    """The letters of each input and of the output, with `...` spelt out, and each letter's size.

    Axes of size 1 broadcast if they are among the `...`, or anywhere if the sum is `loose`.
    """
    left, arrow, output = equation.partition("->")
    terms = left.split(",")
    if len(terms) != len(shapes):
        raise Mistake(f"Expected {len(terms)} inputs but got: {len(shapes)}", f"See {equation!r}.")
    spare = [letter for letter in ascii_letters if letter not in equation]
    inputs, sizes, dots = [], dict[str, Any](), ""
    for position, (term, dims) in enumerate(zip(terms, shapes, strict=True)):
        extra = len(dims) - len(term.replace("...", ""))
        if extra < 0 or (extra and "..." not in term):
            words = (
                f"Expected input {position} to have rank {len(dims) - extra} but got: {len(dims)}"
            )
            raise Mistake(words, f"{term!r} needs one letter for each axis of shape {dims}.")
        stretchy = "".join(spare[:extra][::-1])
        inputs.append(term.replace("...", stretchy))
        dots = max(dots, stretchy, key=len)
        for axis, (letter, size) in enumerate(zip(inputs[-1], dims, strict=True)):
            before = sizes.get(letter, size)
            if (loose or letter in stretchy) and 1 in (before, size):
                size = before if size == 1 else size
            elif not compatible((before,), (size,)):
                raise Mistake(
                    f"Expected dimension {before} at axis {axis} of the input shaped "
                    f"{bracketed(dims)} but got dimension {size}",
                    "Axes that share a letter must be equally long.",
                    graph_words=f"Dimensions must be equal, but are {size} and {before}",
                )
            sizes[letter] = before if size is None and before != 1 else size
    if not arrow:
        output = "".join(sorted(x for x in set(left) - {".", ","} if left.count(x) == 1))
    if dots and "..." not in output:
        words = f"Output contains {len(dots)} broadcasting dimension(s) but no ellipsis"
        raise Mistake(words, "Say where they go: write `...` after the `->` too.")
    output = output.replace("...", dots)
    if not set(output) <= set(sizes) or len(set(output)) < len(output):
        words = f"Each output letter of {equation!r} must come once, and be in an input"
        raise Mistake(words, running=ValueError)
    return inputs, output, sizes


def _infer_einsum(*inputs: Spec, equation: str, loose: bool = False) -> Spec:
    if any(x.dims is None for x in inputs):
        return Spec(None, inputs[0].dtype)
    _, output, sizes = _read(equation, tuple(x.dims for x in inputs), loose)
    return Spec(tuple(sizes[letter] for letter in output), inputs[0].dtype)


def _einsum(*inputs: Array, equation: str, loose: bool = False) -> Array:
    terms, output, sizes = _read(equation, tuple(x.shape for x in inputs), loose)
    dtype = inputs[0].dtype
    check_room([sizes[letter] for letter in output], dtype.itemsize)
    widened = [x.astype(wide(dtype), copy=False) for x in inputs]
    result = cores.on_one(np.einsum, f"{','.join(terms)}->{output}", *widened, optimize=True)
    return result.astype(dtype, copy=False)


def _einsum_gradient(
    upstream: Tensor, out: Tensor, *inputs: Tensor, equation: str, loose: bool = False
) -> list[Tensor]:
    """For each input, the same sum with that input and the output changing places."""
    for x in inputs:
        known_rank(x, "einsum's gradient")
    terms, output, sizes = _read(equation, tuple(x.dims for x in inputs), loose)
    gradients = []
    for position, (term, x) in enumerate(zip(terms, inputs, strict=True)):
        factors = [(output, upstream), *zip(terms, inputs, strict=True)]
        del factors[position + 1]
        spare, wanted = (letter for letter in ascii_letters if letter not in sizes), ""
        for axis, letter in enumerate(term):
            wanted += next(spare) if letter in wanted else letter
            if wanted[-1] != letter:  # a letter used twice means a diagonal
                factors.append((letter + wanted[-1], eye(size_along(x, axis), dtype=x.dtype)))
        letters = ",".join(letters for letters, _ in factors)
        kept = "".join(letter for letter in wanted if letter in letters)
        gradient = Einsum(
            *(factor for _, factor in factors), equation=f"{letters}->{kept}", loose=True
        )
        if kept != wanted:  # an axis that was only added up gets the same gradient all along
            gradient = gradient[tuple(slice(None) if one in kept else None for one in wanted)]
        gradients.append(
            gradient
            if gradient.dims == x.dims and None not in x.dims
            else SumTo(gradient * ones_like(x), shape_of(x))
        )
    return gradients


Einsum: Op = Op(
    "Einsum", _einsum, infer=_infer_einsum, takes="*inputs", dtypes=NUMBERS, checks_shapes=True
).joint_gradient(_einsum_gradient)


def einsum(
    equation: str, *inputs: TensorLike, optimize: str = "greedy", name: Any = None
) -> Tensor:
    """Name each axis with a letter, multiply, and add up over the letters missing after `->`.

    >>> tf.einsum("ij,j->i", [[1, 2], [3, 4]], [10, 100]).numpy()
    array([210, 430], dtype=int32)
    """
    equation, term = equation.replace(" ", ""), r"[a-zA-Z]*(\.\.\.)?[a-zA-Z]*"
    if not re.fullmatch(f"{term}(,{term})*(->{term})?", equation):
        words = f"Subscripts have incorrect format: {equation}"
        raise failure(ValueError, words, "A matrix product, for example, is 'ij,jk->ik'.")
    return Einsum(*inputs, equation=equation, name=f"{name or 'einsum'}/Einsum")


@composite("Tensordot")
def tensordot(a: TensorLike, b: TensorLike, axes: Any, name: str | None = None) -> Tensor:
    """Multiply and add up over the last `axes` axes of a and the first of b, or two lists of axes.

    >>> tf.tensordot([1, 2], [10, 100], axes=1).numpy()
    np.int32(210)
    """
    a, b = convert_to_tensor(a, name="a"), convert_to_tensor(b, name="b")
    rank_a, rank_b = known_rank(a, "tensordot"), known_rank(b, "tensordot")
    if isinstance(axes, int | np.integer):
        if not 0 <= axes <= rank_a:
            words = f"`axes` must be from 0 to the number of dimensions of a. Received {axes}"
            raise failure(ValueError, words, axes_advice(a.dims))
        axes = range(rank_a - axes, rank_a), range(axes)
    if len(axes) != 2 or np.size(axes[0]) != np.size(axes[1]):
        raise ValueError(f"`axes` must be an integer or two equally long lists. Received {axes}.")
    left, right = ascii_letters[:rank_a], list(ascii_letters[rank_a : rank_a + rank_b])
    for axis_a, axis_b in zip(np.ravel(axes[0]), np.ravel(axes[1]), strict=True):
        right[axis_b] = left[axis_a]
    return Einsum(a, b, equation=f"{left},{''.join(right)}")


@composite("MatVec")
def matvec(
    a: TensorLike,
    b: TensorLike,
    transpose_a: bool = False,
    adjoint_a: bool = False,
    name: str | None = None,
) -> Tensor:
    """Multiply a matrix by a vector.

    >>> tf.linalg.matvec([[1, 2], [3, 4]], [10, 100]).numpy()
    array([210, 430], dtype=int32)
    """
    return squeeze(matmul(a, expand_dims(b, -1), transpose_a, adjoint_a=adjoint_a), -1)


@composite("Cross")
def cross(a: TensorLike, b: TensorLike, name: str | None = None) -> Tensor:
    """The cross product of vectors of three numbers: a vector at right angles to both.

    >>> tf.linalg.cross([1, 0, 0], [0, 1, 0]).numpy()
    array([0, 0, 1], dtype=int32)
    """
    a, b = map(convert_to_tensor, led_by_first(a, b))
    if not compatible(a.dims, b.dims) or not compatible(a.shape[-1:].as_list(), (3,)):
        words = f"Both inputs must be of same shape, ending in 3: {a.shape} vs. {b.shape}"
        raise current.mode.error(Mistake(words), "Cross")
    return roll(a * roll(b, -1, -1) - roll(a, -1, -1) * b, -1, -1)

"""The matrix product."""

from dataclasses import replace
from typing import Any

import numpy as np

from tutorlib.core.dtypes import NUMBERS, float32
from tutorlib.core.errors import Mistake
from tutorlib.core.op import Op
from tutorlib.core.rules import broadcast_dims
from tutorlib.core.shapes import bracketed
from tutorlib.core.values import Array, Spec, Tensor, TensorLike
from tutorlib.language import tr
from tutorlib.ops.convert import led_by_first
from tutorlib.ops.elementwise.complex_numbers import conj
from tutorlib.ops.identity import cast
from tutorlib.ops.linalg import blas


def _ways_to_fit(a: tuple[Any, Any], b: tuple[Any, Any]) -> list[str]:
    fits = {
        tr("in the other order"): b[1] == a[0],
        tr("with the first transposed"): a[0] == b[0],
        tr("with the second transposed"): a[1] == b[1],
    }
    ways = tr(", or ", context="between ways").join(way for way, does in fits.items() if does)
    return [tr("They would fit {ways}.", ways=ways)] if ways else []


def _infer_matmul(a: Spec, b: Spec, *, transpose_a: bool, transpose_b: bool) -> Spec:
    both = f"{bracketed(a.dims)} vs. {bracketed(b.dims)}"
    for position, x in enumerate((a, b)):
        if x.dims is not None and len(x.dims) < 2:
            words = f"In[{position}] ndims must be >= 2"
            if a.dtype is not float32 and None not in (a.dims, b.dims):  # another kernel's words
                words = f"In[0] and In[1] has different ndims: {both}"
                if len(a.dims) == len(b.dims):
                    words = f"In[0] and In[1] ndims must be == 2: {len(x.dims)}"
            raise Mistake(
                words,
                tr(
                    "matmul takes matrices, and input {position} has shape {shape}.",
                    position=position,
                    shape=x.dims,
                ),
                "Make a vector a column with v[:, tf.newaxis], or a row with v[tf.newaxis, :].",
                graph_words=f"Shape must be rank 2 but is rank {len(x.dims)}",
            )
    left, right = a.dims or (None, None), b.dims or (None, None)
    rows, inner_a = left[-2:][:: -1 if transpose_a else 1]
    inner_b, columns = right[-2:][:: -1 if transpose_b else 1]
    if None not in (inner_a, inner_b) and inner_a != inner_b:
        raise Mistake(
            f"Matrix size-incompatible: In[0]: {bracketed(a.dims)}, In[1]: {bracketed(b.dims)}",
            tr(
                "Each row of the first matrix meets each column of the second, so they must be\n"
                "equally long: here a row has {inner_a} values and a column has {inner_b}.",
                inner_a=inner_a,
                inner_b=inner_b,
            ),
            *_ways_to_fit((rows, inner_a), (inner_b, columns)),
            graph_words=f"Dimensions must be equal, but are {inner_a} and {inner_b}",
        )
    if a.dims is None or b.dims is None:
        return Spec(None, a.dtype)
    try:
        return Spec((*broadcast_dims(left[:-2], right[:-2]), rows, columns), a.dtype)
    except Mistake as clash:
        words = f"In[0] and In[1] must have compatible batch dimensions: {both}"
        advice = "The axes before the last two count the matrices, and must broadcast."
        raise Mistake(words, advice, graph_words=clash.graph_words) from None


def _matmul(a: Array, b: Array, *, transpose_a: bool, transpose_b: bool) -> Array:
    if a.ndim < 2 or b.ndim < 2:
        raise ValueError("not matrices")
    a, b = a.mT if transpose_a else a, b.mT if transpose_b else b
    if a.itemsize == 2 and a.dtype.kind not in "iu":  # BLAS has no half floats
        return blas.large_product(a.astype(np.float32), b.astype(np.float32)).astype(a.dtype)
    is_small = a.size * b.shape[-1] <= blas.SMALL and a.shape[-1] <= blas.LONG
    return np.matmul(a, b) if is_small else blas.large_product(a, b)


def _gradient_a(
    upstream: Tensor, out: Tensor, a: Tensor, b: Tensor, *, transpose_a: bool, transpose_b: bool
) -> Tensor:
    if transpose_a:
        return _product(b, upstream, transpose_b, True)
    return _product(upstream, b, False, not transpose_b)


def _gradient_b(
    upstream: Tensor, out: Tensor, a: Tensor, b: Tensor, *, transpose_a: bool, transpose_b: bool
) -> Tensor:
    if transpose_b:
        return _product(upstream, a, True, transpose_a)
    return _product(a, upstream, not transpose_a, False)


MatMul = Op(
    "MatMul", _matmul, infer=_infer_matmul, takes="a b", dtypes=NUMBERS,
    checks_shapes=True, fresh=True,
).gradient(_gradient_a, _gradient_b)  # fmt: skip

# The same product on stacks of matrices, whose leading axes broadcast.
BatchMatMulV2 = replace(MatMul, type="BatchMatMulV2", broadcasts=True).gradient(*MatMul.rules)


def _product(a: Any, b: Any, flip_a: bool, flip_b: bool, name: str | None = None) -> Tensor:
    left, right = a.dims, b.dims
    stacks = left is None or right is None or len(left) > 2 or len(right) > 2
    op = BatchMatMulV2 if stacks else MatMul
    return op(a, b, transpose_a=flip_a, transpose_b=flip_b, name=name or "MatMul")


def matmul(
    a: TensorLike,
    b: TensorLike,
    transpose_a: bool = False,
    transpose_b: bool = False,
    adjoint_a: bool = False,
    adjoint_b: bool = False,
    a_is_sparse: bool = False,
    b_is_sparse: bool = False,
    output_type: Any = None,
    name: str | None = None,
) -> Tensor:
    """Multiply matrices: l×m by m×n gives l×n. `a @ b` does the same.

    `adjoint` is a transpose that also conjugates. `is_sparse` is a hint that changes no result.

    >>> tf.matmul([[1, 2]], [[10], [100]]).numpy()
    array([[210]], dtype=int32)
    """
    a, b = led_by_first(a, b)
    if (transpose_a and adjoint_a) or (transpose_b and adjoint_b):
        raise ValueError("Only one of `transpose` and `adjoint` can be True for each matrix.")
    if output_type is not None:
        a, b = cast(a, output_type), cast(b, output_type)
    a, b = conj(a) if adjoint_a else a, conj(b) if adjoint_b else b
    return _product(a, b, transpose_a or adjoint_a, transpose_b or adjoint_b, name)

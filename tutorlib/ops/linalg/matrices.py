"""The parts of a matrix: its transpose, its diagonal and the bands beside that."""

from typing import Any

import numpy as np

from tutorlib.core.context import current
from tutorlib.core.errors import Mistake, failure, unsupported
from tutorlib.core.memory import new_zeros
from tutorlib.core.op import Op
from tutorlib.core.shapes import bracketed, compatible
from tutorlib.core.values import Array, Ints, Spec, Tensor, TensorLike
from tutorlib.ops.arrange.joining import tile
from tutorlib.ops.arrange.order import transpose
from tutorlib.ops.axes import known_rank, plain_int
from tutorlib.ops.composite import composite
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.fill import fill, zeros_like
from tutorlib.ops.reductions.reduce import reduce_prod, reduce_sum
from tutorlib.ops.shape import reshape, shape, size_along

__all__ = ["adjoint", "band_part", "diag", "diag_part", "matrix_transpose", "set_diag"]
__all__ += ["tensor_diag", "tensor_diag_part", "trace"]


def infer_matrices(x: Spec, *others: Any, **attrs: Any) -> Spec:
    if x.dims is not None and len(x.dims) < 2:
        raise Mistake(
            f"Input tensor 0 must have rank >= 2, got {len(x.dims)}",
            f"This needs a matrix, and the tensor has shape {x.dims}.",
            graph_words=f"Shape must be at least rank 2 but is rank {len(x.dims)}",
        )
    return Spec(x.dims, x.dtype)


@composite("matrix_transpose")
def matrix_transpose(
    a: TensorLike, name: str = "matrix_transpose", conjugate: bool = False
) -> Tensor:
    """Swap the last two axes, and so transpose each matrix of a stack.

    >>> tf.linalg.matrix_transpose(tf.zeros([5, 2, 3])).shape
    TensorShape([5, 3, 2])
    """
    x = convert_to_tensor(a, name="a")
    rank = known_rank(x, "matrix_transpose")
    if rank < 2:
        words = f"Argument `a` should be a (batch) matrix with rank >= 2.  Received shape {x.shape}"
        raise failure(ValueError, words, "To make a vector a column, write v[:, tf.newaxis].")
    return transpose(x, [*range(rank - 2), rank - 1, rank - 2], conjugate)


def adjoint(matrix: TensorLike, name: str | None = None) -> Tensor:
    """The transpose of each matrix, with complex numbers conjugated.

    >>> tf.linalg.adjoint([[1, 2]]).numpy().tolist()
    [[1], [2]]
    """
    return matrix_transpose(matrix, name or "adjoint", conjugate=True)


def _infer_diagonal(x: Spec, *, k: int) -> Spec:
    dims = infer_matrices(x).dims
    if dims is None or None in dims[-2:]:
        return Spec(dims and (*dims[:-2], None), x.dtype)
    if k and not -dims[-2] < k < dims[-1]:
        raise Mistake(f"lower_diag_index is out of bound: {k}", f"The shape is {dims}.")
    return Spec((*dims[:-2], min(dims[-2] + min(k, 0), dims[-1] - max(k, 0))), x.dtype)


def _infer_set_diagonal(x: Spec, diagonal: Spec, *, k: int) -> Spec:
    wanted = _infer_diagonal(x, k=k).dims
    if not compatible(wanted, diagonal.dims):
        raise Mistake(
            "Either first dimensions of diagonal don't match input.shape[:-2], or diagonal.shape"
            "[:-1] is not equal to the longests diagonal in range",
            f"The diagonal of shape {x.dims} has shape {wanted}, not {diagonal.dims}.",
        )
    return Spec(x.dims, x.dtype)


def _set_diagonal(x: Array, diagonal: Array, *, k: int) -> Array:
    result, places = np.array(x), np.arange(diagonal.shape[-1])
    result[..., places - min(k, 0), places + max(k, 0)] = diagonal
    return result


MatrixDiagPartV3: Op = Op(
    "MatrixDiagPartV3", lambda x, k: x.diagonal(k, -2, -1).copy(), infer=_infer_diagonal,
    takes="input", fresh=True,
).gradient(lambda upstream, out, x, k: MatrixSetDiagV3(zeros_like(x), upstream, k=k))  # fmt: skip

MatrixSetDiagV3: Op = Op(
    "MatrixSetDiagV3", _set_diagonal, infer=_infer_set_diagonal, takes="input diagonal", fresh=True
).gradient(
    lambda upstream, out, x, diagonal, k: MatrixSetDiagV3(upstream, zeros_like(diagonal), k=k),
    lambda upstream, out, x, diagonal, k: MatrixDiagPartV3(upstream, k=k),
)


def _one_diagonal(k: Ints) -> int:
    if isinstance(k, list | tuple):
        raise unsupported("a range of diagonals for `k`", "Take one diagonal at a time.")
    return plain_int(k, "k")


@composite("diag")
def diag(
    diagonal: TensorLike,
    name: str = "diag",
    k: int = 0,
    num_rows: int = -1,
    num_cols: int = -1,
    padding_value: TensorLike = 0,
) -> Tensor:
    """A matrix with these values on its diagonal, or on the one k places above that.

    >>> tf.linalg.diag([1, 2]).numpy().tolist()
    [[1, 0], [0, 2]]
    """
    x, k = convert_to_tensor(diagonal), _one_diagonal(k)
    rank = known_rank(x, "diag")
    if not rank:
        mistake = Mistake("diagonal must be at least 1-dim, received shape: []", "Give a vector.")
        raise current.mode.error(mistake, "MatrixDiagV3")
    *batch, length = (size_along(x, axis) for axis in range(rank))
    if num_rows == num_cols == -1:
        sides = [length + abs(k)] * 2
    else:
        sides = [length - min(k, 0) if num_rows == -1 else num_rows]
        sides.append(length + max(k, 0) if num_cols == -1 else num_cols)
    padding = convert_to_tensor(
        np.array(padding_value) if x.dtype.is_bool else padding_value, x.dtype
    )
    return MatrixSetDiagV3(fill([*batch, *sides], padding), x, k=k)


def diag_part(input: TensorLike, name: str = "diag_part", k: int = 0) -> Tensor:
    """The values on a matrix's diagonal, or on the one k places above that.

    >>> tf.linalg.diag_part([[1, 2], [3, 4]]).numpy()
    array([1, 4], dtype=int32)
    """
    return MatrixDiagPartV3(input, k=_one_diagonal(k), name=name)


def set_diag(input: TensorLike, diagonal: TensorLike, name: str = "set_diag", k: int = 0) -> Tensor:
    """A copy of a matrix with new values on its diagonal.

    >>> tf.linalg.set_diag([[1, 2], [3, 4]], [0, 0]).numpy().tolist()
    [[0, 2], [3, 0]]
    """
    return MatrixSetDiagV3(input, diagonal, k=_one_diagonal(k), name=name)


@composite("Diag")
def tensor_diag(diagonal: TensorLike, name: str | None = None) -> Tensor:
    """A tensor with twice as many axes, and these values where both halves of an index agree.

    >>> tf.linalg.tensor_diag([1, 2]).numpy().tolist()
    [[1, 0], [0, 2]]
    """
    x = convert_to_tensor(diagonal)
    if len(x.dims or ()) < 2:
        return diag(x)
    return reshape(diag(reshape(x, [-1])), tile(shape(x), [2]))


@composite("DiagPart")
def tensor_diag_part(input: TensorLike, name: str | None = None) -> Tensor:
    """The values at which both halves of an index agree. It undoes `tensor_diag`.

    >>> tf.linalg.tensor_diag_part([[1, 2], [3, 4]]).numpy()
    array([1, 4], dtype=int32)
    """
    x = convert_to_tensor(input)
    half = known_rank(x, "tensor_diag_part") // 2
    if not half or not compatible(x.dims[:half], x.dims[half:]):
        mistake = Mistake(f"Invalid shape {bracketed(x.dims)}: its two halves must be equal")
        raise current.mode.error(mistake, "DiagPart")
    sizes = shape(x)[:half]
    return reshape(diag_part(reshape(x, [reduce_prod(sizes)] * 2)), sizes)


@composite("Trace")
def trace(x: TensorLike, name: str | None = None) -> Tensor:
    """The sum of a matrix's diagonal.

    >>> tf.linalg.trace([[1, 2], [3, 4]]).numpy()
    np.int32(5)
    """
    return reduce_sum(diag_part(x), -1)


def _band_part(x: Array, below: int, above: int) -> Array:
    rows, columns = x.shape[-2:]
    if below > rows or above > columns:
        words = "num_lower and num_upper must be negative or less or equal to the number of rows "
        raise Mistake(f"{words}({rows}) and columns ({columns}), got: {below} and {above}")
    inside = np.tri(rows, columns, columns if above < 0 else above, bool)
    inside &= ~np.tri(rows, columns, -rows if below < 0 else -below - 1, bool)
    return np.where(inside, x, new_zeros((), x.dtype))


MatrixBandPart: Op = Op(
    "MatrixBandPart", _band_part, infer=infer_matrices,
    takes="input num_lower:ints num_upper:ints", fresh=True,
).gradient(
    lambda upstream, out, x, below, above: MatrixBandPart(upstream, below, above)
)  # fmt: skip


def band_part(
    input: TensorLike, num_lower: Ints, num_upper: Ints, name: str | None = None
) -> Tensor:
    """Keep the diagonal and so many bands below and above it (-1 for all). The rest becomes 0.

    >>> tf.linalg.band_part([[1, 2], [3, 4]], -1, 0).numpy().tolist()
    [[1, 0], [3, 4]]
    """
    return MatrixBandPart(input, num_lower, num_upper, name=name)

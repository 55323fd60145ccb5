"""Write a matrix as a product of simpler ones. A vector among them may come with either sign."""

from typing import Any, NamedTuple

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.errors import unsupported
from tutorlib.core.shapes import Dims
from tutorlib.core.values import Array, Spec, Tensor, TensorLike
from tutorlib.ops.composite import composite
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.elementwise.elementary import DivNoNan
from tutorlib.ops.identity import cast
from tutorlib.ops.linalg.matrices import adjoint, band_part, diag, infer_matrices
from tutorlib.ops.linalg.solving import infer_square, inv, real_only, solver, triangular_solve
from tutorlib.ops.reductions.extremes import maximum, reduce_max
from tutorlib.ops.reductions.statistics import count_nonzero
from tutorlib.ops.shape import size_along

__all__ = ["cholesky", "cholesky_solve", "eig", "eigh", "eigvals", "eigvalsh", "matrix_rank", "qr"]
__all__ += ["svd"]


def _cholesky(x: Array) -> Array:
    try:
        return np.linalg.cholesky(x)
    except np.linalg.LinAlgError:  # TensorFlow gives nan for a matrix that has no such factor
        return np.tril(np.full_like(x, np.nan)) if x.ndim == 2 else np.stack([*map(_cholesky, x)])


def _cholesky_gradient(upstream: Tensor, out: Tensor, x: Tensor) -> Tensor:
    middle, undo = adjoint(out) @ upstream, inv(real_only(out))
    gradient = adjoint(undo) @ (band_part(middle, -1, 0) - band_part(middle, 0, 0) / 2) @ undo
    return (gradient + adjoint(gradient)) / 2


Cholesky = solver("Cholesky", _cholesky, infer=infer_square).gradient(_cholesky_gradient)


def cholesky(input: TensorLike, name: str | None = None) -> Tensor:
    """The lower triangle L for which `L @ transpose(L)` is this symmetric matrix.

    >>> tf.linalg.cholesky([[4.0, 2.0], [2.0, 10.0]]).numpy().tolist()
    [[2.0, 0.0], [1.0, 3.0]]
    """
    return Cholesky(input, name=name)


@composite("cholesky_solve")
def cholesky_solve(chol: TensorLike, rhs: TensorLike, name: str | None = None) -> Tensor:
    """As `solve`, given the Cholesky factor of the matrix.

    >>> tf.linalg.cholesky_solve([[2.0]], [[8.0]]).numpy()
    array([[2.]], dtype=float32)
    """
    return triangular_solve(chol, triangular_solve(chol, rhs), adjoint=True)


def _infer_eig(x: Spec) -> list[Spec]:
    dims = infer_square(x).dims
    dtype = dtypes.complex128 if x.dtype.real_dtype is dtypes.float64 else dtypes.complex64
    return [Spec(dims and dims[:-1], dtype), Spec(dims, dtype)]


def _eig(x: Array) -> list[Array]:
    values, vectors = (part.astype(np.result_type(x, np.complex64)) for part in np.linalg.eig(x))
    order = np.abs(values).argsort(-1, kind="stable")
    return [
        np.take_along_axis(values, order, -1),
        np.take_along_axis(vectors, order[..., None, :], -1),
    ]


def _eig_gradient(upstreams: list[Tensor], outs: list[Tensor], x: Tensor) -> Tensor:
    raise unsupported("a gradient for eig", "For a symmetric matrix, use tf.linalg.eigh.")


Eig = solver("Eig", _eig, infer=_infer_eig, outputs=2).gradient(_eig_gradient)


def eig(tensor: TensorLike, name: str | None = None) -> tuple[Tensor, Tensor]:
    """The eigenvalues of any square matrix, and its eigenvectors as columns. All are complex.

    >>> values, vectors = tf.linalg.eig([[2.0, 1.0], [0.0, 3.0]])
    >>> values.numpy()
    array([2.+0.j, 3.+0.j], dtype=complex64)
    """
    values, vectors = Eig(tensor, name=name)
    return values, vectors


def eigvals(tensor: TensorLike, name: str | None = None) -> Tensor:
    """The eigenvalues of any square matrix, as complex numbers.

    >>> tf.linalg.eigvals([[2.0]]).numpy()
    array([2.+0.j], dtype=complex64)
    """
    return eig(tensor, name)[0]


def _over_gaps(values: Tensor) -> Tensor:
    """1 / (values[j] - values[i]) for each pair, and 0 where the two are equal."""
    return DivNoNan(1, values[..., None, :] - values[..., None])


def _eigh_gradient(upstreams: list[Tensor], outs: list[Tensor], x: Tensor) -> Tensor:
    (of_values, of_vectors), (values, vectors) = upstreams, outs
    middle = diag(of_values) + _over_gaps(values) * (adjoint(vectors) @ of_vectors)
    gradient = real_only(vectors) @ middle @ adjoint(vectors)
    # Only the lower triangle was read, so it takes the upper one's share too.
    return band_part(gradient + adjoint(gradient), -1, 0) - band_part(gradient, 0, 0)


SelfAdjointEigV2 = solver(
    "SelfAdjointEigV2", lambda x: [part.astype(x.dtype) for part in np.linalg.eigh(x)],
    infer=lambda x: [Spec(x.dims and infer_square(x).dims[:-1], x.dtype), infer_square(x)],
    outputs=2,
).gradient(_eigh_gradient)  # fmt: skip


def eigh(tensor: TensorLike, name: str | None = None) -> tuple[Tensor, Tensor]:
    """The eigenvalues of a symmetric matrix, smallest first, and its eigenvectors as columns.

    >>> values, vectors = tf.linalg.eigh([[5.0, 0.0], [0.0, 2.0]])
    >>> values.numpy()
    array([2., 5.], dtype=float32)
    """
    values, vectors = SelfAdjointEigV2(tensor, name=name)
    return values, vectors


def eigvalsh(tensor: TensorLike, name: str | None = None) -> Tensor:
    """The eigenvalues of a symmetric matrix, smallest first.

    >>> tf.linalg.eigvalsh([[5.0, 0.0], [0.0, 2.0]]).numpy()
    array([2., 5.], dtype=float32)
    """
    return eigh(tensor, name)[0]


def _sides(x: Spec) -> tuple[Dims, Any, Any, Any]:
    """The leading axes, the rows, the columns, and the smaller of those two."""
    *batch, rows, columns = infer_matrices(x).dims
    return batch, rows, columns, None if None in (rows, columns) else min(rows, columns)


def _infer_svd(x: Spec, *, full_matrices: bool) -> list[Spec]:
    if x.dims is None:
        return [Spec(None, dtype) for dtype in (x.dtype.real_dtype, x.dtype, x.dtype)]
    batch, rows, columns, least = _sides(x)
    bases = [Spec((*batch, n, n if full_matrices else least), x.dtype) for n in (rows, columns)]
    return [Spec((*batch, least), x.dtype.real_dtype), *bases]


def _svd(x: Array, *, full_matrices: bool) -> list[Array]:
    u, s, v = np.linalg.svd(x, full_matrices)
    return [s, u, v.mT.conj()]


def _svd_gradient(
    upstreams: list[Tensor], outs: list[Tensor], x: Tensor, full_matrices: bool
) -> Tensor:
    if x.dtype.is_complex or (full_matrices and x.dims[-1] != x.dims[-2]):
        raise unsupported("this gradient of svd", "Use real numbers and full_matrices=False.")
    (of_s, of_u, of_v), (s, u, v) = upstreams, outs
    row, gaps = s[..., None, :], _over_gaps(s * s)
    turn_u, turn_v = adjoint(u) @ of_u, adjoint(v) @ of_v
    middle = gaps * ((turn_u - adjoint(turn_u)) * row + (turn_v - adjoint(turn_v)) * s[..., None])
    beyond_u, beyond_v = DivNoNan(of_u - u @ turn_u, row), DivNoNan(of_v - v @ turn_v, row)
    return (u @ (middle + diag(of_s)) + beyond_u) @ adjoint(v) + u @ adjoint(beyond_v)


Svd = solver("Svd", _svd, infer=_infer_svd, outputs=3).gradient(_svd_gradient)


def svd(
    tensor: TensorLike, full_matrices: bool = False, compute_uv: bool = True, name: Any = None
) -> Any:
    """The singular values s, largest first, and the u and v in `u @ diag(s) @ transpose(v)`.

    >>> s, u, v = tf.linalg.svd([[2.0, 0.0], [0.0, -5.0]])
    >>> s.numpy()
    array([5., 2.], dtype=float32)
    """
    parts = Svd(tensor, full_matrices=full_matrices and compute_uv, name=name)
    return tuple(parts) if compute_uv else parts[0]


@composite("matrix_rank")
def matrix_rank(a: TensorLike, tol: TensorLike | None = None, name: str | None = None) -> Tensor:
    """How many of a matrix's rows are independent. It is not `tf.rank`, the number of axes.

    >>> tf.linalg.matrix_rank([[1.0, 2.0], [2.0, 4.0]]).numpy()
    np.int32(1)
    """
    x = convert_to_tensor(a, dtype_hint=None if hasattr(a, "dtype") else dtypes.float32)
    values = svd(x, compute_uv=False)
    if tol is None:
        side = cast(maximum(size_along(x, -1), size_along(x, -2)), values.dtype)
        tol = reduce_max(values, -1, keepdims=True) * side * np.finfo(values.dtype.numpy).eps
    return count_nonzero(values > tol, -1, dtype=dtypes.int32)


def _infer_qr(x: Spec, *, full_matrices: bool) -> list[Spec]:
    if x.dims is None:
        return [Spec(None, x.dtype), Spec(None, x.dtype)]
    batch, rows, columns, least = _sides(x)
    inner = rows if full_matrices else least
    return [Spec((*batch, rows, inner), x.dtype), Spec((*batch, inner, columns), x.dtype)]


def _qr_gradient(
    upstreams: list[Tensor], outs: list[Tensor], x: Tensor, full_matrices: bool
) -> Tensor:
    (of_q, of_r), (q, r) = upstreams, outs
    if x.dtype.is_complex or r.dims is None or r.dims[-1] != r.dims[-2]:
        raise unsupported("this gradient of qr", "It needs real numbers, and an r that is square.")
    lower = band_part(r @ adjoint(of_r) - adjoint(of_q) @ q, -1, 0)
    return (of_q + q @ (lower + adjoint(lower) - band_part(lower, 0, 0))) @ inv(r, adjoint=True)


QrFactors = solver(
    "Qr", lambda x, full_matrices: np.linalg.qr(x, "complete" if full_matrices else "reduced"),
    infer=_infer_qr, outputs=2,
).gradient(_qr_gradient)  # fmt: skip


class Qr(NamedTuple):
    q: Tensor
    r: Tensor


def qr(input: TensorLike, full_matrices: bool = False, name: str | None = None) -> Qr:
    """Write a matrix as `q @ r`: q has perpendicular columns of length 1, and r is a triangle.

    >>> q, r = tf.linalg.qr([[3.0], [4.0]])
    >>> r.numpy()
    array([[-5.]], dtype=float32)
    """
    return Qr(*QrFactors(input, full_matrices=full_matrices, name=name))

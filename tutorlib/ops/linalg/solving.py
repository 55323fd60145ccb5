"""Solve linear equations, and the determinants and inverses that go with them."""

from typing import Any, NamedTuple

import numpy as np

from tutorlib.core import cores
from tutorlib.core.dtypes import INEXACT, bfloat16
from tutorlib.core.errors import Mistake, unsupported
from tutorlib.core.op import Op, Rule
from tutorlib.core.shapes import bracketed, compatible, merged
from tutorlib.core.values import Array, Spec, Tensor, TensorLike
from tutorlib.ops.composite import composite
from tutorlib.ops.convert import convert_to_tensor, led_by_first
from tutorlib.ops.identity import cast
from tutorlib.ops.linalg import matrices
from tutorlib.ops.linalg.matmul import matmul
from tutorlib.ops.linalg.matrices import band_part, infer_matrices, matrix_transpose
from tutorlib.ops.sequences import eye
from tutorlib.ops.shape import size_along


def solver(type: str, routine: Rule, **options: Any) -> Op:
    """An op that one of NumPy's linear algebra routines computes."""

    def kernel(*inputs: Array, **attrs: Any) -> Any:
        dtype = inputs[0].dtype
        if dtype.itemsize == 2:  # the routines have no half floats
            result = kernel(*(x.astype(np.float32) for x in inputs), **attrs)
            return [x.astype(dtype) for x in result] if op.outputs != 1 else result.astype(dtype)
        try:
            return cores.on_one(routine, *inputs, **attrs)
        except np.linalg.LinAlgError as error:
            if routine not in (np.linalg.inv, np.linalg.solve):
                raise Mistake(f"{error}.", "Look for nan and inf in the matrix.") from None
            raise Mistake(
                f"Input {'matrix ' * (len(inputs) - 1)}is not invertible.",
                "Its determinant is 0: some row can be made by combining the others.",
            ) from None

    op = Op(type, kernel, dtypes=INEXACT - {bfloat16}, fresh=True, **{"takes": "input", **options})
    return op


def real_only(x: Tensor) -> Tensor:
    """For the gradient rules that hold for real numbers only."""
    if x.dtype.is_complex:
        raise unsupported("this gradient for complex matrices")
    return x


def infer_square(x: Spec) -> Spec:
    dims = infer_matrices(x).dims
    if dims is not None and not compatible(dims[-2:-1], dims[-1:]):
        raise Mistake(
            "Input matrix must be square.",
            f"This one has {dims[-2]} rows and {dims[-1]} columns.",
            graph_words=f"Dimensions must be equal, but are {dims[-2]} and {dims[-1]}",
        )
    return Spec(dims and dims[:-2] + merged(dims[-2:-1], dims[-1:]) * 2, x.dtype)


def _one_for_each_matrix(x: Spec) -> Spec:
    return Spec(infer_square(x).dims and x.dims[:-2], x.dtype)


MatrixInverse = solver("MatrixInverse", np.linalg.inv, infer=infer_square).gradient(
    lambda upstream, out, x: -matmul(out, matmul(upstream, out, transpose_b=True), True)
)


def inv(input: TensorLike, adjoint: bool = False, name: str | None = None) -> Tensor:
    """The inverse of a square matrix: the one that undoes it.

    >>> tf.linalg.inv([[2.0, 0.0], [0.0, 4.0]]).numpy().tolist()
    [[0.5, 0.0], [0.0, 0.25]]
    """
    return MatrixInverse(matrices.adjoint(input) if adjoint else input, name=name)


MatrixDeterminant = solver("MatrixDeterminant", np.linalg.det, infer=_one_for_each_matrix).gradient(
    lambda upstream, out, x: (upstream * out)[..., None, None] * matrix_transpose(inv(x))
)


def det(input: TensorLike, name: str | None = None) -> Tensor:
    """The determinant of a square matrix: how much it scales areas or volumes.

    >>> tf.linalg.det([[2.0, 0.0], [0.0, 4.0]]).numpy()
    np.float32(8.0)
    """
    return MatrixDeterminant(input, name=name)


SignAndLog = solver(
    "LogMatrixDeterminant", lambda x: [part.astype(x.dtype) for part in np.linalg.slogdet(x)],
    infer=lambda x: [_one_for_each_matrix(x), _one_for_each_matrix(x)], outputs=2,
).gradient(
    lambda upstreams, outs, x: upstreams[1][..., None, None] * matrix_transpose(inv(real_only(x)))
)  # fmt: skip


class LogMatrixDeterminant(NamedTuple):
    sign: Tensor
    log_abs_determinant: Tensor


def slogdet(input: TensorLike, name: str | None = None) -> LogMatrixDeterminant:
    """The sign of the determinant and the log of its size, which cannot overflow.

    >>> [float(part) for part in tf.linalg.slogdet([[-1.0]])]
    [-1.0, 0.0]
    """
    return LogMatrixDeterminant(*SignAndLog(input, name=name))


def _infer_solve(matrix: Spec, rhs: Spec) -> Spec:
    if matrix.dims and rhs.dims and len(matrix.dims) != len(rhs.dims):
        advice = "The right-hand side is a matrix too. Make a vector a column: b[:, tf.newaxis]."
        raise Mistake("All input tensors must have the same rank.", advice)
    left, right = infer_square(matrix).dims, infer_matrices(rhs).dims
    if left and right and not compatible(left[:-1], right[:-1]):
        raise Mistake(
            f"Input matrix and right-hand side must have the same number of rows: "
            f"{bracketed(left)} vs. {bracketed(right)}",
            "Each row of the matrix is one equation, and needs its own right-hand side.",
        )
    return Spec(right and merged(left and (*left[:-1], None), right), rhs.dtype)


def _solve_gradient(upstream: Tensor, out: Tensor, matrix: Tensor, rhs: Tensor) -> list[Tensor]:
    of_rhs = solve(matrix_transpose(matrix), upstream)
    return [-matmul(of_rhs, out, transpose_b=True), of_rhs]


MatrixSolve = solver("MatrixSolve", np.linalg.solve, infer=_infer_solve, takes="matrix rhs")
MatrixSolve.joint_gradient(_solve_gradient)


def solve(matrix: TensorLike, rhs: TensorLike, adjoint: bool = False, name: Any = None) -> Tensor:
    """Find the x for which `matrix @ x` is `rhs`.

    >>> tf.linalg.solve([[2.0, 0.0], [0.0, 4.0]], [[6.0], [8.0]]).numpy().tolist()
    [[3.0], [2.0]]
    """
    return MatrixSolve(matrices.adjoint(matrix) if adjoint else matrix, rhs, name=name)


@composite("triangular_solve")
def triangular_solve(
    matrix: TensorLike, rhs: TensorLike, lower: bool = True, adjoint: bool = False, name: Any = None
) -> Tensor:
    """As `solve`, reading only the lower triangle of the matrix, or only the upper.

    >>> tf.linalg.triangular_solve([[2.0, 9.0], [0.0, 4.0]], [[6.0], [8.0]]).numpy().tolist()
    [[3.0], [2.0]]
    """
    return solve(band_part(matrix, -1, 0) if lower else band_part(matrix, 0, -1), rhs, adjoint)


@composite("matrix_solve_ls")
def lstsq(
    matrix: TensorLike,
    rhs: TensorLike,
    l2_regularizer: TensorLike = 0.0,
    fast: bool = True,
    name: str | None = None,
) -> Tensor:
    """Find the x that brings `matrix @ x` nearest to `rhs`: linear regression in one step.

    >>> tf.linalg.lstsq([[1.0], [1.0]], [[2.0], [4.0]]).numpy()
    array([[3.]], dtype=float32)
    """
    a, b = map(convert_to_tensor, led_by_first(matrix, rhs))
    if not fast:
        return matmul(PseudoInverse(a, rcond=None), b)

    def damped(square: Tensor) -> Tensor:
        return square + eye(size_along(square, -1), dtype=a.dtype) * cast(
            convert_to_tensor(l2_regularizer, dtype_hint=a.dtype), a.dtype
        )

    rows, columns = a.dims[-2:] if len(a.dims or ()) > 1 else (None, None)
    if rows is not None and columns is not None and rows < columns:
        return matmul(a, solve(damped(matmul(a, a, adjoint_b=True)), b), adjoint_a=True)
    return solve(damped(matmul(a, a, adjoint_a=True)), matmul(a, b, adjoint_a=True))


def _pinv(x: Array, *, rcond: float | None) -> Array:
    usual = 10 * max(x.shape[-2:]) * np.finfo(x.dtype).eps
    return np.linalg.pinv(x, usual if rcond is None else rcond)


def _infer_pinv(x: Spec, *, rcond: float | None) -> Spec:
    dims = infer_matrices(x).dims
    return Spec(dims and (*dims[:-2], dims[-1], dims[-2]), x.dtype)


def _pinv_gradient(upstream: Tensor, out: Tensor, x: Tensor, rcond: float | None) -> Tensor:
    flip, x = matrix_transpose, real_only(x)
    left, right = flip(upstream) @ out @ flip(out), flip(out) @ out @ flip(upstream)
    return left - x @ out @ left + right - right @ out @ x - flip(out) @ upstream @ flip(out)


PseudoInverse = solver("PseudoInverse", _pinv, infer=_infer_pinv).gradient(_pinv_gradient)


def pinv(a: TensorLike, rcond: float | None = None, name: str | None = None) -> Tensor:
    """The nearest thing to an inverse, which every matrix has.

    >>> tf.linalg.pinv([[2.0, 0.0]]).numpy().tolist()
    [[0.5], [0.0]]
    """
    return PseudoInverse(a, rcond=None if rcond is None else float(rcond), name=name or "pinv")

"""`tf.linalg`: vectors and matrices."""

from tutorlib.ops.elementwise.clip import global_norm
from tutorlib.ops.linalg.factors import (
    cholesky,
    cholesky_solve,
    eig,
    eigh,
    eigvals,
    eigvalsh,
    matrix_rank,
    qr,
    svd,
)
from tutorlib.ops.linalg.matmul import matmul
from tutorlib.ops.linalg.matrices import (
    adjoint,
    band_part,
    diag,
    diag_part,
    matrix_transpose,
    set_diag,
    tensor_diag,
    tensor_diag_part,
    trace,
)
from tutorlib.ops.linalg.products import cross, einsum, matvec, tensordot
from tutorlib.ops.linalg.solving import det, inv, lstsq, pinv, slogdet, solve, triangular_solve
from tutorlib.ops.reductions.statistics import l2_normalize, norm, normalize
from tutorlib.ops.sequences import eye
from tutorlib.tf._namespace import publish

publish(globals())

"""The names at the top of TensorFlow 1 that are only other names for something else."""

from tutorlib import tf as _today
from tutorlib.tf import linalg as _linalg
from tutorlib.tf import math as _math
from tutorlib.tf import random as _random
from tutorlib.tf import sparse as _sparse
from tutorlib.tf import strings as _strings
from tutorlib.tf.compat.v1 import _graphs, _initializers
from tutorlib.tf.compat.v1.debugging import assert_all_finite as verify_tensor_all_finite
from tutorlib.tf.compat.v1.strings import reduce_join, substr
from tutorlib.tf.compat.v1.strings import to_number as string_to_number
from tutorlib.tf.debugging import assert_type, check_numerics
from tutorlib.tf.linalg import (
    cholesky,
    cholesky_solve,
    cross,
    global_norm,
    matrix_transpose,
    qr,
    svd,
    trace,
)
from tutorlib.tf.math import (
    bincount,
    ceil,
    conj,
    cumprod,
    erf,
    expm1,
    floordiv,
    floormod,
    imag,
    is_finite,
    is_inf,
    is_nan,
    log,
    log1p,
    log_sigmoid,
    logical_xor,
    mod,
    real,
    reciprocal,
    rint,
    rsqrt,
    squared_difference,
)
from tutorlib.tf.random import truncated_normal
from tutorlib.tf.strings import regex_replace

div_no_nan = _math.divide_no_nan
floor_div = _math.floordiv
lin_space = _today.linspace
reverse_v2 = _today.reverse
tensor_scatter_add = _today.tensor_scatter_nd_add
tensor_scatter_sub = _today.tensor_scatter_nd_sub
tensor_scatter_update = _today.tensor_scatter_nd_update
where_v2 = _today.where

diag = _linalg.tensor_diag
diag_part = _linalg.tensor_diag_part
matrix_band_part = _linalg.band_part
matrix_determinant = _linalg.det
matrix_diag = _linalg.diag
matrix_diag_part = _linalg.diag_part
matrix_inverse = _linalg.inv
matrix_set_diag = _linalg.set_diag
matrix_solve = _linalg.solve
matrix_solve_ls = _linalg.lstsq
matrix_triangular_solve = _linalg.triangular_solve
self_adjoint_eig = _linalg.eigh
self_adjoint_eigvals = _linalg.eigvalsh

random_normal = _random.normal
random_shuffle = _random.shuffle
random_uniform = _random.uniform
set_random_seed = _random.set_seed

sparse_add = _sparse.add
sparse_reduce_sum = _sparse.reduce_sum
sparse_reorder = _sparse.reorder
sparse_retain = _sparse.retain
sparse_tensor_dense_matmul = _sparse.sparse_dense_matmul
sparse_tensor_to_dense = _sparse.to_dense
sparse_transpose = _sparse.transpose

string_join = _strings.join
string_strip = _strings.strip

all_variables = _graphs.global_variables
initialize_all_variables = _graphs.global_variables_initializer
initialize_local_variables = _graphs.local_variables_initializer
initialize_variables = _graphs.variables_initializer

constant_initializer = _initializers.Constant
glorot_normal_initializer = _initializers.GlorotNormal
glorot_uniform_initializer = _initializers.GlorotUniform
ones_initializer = _initializers.Ones
random_normal_initializer = _initializers.RandomNormal
random_uniform_initializer = _initializers.RandomUniform
truncated_normal_initializer = _initializers.TruncatedNormal
variance_scaling_initializer = _initializers.VarianceScaling
zeros_initializer = _initializers.Zeros

"""`tf.sparse`: tensors that are mostly zeros."""

from tutorlib.ops.sparse.math import (
    add,
    eye,
    map_values,
    reduce_sum,
    retain,
    sparse_dense_matmul,
    transpose,
)
from tutorlib.ops.sparse.tensor import SparseTensor, from_dense, reorder, to_dense
from tutorlib.tf._namespace import publish

publish(globals())

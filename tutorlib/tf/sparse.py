"""`tf.sparse`: tensors that are mostly zeros."""

from tutorlib.ops.sparse import SparseTensor, from_dense, reorder, to_dense
from tutorlib.ops.sparse_math import (
    add,
    eye,
    map_values,
    reduce_sum,
    retain,
    sparse_dense_matmul,
    transpose,
)
from tutorlib.tf._namespace import publish

publish(globals())

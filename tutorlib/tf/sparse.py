"""`tf.sparse`: tensors that are mostly zeros."""

from tutorlib.ops.sparse import math
from tutorlib.ops.sparse.tensor import SparseTensor, from_dense, reorder, to_dense
from tutorlib.tf._namespace import publish

__getattr__ = publish(globals(), [math])

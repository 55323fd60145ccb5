"""`tf.sparse`: tensors that are mostly zeros."""

from tutorlib.ops.sparse import SparseTensor, from_dense, reorder, to_dense
from tutorlib.tf._namespace import publish

publish(globals())

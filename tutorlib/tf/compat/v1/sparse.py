"""Sparse tensors, with TensorFlow 1's names."""

from tutorlib.tf._namespace import publish
from tutorlib.tf.compat.v1._graphs import sparse_placeholder as placeholder
from tutorlib.tf.sparse import *
from tutorlib.tf.sparse import sparse_dense_matmul as matmul

publish(globals())

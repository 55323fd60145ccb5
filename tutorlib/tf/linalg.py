"""`tf.linalg`: vectors and matrices."""

from tutorlib.ops.clip import global_norm
from tutorlib.ops.matmul import matmul
from tutorlib.ops.sequences import eye
from tutorlib.ops.statistics import l2_normalize, norm
from tutorlib.tf._namespace import publish

publish(globals())

"""`tf.linalg`: vectors and matrices."""

from tutorlib.ops.elementwise.clip import global_norm
from tutorlib.ops.linalg.factors import *
from tutorlib.ops.linalg.matmul import matmul
from tutorlib.ops.linalg.matrices import *
from tutorlib.ops.linalg.products import cross, einsum, matvec, tensordot
from tutorlib.ops.linalg.solving import det, inv, lstsq, pinv, slogdet, solve, triangular_solve
from tutorlib.ops.reductions.statistics import l2_normalize, norm, normalize
from tutorlib.ops.sequences import eye
from tutorlib.tf._namespace import publish

publish(globals())

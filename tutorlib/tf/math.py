"""`tf.math`: arithmetic, comparisons and reductions."""

from tutorlib.ops.elementwise.arithmetic import *
from tutorlib.ops.elementwise.compare import *
from tutorlib.ops.elementwise.complex_numbers import conj, imag, real
from tutorlib.ops.elementwise.elementary import *
from tutorlib.ops.elementwise.rounding import ceil, floor, is_finite, is_inf, is_nan, rint, round
from tutorlib.ops.elementwise.trigonometry import *
from tutorlib.ops.nn.activations import log_sigmoid, sigmoid, softplus, softsign, tanh
from tutorlib.ops.nn.softmax import log_softmax, softmax
from tutorlib.ops.reductions import segments
from tutorlib.ops.reductions.counting import bincount, confusion_matrix
from tutorlib.ops.reductions.cumulative import cumprod, cumsum
from tutorlib.ops.reductions.extremes import *
from tutorlib.ops.reductions.reduce import *
from tutorlib.ops.reductions.sorting import in_top_k, top_k
from tutorlib.ops.reductions.statistics import *
from tutorlib.tf._namespace import publish

del norm, normalize, where  # noqa: F821 (these are in tf.linalg, or at the top of tf)
mod = floormod

publish(globals(), [segments])

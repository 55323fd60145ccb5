"""The reductions, with TensorFlow 1's arguments."""

from tutorlib.tf import math
from tutorlib.tf.compat.v1._arguments import adapted

_REDUCE = (
    "input_tensor, axis=None, keepdims=None, name=None, reduction_indices=None, keep_dims=None"
)
reduce_all = adapted(math.reduce_all, _REDUCE)
reduce_any = adapted(math.reduce_any, _REDUCE)
reduce_logsumexp = adapted(math.reduce_logsumexp, _REDUCE)
reduce_max = adapted(math.reduce_max, _REDUCE)
reduce_mean = adapted(math.reduce_mean, _REDUCE)
reduce_min = adapted(math.reduce_min, _REDUCE)
reduce_prod = adapted(math.reduce_prod, _REDUCE)
reduce_sum = adapted(math.reduce_sum, _REDUCE)

_SEARCH = "input, axis=None, name=None, dimension=None, output_type=tf.int64"
argmax = adapted(math.argmax, _SEARCH)
argmin = adapted(math.argmin, _SEARCH)

count_nonzero = adapted(
    math.count_nonzero,
    "input_tensor=None, axis=None, keepdims=None, dtype=tf.int64, name=None, "
    "reduction_indices=None, keep_dims=None, input=None",
)
confusion_matrix = adapted(
    math.confusion_matrix,
    "labels, predictions, num_classes=None, dtype=tf.int32, name=None, weights=None",
)

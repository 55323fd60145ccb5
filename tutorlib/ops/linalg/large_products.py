"""Share a large matrix product among the processor's cores."""

import numpy as np

from tutorlib.core import cores
from tutorlib.core.values import Array

# Both count multiplications.
SMALL = 2**18  # BLAS does a product up to this size on one thread by itself
_WORTH_A_CORE = 12 * 10**6  # this takes about twice as long as waking a thread


def large_product(a: Array, b: Array) -> Array:
    most = min(a.size * b.shape[-1] // _WORTH_A_CORE, cores.count())
    if b.ndim > 2 or most < 2:
        return cores.on_one(np.matmul, a, b)
    result = np.empty((*a.shape[:-1], b.shape[-1]), a.dtype)
    cores.share(lambda rows: np.matmul(a[rows], b, result[rows]), cores.slices(len(a), most))
    return result

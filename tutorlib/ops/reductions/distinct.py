"""Find the distinct values of a vector."""

from typing import Any, NamedTuple

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.dtypes import DType, as_dtype
from tutorlib.core.errors import Mistake, failure
from tutorlib.core.op import Op
from tutorlib.core.shapes import compatible
from tutorlib.core.values import Array, Spec, Tensor, TensorLike


def _infer_unique(x: Spec, *, out_idx: DType) -> list[Spec]:
    if not compatible(x.dims, (None,)):
        raise Mistake("unique expects a 1D vector.", "Flatten it first: tf.reshape(x, [-1]).")
    return [Spec((None,), x.dtype), Spec(x.dims or (None,), out_idx), Spec((None,), out_idx)]


def _unique(x: Array, *, out_idx: DType) -> list[Array]:
    values, firsts, positions, counts = np.unique(x, True, True, True, equal_nan=False)
    order = firsts.argsort()  # NumPy sorts them, and TensorFlow lists them as they first come
    numbers = order.argsort().astype(out_idx.numpy)
    return [values[order], numbers[positions], counts[order].astype(out_idx.numpy)]


def _no_gradient(*inputs: Any, **attrs: Any) -> Tensor:
    words = "gradient registry has no entry for: Unique"
    raise failure(LookupError, words, "Keep it out of the gradient: tf.stop_gradient(x).")


FindUnique = Op("UniqueWithCounts", _unique, infer=_infer_unique, outputs=3, fresh=True)
FindUnique.gradient(_no_gradient)


class Unique(NamedTuple):
    y: Tensor
    idx: Tensor


class UniqueWithCounts(NamedTuple):
    y: Tensor
    idx: Tensor
    count: Tensor  # type: ignore[assignment]  # TensorFlow's name hides tuple.count


def unique(x: TensorLike, out_idx: Any = dtypes.int32, name: str | None = None) -> Unique:
    """The distinct values of a vector as they first appear, and which of them each element is.

    >>> y, idx = tf.unique([5, 1, 5])
    >>> y.numpy().tolist(), idx.numpy().tolist()
    ([5, 1], [0, 1, 0])
    """
    return Unique(*FindUnique(x, out_idx=as_dtype(out_idx), name=name or "Unique")[:2])


def unique_with_counts(
    x: TensorLike, out_idx: Any = dtypes.int32, name: str | None = None
) -> UniqueWithCounts:
    """As `unique`, and also how often each value appears.

    >>> tf.unique_with_counts([5, 1, 5]).count.numpy()
    array([2, 1], dtype=int32)
    """
    return UniqueWithCounts(*FindUnique(x, out_idx=as_dtype(out_idx), name=name))

"""Put values in order, and find the largest few."""

from typing import Any, NamedTuple

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.context import current
from tutorlib.core.dtypes import REALS, DType, as_dtype
from tutorlib.core.errors import Mistake
from tutorlib.core.op import Op
from tutorlib.core.rules import axes_advice
from tutorlib.core.shapes import bracketed, compatible
from tutorlib.core.values import UNKNOWN, Array, Ints, Spec, Tensor, TensorLike
from tutorlib.ops.axes import plain_int
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.linear import gradient_op
from tutorlib.ops.shape import shape_of

_MANY = 4096  # values; fewer are quicker to sort than to select from


def _put_back(x: Array, shape: Ints, order: Array, *, axis: int) -> Array:
    result = np.zeros(shape, x.dtype)
    np.put_along_axis(result, order, x, axis)
    return result


TakeAlongAxis = Op(
    "TakeAlongAxis", np.take_along_axis, infer=lambda x, order, axis: Spec(order.dims, x.dtype),
    takes="values indices:index", checks_shapes=True, fresh=True,
)  # fmt: skip
PutAlongAxis = gradient_op("PutAlongAxis", _put_back, of=TakeAlongAxis)


def _order(x: Array, *, axis: int, descending: bool) -> Array:
    """Equal values keep the order in which they came, whichever way the sort goes."""
    if descending:
        x = ~x if x.dtype.kind in "iu" else -x
    return x.argsort(axis, kind="stable").astype(np.int32)


def _sort(x: Array, *, axis: int, descending: bool) -> Array:
    return np.flip(np.sort(x, axis), axis) if descending else np.sort(x, axis)


ArgSort = Op(
    "ArgSort", _order, infer=lambda x, **attrs: Spec(x.dims, dtypes.int32), takes="values",
    dtypes=REALS, checks_shapes=True, fresh=True,
)  # fmt: skip

Sort = Op("Sort", _sort, takes="values", dtypes=REALS, checks_shapes=True, fresh=True).gradient(
    lambda upstream, out, x, axis, descending: PutAlongAxis(
        upstream, shape_of(x), ArgSort(x, axis=axis, descending=descending), axis=axis
    )
)


def _sorting(op: Op, values: TensorLike, axis: Ints, direction: str, name: str) -> Tensor:
    if direction not in ("ASCENDING", "DESCENDING"):
        words = "Argument `direction` should be one of ASCENDING, DESCENDING. "
        raise ValueError(f"{words}Received: direction={direction}")
    x, axis = convert_to_tensor(values), plain_int(axis, "axis")
    if x.dims is not None and not -len(x.dims) <= axis < len(x.dims):
        words = f"slice index {axis} of dimension 0 out of bounds."
        raise current.mode.error(Mistake(words, axes_advice(x.dims)), op.type)
    return op(x, axis=axis, descending=direction == "DESCENDING", name=name)


def sort(
    values: TensorLike, axis: int = -1, direction: str = "ASCENDING", name: str | None = None
) -> Tensor:
    """Sort along an axis, which is the last unless you say.

    >>> tf.sort([3, 1, 2], direction="DESCENDING").numpy()
    array([3, 2, 1], dtype=int32)
    """
    return _sorting(Sort, values, axis, direction, name or "sort")


def argsort(
    values: TensorLike,
    axis: int = -1,
    direction: str = "ASCENDING",
    stable: bool = False,
    name: str | None = None,
) -> Tensor:
    """The positions from which `sort` would take its values. Ties always keep their order.

    >>> tf.argsort([30, 10, 20]).numpy()
    array([1, 2, 0], dtype=int32)
    """
    return _sorting(ArgSort, values, axis, direction, name or "argsort")


def _infer_top_k(x: Spec, k: Ints, *, index_type: DType) -> list[Spec]:
    k = None if k is UNKNOWN else k
    if x.dims == ():
        raise Mistake("input must be >= 1-D, got shape []", "A scalar has only one value.")
    if k is not None and k < 0:
        raise Mistake(f"Need k >= 0, got {k}")
    if x.dims and None not in (k, x.dims[-1]) and k > x.dims[-1]:
        raise Mistake(
            f"input must have at least k columns. Had {x.dims[-1]}, needed {k}",
            f"top_k chooses along the last axis, and this tensor has shape {x.dims}.",
            graph_words=f"input must have last dimension >= k = {k} but is {x.dims[-1]}",
        )
    dims = x.dims and (*x.dims[:-1], k)
    return [Spec(dims, x.dtype), Spec(dims, index_type)]


def _largest(x: Array, k: int) -> Array:
    """Where the k largest of each row are. In long rows, only they are put in order."""
    if x.size >= _MANY and 0 < 2 * k < x.shape[-1]:
        chosen = x >= np.partition(x, -k)[..., -k, None]
        if (chosen.sum(-1) == k).all():  # a tie or a nan upsets the count
            places = np.flatnonzero(chosen).reshape(*x.shape[:-1], k) % x.shape[-1]
            order = _order(np.take_along_axis(x, places, -1), axis=-1, descending=True)
            return np.take_along_axis(places, order, -1)
    return _order(x, axis=-1, descending=True)[..., :k]


def _top_k(x: Array, k: int, *, index_type: DType) -> list[Array]:
    order = _largest(x, k)
    return [np.take_along_axis(x, order, -1), order.astype(index_type.numpy)]


TopK = Op(
    "TopKV2", _top_k, infer=_infer_top_k, takes="input k:ints", dtypes=REALS, outputs=2, fresh=True
).gradient(
    lambda upstreams, outs, x, k, index_type: PutAlongAxis(
        upstreams[0], shape_of(x), outs[1], axis=-1
    )
)


class TopKV2(NamedTuple):
    values: Tensor
    indices: Tensor


def top_k(
    input: TensorLike,
    k: Ints = 1,
    sorted: bool = True,
    index_type: Any = dtypes.int32,
    name: str | None = None,
) -> TopKV2:
    """The k largest values along the last axis, largest first, and their positions.

    >>> values, indices = tf.math.top_k([3, 9, 5], k=2)
    >>> values.numpy().tolist(), indices.numpy().tolist()
    ([9, 5], [1, 2])
    """
    return TopKV2(*TopK(input, k, index_type=as_dtype(index_type), name=name))


def _infer_in_top_k(scores: Spec, targets: Spec, k: Ints) -> Spec:
    if not compatible(scores.dims, (None, None)):
        raise Mistake("predictions must be 2-dimensional", "Give a row of scores for each target.")
    rows = scores.dims[:1] if scores.dims else (None,)
    if not compatible(targets.dims, rows):
        words = f"targets must have shape {bracketed(rows)}, not {bracketed(targets.dims)}"
        raise Mistake(words, "Give one label for each row of predictions, not one-hot rows.")
    return Spec(rows, dtypes.bool)


def _in_top_k(scores: Array, targets: Array, k: int) -> Array:
    exists = (targets >= 0) & (targets < scores.shape[1])
    if not exists.any():
        return exists
    own = scores[np.arange(len(scores)), targets * exists]
    return exists & np.isfinite(scores).all(1) & ((scores > own[:, None]).sum(1) < k)


InTopKV2 = Op(
    "InTopKV2", _in_top_k, infer=_infer_in_top_k, takes="predictions targets:index k:ints",
    dtypes=frozenset({dtypes.float32}), fresh=True,
)  # fmt: skip


def in_top_k(
    targets: TensorLike, predictions: TensorLike, k: Ints, name: str | None = None
) -> Tensor:
    """For each row of scores, is the target class among the k best?

    >>> tf.math.in_top_k([0, 1], [[0.3, 0.2, 0.5], [0.3, 0.2, 0.5]], k=2).numpy()
    array([ True, False])
    """
    return InTopKV2(predictions, targets, k, name=name or "in_top_k/InTopKV2")

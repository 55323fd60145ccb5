"""Merge the rows that belong together. Each row has the id of its group, or segment."""

from collections.abc import Callable

import numpy as np

from tutorlib.core.dtypes import BY_NUMPY, NUMBERS, REALS
from tutorlib.core.errors import Mistake
from tutorlib.core.memory import new_full
from tutorlib.core.op import Op
from tutorlib.core.shapes import bracketed, compatible
from tutorlib.core.values import UNKNOWN, Array, Ints, Spec, Tensor, TensorLike
from tutorlib.ops.arrange.joining import concat
from tutorlib.ops.composite import composite
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.elementwise.compare import Equal, SelectV2
from tutorlib.ops.fill import ones_like
from tutorlib.ops.identity import cast
from tutorlib.ops.indexing.gather import check_positions, gather
from tutorlib.ops.indexing.indexed_slices import combine_rows
from tutorlib.ops.reductions.extremes import maximum
from tutorlib.ops.shape import dims_from


def _infer_segments(x: Spec, ids: Spec, count: Ints) -> Spec:
    if x.dims is None or ids.dims is None:
        return Spec(None, x.dtype)
    if not compatible(x.dims[: len(ids.dims)], ids.dims):
        raise Mistake(
            f"data.shape = {bracketed(x.dims)} does not start with segment_ids.shape = "
            f"{bracketed(ids.dims)}",
            "Give one id for each row of the data.",
        )
    return Spec(
        dims_from((None if count is UNKNOWN else count,)) + x.dims[len(ids.dims) :], x.dtype
    )


def _merging(type: str, ufunc: np.ufunc, start: Callable[[np.dtype], float]) -> Op:
    def kernel(x: Array, ids: Array, count: int) -> Array:
        if (ids < 0).any():  # a negative id means "leave this row out"
            x, ids = x[ids >= 0], ids[ids >= 0]
        check_positions(ids, count, "segment_ids")
        result = new_full((count, *x.shape[ids.ndim :]), start(x.dtype), x.dtype)
        return combine_rows(ufunc, result, ids, x)

    return Op(
        type, kernel, infer=_infer_segments, takes="data segment_ids:index num_segments:ints",
        dtypes=NUMBERS if ufunc is np.add else REALS, fresh=True,
    )  # fmt: skip


def _handed_back(merged: Tensor, ids: Tensor) -> Tensor:
    """For each row, its segment's value. A row that was left out gets zeros."""
    zero_row = SegmentSum(merged[:0], (), 1)
    return gather(concat([zero_row, merged], 0), maximum(ids + 1, 0))


def _shared_by_the_winners(
    upstream: Tensor, out: Tensor, x: Tensor, ids: Tensor, count: Ints
) -> Tensor:
    winners = cast(Equal(x, _handed_back(out, ids)), x.dtype)
    return winners * _handed_back(upstream / maximum(SegmentSum(winners, ids, count), 1), ids)


SegmentSum: Op = _merging("UnsortedSegmentSum", np.add, lambda dtype: 0).gradient(
    lambda upstream, out, x, ids, count: _handed_back(upstream, ids)
)
SegmentMax = _merging("UnsortedSegmentMax", np.maximum, lambda dtype: BY_NUMPY[dtype].min)
SegmentMin = _merging("UnsortedSegmentMin", np.minimum, lambda dtype: BY_NUMPY[dtype].max)
SegmentMax.gradient(_shared_by_the_winners)
SegmentMin.gradient(_shared_by_the_winners)


def unsorted_segment_sum(
    data: TensorLike, segment_ids: TensorLike, num_segments: Ints, name: str | None = None
) -> Tensor:
    """Add up the rows that have the same id.

    >>> tf.math.unsorted_segment_sum([1, 2, 4], [1, 0, 1], num_segments=2).numpy()
    array([2, 5], dtype=int32)
    """
    return SegmentSum(data, segment_ids, num_segments, name=name)


@composite("UnsortedSegmentMean")
def unsorted_segment_mean(
    data: TensorLike, segment_ids: TensorLike, num_segments: Ints, name: str | None = None
) -> Tensor:
    """Average the rows that have the same id. A segment with no rows gives 0.

    >>> tf.math.unsorted_segment_mean([1.0, 2.0, 4.0], [1, 0, 1], num_segments=2).numpy()
    array([2. , 2.5], dtype=float32)
    """
    x = convert_to_tensor(data)
    counts = SegmentSum(ones_like(x), segment_ids, num_segments)
    return SegmentSum(x, segment_ids, num_segments) / maximum(counts, 1)


def unsorted_segment_max(
    data: TensorLike, segment_ids: TensorLike, num_segments: Ints, name: str | None = None
) -> Tensor:
    """The largest among the rows that have the same id.

    >>> tf.math.unsorted_segment_max([1, 2, 4], [1, 0, 1], num_segments=2).numpy()
    array([2, 4], dtype=int32)
    """
    return SegmentMax(data, segment_ids, num_segments, name=name)


def unsorted_segment_min(
    data: TensorLike, segment_ids: TensorLike, num_segments: Ints, name: str | None = None
) -> Tensor:
    """The smallest among the rows that have the same id.

    >>> tf.math.unsorted_segment_min([1, 2, 4], [1, 0, 1], num_segments=2).numpy()
    array([2, 1], dtype=int32)
    """
    return SegmentMin(data, segment_ids, num_segments, name=name)


def _count_segments(ids: Array) -> Array:
    if ids.ndim != 1:
        raise Mistake("segment_ids should be a vector.")
    if (ids < 0).any():
        raise Mistake("segment ids must be >= 0")
    if (ids[1:] < ids[:-1]).any():
        advice = "For ids in any order, use tf.math.unsorted_segment_sum and its relatives."
        raise Mistake("segment ids are not increasing", advice)
    return ids[-1] + 1 if len(ids) else ids.dtype.type(0)


SegmentCount = Op(
    "SegmentCount", _count_segments, infer=lambda ids: Spec((), ids.dtype),
    takes="segment_ids:index", checks_shapes=True, fresh=True,
)  # fmt: skip


def _sorted_segments(op: Op, data: TensorLike, ids: TensorLike) -> tuple[Tensor, Tensor]:
    """The merged rows, and how many rows went into each."""
    x, count = convert_to_tensor(data), SegmentCount(ids)
    return op(x, ids, count), SegmentSum(ones_like(x), ids, count)


@composite("SegmentSum")
def segment_sum(data: TensorLike, segment_ids: TensorLike, name: str | None = None) -> Tensor:
    """Add up each run of rows that have the same id. The ids must be in order.

    >>> tf.math.segment_sum([1, 2, 4], [0, 0, 1]).numpy()
    array([3, 4], dtype=int32)
    """
    return SegmentSum(data, segment_ids, SegmentCount(segment_ids))


@composite("SegmentMean")
def segment_mean(data: TensorLike, segment_ids: TensorLike, name: str | None = None) -> Tensor:
    """Average each run of rows that have the same id. The ids must be in order.

    >>> tf.math.segment_mean([1.0, 2.0, 4.0], [0, 0, 1]).numpy()
    array([1.5, 4. ], dtype=float32)
    """
    totals, counts = _sorted_segments(SegmentSum, data, segment_ids)
    return cast(totals / maximum(counts, 1), totals.dtype)


@composite("SegmentMax")
def segment_max(data: TensorLike, segment_ids: TensorLike, name: str | None = None) -> Tensor:
    """The largest in each run of rows that have the same id. The ids must be in order.

    >>> tf.math.segment_max([1, 2, 4], [0, 0, 1]).numpy()
    array([2, 4], dtype=int32)
    """
    largest, counts = _sorted_segments(SegmentMax, data, segment_ids)
    return SelectV2(counts > 0, largest, 0)


@composite("SegmentMin")
def segment_min(data: TensorLike, segment_ids: TensorLike, name: str | None = None) -> Tensor:
    """The smallest in each run of rows that have the same id. The ids must be in order.

    >>> tf.math.segment_min([1, 2, 4], [0, 0, 1]).numpy()
    array([1, 4], dtype=int32)
    """
    smallest, counts = _sorted_segments(SegmentMin, data, segment_ids)
    return SelectV2(counts > 0, smallest, 0)

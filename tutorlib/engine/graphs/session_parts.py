"""Fetches and feeds that stand for several tensors: sparse tensors, and tuples as feed keys."""

from typing import Any, NamedTuple

from tutorlib.core import nest
from tutorlib.ops.indexing.indexed_slices import IndexedSlices
from tutorlib.ops.sparse.tensor import SparseTensor, SparseTensorValue


class IndexedSlicesValue(NamedTuple):
    """What a session gives for IndexedSlices: its three parts, as NumPy arrays."""

    values: Any
    indices: Any
    dense_shape: Any


def has_parts(fetches: Any, feed_dict: Any) -> bool:
    fetched = any(isinstance(x, SparseTensor | IndexedSlices) for x in nest.flatten(fetches))
    return fetched or any(isinstance(key, tuple | SparseTensor) for key in feed_dict)


def fed_parts(feed_dict: Any) -> dict[Any, Any]:
    """The same feeds, with one tensor for each key."""
    feeds = {}
    for key, value in feed_dict.items():
        if isinstance(keys := in_parts(key), tuple):
            feeds.update(fed_parts(dict(zip(keys, value, strict=True))))
        else:
            feeds[key] = value
    return feeds


def in_parts(x: Any) -> Any:
    """A named tuple of tensors, for anything that has parts."""
    if isinstance(x, SparseTensor):
        return SparseTensorValue(x.indices, x.values, x.dense_shape)
    if isinstance(x, IndexedSlices):
        return IndexedSlicesValue(x.values, x.indices, x.dense_shape)
    return x

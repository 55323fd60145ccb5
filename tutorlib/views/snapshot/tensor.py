"""Anything tensor-like, from this engine or from TensorFlow, as plain data."""

import sys
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tutorlib.language import phrase, tr

Shape = tuple[int | None, ...] | None


@dataclass(frozen=True)
class TensorSnapshot:
    kind: str
    dtype: str
    shape: Shape
    values: Any  # an array, or None for a symbolic tensor, which has no values yet
    name: str = ""


class SparseValues:
    """A sparse tensor that can be indexed like an array, without ever being made dense."""

    def __init__(self, indices: np.ndarray, values: np.ndarray, shape: tuple[int, ...]) -> None:
        self.indices, self.values, self.shape = indices, values, shape

    def __getitem__(self, index: tuple[int, ...]) -> Any:
        found = np.flatnonzero((self.indices == index).all(axis=1))
        return self.values[found[0]] if found.size else None


def framework_of(thing: Any) -> Any:
    """The `tf` that made a graph, node, tensor or session: ours, or TensorFlow itself."""
    if type(thing).__module__.startswith("tensorflow."):
        return sys.modules["tensorflow"]
    from tutorlib import tf

    return tf


def static_shape(tensor: Any) -> Shape:
    return None if tensor.shape.rank is None else tuple(tensor.shape.as_list())


def values_of(tensor: Any) -> np.ndarray | None:
    """A tensor's or variable's values, or None if it belongs to a graph and so has none."""
    if isinstance(tensor, np.ndarray | np.generic):
        return np.asarray(tensor)
    if getattr(tensor, "graph", None) is not None or not hasattr(tensor, "numpy"):
        return None
    values = tensor.numpy()
    return np.asarray(values, dtype=object if isinstance(values, bytes) else None)


def snapshot_tensor(thing: Any) -> TensorSnapshot:
    """Copy out a tensor, variable, sparse tensor or array. A list is made a tensor first."""
    if isinstance(thing, np.ndarray | np.generic):
        return TensorSnapshot(
            phrase("NumPy array"), str(thing.dtype), thing.shape, np.asarray(thing)
        )
    if hasattr(thing, "dense_shape"):
        if len(thing.indices.shape) == 2:
            return _snapshot_sparse(thing)
        # The gradient of a lookup holds only the rows that were used.
        dense = snapshot_tensor(framework_of(thing).convert_to_tensor(thing))
        return (
            replace(dense, kind=phrase("IndexedSlices (made dense)"))
            if dense.values is not None
            else dense
        )
    if hasattr(thing, "row_splits"):
        raise TypeError(tr("A ragged tensor's rows differ in length. Pad it first: x.to_tensor()."))
    if isinstance(getattr(thing, "dtype", None), str):  # a Keras weight wraps a variable
        return snapshot_tensor(thing.value)
    if not hasattr(getattr(thing, "shape", None), "rank"):
        return snapshot_tensor(framework_of(thing).convert_to_tensor(thing))
    values, dtype = values_of(thing), thing.dtype.base_dtype.name
    if hasattr(thing, "assign"):
        return TensorSnapshot(phrase("Variable"), dtype, static_shape(thing), values, thing.name)
    if values is None:
        return TensorSnapshot(
            phrase("Symbolic tensor"), dtype, static_shape(thing), None, thing.name or ""
        )
    return TensorSnapshot(phrase("Tensor"), dtype, values.shape, values)


def _snapshot_sparse(sparse: Any) -> TensorSnapshot:
    indices, values, lengths = map(values_of, (sparse.indices, sparse.values, sparse.dense_shape))
    if indices is None or values is None or lengths is None:
        return TensorSnapshot(
            phrase("Symbolic sparse tensor"), sparse.dtype.name, static_shape(sparse), None
        )
    shape = tuple(map(int, lengths))
    stored = SparseValues(indices, values, shape)
    return TensorSnapshot(phrase("Sparse tensor"), sparse.values.dtype.name, shape, stored)

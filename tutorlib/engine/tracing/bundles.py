"""Only tensors enter and leave a graph. Take larger things apart into tensors, and back."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, Self

import numpy as np

from tutorlib.core import dtypes, nest
from tutorlib.core.values import Array, Spec, Tensor
from tutorlib.engine.operators import Operand
from tutorlib.engine.tensor import EagerTensor, SymbolicTensor
from tutorlib.engine.tracing.tensor_spec import TensorSpec

_PLAIN = SymbolicTensor, TensorSpec


class Box:
    """A Python object in the place of an array: the value of a tensor of dtype `variant`."""

    __slots__ = ()
    dtype = np.dtype([("variant", object)])
    shape, ndim, size, nbytes = (), 0, 1, 0


def boxed(*inputs: Any, **attrs: Any) -> Spec:
    """The shape rule of an op that gives a Box."""
    return Spec((), dtypes.variant)


class Bundle:
    """Something that keeps all its changing contents in one tensor, as a Dataset does."""

    _tensor: Tensor

    def _kind(self) -> Hashable:
        """What a trace relies on. A bundle of another kind needs another trace."""
        raise NotImplementedError

    def _holding(self, tensor: Tensor) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _tensor=tensor)
        return twin


def is_sparse(value: Any) -> bool:
    """Is this a SparseTensor or IndexedSlices? Each is three tensors."""
    return not isinstance(value, Operand) and hasattr(value, "dense_shape")


def parts_of(leaf: Any) -> list[Tensor]:
    if isinstance(leaf, Bundle):
        return [leaf._tensor]
    if is_sparse(leaf):
        return [x for x in (leaf.values, leaf.indices, leaf.dense_shape) if x is not None]
    return [] if leaf is None else [leaf]


def with_parts(leaf: Any, tensors: Iterator[Tensor]) -> Any:
    if isinstance(leaf, Bundle):
        return leaf._holding(next(tensors))
    if is_sparse(leaf):
        values, indices = next(tensors), next(tensors)
        dense_shape = None if leaf.dense_shape is None else next(tensors)
        return type(leaf)(values=values, indices=indices, dense_shape=dense_shape)
    return None if leaf is None else next(tensors)


def tensors_in(structure: Any) -> list[Any]:
    """Every tensor in a nest, including those inside bundles."""
    return [x for leaf in nest.flatten(structure) for x in parts_of(leaf)]


def with_tensors(structure: Any, tensors: Any) -> Any:
    """Undo `tensors_in`: the same structure, holding these tensors instead."""
    tensors = iter(tensors)
    return nest.refill(structure, (with_parts(leaf, tensors) for leaf in nest.flatten(structure)))


def wrapper_for(structure: Any) -> Callable[[Sequence[Array]], Any]:
    """The quickest way from a run's arrays to eager tensors, arranged as in the structure."""
    if isinstance(structure, _PLAIN):
        return lambda arrays: EagerTensor(arrays[0])
    if type(structure) in (tuple, list) and all(isinstance(x, _PLAIN) for x in structure):
        return lambda arrays: type(structure)(map(EagerTensor, arrays))
    return lambda arrays: with_tensors(structure, map(EagerTensor, arrays))

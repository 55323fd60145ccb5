"""A Jacobian is many gradients: one for each element of the target."""

from collections.abc import Callable
from typing import Any

from tutorlib.core import nest
from tutorlib.core.shapes import compatible, element_count
from tutorlib.core.values import Tensor
from tutorlib.engine.control.rows import stacked
from tutorlib.engine.gradients.ends import UnconnectedGradients
from tutorlib.ops.names import primitives as ops

# From a gradient for the target, the gradient of each source.
Walk = Callable[[Tensor], list[Tensor | None]]


def jacobian(walk: Walk, target: Tensor, sources: Any, unconnected_gradients: Any) -> Any:
    """For each source, a tensor whose shape is the target's followed by the source's."""
    count: Any = element_count(target.dims)
    count = ops.size(target) if count is None else count
    flat = nest.flatten(sources)
    rows = _gradients(lambda picks: walk(ops.reshape(picks, ops.shape(target))), target, count)
    results = [
        _shaped(found, ops.concat([ops.shape(target), ops.shape(x)], 0), x, unconnected_gradients)
        for found, x in zip(rows or [None] * len(flat), flat, strict=True)
    ]
    return nest.refill(sources, iter(results))


def check_batches(target: Tensor, source: Tensor) -> None:
    for x in (target, source):
        if x.dims is not None and len(x.dims) < 2:
            raise ValueError(f"Shape {x.shape} must have rank at least 2")
    if target.dims and source.dims and not compatible(target.dims[:1], source.dims[:1]):
        raise ValueError(
            f"Need first dimension of target shape ({target.shape}) and source shape "
            f"({source.shape}) to match."
        )


def batch_jacobian(
    walk: Walk, target: Tensor, source: Tensor, unconnected_gradients: Any
) -> Tensor | None:
    """One Jacobian for each example, where each row of the target depends on its own row alone."""
    sizes = ops.shape(target)
    count: Any = element_count(target.dims and target.dims[1:])
    count = ops.size(target) // sizes[0] if count is None else count

    def in_every_row(picks: Tensor) -> list[Tensor | None]:
        return walk(ops.broadcast_to(ops.reshape(picks, sizes[1:]), sizes))

    (rows,) = _gradients(in_every_row, target, count) or [None]
    if rows is not None:
        rows = ops.reshape(rows, [count, sizes[0], ops.size(source) // sizes[0]])
        rows = ops.transpose(rows, [1, 0, 2])
    whole = ops.concat([sizes, ops.shape(source)[1:]], 0)
    return _shaped(rows, whole, source, unconnected_gradients)


def _gradients(walk: Walk, target: Tensor, count: Any) -> list[Tensor | None] | None:
    """Walk the tape once for each element, starting from a 1 there and 0 elsewhere."""
    if not target.dtype.differentiable:
        return None
    positions = ops.range(count)

    def row(index: Any) -> list[Tensor | None]:
        gradients = walk(ops.cast(ops.equal(positions, index), target.dtype))
        return [None if found is None else ops.convert_to_tensor(found) for found in gradients]

    return stacked(count, row, "jacobian")


def _shaped(rows: Tensor | None, sizes: Tensor, source: Any, choice: Any) -> Tensor | None:
    if rows is not None:
        return ops.reshape(rows, sizes)
    wants_zeros = UnconnectedGradients(choice) is UnconnectedGradients.ZERO
    return ops.zeros(sizes, source.dtype) if wants_zeros else None

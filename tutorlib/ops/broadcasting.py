"""Stretch a tensor to a shape, and sum a gradient back to the shape that was stretched."""

from functools import lru_cache

from tutorlib.core.errors import Mistake
from tutorlib.core.memory import new_full
from tutorlib.core.op import Op
from tutorlib.core.shapes import bracketed
from tutorlib.core.values import Array, Ints, Spec, Tensor, TensorLike
from tutorlib.ops.shape import dims_from, shape_of
from tutorlib.ops.sums import add_along


def _infer_broadcast_to(x: Spec, shape: Ints) -> Spec:
    if type(shape) is int:
        raise Mistake("shape must be a vector of {int32,int64}, got shape []", f"Write [{shape}].")
    dims = dims_from(shape)
    if dims is not None and x.dims is not None:
        pairs = zip(x.dims[::-1], dims[::-1], strict=False)
        if len(x.dims) > len(dims):
            words = f"Rank of input ({len(x.dims)}) must be no greater than rank of output shape "
            raise Mistake(
                f"{words}({len(dims)}).", "Broadcasting adds axes, and never removes any."
            )
        if any(b is not None and a not in (1, None, b) for a, b in pairs):
            raise Mistake(
                f"Incompatible shapes: {bracketed(x.dims)} vs. {bracketed(dims)}",
                "Lined up from the right, each size must be 1 or already the size asked for.",
            )
    return Spec(dims, x.dtype)


BroadcastTo = Op(
    "BroadcastTo", lambda x, shape: new_full(shape, x, x.dtype), infer=_infer_broadcast_to,
    takes="input shape:ints", broadcasts=True, fresh=True, idle_if_alike=True,
).gradient(lambda upstream, out, x, shape: upstream)  # fmt: skip


def broadcast_to(input: TensorLike, shape: Ints, name: str | None = None) -> Tensor:
    """Stretch a tensor to a shape, as arithmetic would.

    >>> tf.broadcast_to([1, 2], [2, 2]).numpy().tolist()
    [[1, 2], [1, 2]]
    """
    return BroadcastTo(input, shape, name=name)


@lru_cache(maxsize=1024)
def _stretched_axes(large: tuple[int, ...], small: tuple[int, ...]) -> tuple[int, ...]:
    extra = len(large) - len(small)
    return (*range(extra), *(extra + i for i, size in enumerate(small) if size == 1))


def _sum_to(x: Array, shape: tuple[int, ...]) -> Array:
    if x.shape == shape:
        return x.copy()
    total = add_along(x, _stretched_axes(x.shape, shape), False)
    return total.reshape(shape) if 1 in shape else total


# Broadcasting in reverse: a value that was used many times gets the sum of their gradients.
SumTo = Op(
    "SumTo", _sum_to, infer=lambda x, shape: Spec(dims_from(shape), x.dtype),
    takes="input shape:ints", checks_shapes=True, fresh=True, idle_if_alike=True,
).gradient(lambda upstream, out, x, shape: BroadcastTo(upstream, shape_of(x)))  # fmt: skip

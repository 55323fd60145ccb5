"""Repeat a whole tensor."""

from tutorlib.core.errors import Mistake
from tutorlib.core.memory import new_array
from tutorlib.core.op import Op
from tutorlib.core.values import UNKNOWN, Array, Ints, Spec, Tensor, TensorLike
from tutorlib.ops.linear import gradient_op
from tutorlib.ops.sums import add_along


def _infer_tile(x: Spec, multiples: Ints) -> Spec:
    if multiples is UNKNOWN:
        return Spec(x.dims and (None,) * len(x.dims), x.dtype)
    advice = "Give a list with one count for each axis. A count of 1 leaves its axis as it is."
    if type(multiples) is int:
        raise Mistake("Expected multiples to be 1-D, but got shape []", advice)
    dims = (None,) * len(multiples) if x.dims is None else x.dims
    if len(dims) != len(multiples):
        raise Mistake(
            f"Expected multiples argument to be a vector of length {len(dims)} but got length "
            f"{len(multiples)}",
            advice,
            graph_words=f"Shape must be rank {len(dims)} but is rank {len(multiples)}",
        )
    for axis, count in enumerate(multiples):
        if count is not None and count < 0:
            raise Mistake(f"Expected multiples[{axis}] >= 0, but got {count}")
    pairs = zip(dims, multiples, strict=True)
    return Spec(tuple(0 if 0 in p else None if None in p else p[0] * p[1] for p in pairs), x.dtype)


def _as_copies(shape: Ints, multiples: Ints) -> list[int]:
    """A shape in which each axis has, in front of it, an axis that counts its copies."""
    return [size for pair in zip(multiples, shape, strict=True) for size in pair]


def _tile(x: Array, multiples: Ints) -> Array:
    result = new_array(_as_copies(x.shape, multiples), x.dtype)
    result[...] = x.reshape(_as_copies(x.shape, (1,) * x.ndim))
    return result.reshape([size * count for size, count in zip(x.shape, multiples, strict=True)])


def _add_copies(x: Array, shape: Ints, multiples: Ints) -> Array:
    return add_along(x.reshape(_as_copies(shape, multiples)), tuple(range(0, 2 * x.ndim, 2)), False)


Tile = Op(
    "Tile", _tile, infer=_infer_tile, takes="input multiples:ints", checks_shapes=True, fresh=True
)
TileGrad = gradient_op("TileGrad", _add_copies, of=Tile)


def tile(input: TensorLike, multiples: Ints, name: str | None = None) -> Tensor:
    """Lay copies of a tensor side by side: so many along each axis.

    >>> tf.tile([[1, 2]], [2, 2]).numpy().tolist()
    [[1, 2, 1, 2], [1, 2, 1, 2]]
    """
    return Tile(input, multiples, name=name)

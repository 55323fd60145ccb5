"""Keep values, and above all gradients, within bounds."""

from collections.abc import Callable, Sequence
from typing import Any

from tutorlib.core.errors import failure
from tutorlib.core.shapes import compatible
from tutorlib.core.values import Ints, Tensor, TensorLike
from tutorlib.ops.composite import composite
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.elementwise.arithmetic import Sqrt, Square
from tutorlib.ops.elementwise.compare import SelectV2
from tutorlib.ops.elementwise.elementary import AddN
from tutorlib.ops.fill import zeros
from tutorlib.ops.indexing.indexed_slices import IndexedSlices
from tutorlib.ops.reductions.extremes import Maximum, Minimum
from tutorlib.ops.reductions.reduce import reduce_sum


def _values(t: TensorLike) -> Tensor:
    return convert_to_tensor(t.values if isinstance(t, IndexedSlices) else t)


def _changed(t: TensorLike, change: Callable[[Tensor], Tensor]) -> Any:
    """Change a tensor's values but not its shape. A sparse gradient stays sparse."""
    old = _values(t)
    new = change(old)
    if not compatible(old.dims, new.dims):
        words = f"Shapes {old.shape} and {new.shape} are incompatible"
        raise failure(ValueError, words, "A limit may not be larger in shape than what it limits.")
    return t.with_values(new) if isinstance(t, IndexedSlices) else new


@composite("clip_by_value")
def clip_by_value(
    t: TensorLike, clip_value_min: TensorLike, clip_value_max: TensorLike, name: str | None = None
) -> Tensor:
    """Raise the values that are too low, and lower those that are too high.

    >>> tf.clip_by_value([-5, 2, 9], 0, 3).numpy()
    array([0, 2, 3], dtype=int32)
    """
    return _changed(t, lambda x: Maximum(Minimum(x, clip_value_max), clip_value_min))


@composite("clip_by_norm")
def clip_by_norm(
    t: TensorLike, clip_norm: TensorLike, axes: Ints = None, name: str | None = None
) -> Tensor:
    """Shorten a tensor that is longer than `clip_norm`, keeping its direction.

    >>> tf.clip_by_norm([6.0, 8.0], 5.0).numpy()
    array([3., 4.], dtype=float32)
    """

    def shortened(x: Tensor) -> Tensor:
        squares = reduce_sum(x * x, axes, keepdims=True)
        # The square root has no slope at 0, so keep a zero away from it.
        length = SelectV2(squares > 0, Sqrt(SelectV2(squares > 0, squares, 1)), squares)
        return x * clip_norm / Maximum(length, clip_norm)

    return _changed(t, shortened)


@composite("global_norm")
def global_norm(t_list: Sequence[TensorLike], name: str | None = None) -> Tensor:
    """The length of all the values of several tensors, taken as one vector. None is skipped.

    >>> tf.linalg.global_norm([[3.0], [[4.0]]]).numpy()
    np.float32(5.0)
    """
    if not isinstance(t_list, Sequence) or isinstance(t_list, str):
        words = f"`t_list` should be a sequence of tensors. Received {type(t_list)}."
        raise failure(TypeError, words, "Put a single tensor in a list.")
    squares = [reduce_sum(Square(_values(t))) for t in t_list if t is not None]
    return Sqrt(AddN(*squares)) if squares else zeros(())


@composite("clip_by_global_norm")
def clip_by_global_norm(
    t_list: Sequence[TensorLike],
    clip_norm: TensorLike,
    use_norm: TensorLike | None = None,
    name: str | None = None,
) -> tuple[list[Any], Tensor]:
    """Shrink several tensors by one factor, until together they are no longer than `clip_norm`.

    It returns the new tensors and the length that they had.

    >>> clipped, length = tf.clip_by_global_norm([[6.0], [8.0]], 5.0)
    >>> float(clipped[0][0]), float(length)
    (3.0, 10.0)
    """
    length = global_norm(t_list) if use_norm is None else convert_to_tensor(use_norm)
    limit = convert_to_tensor(clip_norm, dtype_hint=length.dtype)
    # The last term is 0, unless the length is inf: then every result is nan, as a warning.
    factor = limit * Minimum(1 / length, 1 / limit) + (length - length)
    return [t if t is None else _changed(t, lambda x: x * factor) for t in t_list], length

"""Functions that add a node which changes a variable, each time that the node runs."""

from collections.abc import Callable
from typing import Any

from tutorlib.core.values import TensorLike
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.indexing.indexed_slices import IndexedSlices


def assign(
    ref: Any,
    value: TensorLike,
    validate_shape: bool | None = None,
    use_locking: bool | None = None,
    name: str | None = None,
) -> Any:
    """A node that gives a variable a new value, each time it runs.

    >>> with tf.Graph().as_default(), tf.compat.v1.Session() as session:
    ...     session.run(tf.compat.v1.assign(tf.Variable(0), 7))
    np.int32(7)
    """
    return ref.assign(value, name=name)


def assign_add(
    ref: Any, value: TensorLike, use_locking: bool | None = None, name: str | None = None
) -> Any:
    """A node that adds to a variable, each time it runs.

    >>> tf.compat.v1.assign_add(tf.Variable(5), 1).numpy()
    np.int32(6)
    """
    return ref.assign_add(value, name=name)


def assign_sub(
    ref: Any, value: TensorLike, use_locking: bool | None = None, name: str | None = None
) -> Any:
    """A node that subtracts from a variable, each time it runs.

    >>> tf.compat.v1.assign_sub(tf.Variable(5), 1).numpy()
    np.int32(4)
    """
    return ref.assign_sub(value, name=name)


def _scattering(method: str, by_row: bool) -> Callable[..., Any]:
    def change(
        ref: Any,
        indices: Any,
        updates: TensorLike,
        use_locking: bool = False,
        name: str | None = None,
    ) -> Any:
        updates = convert_to_tensor(updates, ref.dtype)
        where_and_what = [IndexedSlices(updates, indices)] if by_row else [indices, updates]
        return getattr(ref, method)(*where_and_what, name=name)

    change.__name__ = change.__qualname__ = method
    change.__doc__ = f"The same as the variable's method {method}, with the parts given one by one."
    return change


scatter_update = _scattering("scatter_update", by_row=True)
scatter_add = _scattering("scatter_add", by_row=True)
scatter_sub = _scattering("scatter_sub", by_row=True)
scatter_nd_update = _scattering("scatter_nd_update", by_row=False)
scatter_nd_add = _scattering("scatter_nd_add", by_row=False)
scatter_nd_sub = _scattering("scatter_nd_sub", by_row=False)

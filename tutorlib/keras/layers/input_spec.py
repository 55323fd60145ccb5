"""What a layer expects of its input, and the error when it gets something else."""

from dataclasses import dataclass
from typing import Any

from tutorlib.core.errors import failure
from tutorlib.keras.backend import dtype_name
from tutorlib.language import phrase, tr

_BUILT_FOR_ANOTHER_SIZE = phrase(
    "The layer made its weights for {size} values on that axis when it was built,\n"
    "and now it gets {found}. Reshape the data, or make a new layer for it."
)


@dataclass
class InputSpec:
    """The rank, sizes or dtype that a layer needs. Set it as a layer's `input_spec`.

    >>> tf.keras.layers.InputSpec(min_ndim=2, axes={-1: 3}).axes
    {-1: 3}
    """

    dtype: Any = None
    shape: Any = None
    ndim: int | None = None
    max_ndim: int | None = None
    min_ndim: int | None = None
    axes: dict[int, int] | None = None
    allow_last_axis_squeeze: bool = False
    name: str | None = None

    def check(self, x: Any, layer: str, position: int = 0) -> None:
        dims = getattr(x, "dims", None)
        problem = None if dims is None else self._problem(dims, x.dtype)
        if problem is not None:
            words, *advice = problem
            which = f"Input {position} with name '{self.name}' of layer '{layer}'"
            raise failure(ValueError, f"{which} is incompatible with the layer: {words}", *advice)

    def _problem(self, dims: tuple[Any, ...], dtype: Any) -> tuple[str, ...] | None:
        rank = len(dims)
        wanted = len(self.shape) if self.shape is not None else self.ndim
        if wanted not in (None, rank) and not self.allow_last_axis_squeeze:
            return _wrong_rank("ndim", wanted, dims)
        if self.min_ndim is not None and rank < self.min_ndim:
            return _wrong_rank("min_ndim", self.min_ndim, dims)
        if self.max_ndim is not None and rank > self.max_ndim:
            return _wrong_rank("max_ndim", self.max_ndim, dims)
        if self.dtype is not None and dtype_name(dtype) != dtype_name(self.dtype):
            return (f"expected dtype={dtype_name(self.dtype)}, found dtype={dtype_name(dtype)}",)
        for axis, size in self.axes.items() if self.axes else ():
            if dims[axis] != size and None not in (dims[axis], size):
                return (
                    f"expected axis {axis} of input shape to have value {size}, but received "
                    f"input with shape {dims}",
                    tr(_BUILT_FOR_ANOTHER_SIZE, size=size, found=dims[axis]),
                )
        for size, found in zip(self.shape or (), dims, strict=False):
            if size != found and None not in (size, found):
                words = f"expected shape={self.shape}, found shape={dims}"
                return words, shape_advice(self.shape, dims)
        return None


def _wrong_rank(rule: str, wanted: Any, dims: tuple[Any, ...]) -> tuple[str, ...]:
    words = f"expected {rule}={wanted}, found ndim={len(dims)}. Full shape received: {dims}"
    if len(dims) != wanted - 1:
        return words, tr("The first axis counts the examples. Check the shape of the data.")
    return words, tr(
        "A layer takes a batch, whose first axis counts the examples. For a single example write\n"
        "x[tf.newaxis]; if a last axis for the {last} is missing, x[..., tf.newaxis].",
        last=tr("channels", context="an axis") if wanted > 2 else tr("features", context="an axis"),
    )


def shape_advice(wanted: tuple[Any, ...], found: tuple[Any, ...]) -> str:
    """Say why data of one shape does not suit a model that was made for another."""
    if found == wanted[1:] or (len(found) < len(wanted) and found[1:] == wanted[2:]):
        return tr(
            "A model takes a batch, even of one example. Add the batch's axis: x[tf.newaxis]."
        )
    return tr(
        "The first axis counts the examples. Each should have shape {wanted}, and these have\n"
        "shape {found}. Reshape the data, or change the shape given to Input.",
        wanted=wanted[1:],
        found=found[1:],
    )

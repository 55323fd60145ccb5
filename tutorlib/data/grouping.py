"""The steps of a pipeline that put elements together in groups, or take groups apart."""

from typing import Any, Self

from tutorlib.core import nest
from tutorlib.core.shapes import Dims, TensorShape, compatible
from tutorlib.core.values import TensorLike, known_ints
from tutorlib.data import batching
from tutorlib.data.base import DatasetBase, whole
from tutorlib.data.elements import DatasetSpec, as_leaves, flat_specs, map_specs, reshaped
from tutorlib.engine.tracing.tensor_spec import TensorSpec
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.fill import zeros


class DatasetGrouping(DatasetBase):
    """The part of a Dataset that makes batches and windows."""

    def batch(
        self,
        batch_size: TensorLike,
        drop_remainder: bool = False,
        num_parallel_calls: Any = None,
        deterministic: bool | None = None,
        name: str | None = None,
    ) -> Self:
        """Stack the elements in groups. The last group may be short, unless it is dropped.

        >>> [batch.numpy().tolist() for batch in tf.data.Dataset.range(5).batch(2)]
        [[0, 1], [2, 3], [4]]
        """
        size, drops = whole(batch_size), bool(drop_remainder)
        spec = reshaped(self.element_spec, lambda dims: (_rows(size, drops), *dims))
        kind = "Batch" if num_parallel_calls is None else "ParallelBatch"
        return self._then(kind, batching.batch, size, spec=spec, drops=drops)

    def padded_batch(
        self,
        batch_size: TensorLike,
        padded_shapes: Any = None,
        padding_values: Any = None,
        drop_remainder: bool = False,
        name: str | None = None,
    ) -> Self:
        """As `batch`, for elements of different sizes: the short ones are filled out.

        >>> next(iter(tf.data.Dataset.range(1, 3).map(tf.range).padded_batch(2, padding_values=
        ...     tf.constant(-1, tf.int64)))).numpy().tolist()
        [[0, -1], [0, 1]]
        """
        structure, specs = self.element_spec, flat_specs(self.element_spec)
        asked = (
            [None] * len(specs) if padded_shapes is None else as_leaves(structure, padded_shapes)
        )
        shapes = [_padded_dims(*pair) for pair in zip(specs, asked, strict=True)]
        values = [padding_values] * len(specs)
        if nest.is_nested(padding_values):
            values = as_leaves(structure, padding_values)
        fillers = [_filler(*pair) for pair in zip(specs, values, strict=True)]
        size, drops, each = whole(batch_size), bool(drop_remainder), iter(shapes)
        spec = map_specs(
            lambda x: TensorSpec((_rows(size, drops), *next(each)), x.dtype), structure
        )
        work = batching.padded_batch
        return self._then(
            "PaddedBatch", work, size, *fillers, spec=spec, shapes=shapes, drops=drops
        )

    def unbatch(self, name: str | None = None) -> Self:
        """Split each element into its rows.

        >>> [int(n) for n in tf.data.Dataset.from_tensors([7, 8]).unbatch()]
        [7, 8]
        """
        shapes = [spec.dims for spec in flat_specs(self.element_spec)]
        if () in shapes:
            raise ValueError("Cannot unbatch an input with scalar components.")
        size = next((dims[0] for dims in shapes if dims and dims[0] is not None), None)
        spec = reshaped(self.element_spec, lambda dims: dims[1:])
        return self._then("Unbatch", batching.unbatch, spec=spec, size=size)

    def window(
        self,
        size: TensorLike,
        shift: TensorLike | None = None,
        stride: TensorLike = 1,
        drop_remainder: bool = False,
        name: str | None = None,
    ) -> Self:
        """Slide along the elements, giving each stretch as a small dataset.

        >>> [[int(n) for n in part] for part in tf.data.Dataset.range(3).window(2, shift=1)]
        [[0, 1], [1, 2], [2]]
        """
        spec = map_specs(lambda x: DatasetSpec(self._like("Variant", x)), self.element_spec)
        sizes = [whole(x) for x in (size, size if shift is None else shift, stride)]
        return self._then("Window", batching.window, *sizes, spec=spec, drops=bool(drop_remainder))


def _rows(size: Any, drops: bool) -> int | None:
    """Only if no batch can be short is their length known beforehand."""
    known = known_ints(size)
    return known if drops and isinstance(known, int) and known >= 0 else None


def _padded_dims(spec: TensorSpec, asked: Any) -> Dims:
    if asked is None:
        if spec.dims is None:
            raise ValueError(
                "You must provide `padded_shapes` argument because a component has unknown rank."
            )
        return spec.dims
    sizes = asked if isinstance(asked, list | tuple | TensorShape) else [asked]
    dims = tuple(None if size is None or size == -1 else int(size) for size in sizes)
    if not compatible(spec.dims and (None,) * len(spec.dims), dims):
        raise ValueError(
            f"The padded shape {dims} is not compatible with the shape {spec.shape} of the "
            "corresponding input component."
        )
    return dims


def _filler(spec: TensorSpec, value: Any) -> Any:
    if value is None:
        return zeros((), spec.dtype)
    value = convert_to_tensor(value, dtype_hint=spec.dtype)
    if value.dtype is not spec.dtype:
        raise TypeError(
            f"Invalid `padding_values`. Its type {value.dtype} does not match type {spec.dtype} "
            "of the corresponding input component."
        )
    return value

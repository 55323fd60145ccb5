"""The ways to begin a pipeline."""

import copy
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from tutorlib.core import dtypes, nest
from tutorlib.core.dtypes import as_dtype
from tutorlib.core.errors import failure, unsupported
from tutorlib.core.shapes import compatible
from tutorlib.core.values import Array, TensorLike
from tutorlib.data import streams
from tutorlib.data.base import DatasetBase, whole
from tutorlib.data.elements import as_leaves, flat_specs, normalised, reshaped, spec_from, spec_of
from tutorlib.engine.py_function import users_python
from tutorlib.engine.tracing.bundles import tensors_in
from tutorlib.engine.tracing.tensor_spec import TensorSpec
from tutorlib.ops.convert import convert_to_tensor


class DatasetStarts(DatasetBase):
    """The part of a Dataset that makes one from something else."""

    @classmethod
    def from_tensor_slices(cls, tensors: Any, name: str | None = None) -> Any:
        """One element for each row. The parts of a tuple or a dictionary are sliced side by side.

        >>> pairs = tf.data.Dataset.from_tensor_slices(([1.5, 2.5], [0, 1]))
        >>> [(float(size), int(label)) for size, label in pairs]
        [(1.5, 0), (2.5, 1)]
        """
        if name is not None and not isinstance(name, str):
            words = f"'{type(name).__name__}' object has no attribute 'isidentifier'"
            advice = "Features and labels go in as one tuple: from_tensor_slices((x, y))."
            if hasattr(name, "__array__") and np.size(name) > 1:
                words = "The truth value of an array with more than one element is ambiguous."
                raise failure(ValueError, f"{words} Use a.any() or a.all()", advice)
            raise failure(AttributeError, words, advice)
        element = normalised(tensors)
        columns = tensors_in(element)
        if not columns:
            raise ValueError("Invalid `element`. `element` should not be empty.")
        if any(column.dims == () for column in columns):
            words = "Unbatching a tensor is only supported for rank >= 1"
            raise failure(ValueError, words, "A scalar has no rows. Put the values in a list.")
        first, *others = [column.dims and column.dims[0] for column in columns]
        for count in others:
            if not compatible((first,), (count,)):
                words = f"Dimensions {first} and {count} are not compatible"
                raise failure(ValueError, words, "Every part needs one row for each example.")
        spec = reshaped(spec_of(element), lambda dims: dims[1:])
        return cls._made("TensorSlice", spec, _kept(streams.slices, columns), *columns)

    @classmethod
    def from_tensors(cls, tensors: Any, name: str | None = None) -> Any:
        """A dataset with a single element: the whole of what is given.

        >>> len(tf.data.Dataset.from_tensors([1, 2, 3]))
        1
        """
        element = normalised(tensors)
        parts = tensors_in(element)
        return cls._made("Tensor", spec_of(element), _kept(streams.single, parts), *parts)

    @classmethod
    def range(cls, *args: TensorLike, output_type: Any = dtypes.int64, name: Any = None) -> Any:
        """The numbers that Python's `range` would give.

        >>> [int(n) for n in tf.data.Dataset.range(1, 7, 2)]
        [1, 3, 5]
        """
        if not 1 <= len(args) <= 3:
            raise ValueError(
                "Invalid `args`. The length of `args` should be between 1 and 3 "
                f"but was {len(args)}."
            )
        limits = (0, *args, 1) if len(args) == 1 else (*args, 1)[:3]
        spec = TensorSpec((), output_type)
        return cls._made(
            "Range", spec, streams.numbers, *map(whole, limits), dtype=spec.dtype.numpy
        )

    @classmethod
    def counter(cls, start: Any = 0, step: Any = 1, dtype: Any = "int64", name: Any = None) -> Any:
        """Count for ever.

        >>> [int(n) for n in tf.data.Dataset.counter(10).take(2)]
        [10, 11]
        """
        spec, numpy = TensorSpec((), dtype), as_dtype(dtype).numpy
        return cls._made("Scan", spec, streams.counter, whole(start), whole(step), dtype=numpy)

    @classmethod
    def zip(cls, *args: Any, datasets: Any = None, name: str | None = None) -> Any:
        """Go through datasets side by side, until the shortest ends.

        >>> both = tf.data.Dataset.zip(tf.data.Dataset.range(2), tf.data.Dataset.range(5, 9))
        >>> [(int(a), int(b)) for a, b in both]
        [(0, 5), (1, 6)]
        """
        if datasets is None:
            datasets = args[0] if len(args) == 1 else args
        parts = nest.flatten(datasets)
        all_datasets = parts and all(isinstance(x, DatasetBase) for x in parts)
        if isinstance(datasets, list) or not all_datasets:
            raise TypeError(
                "Invalid input to `zip`. Inputs are expected to be (nested) structures of "
                "`tf.data.Dataset` objects. Python `list` is not supported and you should use "
                "`tuple` instead."
            )
        spec = nest.map_structure(lambda dataset: dataset.element_spec, datasets)
        return cls._made("Zip", spec, streams.zipped, *tensors_in(datasets))

    @classmethod
    def from_generator(
        cls,
        generator: Callable[..., Any],
        output_types: Any = None,
        output_shapes: Any = None,
        args: Any = None,
        output_signature: Any = None,
        name: str | None = None,
    ) -> Any:
        """The values that a Python generator yields. It is called afresh for each pass.

        >>> words = tf.data.Dataset.from_generator(
        ...     lambda: iter(["a", "b"]), output_signature=tf.TensorSpec([], tf.string))
        >>> list(words.as_numpy_iterator())
        [b'a', b'b']
        """
        if not callable(generator):
            advice = "Pass the generator function itself, without calling it."
            raise failure(TypeError, "`generator` must be a Python callable.", advice)
        if (output_signature is None) == (output_types is None):
            raise TypeError(
                "To specify the output signature you need to provide either the "
                "`output_signature` argument or the `output_types` argument."
            )
        spec = (
            spec_from(output_types, output_shapes) if output_signature is None else output_signature
        )
        if not all(isinstance(part, TensorSpec) for part in nest.flatten(spec)):
            raise TypeError(
                "`output_signature` must contain objects that are subclass of `tf.TypeSpec`."
            )

        def stream(*values: Array) -> streams.Stream:
            return streams.Stream(streams.UNKNOWN, partial(_generated, generator, values, spec))

        return cls._made("FlatMap", spec, stream, *(() if args is None else args))

    @classmethod
    def list_files(cls, *args: Any, **kwargs: Any) -> Any:
        """Not here: give from_tensor_slices a list of the files instead."""
        advice = "Use tf.data.Dataset.from_tensor_slices(sorted(glob.glob(pattern)))."
        raise unsupported("Dataset.list_files", advice)


def _kept(build: Callable[..., streams.Stream], tensors: list[Any]) -> Callable[..., Any]:
    """A stream outlives the run that builds it, so it must not hold on to an array that was fed."""
    if all(tensor.known is not None for tensor in tensors):
        return build
    return lambda *arrays: build(*map(copy.copy, arrays))


def _generated(generator: Any, args: Any, spec: Any) -> Iterator[streams.Element]:
    with users_python():
        values = iter(generator(*[np.array(array)[()] for array in args]))
    specs, end = flat_specs(spec), object()
    while True:
        with users_python():
            if (value := next(values, end)) is end:
                return
            element = _as_element(value, spec, specs)
        yield element


def _as_element(value: Any, spec: Any, specs: list[TensorSpec]) -> streams.Element:
    try:
        leaves = zip(as_leaves(spec, value), specs, strict=True)
        arrays = tuple([convert_to_tensor(x, part.dtype)._array for x, part in leaves])
    except (TypeError, ValueError):
        raise TypeError(
            "`generator` yielded an element that did not match the expected structure. "
            f"The expected structure was {spec}, but the yielded element was {value}."
        ) from None
    for array, part in zip(arrays, specs, strict=True):
        if not compatible(part.dims, array.shape):
            raise failure(
                TypeError,
                f"`generator` yielded an element of shape {array.shape} where an element of shape "
                f"{part.shape} was expected.",
                "The signature describes one element. Write None for a size that varies.",
            )
    return arrays

"""A Dataset: how a pipeline begins, and its steps. What they do as it runs is in streams.py."""

import copy
import os
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Self

import numpy as np

from tutorlib.core import dtypes, nest
from tutorlib.core.dtypes import as_dtype
from tutorlib.core.errors import InvalidArgumentError, failure, unsupported
from tutorlib.core.shapes import Dims, TensorShape, common, compatible
from tutorlib.core.values import Array, TensorLike, known_ints
from tutorlib.data import batching, iterators, shuffling, streams
from tutorlib.data.base import DatasetBase, whole
from tutorlib.data.elements import (
    DatasetSpec,
    Traced,
    as_leaves,
    flat_specs,
    map_specs,
    normalised,
    reshaped,
    spec_from,
    spec_of,
)
from tutorlib.engine.py_function import users_python
from tutorlib.engine.tracing.bundles import tensors_in
from tutorlib.engine.tracing.tensor_spec import TensorSpec
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.fill import zeros
from tutorlib.ops.random.seeds import seed_pair

AUTOTUNE = -1
Function = Callable[..., Any]


class Dataset(DatasetBase):
    """A sequence of elements. Each method gives a new dataset and leaves this one as it is.

    >>> for batch in tf.data.Dataset.range(5).map(lambda n: n * n).batch(2):
    ...     print(batch.numpy())
    [0 1]
    [4 9]
    [16]
    """

    # Beginning a pipeline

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
        spec = output_signature
        if (spec is None) == (output_types is None):
            raise TypeError(
                "To specify the output signature you need to provide either the "
                "`output_signature` argument or the `output_types` argument."
            )
        spec = spec_from(output_types, output_shapes) if spec is None else spec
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

    # Picking among the elements, and changing their order

    def shuffle(
        self,
        buffer_size: TensorLike,
        seed: int | None = None,
        reshuffle_each_iteration: bool | None = True,
        name: str | None = None,
    ) -> Self:
        """Draw each element at random from the next `buffer_size`. To mix fully, give the length.

        >>> [int(n) for n in tf.data.Dataset.range(10).shuffle(10, seed=42).take(3)] != [0, 1, 2]
        True
        """
        options = {"seeds": seed_pair(seed), "reshuffles": reshuffle_each_iteration is not False}
        return self._then("Shuffle", shuffling.shuffle, whole(buffer_size), **options)

    def repeat(self, count: TensorLike | None = None, name: str | None = None) -> Self:
        """Go through the elements `count` times, or for ever.

        >>> [int(n) for n in tf.data.Dataset.range(2).repeat(2)]
        [0, 1, 0, 1]
        """
        return self._then("Repeat", streams.repeat, whole(-1 if count is None else count))

    def take(self, count: TensorLike, name: str | None = None) -> Self:
        """Keep only the first `count` elements.

        >>> [int(n) for n in tf.data.Dataset.range(5).take(2)]
        [0, 1]
        """
        return self._then("Take", streams.take, whole(count))

    def skip(self, count: TensorLike, name: str | None = None) -> Self:
        """Leave out the first `count` elements.

        >>> [int(n) for n in tf.data.Dataset.range(5).skip(3)]
        [3, 4]
        """
        return self._then("Skip", streams.skip, whole(count))

    def shard(self, num_shards: TensorLike, index: TensorLike, name: Any = None) -> Self:
        """Keep one element in every `num_shards`, starting at `index`.

        >>> [int(n) for n in tf.data.Dataset.range(6).shard(3, 1)]
        [1, 4]
        """
        return self._then("Shard", streams.shard, whole(num_shards), whole(index))

    def unique(self, name: str | None = None) -> Self:
        """Leave out each element that has come before.

        >>> [int(n) for n in tf.data.Dataset.from_tensor_slices([2, 1, 2]).unique()]
        [2, 1]
        """
        if getattr(self.element_spec, "dtype", None) not in {*dtypes.INDICES, dtypes.string}:
            raise TypeError("`tf.data.Dataset.unique` needs one int32, int64 or string component.")
        return self._then("Unique", streams.unique)

    def prefetch(self, buffer_size: TensorLike, name: str | None = None) -> Self:
        """Let TensorFlow prepare elements ahead. Here each is still made when it is asked for.

        >>> len(tf.data.Dataset.range(3).prefetch(tf.data.AUTOTUNE))
        3
        """
        return self._then("Prefetch", lambda stream: stream)

    def cache(self, filename: str = "", name: str | None = None) -> Self:
        """Keep the elements of the first whole pass, and hand out those from then on.

        >>> noise = tf.data.Dataset.range(1).map(lambda _: tf.random.normal([])).cache()
        >>> [float(x) for x in noise] == [float(x) for x in noise]
        True
        """
        if filename:
            raise unsupported("a cache in a file", "Leave the name out to cache in memory.")
        return self._then("Cache", streams.cache)

    def enumerate(self, start: TensorLike = 0, name: str | None = None) -> Self:
        """Pair each element with its position.

        >>> [(int(i), int(n)) for i, n in tf.data.Dataset.range(5, 7).enumerate()]
        [(0, 5), (1, 6)]
        """
        return self.zip((self.counter(start), self))

    def concatenate(self, dataset: "Dataset", name: str | None = None) -> Self:
        """This dataset's elements, and then another's.

        >>> [int(n) for n in tf.data.Dataset.range(2).concatenate(tf.data.Dataset.range(1))]
        [0, 1, 0]
        """
        ours, its = self.element_spec, dataset.element_spec
        kinds = [(nest.outline(x), [spec.dtype for spec in flat_specs(x)]) for x in (ours, its)]
        if kinds[0] != kinds[1]:
            raise TypeError(f"Incompatible dataset elements:\n  {ours} vs.\n  {its}")
        others = iter(flat_specs(its))
        spec = map_specs(lambda x: TensorSpec(common(x.dims, next(others).dims), x.dtype), ours)
        return self._then("Concatenate", streams.concatenate, dataset._tensor, spec=spec)

    def apply(self, transformation_func: Function) -> Self:
        """Call a function on the dataset as a whole, to keep a chain of steps in reading order.

        >>> len(tf.data.Dataset.range(9).apply(lambda numbers: numbers.take(2)))
        2
        """
        return transformation_func(self)

    # Calling a learner's function, which is traced, on each element

    def map(
        self,
        map_func: Function,
        num_parallel_calls: Any = None,
        deterministic: bool | None = None,
        name: str | None = None,
    ) -> Self:
        """Pass each element through a function, which is traced as a tf.function is.

        >>> [int(n) for n in tf.data.Dataset.range(3).map(lambda n: n * 10)]
        [0, 10, 20]
        """
        function = Traced(map_func, self.element_spec)
        if not tensors_in(function.result):
            words = "Length for attr 'output_types' of 0 must be at least minimum 1"
            raise failure(InvalidArgumentError, words, "Is a `return` missing?")
        kind = "Map" if num_parallel_calls is None else "ParallelMap"
        return self._then_apply(kind, spec_of(function.result), function, streams.mapped)

    def filter(self, predicate: Function, name: str | None = None) -> Self:
        """Keep the elements for which a function is true.

        >>> [int(n) for n in tf.data.Dataset.range(5).filter(lambda n: n % 2 == 0)]
        [0, 2, 4]
        """
        return self._then_test("Filter", predicate, streams.filtered)

    def take_while(self, predicate: Function, name: str | None = None) -> Self:
        """Stop at the first element for which a function is false.

        >>> [int(n) for n in tf.data.Dataset.counter().take_while(lambda n: n < 2)]
        [0, 1]
        """
        return self._then_test("TakeWhile", predicate, streams.take_while)

    def _then_test(self, kind: str, predicate: Function, work: Function) -> Self:
        function = Traced(predicate, self.element_spec)
        spec = spec_of(function.result)
        if not (isinstance(spec, TensorSpec) and spec.is_compatible_with(TensorSpec((), "bool"))):
            raise failure(
                ValueError,
                "Invalid `predicate`. `predicate` must return a `tf.bool` scalar tensor, but its "
                f"return type is {spec}.",
                "Return one True or False for each element, as in lambda x: x % 2 == 1.",
            )
        return self._then_apply(kind, self.element_spec, function, work)

    def flat_map(self, map_func: Function, name: str | None = None) -> Self:
        """Turn each element into a dataset, and go through those one after another.

        >>> [int(n) for n in tf.data.Dataset.range(4).flat_map(tf.data.Dataset.range)]
        [0, 0, 1, 0, 1, 2]
        """
        function = self._dataset_maker(map_func)
        spec = function.result.element_spec
        return self._then_apply("FlatMap", spec, function, streams.flat_mapped)

    def interleave(
        self,
        map_func: Function,
        cycle_length: TensorLike | None = None,
        block_length: TensorLike | None = None,
        num_parallel_calls: Any = None,
        deterministic: bool | None = None,
        name: str | None = None,
    ) -> Self:
        """As `flat_map`, but take `block_length` elements from each of `cycle_length` in turn.

        >>> twice = lambda n: tf.data.Dataset.from_tensors(n).repeat(2)
        >>> [int(n) for n in tf.data.Dataset.range(2).interleave(twice, cycle_length=2)]
        [0, 1, 0, 1]
        """
        function = self._dataset_maker(map_func)
        cycle: Any = os.cpu_count() if cycle_length in (None, AUTOTUNE) else cycle_length
        lengths = whole(cycle), whole(1 if block_length is None else block_length)
        kind = "Interleave" if num_parallel_calls is None else "ParallelInterleave"
        spec = function.result.element_spec
        return self._then_apply(kind, spec, function, streams.interleaved, *lengths)

    def _dataset_maker(self, map_func: Function) -> Traced:
        function = Traced(map_func, self.element_spec)
        if not isinstance(function.result, DatasetBase):
            got = spec_of(function.result)
            raise TypeError(f"The `map_func` argument must return a `Dataset` object. Got {got}.")
        return function

    def scan(self, initial_state: Any, scan_func: Function, name: str | None = None) -> Self:
        """As `map`, with a memory: `scan_func(state, element)` gives a new state and an element.

        >>> numbers = tf.data.Dataset.from_tensor_slices([1, 2, 3])
        >>> [int(n) for n in numbers.scan(0, lambda total, n: (total + n, total + n))]
        [1, 3, 6]
        """
        state = normalised(initial_state)
        function, _ = self._traced_with_state(scan_func, state, lambda result: result[0])
        spec = spec_of(function.result[1])
        return self._then_apply("Scan", spec, function, streams.scanned, *tensors_in(state))

    # Putting elements together in groups, and taking groups apart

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
        asked, values = [None] * len(specs), [padding_values] * len(specs)
        if padded_shapes is not None:
            asked = as_leaves(structure, padded_shapes)
        shapes = [_padded_dims(*pair) for pair in zip(specs, asked, strict=True)]
        if nest.is_nested(padding_values):
            values = as_leaves(structure, padding_values)
        fillers = [_filler(*pair) for pair in zip(specs, values, strict=True)]
        size, drops, each = whole(batch_size), bool(drop_remainder), iter(shapes)
        rows, work = _rows(size, drops), partial(batching.padded_batch, shapes=shapes)
        spec = map_specs(lambda x: TensorSpec((rows, *next(each)), x.dtype), structure)
        return self._then("PaddedBatch", work, size, *fillers, spec=spec, drops=drops)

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


class DatasetV1(Dataset):
    """A Dataset that also has the methods of TensorFlow 1."""

    output_types = property(iterators.get_output_types)
    output_shapes = property(iterators.get_output_shapes)
    make_one_shot_iterator = iterators.make_one_shot_iterator
    make_initializable_iterator = iterators.make_initializable_iterator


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

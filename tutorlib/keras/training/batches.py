"""Whatever `fit` is given, turned into batches of tensors, one epoch after another."""

import math
import random
import reprlib
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import chain, count, islice
from types import GeneratorType
from typing import Any

import numpy as np

from tutorlib.core import nest
from tutorlib.core.arrays import to_array
from tutorlib.core.dtypes import BY_NUMPY
from tutorlib.core.errors import failure
from tutorlib.engine.tensor import EagerTensor
from tutorlib.keras.lookup import warn
from tutorlib.keras.state import floatx
from tutorlib.keras.utils import PyDataset, pack_x_y_sample_weight, unpack_x_y_sample_weight
from tutorlib.ops.names import primitives as ops
from tutorlib.ops.random.philox import Philox

Data = tuple[Any, Any, Any]  # x, y and sample_weight: each a nest of arrays, or None
# A function that starts a pass over the batches, and how many there are, if that is known.
Source = tuple[Callable[[], Iterator[Any]], int | None]


class Batches:
    """With `steps`, an epoch goes on where the last stopped. A step takes `stride` batches."""

    def __init__(
        self,
        data: Data,
        size: int | None,
        steps: int | None,
        stride: int,
        shuffle: Any = False,
        class_weight: Any = None,
    ) -> None:
        self._x, self._steps, self.stride, self._epochs_done = data[0], steps, stride, 0
        if hasattr(self._x, "element_spec") or isinstance(self._x, GeneratorType | PyDataset):
            self._start, self._length = self._streamed(data, shuffle, class_weight)
        else:
            self._start, self._length = _sliced(data, size, steps, shuffle, class_weight)
        self._rest: Iterator[Any] | None = None
        self._taken = 0
        self.count = steps or self._length

    def rewind(self) -> None:
        """Make the next epoch start from the first batch."""
        self._rest = None
        self._end_epoch()

    def steps(self) -> Iterator[int]:
        """The number of each step's first batch, for one epoch."""
        if isinstance(self._x, PyDataset):
            self._x.on_epoch_begin()
        if self._rest is None or not self._steps:
            self._rest, self._taken = self._start(), 0
        wanted = self._steps or self._length or -1  # -1 goes on until the data ends
        for number in range(0, wanted, self.stride) if wanted > 0 else count(0, self.stride):
            if self._is_used_up():
                self._warn_if_short()
                break
            yield number
        if self._is_used_up():  # Keras starts a pass now, which takes one of a shuffle's orders
            self._rest, self._taken = self._start(), 0
        self._end_epoch()

    def take(self) -> list[Any]:
        """The batches for one step. If none is left, the epoch is over."""
        batches = list(islice(self._rest or (), self.stride))
        self._taken += self.stride
        if not batches:
            self._length = self._length or self._taken
            self._warn_if_short()
            self.rewind()
        return batches

    def _is_used_up(self) -> bool:
        return self._length is not None and 0 < self._length <= self._taken

    def _warn_if_short(self) -> None:
        if self._steps:
            warn(
                "Your input ran out of data; interrupting training. Make sure that your dataset or "
                "generator can generate at least `steps_per_epoch * epochs` batches. You may need "
                "to use the `.repeat()` function when building your dataset."
            )

    def _end_epoch(self) -> None:
        self._epochs_done += 1
        if isinstance(self._x, PyDataset):
            self._x.on_epoch_end()

    def _streamed(self, data: Data, shuffle: Any, class_weight: Any) -> Source:
        x, y, sample_weight = data
        if y is not None or sample_weight is not None:
            kind = "PyDataset" if isinstance(x, PyDataset) else "generator"
            kind = "tf.data.Dataset" if hasattr(x, "element_spec") else kind
            raise ValueError(
                f"When providing `x` as a {kind}, `{'sample_weights' if y is None else 'y'}` "
                f"should not be passed. Instead, it should be included as part of the {kind}."
            )
        if isinstance(x, GeneratorType):
            return _generated(x, class_weight)
        weigh = partial(_weighed, class_weight)
        if not isinstance(x, PyDataset):
            length = int(x.cardinality())
            return lambda: map(weigh, iter(x)), length if length >= 0 else None
        if not [weigh(x[index]) for index in range(min(2, len(x)))]:  # Keras looks at these first
            raise ValueError("The PyDataset has length 0")
        return lambda: map(weigh, self._fetched(shuffle)), len(x)

    def _fetched(self, shuffle: Any) -> Iterator[Any]:
        order = list(range(len(self._x)))
        if shuffle:
            random.Random(self._epochs_done).shuffle(order)
        for index in order:
            batch = self._x[index]
            yield as_tensors(tuple(batch) if isinstance(batch, list) else batch)


def _sliced(data: Data, size: Any, steps: int | None, shuffle: Any, class_weight: Any) -> Source:
    (x, y, sample_weight), examples = data, count_examples(data)
    if not examples:
        raise failure(ValueError, "Expected input data to be non-empty.", "It has 0 rows.")
    size = size or (math.ceil(examples / steps) if steps else 32)
    if not isinstance(size, int | np.integer) or size < 1:
        raise ValueError(f"`batch_size` must be a positive integer. Received: {size}")
    weights = weights_by_class(y, sample_weight, class_weight)
    if weights is not None and not nest.is_nested(weights):
        weights = nest.map_structure(lambda _: weights, y)
    layout = as_arrays(pack_x_y_sample_weight(x, y, weights))
    arrays = nest.flatten(layout)
    order = _shuffled(examples) if shuffle and shuffle != "batch" else np.arange(examples)

    def start() -> Iterator[Any]:
        for first in range(0, examples, size):
            rows = order[first : first + size]
            if shuffle == "batch":
                rows = rows[_shuffled(len(rows))]
            yield nest.refill(layout, iter([EagerTensor(x.take(rows, 0)) for x in arrays]))

    return start, math.ceil(examples / size)


@lru_cache(maxsize=2)
def _shuffled(length: int) -> Any:
    """Keras 3 draws an order from a fixed seed, so every epoch has the same one."""
    return Philox.from_pair(0, 0).permutation(length)


def _generated(generator: Iterator[Any], class_weight: Any) -> Source:
    """Keras looks at two batches before it begins, and every pass starts with those two."""
    if class_weight is not None:
        words = "Argument `class_weight` is not supported for Python generator inputs."
        raise failure(ValueError, words, "Yield (x, y, sample_weight) instead.")
    first = list(islice(generator, 2))
    words = "When passing a Python generator to a Keras model, the generator must"
    if not first:
        advice = "A generator can be used only once. Make a new one."
        raise failure(ValueError, f"{words} yield at least one batch.", advice)
    if not isinstance(first[0], tuple):
        advice = "Yield (x,), or (x, y), or (x, y, sample_weight)."
        raise failure(ValueError, f"{words} return a tuple.", advice)
    return lambda: map(as_tensors, chain(first, generator)), None


def _weighed(class_weight: Any, batch: Any) -> Any:
    if not class_weight:
        return batch
    x, y, sample_weight = unpack_x_y_sample_weight(batch)
    return x, y, as_tensors(weights_by_class(y, sample_weight, class_weight))


def as_tensors(batch: Any) -> Any:
    return nest.map_structure(lambda x: None if x is None else ops.convert_to_tensor(x), batch)


def count_examples(data: Data) -> int:
    """How many rows the arrays have. It must be the same for all."""
    given = dict(zip(("x", "y", "sample_weight"), data, strict=True))
    given = {name: part for name, part in given.items() if part is not None or name == "x"}
    for part in given.values():
        if not all(hasattr(x, "__array__") and np.shape(x) for x in nest.flatten(part) or [0]):
            raise failure(
                ValueError,
                f"Unrecognized data type: x={reprlib.repr(part)} (of type {type(part)})",
                "Keras takes NumPy arrays, tensors, data frames and datasets, with one row for\n"
                "each example. Put a list in an array: np.array(values).",
            )
    sizes = {name: [np.shape(x)[0] for x in nest.flatten(part)] for name, part in given.items()}
    if len(set(nest.flatten(sizes))) > 1:
        raise failure(
            ValueError,
            "Data cardinality is ambiguous. Make sure all arrays contain the same number of "
            "samples.",
            *(f"'{name}' sizes: {', '.join(map(str, part))}" for name, part in sizes.items()),
            "The first axis of each array counts the examples.",
        )
    return sizes["x"][0]


def as_arrays(data: Any) -> Any:
    """Lists become tuples, floats take Keras's usual dtype, and a pandas Series is a column."""
    if isinstance(data, list) or type(data) is tuple:
        return tuple(map(as_arrays, data))
    if nest.is_nested(data):
        return nest.map_structure(as_arrays, data)
    if data is None:
        return None
    array = data._array if type(data) is EagerTensor else np.asarray(data)
    holds_objects = array.dtype.hasobject and not hasattr(data, "dtypes")
    if holds_objects and (type(data) is EagerTensor or all(isinstance(x, str) for x in array)):
        return to_array(array)  # text, for a model that reads it
    columns = data.dtypes if hasattr(data, "columns") else [getattr(data, "dtypes", array.dtype)]
    if any(map(_is_other_float, columns)):
        array = array.astype(floatx())
    array = np.ascontiguousarray(array[:, None] if hasattr(data, "to_frame") else array)
    return array if array.dtype in BY_NUMPY and not array.dtype.hasobject else to_array(array)


def _is_other_float(dtype: Any) -> bool:
    if dtype.kind in "OUSMm":
        advice = "Keras takes numbers. Convert each column of text: astype(float), or one-hot."
        raise failure(ValueError, f"Invalid dtype: {dtype.name}", advice)
    return "float" in dtype.name and dtype.name != floatx()


def weights_by_class(y: Any, sample_weight: Any, class_weight: Any) -> Any:
    """One weight for each example: that of its class, or 1 if the class is not listed."""
    if class_weight is None:
        return sample_weight
    if sample_weight is not None:
        raise ValueError("You cannot `class_weight` and `sample_weight` at the same time.")
    if not hasattr(class_weight, "items"):
        raise ValueError(
            "`class_weight` must be a dict-like mapping of class indices to weights. "
            f"Received: class_weight={class_weight} of type {type(class_weight)}."
        )
    if nest.is_nested(y):
        raise ValueError("`class_weight` is only supported for Models with a single output.")
    labels = np.asarray(y)
    if labels.ndim > 1:
        labels = labels[..., 0] if labels.shape[-1] == 1 else labels.argmax(-1)
    classes, weights = labels.round(), np.ones(labels.shape, floatx())
    for label, weight in class_weight.items():
        weights[classes == int(label)] = weight
    return weights


def split_off(data: Data, share: float) -> tuple[Data, Data]:
    """Keep the last share of the examples for validation."""
    if not all(x is None or hasattr(x, "__array__") for x in nest.flatten(data)):
        raise failure(
            ValueError,
            "Argument `validation_split` is only supported for tensors or NumPy arrays.",
            "Put a list in an array: np.array(values). Split a dataset with take and skip, and\n"
            "pass one part as validation_data.",
        )
    count, arrays = count_examples(data), as_arrays(data)
    at = math.floor(count * (1.0 - share))
    if not 0 < at < count:
        raise ValueError(
            f"Training data contains {count} samples, which is not sufficient to split it into a "
            f"validation and training set as specified by `validation_split={share}`."
        )

    def rows(which: slice) -> Any:
        return nest.map_structure(lambda x: None if x is None else x[which], arrays)

    return rows(slice(at)), rows(slice(at, None))

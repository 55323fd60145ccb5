"""Whatever `fit` is given, turned into batches of arrays."""

import math
import reprlib
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from types import GeneratorType
from typing import Any

import numpy as np

from tutorlib.core import nest
from tutorlib.core.arrays import to_array
from tutorlib.core.dtypes import as_dtype
from tutorlib.core.errors import explained
from tutorlib.core.values import Array
from tutorlib.engine.tensor import EagerTensor
from tutorlib.keras.lookup import warn
from tutorlib.keras.state import floatx
from tutorlib.keras.training.steps import flat_values
from tutorlib.keras.utils import PyDataset, pack_x_y_sample_weight, unpack_x_y_sample_weight
from tutorlib.ops.random.philox import Philox

# How the data is arranged, such as (x, y), and then its arrays in a flat list.
Batch = tuple[Any, list[Array]]


class Batches:
    """The batches of one epoch after another. With `steps`, each goes on where the last stopped."""

    def __init__(
        self,
        x: Any,
        y: Any = None,
        sample_weight: Any = None,
        batch_size: int | None = None,
        steps: int | None = None,
        shuffle: Any = False,
        class_weight: Any = None,
    ) -> None:
        if class_weight is not None and sample_weight is not None:
            raise ValueError("You cannot `class_weight` and `sample_weight` at the same time.")
        self._steps = steps
        self._rest: Iterator[Batch] = iter(())
        self._left: int | None = 0  # how many batches `_rest` has, if that is known
        self._start: Callable[[], Iterator[Batch]]
        self._restarts_early = hasattr(x, "cardinality") and _length_of(x) is not None
        if _is_stream(x):
            if y is not None or sample_weight is not None:
                kind = "tf.data.Dataset" if hasattr(x, "element_spec") else "generator"
                raise ValueError(
                    f"When providing `x` as a {kind}, `{'sample_weights' if y is None else 'y'}` "
                    f"should not be passed. Instead, it should be included as part of the {kind}."
                )
            self._length, self._start = _length_of(x), partial(_streamed, x, class_weight, shuffle)
            return
        if class_weight is not None:
            sample_weight = weights_by_class(y, class_weight)
        layout, count = as_arrays(x, y, sample_weight)
        if not count:
            raise ValueError(explained("Expected input data to be non-empty.", "It has 0 rows."))
        size = batch_size or (math.ceil(count / steps) if steps else 32)
        if not isinstance(size, int | np.integer) or size < 1:
            raise ValueError(f"`batch_size` must be a positive integer. Received: {batch_size}")
        self._length = math.ceil(count / size)
        # Keras 3 draws one order, from a fixed seed, and keeps it for every epoch.
        order = Philox.from_pair(0, 0).permutation(count) if shuffle else None
        self._start = partial(_sliced, layout, count, size, order)

    @property
    def count(self) -> int | None:
        """How many batches an epoch has, if that is known."""
        return self._steps or self._length

    def __iter__(self) -> Iterator[Batch]:
        if not self._steps or self._left == 0:
            self._rest, self._left = self._start(), self._length
        taken = 0
        for batch in islice(self._rest, self._steps):
            taken += 1
            yield batch
        if self._left is not None:
            self._left = max(self._left - taken, 0)
        if not self._steps:
            self._length = self._length or taken
        elif taken < self._steps:
            self._left = 0
            warn(
                "Your input ran out of data; interrupting training. Make sure that your dataset or "
                "generator can generate at least `steps_per_epoch * epochs` batches. You may need "
                "to use the `.repeat()` function when building your dataset."
            )
        if self._left == 0 and self._restarts_early:
            # Keras starts the next pass now, which uses up one of a shuffled dataset's orders.
            self._rest, self._left = self._start(), self._length


def as_arrays(x: Any, y: Any, sample_weight: Any) -> tuple[Any, int]:
    """The data packed together with a NumPy array for each part, and the number of examples."""
    data = x, y, sample_weight
    given = [x, *(part for part in (y, sample_weight) if part is not None)]
    for culprit in (part for part in given if not all(map(_has_rows, nest.flatten(part) or [0]))):
        raise ValueError(
            explained(
                f"Unrecognized data type: x={reprlib.repr(culprit)} (of type {type(culprit)})",
                "Keras takes NumPy arrays, tensors, data frames and datasets, with one row for",
                "each example. Put a list in an array: np.array(values).",
            )
        )
    data = nest.map_structure(_as_array, data)
    sizes = [[len(x) for x in nest.flatten(part) if x is not None] for part in data]
    if len(set(nest.flatten(sizes))) > 1:
        names = zip(("x", "y", "sample_weight"), sizes, strict=False)
        raise ValueError(
            explained(
                "Data cardinality is ambiguous. Make sure all arrays contain the same number of "
                "samples.",
                *(f"'{name}' sizes: {', '.join(map(str, part))}" for name, part in names if part),
                "The first axis of each array counts the examples.",
            )
        )
    return pack_x_y_sample_weight(*data), sizes[0][0]


def _has_rows(x: Any) -> bool:
    return hasattr(x, "__array__") and (not hasattr(x, "shape") or len(x.shape) > 0)


def _as_array(x: Any) -> Array:
    """Floats take Keras's usual dtype, and a pandas Series becomes a column."""
    if x is None:
        return None
    array = x._array if type(x) is EagerTensor else np.asarray(x)
    if hasattr(x, "dtypes") and array.dtype.hasobject and not isinstance(array.flat[0], str):
        array = array.astype(float)  # a data frame that mixes booleans with numbers
    if hasattr(x, "to_frame"):
        array = array[:, None]
    if array.dtype.kind == "f":
        return np.asarray(array, as_dtype(floatx()).numpy, order="C")
    return array if array.dtype.kind in "iub" and array.dtype.isnative else to_array(array)


def _sliced(layout: Any, count: int, size: int, order: Array) -> Iterator[Batch]:
    arrays = flat_values(layout)
    for start in range(0, count, size):
        if order is None:
            yield layout, [x[start : start + size] for x in arrays]
        else:
            rows = order[start : start + size]
            yield layout, [x.take(rows, 0) for x in arrays]


def _is_stream(x: Any) -> bool:
    return hasattr(x, "element_spec") or isinstance(x, GeneratorType | PyDataset)


def _length_of(stream: Any) -> int | None:
    if isinstance(stream, PyDataset):
        return len(stream)
    length = int(stream.cardinality()) if hasattr(stream, "cardinality") else -1
    return length if length >= 0 else None


def _streamed(stream: Any, class_weight: Any, shuffle: Any) -> Iterator[Batch]:
    elements = stream._epoch(shuffle) if isinstance(stream, PyDataset) else iter(stream)
    return _as_batches(elements, class_weight)


def _as_batches(elements: Iterator[Any], class_weight: Any) -> Iterator[Batch]:
    layout = None
    for element in elements:
        if class_weight is not None:
            x, y, _ = unpack_x_y_sample_weight(element)
            element = x, y, weights_by_class(y, class_weight)
        layout = element if layout is None else layout
        parts = flat_values(element)
        yield layout, [x._array if type(x) is EagerTensor else _as_array(x) for x in parts]


def one_batch(x: Any, y: Any = None, sample_weight: Any = None) -> Batch:
    layout, _ = as_arrays(x, y, sample_weight)
    return layout, flat_values(layout)


def weights_by_class(y: Any, class_weight: Any) -> Array:
    """One weight for each example: that of its class, or 1 if the class is not listed."""
    if not isinstance(class_weight, dict):
        raise ValueError(
            "`class_weight` must be a dict-like mapping of class indices to weights. "
            f"Received: class_weight={class_weight} of type {type(class_weight)}."
        )
    if nest.is_nested(y):
        raise ValueError("`class_weight` is only supported for Models with a single output.")
    labels = np.asarray(y)
    if labels.ndim > 1:
        labels = labels[..., 0] if labels.shape[-1] == 1 else labels.argmax(-1)
    weights = np.ones(labels.shape, np.float32)
    for label, weight in class_weight.items():
        weights[labels == int(label)] = weight
    return weights


def split_off(data: tuple[Any, ...], share: float) -> tuple[Any, Any]:
    """Keep the last share of the examples for validation."""
    if _is_stream(data[0]):
        raise ValueError(
            explained(
                "Argument `validation_split` is only supported for tensors or NumPy arrays.",
                "Split a dataset with take and skip, and pass one part as validation_data.",
            )
        )
    parts, count = as_arrays(*data)
    at = math.floor(count * (1.0 - share))
    if not 0 < at < count:
        raise ValueError(
            f"Training data contains {count} samples, which is not sufficient to split it into a "
            f"validation and training set as specified by `validation_split={share}`."
        )

    def rows(which: slice) -> Any:
        taken = nest.map_structure(lambda x: None if x is None else x[which], parts)
        return unpack_x_y_sample_weight(taken)

    return rows(slice(at)), rows(slice(at, None))

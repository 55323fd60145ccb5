"""Helpers for getting data ready."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tutorlib.core.errors import failure
from tutorlib.ops.names import primitives as ops


def to_categorical(x: Any, num_classes: int | None = None) -> Any:
    """Turn class numbers into one-hot rows.

    >>> tf.keras.utils.to_categorical([0, 2]).tolist()
    [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0]]
    """
    if ops.is_tensor(x):
        labels = ops.squeeze(x, -1) if len(x.dims) > 1 and x.dims[-1] == 1 else x
        return ops.one_hot(ops.cast(labels, "int64"), num_classes or int(np.max(x)) + 1)
    labels = np.array(x, np.int64)
    if labels.ndim > 1 and labels.shape[-1] == 1:
        labels = labels[..., 0]
    num_classes = num_classes or int(labels.max()) + 1
    if labels.size and labels.max() >= num_classes:
        words = f"index {labels.max()} is out of bounds for axis 1 with size {num_classes}"
        advice = f"Classes count from 0, so {num_classes} of them end at {num_classes - 1}."
        raise failure(IndexError, words, advice)
    rows = np.zeros((*labels.shape, num_classes))
    np.put_along_axis(rows, labels[..., None], 1, -1)
    return rows


def normalize(x: Any, axis: int = -1, order: int = 2) -> Any:
    """Scale each row to a length of 1.

    >>> tf.keras.utils.normalize(np.array([[3.0, 4.0]])).tolist()
    [[0.6, 0.8]]
    """
    if ops.is_tensor(x):
        lengths = ops.reduce_sum(ops.abs(x) ** order, axis, keepdims=True) ** (1 / order)
        return ops.divide_no_nan(x, lengths)
    lengths = np.linalg.norm(x, order, axis, keepdims=True)
    return x / np.where(lengths == 0, 1, lengths)


def pad_sequences(
    sequences: Any,
    maxlen: int | None = None,
    dtype: Any = "int32",
    padding: str = "pre",
    truncating: str = "pre",
    value: Any = 0.0,
) -> np.ndarray:
    """Make lists of different lengths into one array, by padding or cutting them at one end.

    >>> tf.keras.utils.pad_sequences([[1], [2, 3]]).tolist()
    [[0, 1], [2, 3]]
    """
    for kind, end in (("Padding", padding), ("Truncating", truncating)):
        if end not in ("pre", "post"):
            raise ValueError(f'{kind} type "{end}" not understood')
    if not all(hasattr(row, "__len__") for row in sequences):
        raise ValueError("`sequences` must be a list of iterables.")
    length = max(map(len, sequences)) if maxlen is None else maxlen
    inner = next((np.shape(row)[1:] for row in sequences if len(row)), ())
    result = np.full((len(sequences), length, *inner), value, dtype)
    for target, row in zip(result, sequences, strict=True):
        kept = row[max(len(row) - length, 0) :] if truncating == "pre" else row[:length]
        if len(kept):
            target[slice(len(kept)) if padding == "post" else slice(-len(kept), None)] = kept
    return result


def unpack_x_y_sample_weight(data: Any) -> tuple[Any, Any, Any]:
    """Take a batch apart, with None for what it lacks.

    >>> tf.keras.utils.unpack_x_y_sample_weight((1, 2))
    (1, 2, None)
    """
    parts = tuple(data) if isinstance(data, list | tuple) else (data,)
    if not 1 <= len(parts) <= 3:
        raise ValueError(
            "Data is expected to be in format `x`, `(x,)`, `(x, y)`, or `(x, y, sample_weight)`, "
            f"found {len(parts)} parts."
        )
    x, y, sample_weight, *_ = *parts, None, None
    return x, y, sample_weight


def pack_x_y_sample_weight(x: Any, y: Any = None, sample_weight: Any = None) -> Any:
    """Put a batch together, leaving out what it lacks.

    >>> tf.keras.utils.pack_x_y_sample_weight(1, 2)
    (1, 2)
    """
    if y is None:
        return (x,) if isinstance(x, list | tuple) else x
    return (x, y) if sample_weight is None else (x, y, sample_weight)


class PyDataset:
    """Batches made by your own code. Subclass it, and write `__len__` and `__getitem__`.

    >>> class Ones(tf.keras.utils.PyDataset):
    ...     def __len__(self):
    ...         return 3
    ...     def __getitem__(self, index):
    ...         return np.ones((2, 1))
    >>> tf.keras.Sequential([tf.keras.layers.Dense(1)]).predict(Ones(), verbose=0).shape
    (6, 1)
    """

    def __init__(
        self, workers: int = 1, use_multiprocessing: bool = False, max_queue_size: int = 10
    ) -> None:
        """The arguments change only Keras's speed."""

    def __len__(self) -> int:
        raise NotImplementedError("A PyDataset needs a `__len__` method: its number of batches.")

    def __getitem__(self, index: int) -> Any:
        raise NotImplementedError("A PyDataset needs a `__getitem__` method that gives a batch.")

    def on_epoch_begin(self) -> None: ...
    def on_epoch_end(self) -> None: ...

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))

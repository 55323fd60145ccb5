"""Check the arrays that `fit` is given, weigh their examples, and set some aside."""

import math
import reprlib
from typing import Any

import numpy as np

from tutorlib.core import nest
from tutorlib.core.arrays import to_array
from tutorlib.core.dtypes import BY_NUMPY
from tutorlib.core.errors import failure
from tutorlib.engine.tensor import EagerTensor
from tutorlib.keras.state import floatx

Data = tuple[Any, Any, Any]  # x, y and sample_weight: each a nest of arrays, or None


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

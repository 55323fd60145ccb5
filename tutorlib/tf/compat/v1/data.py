"""Pipelines of examples, and the iterators through which a graph reads them."""

from typing import Any

from tutorlib.data.dataset import DatasetV1 as Dataset
from tutorlib.data.graph_iterators import GraphIterator as Iterator
from tutorlib.data.graph_iterators import OldSpecNames as _OldSpecNames
from tutorlib.data.graph_iterators import make_initializable_iterator, make_one_shot_iterator
from tutorlib.tf._namespace import publish
from tutorlib.tf.data import AUTOTUNE, INFINITE_CARDINALITY, UNKNOWN_CARDINALITY, NumpyIterator


def get_output_types(dataset_or_iterator: Any) -> Any:
    """The dtype of each part of an element."""
    return _OldSpecNames.output_types.fget(dataset_or_iterator)  # type: ignore[attr-defined]


def get_output_shapes(dataset_or_iterator: Any) -> Any:
    """The shape of each part of an element."""
    return _OldSpecNames.output_shapes.fget(dataset_or_iterator)  # type: ignore[attr-defined]


publish(globals(), borrowed={"tutorlib.tf.data": "experimental"})

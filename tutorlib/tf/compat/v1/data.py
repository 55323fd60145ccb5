"""Pipelines of examples, and the iterators through which a graph reads them."""

from tutorlib.data.dataset import DatasetV1 as Dataset
from tutorlib.data.iterators import GraphIterator as Iterator
from tutorlib.data.iterators import (
    get_output_shapes,
    get_output_types,
    make_initializable_iterator,
    make_one_shot_iterator,
)
from tutorlib.tf._namespace import publish
from tutorlib.tf.data import AUTOTUNE, INFINITE_CARDINALITY, UNKNOWN_CARDINALITY, NumpyIterator

publish(globals(), borrowed={"tutorlib.tf.data": "experimental"})

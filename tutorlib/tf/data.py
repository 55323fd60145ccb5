"""Pipelines that hand out examples, one element or one batch at a time."""

from types import SimpleNamespace

from tutorlib.data.dataset import Dataset
from tutorlib.data.iterators import NumpyIterator
from tutorlib.data.iterators import OwnedIterator as Iterator
from tutorlib.data.mapping import AUTOTUNE
from tutorlib.data.streams import INFINITE as INFINITE_CARDINALITY
from tutorlib.data.streams import UNKNOWN as UNKNOWN_CARDINALITY
from tutorlib.tf._namespace import publish

experimental = SimpleNamespace(
    AUTOTUNE=AUTOTUNE,
    Counter=Dataset.counter,
    INFINITE_CARDINALITY=INFINITE_CARDINALITY,
    UNKNOWN_CARDINALITY=UNKNOWN_CARDINALITY,
    cardinality=Dataset.cardinality,
)

publish(globals())

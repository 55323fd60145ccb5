"""Pipelines that hand out examples, one element or one batch at a time."""

from tutorlib.data.dataset import AUTOTUNE, Dataset
from tutorlib.data.iterators import NumpyIterator
from tutorlib.data.iterators import OwnedIterator as Iterator
from tutorlib.data.streams import INFINITE as INFINITE_CARDINALITY
from tutorlib.data.streams import UNKNOWN as UNKNOWN_CARDINALITY
from tutorlib.tf._namespace import publish

publish(globals(), submodules=["experimental"])

"""Names that TensorFlow keeps, or once kept, under `experimental`."""

from tutorlib.tf._namespace import publish
from tutorlib.tf.data import AUTOTUNE, INFINITE_CARDINALITY, UNKNOWN_CARDINALITY
from tutorlib.tf.data import Dataset as _Dataset

Counter, cardinality = _Dataset.counter, _Dataset.cardinality

publish(globals())

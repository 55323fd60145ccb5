"""The dtypes, and the functions that convert between them."""

from tutorlib.tf._namespace import publish
from tutorlib.tf.dtypes import *
from tutorlib.tf.strings import as_string

publish(globals())

"""`tf.dtypes`: the types of value, and conversions between them."""

from tutorlib.core.dtypes import *
from tutorlib.ops.elementwise.complex_numbers import complex
from tutorlib.ops.identity import cast, saturate_cast
from tutorlib.tf._namespace import publish

publish(globals())

"""`tf.bitwise`: integers, bit by bit."""

from tutorlib.ops.elementwise import bitwise
from tutorlib.tf._namespace import publish

publish(globals(), [bitwise])

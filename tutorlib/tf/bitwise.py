"""`tf.bitwise`: integers, bit by bit."""

from tutorlib.ops.elementwise.bitwise import *
from tutorlib.tf._namespace import publish

publish(globals())

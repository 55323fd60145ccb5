"""`tf.bitwise`: integers, bit by bit."""

from tutorlib.ops.elementwise.bitwise import (
    bitwise_and,
    bitwise_or,
    bitwise_xor,
    invert,
    left_shift,
    right_shift,
)
from tutorlib.tf._namespace import publish

publish(globals())

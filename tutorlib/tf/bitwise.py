"""`tf.bitwise`: integers, bit by bit."""

from tutorlib.tf._namespace import publish

publish(globals())

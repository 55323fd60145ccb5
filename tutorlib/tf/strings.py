"""`tf.strings`: tensors of text."""

from tutorlib.tf._namespace import publish

publish(globals())

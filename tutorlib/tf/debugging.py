"""`tf.debugging`: stop with a clear error when something is not as it should be."""

from tutorlib.tf._namespace import publish

publish(globals())

"""TensorFlow 1's names, in `compat.v1`."""

from tutorlib.tf._namespace import publish

publish(globals(), submodules=["v1"])

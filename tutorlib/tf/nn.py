"""The building blocks of neural networks."""

from tutorlib.ops.names.nn import *
from tutorlib.tf._namespace import publish

publish(globals())

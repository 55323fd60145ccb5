"""Work on the leaves of nested lists, tuples and dictionaries."""

from tutorlib.core.nest import *
from tutorlib.tf._namespace import publish

publish(globals())

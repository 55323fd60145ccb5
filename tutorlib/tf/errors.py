"""The exceptions that operations raise when they run."""

from tutorlib.core.errors import *
from tutorlib.tf._namespace import publish

publish(globals())

"""The release of TensorFlow whose behaviour tutorlib follows."""

from tutorlib.tf import __version__ as VERSION
from tutorlib.tf._namespace import publish

publish(globals())

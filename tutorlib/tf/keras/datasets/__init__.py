"""Well-known data sets, downloaded on request."""

from tutorlib.tf._namespace import publish

publish(globals(), submodules="boston_housing fashion_mnist mnist".split())

"""House prices."""

from tutorlib.keras.datasets import load_boston_housing as load_data
from tutorlib.tf._namespace import publish

publish(globals())

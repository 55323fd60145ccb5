"""Handwritten digits."""

from tutorlib.keras.datasets import load_mnist as load_data
from tutorlib.tf._namespace import publish

publish(globals())

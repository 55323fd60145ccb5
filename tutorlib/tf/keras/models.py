"""Layers joined into models."""

from tutorlib.keras.models.model import Model, load_model
from tutorlib.keras.models.sequential import Sequential
from tutorlib.tf._namespace import publish

publish(globals())
